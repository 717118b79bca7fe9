// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"fmt"
	"math"
	"math/bits"
	"reflect"

	"github.com/arrowwire/arrowwire/wire"
)

// This file counts the memory that decoded values need, and then hands it out.

const (
	defaultMemoryLimit = 1 << 30
	// maxMemory is less than the runtime would panic at, and leaves room to grow.
	maxMemory = min(math.MaxInt/2, 1<<46)
)

func resolveLimit(limit int64) int64 {
	switch {
	case limit == 0:
		limit = defaultMemoryLimit
	case limit < 0:
		limit = maxMemory
	}
	return min(limit, maxMemory)
}

// memory is what the values of one batch point to: one allocation for each type
// that holds pointers, and one for all others.
type memory struct {
	reuse bool // for the next batch, as the values are borrowed
	pools []*pool
	users int // counts the readers that reserve or charge

	limit, charged int64
	plain          []byte
	pass           int // counts the calls of begin
}

// pool is the memory for values of one type.
type pool struct {
	memory   *memory
	typ      reflect.Type
	size     uintptr
	slice    reflect.Value // that allocates them, if they hold pointers
	reserved int
	taken    int
	values   strided // all that were reserved, once they are allocated
}

// use returns m for a reader that will charge it.
func (m *memory) use() *memory {
	m.users++
	return m
}

// pool returns the pool for a type, which all columns share.
func (m *memory) pool(t reflect.Type) *pool {
	m.users++
	for _, p := range m.pools {
		if p.typ == t {
			return p
		}
	}
	p := &pool{memory: m, typ: t, size: t.Size()}
	if hasPointers(t) {
		p.slice = newSlice(t)
	}
	m.pools = append(m.pools, p)
	return p
}

// newSlice returns a slice of t that can be set. Growing one costs one allocation,
// where [reflect.MakeSlice] costs two.
func newSlice(t reflect.Type) reflect.Value { return reflect.New(reflect.SliceOf(t)).Elem() }

// zeroSlice makes a settable slice n zero values long, in its own memory if that is enough.
func zeroSlice(slice reflect.Value, n int) {
	if slice.Len() > 0 {
		slice.Clear()
		slice.SetLen(0)
	}
	slice.Grow(n)
	slice.SetLen(n)
}

// hasPointers looks at every field, mapped or not.
func hasPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return hasPointers(t.Elem())
	case reflect.Struct:
		for f := range t.Fields() {
			if hasPointers(f.Type) {
				return true
			}
		}
		return false
	}
	_, isNumber := numberKinds[t.Kind()]
	return !isNumber && t.Kind() != reflect.Bool
}

func (m *memory) begin(limit int64) {
	m.limit = limit
	m.charged = 0
	m.pass++
	for _, p := range m.pools {
		p.reserved = 0
	}
}

// charge counts n values against the limit. Those of no size count as a byte.
func (m *memory) charge(n int64, size uintptr) *Error {
	overflow, bytes := bits.Mul64(uint64(n), max(1, uint64(size)))
	if overflow != 0 || bytes > uint64(m.limit-m.charged) {
		return m.errLimit()
	}
	m.charged += int64(bytes)
	return nil
}

func (m *memory) errLimit() *Error {
	text := fmt.Sprintf("the batch's values exceed the limit of %d bytes (give a Reader or a Decoder a higher DecodeConfig.MemoryLimit)", m.limit)
	return newError(noRow, text, wire.ErrLimit)
}

// reserve adds n values to what the pool is to be allocated with.
func (p *pool) reserve(n int64) *Error {
	if err := p.memory.charge(n, p.size); err != nil {
		return err
	}
	p.reserved += int(n)
	return nil
}

// plainSize returns the pool's share of the memory without pointers, in whole words.
func (p *pool) plainSize() int {
	if p.slice.IsValid() {
		return 0
	}
	return (p.reserved*int(p.size) + 7) &^ 7
}

// allocate gives each pool as many zero values as were reserved.
func (m *memory) allocate() {
	size := 0
	for _, p := range m.pools {
		size += p.plainSize()
	}
	if size > len(m.plain) {
		m.plain = alignedBytes(max(size, len(m.plain)+len(m.plain)/4))
	} else {
		clear(m.plain[:size])
	}
	free := m.plain
	for _, p := range m.pools {
		p.taken = 0
		if p.slice.IsValid() {
			zeroSlice(p.slice, p.reserved)
			p.values = stridedOfSlice(p.slice)
			continue
		}
		share := p.plainSize()
		p.values = stridedOfBytes(free[:share], p.reserved, p.size)
		free = free[share:]
	}
}

// end leaves the memory to the values, unless they only borrow it.
func (m *memory) end() {
	if m.reuse {
		return
	}
	m.plain = nil
	for _, p := range m.pools {
		p.values = strided{}
		if p.slice.IsValid() {
			p.slice.SetZero()
		}
	}
}

// left returns how many values can still be taken.
func (p *pool) left() int { return p.reserved - p.taken }

// noValues is empty and not nil, and keeps no pool alive.
var noValues = stridedOfBytes(nil, 0, 0)

// take returns n zero values, of those that are left.
func (p *pool) take(n int) strided {
	if n == 0 {
		return noValues
	}
	values := p.values.part(p.taken, n)
	p.taken += n
	return values
}

// takeCopy returns a copy of text, from a pool of bytes that has enough left.
func (p *pool) takeCopy(text string) []byte {
	b := p.take(len(text)).bytes()
	copy(b, text)
	return b
}

// errUnmeasured is for rows that take more than their first and last offsets
// promised, which only a batch that skipped [wire.CheckBounds] can have.
func errUnmeasured(row int) *Error {
	return invalid(row, "the column's offsets or run ends are out of order")
}

// The parts of a Go map, which is a Swiss table. A test holds them against the heap.
const (
	mapHeaderSize = 48
	// A map's first entry takes a whole group of slots.
	slotsPerGroup = 8
	// A larger map is at most 7/8 full, and has a power of two of slots, so up to 2.3 for
	// each entry. The rest is for the allocator's rounding, and for tables that split.
	slotsPerEntry = 3
)

// slotSize returns what a map takes for a key and a value, with padding and a control byte.
func slotSize(t reflect.Type) uintptr {
	align := uintptr(max(t.Key().Align(), t.Elem().Align()))
	return (t.Key().Size()+t.Elem().Size()+align-1)/align*align + 1
}

// slotsFor returns about the most slots that a map of n entries has.
func slotsFor(n int) int64 {
	switch {
	case n == 0:
		return 0
	case n <= slotsPerGroup:
		return slotsPerGroup + 1 // for the allocator's rounding
	}
	return slotsPerEntry * min(int64(n), maxMemory)
}

var recordSlotSize = slotSize(reflect.TypeFor[map[string]any]())

// recordSize returns about the most that a map[string]any of n entries takes.
func recordSize(n int) uintptr { return mapHeaderSize + uintptr(slotsFor(n))*recordSlotSize }
