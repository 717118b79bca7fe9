// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package convert

import (
	"encoding/binary"
	"hash/maphash"
	"slices"
	"sort"

	"github.com/arrowwire/arrowwire/wire"
)

// digest sums up what batches mean: their lengths, metadata, nulls and values. How those
// lie in memory does not count, as writing may shift offsets, compact views, drop what
// lies under a null, and send more of a dictionary. It uses only the public accessors,
// and so shares no mistake with the writer.
type digest struct{ hash maphash.Hash }

// digestSeed is shared, so that digests can be compared within the process.
var digestSeed = maphash.MakeSeed()

func newDigest() *digest {
	d := new(digest)
	d.hash.SetSeed(digestSeed)
	return d
}

func (d *digest) sum() uint64 { return d.hash.Sum64() }

func (d *digest) number(n int) {
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], uint64(n))
	_, _ = d.hash.Write(word[:])
}

func (d *digest) text(s string) {
	d.number(len(s))
	_, _ = d.hash.WriteString(s)
}

func (d *digest) metadata(entries []wire.KeyValue) {
	d.number(len(entries))
	for _, entry := range entries {
		d.text(entry.Key)
		d.text(entry.Value)
	}
}

func (d *digest) batch(b *wire.Batch) {
	d.number(b.Len())
	d.metadata(b.Metadata())
	for i := range b.NumColumns() {
		d.field(b.Column(i))
	}
}

// field takes a column as its field describes it.
func (d *digest) field(c wire.Column) { d.column(c, c.Field().Dictionary.Index != 0) }

// column takes each run of rows that are not null, with its place. encoded says that c
// holds indexes, which its field cannot tell, as the dictionary's values share that.
func (d *digest) column(c wire.Column, encoded bool) {
	d.number(c.Len())
	if c.Field().Kind == wire.Null && !encoded {
		return
	}
	hasNulls := c.NullCount() > 0
	for from := 0; from < c.Len(); {
		to := c.Len()
		if hasNulls {
			for to = from; to < c.Len() && !c.IsNull(to); {
				to++
			}
		}
		if to > from {
			d.number(from)
			d.number(to)
			d.values(c.Slice(from, to), encoded)
		}
		from = to + 1
	}
}

// values takes at least one row, none of which is null.
func (d *digest) values(c wire.Column, encoded bool) {
	if encoded {
		dictionary := c.Dictionary()
		for i := range c.Len() {
			index := c.Index(i)
			d.column(dictionary.Slice(index, index+1), false)
		}
		return
	}
	switch c.Field().Kind {
	case wire.Bool:
		d.bools(c)
	case wire.Binary, wire.LargeBinary, wire.BinaryView, wire.String, wire.LargeString, wire.StringView:
		for i := range c.Len() {
			d.text(c.String(i))
		}
	case wire.List, wire.LargeList, wire.ListView, wire.LargeListView, wire.Map:
		for i := range c.Len() {
			d.field(c.List(i))
		}
	case wire.FixedSizeList:
		size := int(c.Field().Size)
		d.field(c.Child(0).Slice(c.Offset()*size, (c.Offset()+c.Len())*size))
	case wire.Struct:
		for k := range c.NumChildren() {
			d.field(c.Child(k))
		}
	case wire.SparseUnion, wire.DenseUnion:
		d.members(c)
	case wire.RunEndEncoded:
		d.runs(c)
	default:
		width := len(c.Bytes(0))
		_, _ = d.hash.Write(c.Buffer(1)[c.Offset()*width:][:c.Len()*width])
	}
}

func (d *digest) bools(c wire.Column) {
	for i := range c.Len() {
		var bit byte
		if c.Bool(i) {
			bit = 1
		}
		_ = d.hash.WriteByte(bit)
	}
}

func (d *digest) members(c wire.Column) {
	f := c.Field()
	for row, tag := range wire.Values[int8](c) {
		member := int(tag)
		if f.TypeIDs != nil {
			member = slices.Index(f.TypeIDs, tag)
		}
		if f.Kind == wire.DenseUnion {
			row = int(binary.LittleEndian.Uint32(c.Buffer(2)[4*(c.Offset()+row):]))
		}
		d.number(member)
		d.field(c.Child(member).Slice(row, row+1))
	}
}

// runs takes a run at a time, as one may stand for billions of rows.
func (d *digest) runs(c wire.Column) {
	ends, values := c.Child(0), c.Child(1)
	endOf := func(run int) int64 { // counted from c's first row
		var word [8]byte
		copy(word[:], ends.Bytes(run))
		return int64(binary.LittleEndian.Uint64(word[:])) - int64(c.Offset())
	}
	run := sort.Search(ends.Len(), func(run int) bool { return endOf(run) > 0 })
	for done := 0; done < c.Len(); run++ {
		done = int(min(endOf(run), int64(c.Len())))
		d.number(done)
		d.field(values.Slice(run, run+1))
	}
}
