// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"math/bits"
	"slices"

	"github.com/arrowwire/arrowwire/wire"
)

func (p *decodePlan) ownedStrings(source stringSource, share bool) reader {
	owned := ownedStrings{source: source, pool: p.memory.pool(byteType)}
	if share {
		shared := &sharedStrings{ownedStrings: owned, plan: p}
		p.holders = append(p.holders, shared)
		return shared
	}
	switch source.(type) {
	case offsetStrings[int32]:
		return &adjacentStrings[int32]{ownedStrings: owned}
	case offsetStrings[int64]:
		return &adjacentStrings[int64]{ownedStrings: owned}
	}
	return &owned
}

// ownedStrings replaces each string of its source with a copy in a pool.
type ownedStrings struct {
	source stringSource
	pool   *pool
}

func (s *ownedStrings) measure(c wire.Column, from, to int) *Error {
	return s.pool.reserve(s.source.size(c, from, to))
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
		*value = asString(s.pool.takeCopy(*value))
	}
	return nil
}

// adjacentStrings copies the text of all the rows at once, where it lies side by side.
type adjacentStrings[T int32 | int64] struct{ ownedStrings }

func (s *adjacentStrings[T]) read(c wire.Column, rows []int, dst strided) *Error {
	offsets, data := wire.Offsets[T](c), asString(c.Buffer(2))
	from, to, adjacent := adjacentText(offsets, rows)
	if !adjacent || !inOrder(from, to, len(data)) || int(to-from) > s.pool.left() {
		return s.ownedStrings.read(c, rows, dst)
	}
	text := asString(s.pool.takeCopy(data[from:to]))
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
// Its cache has one place for each row of the values, modulo a size that follows the
// batch and not the dictionary. It lasts for one Decode, in which the values stay
// the same column. Reading visits a subsequence of the rows that measuring did, so
// it never misses more often.
type sharedStrings struct {
	ownedStrings
	plan  *decodePlan
	cache []cachedString
}

type cachedString struct {
	row   int    // plus one, so that the zero value is of no row
	value string // empty until it has been copied
}

const maxCachedStrings = 1 << 16

func (s *sharedStrings) release() {
	clear(s.cache)
	s.cache = s.cache[:0]
}

// cacheFor returns the cache, whose length is a power of two.
func (s *sharedStrings) cacheFor(c wire.Column) []cachedString {
	if len(s.cache) == 0 {
		size := min(c.Len(), max(s.plan.batchRows, blockRows), maxCachedStrings)
		resize(&s.cache, 1<<bits.Len(uint(max(size, 1)-1)))
	}
	return s.cache
}

func (s *sharedStrings) measure(c wire.Column, from, to int) *Error {
	cache := s.cacheFor(c)
	for row := from; row < to; row++ {
		if cached := &cache[row&(len(cache)-1)]; cached.row != row+1 {
			cached.row = row + 1
			if err := s.ownedStrings.measure(c, row, row+1); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *sharedStrings) read(c wire.Column, rows []int, dst strided) *Error {
	if err := s.source.read(c, rows, dst); err != nil {
		return err
	}
	cache := s.cacheFor(c)
	for i, row := range rows {
		if row == absent {
			continue
		}
		value, cached := valueAt[string](dst, i), &cache[row&(len(cache)-1)]
		if cached.row != row+1 || cached.value == "" {
			if len(*value) > s.pool.left() {
				return errUnmeasured(i)
			}
			*cached = cachedString{row: row + 1, value: asString(s.pool.takeCopy(*value))}
		}
		*value = cached.value
	}
	return nil
}
