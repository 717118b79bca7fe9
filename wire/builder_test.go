// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"fmt"
	"math/bits"
	"slices"
	"testing"

	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/internal/testkit/canon"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

func TestBuilderMakesEveryLayout(t *testing.T) {
	small := wire.Field{Name: "i", Kind: wire.Int8, Nullable: true}
	b := wire.NewBuilder(schemaOf(t,
		wire.Field{Name: "null", Kind: wire.Null},
		wire.Field{Name: "bool", Kind: wire.Bool, Nullable: true},
		wire.Field{Name: "fixed", Kind: wire.FixedSizeBinary, Size: 2},
		wire.Field{Name: "view", Kind: wire.BinaryView},
		wire.Field{Name: "list", Kind: wire.LargeList, Children: []wire.Field{{Kind: wire.Struct, Children: []wire.Field{small}}}},
		wire.Field{Name: "runs", Kind: wire.RunEndEncoded, Children: []wire.Field{{Kind: wire.Int16}, {Kind: wire.LargeString}}},
		wire.Field{Name: "union", Kind: wire.DenseUnion, TypeIDs: []int8{127}, Children: []wire.Field{small}},
	))
	const long = "thirteen byte"
	valid, bools, pairs, views := []bool{false, true}, []bool{true, true}, [][]byte{{1, 2}, {3, 4}}, []string{"a", long}
	offsets, items, ends, words := []int64{0, 0, 2}, []int8{7, 8}, []int16{2}, []string{"z"}
	tags, members := []byte{127, 127}, mem.Bytes([]int32{1, 1})
	var batch *wire.Batch
	fill := func() {
		b.Column(0).SetLen(2)
		b.Column(1).SetValid(valid)
		b.Column(1).SetBools(bools)
		b.Column(2).SetBytes(pairs)
		b.Column(3).SetStrings(views)
		wire.SetOffsets(b.Column(4), offsets)
		b.Column(4).Child(0).SetLen(2)
		wire.SetValues(b.Column(4).Child(0).Child(0), items)
		b.Column(4).Child(0).Child(0).SetValid(valid)
		b.Column(5).SetLen(2)
		wire.SetValues(b.Column(5).Child(0), ends)
		b.Column(5).Child(1).SetStrings(words)
		b.Column(6).SetBuffers(2, 0, 0, nil, tags, members)
		wire.SetValues(b.Column(6).Child(0), items)
		batch = built(t, b, 2)
	}
	fill()
	read := mustRead(t, written(t, wire.WriteConfig{}, batch))[0]
	want := fmt.Sprintf("null,null,\nnull,true,\n0102,0304,\n61,%x,\n[],[{null,},{08,},],\n7a,7a,\n08,08,\n", long)
	if got := string(canon.AppendWire(nil, read)); got != want || !slices.Equal(wire.Offsets[int64](read.Column(4)), offsets) {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	fixture.AtMost(t, 0, "building", fill)
}

func TestBuilderRefusesColumnsThatDisagree(t *testing.T) {
	number, text := wire.Field{Name: "c", Kind: wire.Int32}, wire.Field{Name: "c", Kind: wire.String}
	encoded, list := text, wire.Field{Name: "c", Kind: wire.List, Children: []wire.Field{number}}
	encoded.Dictionary.Index = wire.Uint8
	runs := wire.Field{Kind: wire.RunEndEncoded, Children: []wire.Field{number, number}}
	lookup := wire.Field{Kind: wire.Map, Children: []wire.Field{{Kind: wire.Struct, Nullable: true, Children: runs.Children}}}
	type set = func(wire.ColumnBuilder)
	for _, c := range []struct {
		field wire.Field
		set   set
		want  string
	}{
		{number, func(c wire.ColumnBuilder) { wire.SetValues(c, []float32{1}) }, "int32 column was given numbers of another type"},
		{number, func(c wire.ColumnBuilder) { c.SetStrings([]string{"abc"}) }, "do not fit"},
		{number, func(c wire.ColumnBuilder) { wire.SetValues(c, []int32{1, 2}) }, "column has 2 rows, and the batch has 1"},
		{number, func(wire.ColumnBuilder) {}, "column has 0 rows"},
		{number, func(c wire.ColumnBuilder) { wire.SetValues(c, []int32{1}); c.SetValid([]bool{true, true}) }, "validity for 2"},
		{number, func(c wire.ColumnBuilder) { wire.SetValues(c, []int32{1}); c.SetValid([]bool{false}) }, "not nullable"},
		{number, func(c wire.ColumnBuilder) { c.SetBuffers(1, 1, 0, nil, make([]byte, 4)) }, "too small"},
		{text, func(c wire.ColumnBuilder) { c.SetStrings([]string{"\xFF"}) }, "invalid UTF-8"},
		{encoded, func(c wire.ColumnBuilder) { wire.SetValues(c, []uint8{0}) }, "dictionary index out of range"},
		{list, func(c wire.ColumnBuilder) { wire.SetOffsets(c, []int32{0, 1}) }, "beyond the child's length"},
		{number, func(c wire.ColumnBuilder) { c.SetBuffers(1, 1, 0, nil, make([]byte, 8)); c.SetValid([]bool{true}) }, "with an offset"},
		{runs, func(c wire.ColumnBuilder) { c.SetValid([]bool{false}); c.SetLen(1) }, "no nulls of its own"},
		{wire.Field{Kind: wire.Decimal32}, func(c wire.ColumnBuilder) { wire.SetValues(c, []int32{1}) }, "precision from 1 to 9"},
		{lookup, func(c wire.ColumnBuilder) { wire.SetOffsets(c, []int32{0, 0}) }, "cannot be nullable"},
	} {
		b := wire.NewBuilder(schemaOf(t, c.field))
		c.set(b.Column(0))
		_, err := b.Batch(1, wire.CheckFull)
		wantError(t, err, wire.ErrInvalid, c.want)
	}
}

func TestNewSchemaRefusesImpossibleFields(t *testing.T) {
	item := []wire.Field{{Name: "item", Kind: wire.Float32}}
	for want, f := range map[string]wire.Field{
		`column "a.b": field has no known kind`: {Name: "a", Kind: wire.Struct, Children: []wire.Field{{Name: "b"}}},
		"list has 0 child fields":               {Kind: wire.List},
		"struct of key and value":               {Kind: wire.Map, Children: item},
		"time32 cannot have unit ns":            {Kind: wire.Time32, Unit: wire.Nanosecond},
		"indexes cannot be float32":             {Kind: wire.String, Dictionary: wire.Dictionary{Index: wire.Float32}},
		"run ends must be":                      {Kind: wire.RunEndEncoded, Children: append(item, item...)},
		"negative or repeated":                  {Kind: wire.SparseUnion, Children: append(item, item...), TypeIDs: []int8{4, 4}},
	} {
		_, err := wire.NewSchema([]wire.Field{f}, nil)
		wantError(t, err, wire.ErrInvalid, want)
	}
}

func TestStrayParametersDoNotKeepASchemaFromItsRoundTrip(t *testing.T) {
	s := schemaOf(t, wire.Field{Kind: wire.Date64, Unit: wire.Millisecond, Precision: 3, Size: 8, TimeZone: "UTC", KeysSorted: true, TypeIDs: []int8{1}})
	if read := mustRead(t, written(t, wire.WriteConfig{}, built(t, wire.NewBuilder(s), 0)))[0].Schema(); !read.Matches(s) {
		t.Errorf("wrote %+v, and read %+v", s.Fields(), read.Fields())
	}
}

func TestNullsAreCountedAgainForEachBatch(t *testing.T) {
	validity := []byte{0b111}
	b := wire.NewBuilder(schemaOf(t, wire.Field{Name: "n", Kind: wire.Int8, Nullable: true}))
	b.Column(0).SetBuffers(3, 0, -1, validity, make([]byte, 3))
	for _, valid := range []byte{0b111, 0b001, 0b110, 0b111} {
		validity[0] = valid
		c := built(t, b, 3).Column(0)
		wantEqual(t, "nulls", c.NullCount(), 3-bits.OnesCount8(valid))
		wantEqual(t, "row 0 is null", c.IsNull(0), valid&1 == 0)
	}
}

func TestMisalignedBuffersAreCopiedForEachBatch(t *testing.T) {
	misaligned := func(b []byte) []byte { return append(mem.Aligned(1 + len(b))[:1], b...)[1:] }
	b := wire.NewBuilder(schemaOf(t, fieldOf("n", wire.Int64), fieldOf("lists", wire.ListView, fieldOf("item", wire.String))))
	numbers, starts, sizes := misaligned(bytesOf[int64](1, 2)), bytesOf[int32](1, 0), misaligned(bytesOf[int32](1, 1))
	b.Column(1).Child(0).SetStrings([]string{"a", "b"})
	var batch *wire.Batch
	fill := func() {
		b.Column(0).SetBuffers(2, 0, 0, nil, numbers)
		b.Column(1).SetBuffers(2, 0, 0, nil, starts, sizes)
		batch = built(t, b, 2)
	}
	fixture.AtMost(t, 0, "building", fill)
	wantEqual(t, "misalignment", mem.Address(batch.Column(0).Buffer(1))%8+mem.Address(batch.Column(1).Buffer(2))%4, 0)
	wantEqual(t, "items", textOf(batch.Column(1).List(0), batch.Column(1).List(1)), "b a")

	numbers[8] = 7
	wantEqual(t, "a number changed in place", wire.Values[int64](built(t, b, 2).Column(0))[1], 7)
	aligned := []int64{3, 4}
	wire.SetValues(b.Column(0), aligned)
	wantEqual(t, "an aligned slice", &wire.Values[int64](built(t, b, 2).Column(0))[0], &aligned[0])
}
