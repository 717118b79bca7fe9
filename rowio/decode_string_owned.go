// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"slices"

	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/wire"
)

// This file copies strings out of the batch, in as few steps as their layout allows.

func (p *decodePlan) ownedStrings(from reader, share bool) reader {
	owned := ownedStrings{source: from, pool: p.memory.pool(byteType)}
	if share {
		shared := &sharedStrings{ownedStrings: owned}
		p.holders = append(p.holders, shared)
		return shared
	}
	switch from.(type) {
	case offsetStrings[int32]:
		return &adjacentStrings[int32]{ownedStrings: owned}
	case offsetStrings[int64]:
		return &adjacentStrings[int64]{ownedStrings: owned}
	}
	return &owned
}

// ownedStrings replaces each string of its source with a copy in a pool.
type ownedStrings struct {
	source reader
	pool   *pool
}

func (s *ownedStrings) measure(c wire.Column, from, to int) *Error {
	return s.pool.reserve(textSize(c, from, to))
}

func (s *ownedStrings) read(c wire.Column, rows []int, dst strided) *Error {
	if err := s.source.read(c, rows, dst); err != nil {
		return err
	}
	for i := range rows {
		value := valueAt[string](dst, i)
		if len(*value) > s.pool.left() {
			return errUnmeasured(i)
		}
		*value = mem.String(s.pool.takeCopy(*value))
	}
	return nil
}

// adjacentStrings copies the text of all the rows at once, where it lies side by side.
type adjacentStrings[T int32 | int64] struct{ ownedStrings }

func (s *adjacentStrings[T]) read(c wire.Column, rows []int, dst strided) *Error {
	offsets, data := wire.Offsets[T](c), mem.String(c.Buffer(2))
	from, to, adjacent := adjacentText(offsets, rows)
	if !adjacent || from < 0 || int64(to) > int64(len(data)) || int(to-from) > s.pool.left() {
		return s.ownedStrings.read(c, rows, dst)
	}
	text := mem.String(s.pool.takeCopy(data[from:to]))
	for i, row := range rows {
		if row != absent {
			*valueAt[string](dst, i) = text[offsets[row]-from : offsets[row+1]-from]
		}
	}
	return nil
}

// adjacentText returns the extent of the rows' text, if each starts where the last ends.
func adjacentText[T int32 | int64](offsets []T, rows []int) (from, to T, ok bool) {
	first := slices.IndexFunc(rows, func(row int) bool { return row != absent })
	if first < 0 {
		return 0, 0, true
	}
	from = offsets[rows[first]]
	to = from
	for _, row := range rows[first:] {
		if row == absent {
			continue
		}
		if offsets[row] != to || offsets[row+1] < to {
			return 0, 0, false
		}
		to = offsets[row+1]
	}
	return from, to, true
}

// sharedStrings copies a value of a dictionary or a run once for all the rows that
// have it. Strings cannot change, so nobody can tell.
//
// The copies last for a batch, in which the values stay the same column, however many
// slices it is read in. The work follows the rows, and not the dictionary.
type sharedStrings struct {
	ownedStrings
	// numbers has one for each row of the values, whose offsets or views take no less.
	numbers []entryNumber
	entries []sharedString
}

// entryNumber is a position in the entries plus one, or zero for none.
type entryNumber uint32

type sharedString struct {
	row      int
	measured int    // the memory's pass in which it was last reserved
	value    string // empty until it has been copied
}

func (s *sharedStrings) clear() {
	for _, e := range s.entries {
		s.numbers[e.row] = 0
	}
	clear(s.entries)
	s.entries = s.entries[:0]
}

func (s *sharedStrings) measure(c wire.Column, from, to int) *Error {
	if len(s.numbers) < c.Len() {
		s.numbers = append(s.numbers, make([]entryNumber, c.Len()-len(s.numbers))...)
	}
	memory := s.pool.memory
	for row := from; row < to; row++ {
		if s.numbers[row] == 0 {
			s.entries = append(s.entries, sharedString{row: row})
			s.numbers[row] = entryNumber(len(s.entries))
		}
		e := &s.entries[s.numbers[row]-1]
		if e.measured == memory.pass || e.value != "" {
			continue
		}
		e.measured = memory.pass
		size := textSize(c, row, row+1)
		if err := memory.charge(size+int64(sizeOf[sharedString]()), 1); err != nil {
			return err
		}
		s.pool.reserved += int(size)
	}
	return nil
}

func (s *sharedStrings) read(c wire.Column, rows []int, dst strided) *Error {
	if err := s.source.read(c, rows, dst); err != nil {
		return err
	}
	for i, row := range rows {
		if row == absent {
			continue
		}
		if row >= len(s.numbers) || s.numbers[row] == 0 {
			return errUnmeasured(i)
		}
		value := valueAt[string](dst, i)
		e := &s.entries[s.numbers[row]-1]
		if e.value == "" {
			if len(*value) > s.pool.left() {
				return errUnmeasured(i)
			}
			e.value = mem.String(s.pool.takeCopy(*value))
		}
		*value = e.value
	}
	return nil
}
