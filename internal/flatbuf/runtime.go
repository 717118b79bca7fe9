// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package flatbuf reads and builds the FlatBuffers tables of Arrow's metadata.
//
// Accessors are plain values and check every offset that they follow. One that
// leaves the buffer yields a zero value and marks the [Source] as damaged, so a
// caller reads all that it needs and asks once, at the end.
package flatbuf

import (
	"encoding/binary"

	"github.com/arrowwire/arrowwire/internal/mem"
)

//go:generate go run ../fbgen arrow.fbs arrow_gen.go

var le = binary.LittleEndian

// Source is one FlatBuffer under reading.
type Source struct {
	data    []byte
	damaged bool
}

// NewSource returns a Source that reads data in place.
func NewSource(data []byte) Source { return Source{data: data} }

// Damaged reports whether any accessor so far met an offset outside the buffer.
func (s *Source) Damaged() bool { return s.damaged }

// Root returns the buffer's root table.
func (s *Source) Root() Table {
	if len(s.data) < 4 {
		s.damaged = true
		return Table{}
	}
	return s.TableAt(s.follow(0))
}

// TableAt returns the table that starts at byte pos.
func (s *Source) TableAt(pos int) Table {
	data := s.data
	if pos >= 0 && pos <= len(data)-4 {
		vtable := int64(pos) - int64(int32(le.Uint32(data[pos:pos+4:pos+4])))
		if vtable >= 0 && vtable <= int64(len(data)-4) {
			size := int64(le.Uint16(data[vtable : vtable+2 : vtable+2]))
			if size >= 4 && size <= int64(len(data))-vtable {
				return Table{src: s, pos: pos, vtable: mem.String(data[vtable:])[:size]}
			}
		}
	}
	s.damaged = true
	return Table{}
}

// follow returns where the forward offset stored at pos leads, or -1 if four
// bytes do not fit there. The offset itself must lie in the buffer.
func (s *Source) follow(pos int) int {
	step := uint64(le.Uint32(s.data[pos : pos+4 : pos+4]))
	if step < 4 || step > uint64(len(s.data)-4-pos) {
		s.damaged = true
		return -1
	}
	return pos + int(step)
}

// Table is any table; convert it to the generated type that it holds. In the
// zero Table every field is absent. Its four words let it live in registers,
// which is why the vtable is a string and not a slice.
type Table struct {
	src    *Source
	pos    int
	vtable string
}

// Pos returns where the table starts in its buffer.
func (t Table) Pos() int { return t.pos }

func (t Table) vtablePos() int { return t.pos - int(int32(le.Uint32(t.src.data[t.pos:]))) }

// field returns the position of a value, or 0 if it is absent. slot is where the
// vtable holds its offset. The accessors inline only while this stays as short.
func (t Table) field(slot, size int) int {
	if slot+1 < len(t.vtable) {
		pos := t.pos + int(uint16(t.vtable[slot])|uint16(t.vtable[slot+1])<<8)
		if pos <= len(t.src.data)-size {
			if pos != t.pos {
				return pos
			}
		} else {
			t.src.damaged = true
		}
	}
	return 0
}

func (t Table) table(slot int) (Table, bool) {
	pos := t.field(slot, 4)
	if pos == 0 {
		return Table{}, false
	}
	child := t.src.TableAt(t.src.follow(pos))
	return child, child.src != nil
}

// inline returns the bytes of a string, or of the elements of a vector.
func (t Table) inline(slot, size int) []byte {
	pos := t.field(slot, 4)
	if pos == 0 {
		return nil
	}
	pos = t.src.follow(pos)
	if pos < 0 {
		return nil
	}
	rest := t.src.data[pos:]
	n := uint64(le.Uint32(rest)) * uint64(size)
	if n > uint64(len(rest)-4) {
		t.src.damaged = true
		return nil
	}
	return rest[4 : 4+n]
}

type tableVector struct {
	src      *Source
	start, n int
}

func (t Table) tables(slot int) tableVector {
	offsets := t.inline(slot, 4)
	if offsets == nil {
		return tableVector{}
	}
	return tableVector{src: t.src, start: t.src.positionOf(offsets), n: len(offsets) / 4}
}

// positionOf returns where some bytes that inline gave start in the buffer. Both
// slices have the end of one array for their capacity.
func (s *Source) positionOf(content []byte) int { return cap(s.data) - cap(content) }

func (v tableVector) at(i int) Table {
	if i < 0 || i >= v.n {
		return Table{}
	}
	return v.src.TableAt(v.src.follow(v.start + 4*i))
}
