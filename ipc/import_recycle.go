// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
)

// A record is recycled only if nobody else holds any part of it. It has a reference
// of its own to each part, so no other goroutine's Release can be a last one, and
// none writes to a part. It remains to see that every count is one.
//
// The counts are loaded one at a time, so their order matters. A holder can gain a
// reference only to something below what it holds:
//
//	array ─► Data ─► child Data ─► buffers
//
// Going from the top down, a count of one can therefore never rise again. The arrays
// that arrow-go makes inside a nested array, whose counts we cannot see, are released
// first. Any that survives still holds a Data or a buffer of ours.

// recycle is the last Release of a record that may be recycled.
func (r *record) recycle() {
	roots := r.mapping.batch.roots
	if !r.ownsItsArrays() {
		r.releaseColumns()
		r.releaseData()
		return
	}
	r.columns = nil
	for i := range roots {
		if !roots[i].staysWhole() {
			r.arrays[i].Release()
		}
	}
	if !r.ownsItsData() {
		for i := range roots {
			if roots[i].staysWhole() {
				r.arrays[i].Release()
			}
		}
		r.releaseData()
		return
	}
	r.blank()
	r.mapping.spare.Put(r)
}

// releaseData drops the record's other references. The last holder of a buffer then
// returns the bytes, and the collector takes the rest.
func (r *record) releaseData() {
	roots := r.mapping.batch.roots
	for i := range roots {
		if !roots[i].staysWhole() {
			r.parts[roots[i].index].data.Release()
		}
	}
	r.dropLease()
}

func (r *record) ownsItsArrays() bool {
	if !slices.Equal(r.columns, r.arrays) {
		return false // the caller has put in a column of its own
	}
	for _, g := range r.mapping.groups {
		if !g.arrayType.unshared(r.arrays, g.columns) {
			return false
		}
	}
	return true
}

func (r *record) ownsItsData() bool {
	audit := slabAudit{slab: &r.slab}
	roots := r.mapping.batch.roots
	for i := range roots {
		if !audit.unshared(&roots[i]) {
			return false
		}
	}
	return audit.seen == r.wrapped
}

// slabAudit walks a slab in the order in which it was filled.
type slabAudit struct {
	*slab
	usedBuffers int
	seen        int // buffers of all kinds
}

// unshared reports whether n's Data and all below it have one reference each, and are
// still what the filler put there: a caller can replace any of them.
func (a *slabAudit) unshared(n *typeNode) bool {
	parts := &a.parts[n.index]
	if dataCount.Load(&parts.data) != 1 {
		return false
	}
	for i, b := range parts.data.Buffers() {
		switch {
		case b == nil:
			continue
		case i == 1 && b == &parts.values:
		case a.usedBuffers < len(a.buffers) && b == &a.buffers[a.usedBuffers]:
			a.usedBuffers++
		default:
			return false
		}
		if bufferCount.Load(b) != 1 {
			return false
		}
		a.seen++
	}
	children := parts.data.Children()
	if len(children) != len(n.children) {
		return false
	}
	for i := range children {
		child, _ := children[i].(*array.Data)
		if child != &a.parts[n.children[i].index].data || !a.unshared(&n.children[i]) {
			return false
		}
	}
	return true
}

// blank ends all of the record's references at once, and leaves it pointing to
// nothing that it has shown.
func (r *record) blank() {
	if len(r.mapping.dictionaries) > 0 {
		for i := range r.parts {
			r.parts[i].data.SetDictionary(nil)
		}
	}
	roots := r.mapping.batch.roots
	for i := range roots {
		if roots[i].arrayType == nil {
			r.arrays[i] = nil
			r.shown[i] = nil
		}
	}
	for _, g := range r.mapping.groups {
		g.arrayType.blank(r.arrays, g.columns)
	}
	clear(r.parts)
	clear(r.buffers)
	clear(r.children)
	clear(r.pointers)
	r.metadata = arrow.Metadata{}
	r.lease.end()
}
