// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

// wantRefused wants add to fail, and to leave a as it was.
func wantRefused(t *testing.T, a *wire.Accumulator, text string, add func() error) {
	t.Helper()
	encode := func() []byte {
		data, err := wire.AppendBatch(nil, a.Batch(), wire.WriteConfig{})
		fixture.Must(t, err)
		return data
	}
	rows, size, before := a.Len(), a.Size(), encode()
	wantError(t, add(), wire.ErrInvalid, text)
	if a.Len() != rows || a.Size() != size || !bytes.Equal(encode(), before) {
		t.Errorf("after %q the accumulator has changed", text)
	}
}

func TestAnAccumulatorRefusesWhatIsNotThere(t *testing.T) {
	s := schemaOf(t, encodedField(wire.Int8))
	b := encodedBatch[int8](t, s, []string{"a", "b"}, 0, 1)
	wantError(t, wire.NewAccumulator(nil).Add(b), wire.ErrInvalid, "Reset it")

	a := wire.NewAccumulator(s)
	fixture.Must(t, a.Add(b))
	other := encodedBatch[int16](t, schemaOf(t, encodedField(wire.Int16)), []string{"c"}, 0)
	wantRefused(t, a, "row 2 is out of range", func() error { return a.AddRows(b, []int{0, 2}) })
	wantRefused(t, a, "row -1 is out of range", func() error { return a.AddRows(b, []int{-1}) })
	wantRefused(t, a, "row 1 is out of range", func() error { return a.AddRows(b.Slice(1, 2), []int{1}) })
	wantRefused(t, a, "no batch", func() error { return a.Add(nil) })
	wantRefused(t, a, `column "name"`, func() error { return a.Add(other) })
	fixture.Must(t, a.AddRows(b, []int{1, 1, 0}))
	wantEqual(t, "rows", textOf(a.Batch().Column(0)), "a b b b a")
}

// Each batch has a good column before the one that overflows, which must be undone too.
func TestOverflowLeavesAnAccumulatorAsItWas(t *testing.T) {
	const half = math.MaxInt32/2 + 1
	nothing := wire.Field{Name: "item", Kind: wire.Null, Nullable: true}
	cases := map[string]struct {
		field wire.Field
		rows  int
		fill  func(wire.ColumnBuilder)
	}{
		"list": {field: fieldOf("c", wire.List, nothing), rows: 1, fill: func(c wire.ColumnBuilder) {
			wire.SetOffsets(c, []int32{0, half})
			c.Child(0).SetLen(half)
		}},
		"list view": {field: fieldOf("c", wire.ListView, nothing), rows: 1, fill: func(c wire.ColumnBuilder) {
			c.SetBuffers(1, 0, 0, nil, bytesOf[int32](0), bytesOf[int32](half))
			c.Child(0).SetLen(half)
		}},
		"run ends": {field: fieldOf("c", wire.RunEndEncoded, fieldOf("ends", wire.Int16), nothing), rows: 20_000, fill: func(c wire.ColumnBuilder) {
			c.SetLen(20_000)
			wire.SetValues(c.Child(0), []int16{20_000})
			c.Child(1).SetLen(1)
		}},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			b := wire.NewBuilder(schemaOf(t, wire.Field{Name: "good", Kind: wire.Bool, Nullable: true}, c.field))
			b.Column(0).SetBools(make([]bool, c.rows))
			c.fill(b.Column(1))
			a := wire.NewAccumulator(b.Schema())
			fixture.Must(t, a.Add(built(t, b, c.rows)))
			b.Column(0).SetValid(make([]bool, c.rows))
			wantRefused(t, a, "overflow", func() error { return a.Add(built(t, b, c.rows)) })
			a.Clear()
			fixture.Must(t, a.Add(built(t, b, c.rows)))
			wantEqual(t, "nulls", a.Batch().Column(0).NullCount(), c.rows)
		})
	}
}

func TestRepeatedTextCannotOverflowItsOffsets(t *testing.T) {
	b := wire.NewBuilder(schemaOf(t, fieldOf("text", wire.Binary)))
	b.Column(0).SetBytes([][]byte{make([]byte, 1<<20)})
	a := wire.NewAccumulator(b.Schema())
	wantRefused(t, a, "overflow", func() error { return a.AddRows(built(t, b, 1), make([]int, 2048)) })
}

func TestMergedDictionariesMustFitTheirIndexes(t *testing.T) {
	s := schemaOf(t, encodedField(wire.Int8))
	a := wire.NewAccumulator(s)
	fixture.Must(t, a.Add(encodedBatch[int8](t, s, distinctNames("a", 100), 99)))
	wantRefused(t, a, "overflow their int8 indexes", func() error { return a.Add(encodedBatch[int8](t, s, distinctNames("b", 29), 0)) })
	fixture.Must(t, a.Add(encodedBatch[int8](t, s, distinctNames("b", 28), 27)))
	wantEqual(t, "rows", textOf(a.Batch().Column(0)), "a-000000000099 b-000000000027")

	a.Reset(s)
	fixture.Must(t, a.Add(encodedBatch[int8](t, s, distinctNames("c", 128), 127)))
	wantEqual(t, "values after a Reset", a.Batch().Column(0).Dictionary().Len(), 128)
}

func TestOrderedDictionariesMergeOnlyInOrder(t *testing.T) {
	f := encodedField(wire.Int8)
	f.Dictionary.Ordered = true
	s := schemaOf(t, f)
	a := wire.NewAccumulator(s)
	add := func(values ...string) func() error {
		return func() error { return a.Add(encodedBatch(t, s, values, int8(len(values)-1))) }
	}
	fixture.Must(t, add("low", "mid")())
	wantRefused(t, a, "ordered dictionaries conflict", add("mid", "low"))
	wantRefused(t, a, "ordered dictionaries conflict", add("lowest", "low"))
	fixture.Must(t, add("mid", "high")())
	fixture.Must(t, add("low", "high")())
	wantEqual(t, "rows", textOf(a.Batch().Column(0)), "mid high high")
	wantEqual(t, "values", textOf(a.Batch().Column(0).Dictionary()), "low mid high")
}

func TestAWriterSendsOnlyAnAccumulatorsNewValues(t *testing.T) {
	s := schemaOf(t, encodedField(wire.Int8))
	a := wire.NewAccumulator(s)
	var out bytes.Buffer
	w := wire.NewWriter(&out, s, wire.WriteConfig{DictionaryDeltas: true})
	for _, values := range [][]string{{"a", "b"}, {"b", "a"}, {"c", "a", "d"}, {"d"}, {"e"}} {
		fixture.Must(t, a.Add(encodedBatch[int8](t, s, values, 0)))
		fixture.Must(t, w.Write(a.Batch()))
		a.Clear()
	}
	wantEqual(t, "dictionaries", dictionaryMessagesIn(out.Bytes()), "2 +2 +1")
	wantEqual(t, "rows", textIn(t, out.Bytes()), "a b c d e")
}

func TestAnAccumulatorSeesADictionaryChangedInPlace(t *testing.T) {
	for _, size := range []int{2, 50_000} {
		values := make([]int64, size)
		b := wire.NewBuilder(schemaOf(t, wire.Field{Name: "n", Kind: wire.Int64, Dictionary: wire.Dictionary{Index: wire.Int32}}))
		wire.SetValues(b.Column(0).Dictionary(), values)
		a := wire.NewAccumulator(b.Schema())
		for round := range int32(4) {
			values[0], values[1] = int64(10+round), int64(20+round)
			wire.SetValues(b.Column(0), []int32{round % 2})
			fixture.Must(t, a.Add(built(t, b, 1)))
		}
		var got []int64
		for c := range 4 {
			column := a.Batch().Column(0)
			got = append(got, wire.Values[int64](column.Dictionary())[column.Index(c)])
		}
		if want := []int64{10, 21, 12, 23}; !slices.Equal(got, want) {
			t.Errorf("%d values: got %v, want %v", size, got, want)
		}
	}
}

func TestAnAccumulatorCanAddItsOwnRows(t *testing.T) {
	s := schemaOf(t, encodedField(wire.Int8), fieldOf("text", wire.String), fieldOf("view", wire.StringView))
	b := wire.NewBuilder(s)
	b.Column(0).Dictionary().SetStrings([]string{"only"})
	wire.SetValues(b.Column(0), []int8{0})
	b.Column(1).SetStrings([]string{"text"})
	b.Column(2).SetStrings([]string{"a view of some length"})
	one, a := built(t, b, 1), wire.NewAccumulator(s)
	fixture.Must(t, a.Add(one))
	for range 10 {
		fixture.Must(t, a.Add(a.Batch()))
	}
	wantEqual(t, "rows", a.Len(), 1024)
	for row := range a.Len() {
		wantEqual(t, "row", valuesOf(a.Batch().Slice(row, row+1)), valuesOf(one))
	}
}

func TestAnAccumulatorCountsItsBytesAndKeepsNoMetadata(t *testing.T) {
	b := wire.NewBuilder(schemaOf(t, fieldOf("n", wire.Int64), fieldOf("text", wire.String)))
	wire.SetValues(b.Column(0), []int64{1, 2, 3})
	b.Column(1).SetStrings([]string{"a", "bb", "cccc"})
	b.SetMetadata([]wire.KeyValue{{Key: "k", Value: "v"}})
	a := wire.NewAccumulator(b.Schema())
	fixture.Must(t, a.AddRows(built(t, b, 3), []int{2, 0}))
	wantEqual(t, "size", a.Size(), 2*8+3*4+len("cccca"))
	wantEqual(t, "metadata", len(a.Batch().Metadata()), 0)
	a.Clear()
	wantEqual(t, "size after Clear", a.Size(), 0)
	wantEqual(t, "rows after Clear", a.Batch().Len(), 0)
}

func TestListsJoinAndAreWrittenWhateverTheirChildIsCalled(t *testing.T) {
	listOf := func(child string) *wire.Schema {
		return schemaOf(t, fieldOf("list", wire.List, fieldOf(child, wire.String)))
	}
	ours, b := listOf("item"), wire.NewBuilder(listOf("element"))
	wire.SetOffsets(b.Column(0), []int32{0, 2})
	b.Column(0).Child(0).SetStrings([]string{"x", "y"})
	a := wire.NewAccumulator(ours)
	fixture.Must(t, a.Add(built(t, b, 1)))

	var out bytes.Buffer
	w := wire.NewWriter(&out, ours, wire.WriteConfig{})
	fixture.Must(t, w.Write(a.Batch()))
	fixture.Must(t, w.Write(built(t, b, 1)))
	batches := mustRead(t, out.Bytes())
	wantEqual(t, "items", textOf(batches[0].Column(0).List(0), batches[1].Column(0).List(0)), "x y x y")
	wantEqual(t, "child", batches[1].Column(0).Child(0).Field().Name, "item")
}
