// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package flatbuf reads and builds the FlatBuffers tables of Arrow's metadata.
//
// Accessors are plain values and check every offset that they follow. One that
// leaves the buffer yields a zero value and marks the [Source] as damaged, so a
// caller reads all that it needs and asks once, at the end.
package flatbuf

import "encoding/binary"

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
		vtable := int64(pos) - int64(int32(le.Uint32(data[pos:])))
		if vtable >= 0 && vtable <= int64(len(data)-4) {
			size := int(le.Uint16(data[vtable:]))
			if size >= 4 && size <= len(data)-int(vtable) {
				return Table{src: s, pos: pos, vtable: int(vtable), slots: size/2 - 2}
			}
		}
	}
	s.damaged = true
	return Table{}
}

// follow returns where the forward offset stored at pos leads, or -1 if four
// bytes do not fit there. The offset itself must lie in the buffer.
func (s *Source) follow(pos int) int {
	step := uint64(le.Uint32(s.data[pos:]))
	if step < 4 || step > uint64(len(s.data)-4-pos) {
		s.damaged = true
		return -1
	}
	return pos + int(step)
}

// Table is any table; convert it to the generated type that it holds. In the
// zero Table every field is absent. Its four words let it live in registers.
type Table struct {
	src    *Source
	pos    int
	vtable int
	slots  int
}

// Span returns the table's position and the lowest byte that it occupies, which
// is earlier when its vtable comes first.
func (t Table) Span() (pos, first int) { return t.pos, min(t.pos, t.vtable) }

// field returns the position of a slot's value, or 0 if it is absent.
func (t Table) field(slot, size int) int {
	if slot >= t.slots {
		return 0
	}
	offset := int(le.Uint16(t.src.data[t.vtable+4+2*slot:]))
	if offset == 0 {
		return 0
	}
	if offset+size > len(t.src.data)-t.pos {
		t.src.damaged = true
		return 0
	}
	return t.pos + offset
}

func (t Table) table(slot int) (Table, bool) {
	pos := t.field(slot, 4)
	if pos == 0 {
		return Table{}, false
	}
	child := t.src.TableAt(t.src.follow(pos))
	return child, child.src != nil
}

// vector returns where a vector's elements start, and how many there are.
func (t Table) vector(slot, size int) (start, n int) {
	pos := t.field(slot, 4)
	if pos == 0 {
		return 0, 0
	}
	if pos = t.src.follow(pos); pos < 0 {
		return 0, 0
	}
	count := uint64(le.Uint32(t.src.data[pos:]))
	if count*uint64(size) > uint64(len(t.src.data)-4-pos) {
		t.src.damaged = true
		return 0, 0
	}
	return pos + 4, int(count)
}

// inline returns the bytes of a string, or of a vector of scalars or structs.
func (t Table) inline(slot, size int) []byte {
	start, n := t.vector(slot, size)
	if n == 0 {
		return nil
	}
	return t.src.data[start : start+n*size]
}

type tableVector struct {
	src      *Source
	start, n int
}

func (t Table) tables(slot int) tableVector {
	start, n := t.vector(slot, 4)
	return tableVector{t.src, start, n}
}

func (v tableVector) at(i int) Table {
	if i < 0 || i >= v.n {
		return Table{}
	}
	return v.src.TableAt(v.src.follow(v.start + 4*i))
}
