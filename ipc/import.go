// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"errors"
	"slices"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/endian"

	"github.com/arrowwire/arrowwire/wire"
)

// assembler turns the batches of one stream or file into arrow-go's. It is safe
// for concurrent use between begin and close.
type assembler struct {
	plan    *plan
	shared  *plan // the last that was not private, which the next stream likely needs
	reuse   bool
	trusted bool // offsets have not been checked

	mu           sync.Mutex
	dictionaries []dictionary
	owned        bool // a dictionary has had an owner
}

// dictionary is arrow-go's form of a dictionary, which batches share until it changes.
type dictionary struct {
	data       *array.Data
	generation uint64
}

func (a *assembler) open(s *wire.Schema, cfg *Config) (*arrow.Schema, error) {
	p, err := planFor(s, a.shared, cfg.PrivateSchema)
	if err != nil {
		return nil, err
	}
	// The expected schema may state the input's byte order, or the converted one.
	if want := cfg.Schema; want != nil && !want.Equal(p.schema) &&
		(want.IsNativeEndian() || !want.WithEndianness(endian.NativeEndian).Equal(p.schema)) {
		return nil, invalidf("inconsistent schema: the input has a different schema from the one expected: %q, not %q", p.schema, want)
	}
	a.plan, a.reuse, a.trusted = p, cfg.Reuse, cfg.Check == wire.CheckStructure
	if !cfg.PrivateSchema {
		a.shared = p
	}
	return p.schema, nil
}

// begin comes between open and the first record.
func (a *assembler) begin() {
	_ = a.plan.needShapes() // planFor has met any error
	n := len(a.plan.dictionaries)
	a.dictionaries = slices.Grow(a.dictionaries[:0], n)[:n]
}

func (a *assembler) close() {
	for _, d := range a.dictionaries {
		if d.data != nil {
			d.data.Release()
		}
	}
	clear(a.dictionaries)
	a.plan, a.dictionaries, a.owned = nil, a.dictionaries[:0], false
}

// record returns b as a record batch that has one reference, and outlives b.
func (a *assembler) record(b *wire.Batch) (arrow.RecordBatch, *wire.Error) {
	p, roots := a.plan, a.plan.batch.roots
	owned := false
	if len(p.dictionaries) > 0 || a.trusted {
		a.mu.Lock()
		err := a.prepareAll(b)
		owned = a.owned
		a.mu.Unlock()
		if err != nil {
			return nil, err
		}
	}

	var owner wire.Owner
	extra := 0
	for i := range roots {
		extra += extraBuffers(b.Column(i))
	}
	if len(roots) > 0 {
		owner = b.Column(0).Owner()
	}
	r := p.newRecord(a.reuse)
	r.reserve(&p.batch, extra)
	f := r.start(owner, a.dictionaries, a.reuse)
	for i := range roots {
		n := &roots[i]
		if data := f.data(n, b.Column(i)); n.class != nil {
			n.class.fill(r.arrays[i], data)
		} else {
			r.arrays[i] = array.MakeFromData(data)
		}
	}
	f.finish()
	r.onHeap = r.lease == nil && !owned
	r.publish(b)
	return r, nil
}

func (a *assembler) prepareAll(b *wire.Batch) *wire.Error {
	for i := range a.plan.batch.roots {
		if n := &a.plan.batch.roots[i]; a.trusted || n.dictionary >= 0 || len(n.children) > 0 {
			if err := a.prepare(n, b.Column(i)); err != nil {
				return err
			}
		}
	}
	return nil
}

// prepare does all that can fail, and brings the dictionaries up to date.
func (a *assembler) prepare(n *node, c wire.Column) *wire.Error {
	if a.trusted && n.offsetSize > 0 && len(n.children) == 0 && lastOffset(c, n.offsetSize) > int64(len(c.Buffer(2))) {
		// arrow-go's constructors look at this one, and would panic.
		return invalid(c.Field().Name, errors.New("the last offset is beyond the data's length"))
	}
	for i := range n.children {
		if err := a.prepare(&n.children[i], c.Child(i).Whole()); err != nil {
			return err
		}
	}
	if n.dictionary < 0 {
		return nil
	}
	d, values, sh := &a.dictionaries[n.dictionary], c.Dictionary(), a.plan.dictionaries[n.dictionary]
	if d.data != nil && d.generation == values.Generation() {
		return nil
	}
	if err := a.prepare(&sh.roots[0], values); err != nil {
		return err
	}
	if d.data != nil {
		d.data.Release()
	}
	*d = dictionary{a.dictionaryData(sh, values), values.Generation()}
	a.owned = a.owned || values.Owner() != nil
	return nil
}

func lastOffset(c wire.Column, size int) int64 {
	switch {
	case c.Len() == 0:
		return 0
	case size == 4:
		return int64(wire.Offsets[int32](c)[c.Len()])
	}
	return wire.Offsets[int64](c)[c.Len()]
}

func (a *assembler) dictionaryData(sh *shape, values wire.Column) *array.Data {
	s := new(struct {
		slab
		room single
	})
	s.adopt(&s.room)
	s.reserve(sh, extraBuffers(values))
	f := s.start(values.Owner(), a.dictionaries, false)
	data := f.data(&sh.roots[0], values)
	data.Retain()
	f.finish()
	s.unlease()
	return data
}
