// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package bench

import (
	"fmt"
	"hash/maphash"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/arrowwire/arrowwire/internal/testkit/canon"
	"github.com/arrowwire/arrowwire/wire"
)

// A few bytes of input can stand for billions of values, so what is spelled out
// for a comparison is weighed first: a value counts 1, and 1 more for each byte.
const (
	spanWeight   = 1 << 20 // from which a batch is compared in pieces
	maxRowWeight = 1 << 26
	// All rows may weigh baseWeight, and weightPerByte for each byte of input.
	baseWeight    = 1 << 27
	weightPerByte = 64
)

// span is the digest of some rows of a batch.
type span struct {
	from, to int
	sum      uint64
}

type digest struct {
	rows  int
	spans []span
}

// reference is what package wire reads from a workload.
type reference struct {
	seed     maphash.Seed
	batches  []digest
	compared int64 // rows
	left     int64 // weight
	text     []byte
}

func newReference(w *Workload) (*reference, error) {
	ref := &reference{seed: maphash.MakeSeed(), left: baseWeight + weightPerByte*int64(len(w.Data))}
	return ref, new(wireReader).read(w, w.Data, ref.add)
}

func (ref *reference) add(b *wire.Batch) {
	d := digest{rows: b.Len()}
	for from := 0; from < b.Len() && ref.left > 0; {
		to, weight := from, 0
		for ; to < b.Len() && weight < spanWeight; to++ {
			room := maxRowWeight
			for k := range b.NumColumns() {
				room = weigh(b.Column(k), to, room)
			}
			if room <= 0 {
				ref.left = 0
				break
			}
			weight += 1 + maxRowWeight - room
		}
		s := span{from: from, to: to}
		s.sum = ref.sumWire(b, s)
		d.spans = append(d.spans, s)
		ref.left, ref.compared, from = ref.left-int64(weight), ref.compared+int64(to-from), to
	}
	ref.batches = append(ref.batches, d)
}

// weigh takes the weight of row i from room, and gives up once none is left.
func weigh(c wire.Column, i, room int) int {
	c, i = c.Resolve(i)
	if room--; room <= 0 || c.IsNull(i) {
		return max(room, 0)
	}
	switch c.Field().Kind {
	case wire.Bool:
	case wire.Struct:
		for k := range c.NumChildren() {
			room = weigh(c.Child(k), i, room)
		}
	case wire.List, wire.LargeList, wire.ListView, wire.LargeListView, wire.FixedSizeList, wire.Map:
		for items, k := c.List(i), 0; k < items.Len() && room > 0; k++ {
			room = weigh(items, k, room)
		}
	default:
		room -= min(room, len(c.Bytes(i)))
	}
	return room
}

func (ref *reference) sumWire(b *wire.Batch, s span) uint64 {
	ref.text = canon.AppendWire(ref.text[:0], b.Slice(s.from, s.to))
	return maphash.Bytes(ref.seed, ref.text)
}

func (ref *reference) sumArrow(b arrow.RecordBatch, s span) uint64 {
	if int64(s.to-s.from) < b.NumRows() {
		b = b.NewSlice(int64(s.from), int64(s.to))
		defer b.Release()
	}
	ref.text = canon.AppendArrow(ref.text[:0], b)
	return maphash.Bytes(ref.seed, ref.text)
}

// comparison checks batches, in order, against the first few of a reference.
type comparison struct {
	*reference
	want, seen int
	err        error
}

func (c *comparison) next(rows int64, sum func(span) uint64) {
	i := c.seen
	if c.seen++; c.err != nil || i >= c.want {
		return
	}
	same := rows == int64(c.batches[i].rows)
	for _, s := range c.batches[i].spans {
		same = same && sum(s) == s.sum
	}
	if !same {
		c.err = fmt.Errorf("batch %d differs from what wire reads in the input", i)
	}
}

func (c *comparison) visitWire(b *wire.Batch) {
	c.next(int64(b.Len()), func(s span) uint64 { return c.sumWire(b, s) })
}

func (c *comparison) visitArrow(b arrow.RecordBatch) {
	c.next(b.NumRows(), func(s span) uint64 { return c.sumArrow(b, s) })
}

func (c *comparison) verdict() error {
	if c.err == nil && c.seen != c.want {
		return fmt.Errorf("it has %d batches, where wire reads %d in the input", c.seen, c.want)
	}
	return c.err
}
