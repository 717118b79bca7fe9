// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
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

func TestChosenRowsBringOnlyTheirValues(t *testing.T) {
	s := schemaOf(t, encodedField(wire.Uint8))
	a := wire.NewAccumulator(s)
	for _, prefix := range []string{"a", "b", "a"} { // whose whole dictionaries would overflow
		b := encodedBatch[uint8](t, s, distinctNames(prefix, 200), 7, 8, 199, 7)
		fixture.Must(t, a.AddRows(b, []int{2, 0, 3}))
		fixture.Must(t, a.AddRows(b, nil))
	}
	c := a.Batch().Column(0)
	wantEqual(t, "values", textOf(c.Dictionary()), "a-000000000199 a-000000000007 b-000000000199 b-000000000007")
	if got := wire.Values[uint8](c); !slices.Equal(got, []uint8{0, 1, 1, 2, 3, 3, 0, 1, 1}) {
		t.Errorf("indexes: %v", got)
	}
	wantEqual(t, "size", a.DictionaryGrowth(), 2*4+2*14)

	all, rows := make([]uint8, 253), make([]int, 253)
	for i := range all {
		all[i], rows[i] = uint8(i), i
	}
	b := encodedBatch(t, s, distinctNames("c", 253), all...)
	wantRefused(t, a, "overflow their uint8 indexes", func() error { return a.AddRows(b, rows) })
	fixture.Must(t, a.AddRows(b, rows[1:]))
}

func TestChosenRowsKeepAnOrderedDictionaryWhole(t *testing.T) {
	f := encodedField(wire.Int8)
	f.Dictionary.Ordered = true
	a := wire.NewAccumulator(schemaOf(t, f))
	fixture.Must(t, a.AddRows(encodedBatch[int8](t, schemaOf(t, f), []string{"low", "mid", "high"}, 2, 0), []int{0}))
	wantEqual(t, "values", textOf(a.Batch().Column(0).Dictionary()), "low mid high")
}

// nestedBatch has two rows, which are the two lists of its dictionary: [z] and [y x].
func nestedBatch(t *testing.T, ordered bool) (*wire.Builder, *wire.Batch) {
	outer := fieldOf("lists", wire.List, encodedField(wire.Int8))
	outer.Dictionary = wire.Dictionary{Index: wire.Int8, Ordered: ordered}
	b := wire.NewBuilder(schemaOf(t, outer))
	wire.SetValues(b.Column(0), []int8{0, 1})
	lists := b.Column(0).Dictionary()
	lists.SetBuffers(2, 0, 0, nil, bytesOf[int32](0, 1, 3))
	wire.SetValues(lists.Child(0), []int8{2, 1, 0})
	lists.Child(0).Dictionary().SetStrings([]string{"x", "y", "z", "unused"})
	return b, built(t, b, 2)
}

func TestChosenRowsBringOnlyTheirNestedValues(t *testing.T) {
	_, b := nestedBatch(t, false)
	a := wire.NewAccumulator(b.Schema())
	fixture.Must(t, a.AddRows(b, []int{1, 1}))
	lists := a.Batch().Column(0).Dictionary()
	wantEqual(t, "lists", lists.Len(), 1)
	wantEqual(t, "items", textOf(lists.List(0)), "y x")
	wantEqual(t, "values", textOf(lists.Child(0).Dictionary()), "y x")
}

func TestAnIndexThatItsParentHidesBringsNoValue(t *testing.T) {
	name := encodedField(wire.Int8)
	pair := fieldOf("c", wire.FixedSizeList, name)
	pair.Size = 1
	for _, f := range []wire.Field{fieldOf("c", wire.Struct, name), pair, fieldOf("c", wire.SparseUnion, name, fieldOf("n", wire.Null))} {
		f.Nullable = true
		b := wire.NewBuilder(schemaOf(t, f))
		c := b.Column(0)
		if f.Kind == wire.SparseUnion {
			wire.SetValues(c, []int8{1, 0})
			c.Child(1).SetLen(2)
		} else {
			c.SetLen(2)
			c.SetValid([]bool{false, true})
		}
		wire.SetValues(c.Child(0), []int8{0, 1})
		c.Child(0).Dictionary().SetStrings([]string{"theirs", "mine"})
		a, batch := wire.NewAccumulator(b.Schema()), built(t, b, 2)
		fixture.Must(t, a.AddRows(batch, []int{0, 1}))
		wantEqual(t, f.Kind.String(), textOf(a.Batch().Column(0).Child(0).Dictionary()), "mine")
		wantEqual(t, "rows", valuesOf(a.Batch()), valuesOf(batch))
	}
}

func TestBooleansThatANullListHidesBecomeFalse(t *testing.T) {
	f := fieldOf("c", wire.List, fieldOf("flag", wire.Bool))
	f.Nullable = true
	b := wire.NewBuilder(schemaOf(t, f))
	wire.SetOffsets(b.Column(0), []int32{0, 1, 11, 12})
	b.Column(0).SetValid([]bool{true, false, true})
	b.Column(0).Child(0).SetBools(slices.Repeat([]bool{true}, 12))
	a, batch := wire.NewAccumulator(b.Schema()), built(t, b, 3)
	fixture.Must(t, a.AddRows(batch, []int{0, 1, 2}))
	wantEqual(t, "rows", valuesOf(a.Batch()), valuesOf(batch))
	flags := a.Batch().Column(0).Child(0)
	for i := range flags.Len() {
		wantEqual(t, fmt.Sprint("flag ", i), flags.Bool(i), i == 0 || i == flags.Len()-1)
	}
}

func TestChosenRowsCostNothingForTheOtherValues(t *testing.T) {
	fixture.SkipUnlessCounting(t)
	b := wire.NewBuilder(schemaOf(t, encodedField(wire.Int32)))
	offsets := make([]int32, 1<<20)
	offsets[9] = -1 // which a check of all values would find
	b.Column(0).Dictionary().SetBuffers(len(offsets)-1, 0, 0, nil, bytesOf(offsets...))
	wire.SetValues(b.Column(0), []int32{1<<20 - 2, 9})
	batch, err := b.Batch(2, wire.CheckStructure)
	fixture.Must(t, err)
	a := wire.NewAccumulator(b.Schema())
	if size := fixture.Allocated(func() { fixture.Must(t, a.AddRows(batch, []int{0})) }); size > 16<<10 {
		t.Errorf("%d bytes", size)
	}
	wantRefused(t, a, "offsets run from -1", func() error { return a.AddRows(batch, []int{1}) })
}

// keepRows is the manual's recipe.
func keepRows(a *wire.Accumulator, w *wire.Writer, batch *wire.Batch, rows []int) error {
	if a.Size()+a.DictionaryGrowth() < 1<<20 {
		if err := a.AddRows(batch, rows); !errors.Is(err, wire.ErrFull) {
			return err // write what is left before you close w
		}
	}
	if a.Len() > 0 {
		if err := w.Write(a.Batch()); err != nil {
			return err
		}
	}
	a.ClearReplaced(batch)
	return a.AddRows(batch, rows)
}

type byteCounter int

func (n *byteCounter) Write(p []byte) (int, error) {
	*n += byteCounter(len(p))
	return len(p), nil
}

func TestTheManualsFilterRunsInBoundedMemory(t *testing.T) {
	for _, index := range []wire.Kind{wire.Int8, wire.Int32} {
		s := schemaOf(t, encodedField(index))
		var out byteCounter
		a, w, b := wire.NewAccumulator(s), wire.NewWriter(&out, s, wire.WriteConfig{}), wire.NewBuilder(s)
		const batches, valueSize = 400, 8 << 10
		values := [][]byte{make([]byte, valueSize), make([]byte, valueSize)}
		for i := range batches {
			values[0][0], values[0][1], values[1][2] = byte(i%100), byte(i/100), 1
			b.Column(0).Dictionary().SetBytes(values)
			b.Column(0).SetBuffers(2, 0, 0, nil, bytesOf[int64](0x01_00000100))
			if index == wire.Int32 {
				wire.SetValues(b.Column(0), []int32{0, 1})
			}
			fixture.Must(t, keepRows(a, w, built(t, b, 2), []int{0}))
			if held := a.Batch().Column(0).Dictionary().Len() * valueSize; held > 1<<20+2*valueSize {
				t.Fatalf("%v: holds %d bytes", index, held)
			}
		}
		fixture.Must(t, w.Write(a.Batch()))
		if out < batches*valueSize || out > batches*valueSize*101/100 {
			t.Errorf("%v: wrote %d bytes", index, out)
		}
	}
}

func TestClearReplacedKeepsTheDictionariesThatStay(t *testing.T) {
	s := schemaOf(t, encodedField(wire.Int8), encodedField(wire.Int8))
	b, a := wire.NewBuilder(s), wire.NewAccumulator(s)
	b.Column(0).Dictionary().SetStrings([]string{"stays"})
	wire.SetValues(b.Column(0), []int8{0})
	wire.SetValues(b.Column(1), []int8{0})
	generations := map[uint64]bool{}
	for _, value := range []string{"a", "b", "c"} {
		b.Column(1).Dictionary().SetStrings([]string{value})
		batch := built(t, b, 1)
		a.ClearReplaced(batch)
		fixture.Must(t, a.Add(batch))
		wantEqual(t, "values", textOf(a.Batch().Column(0), a.Batch().Column(1).Dictionary()), "stays "+value)
		generations[a.Batch().Column(0).Dictionary().Generation()] = true
	}
	wantEqual(t, "states of the first", len(generations), 1)
	a.ClearReplaced(nil)
	wantEqual(t, "values without a batch", a.Batch().Column(0).Dictionary().Len(), 0)

	b, batch := nestedBatch(t, false)
	a.Reset(b.Schema())
	fixture.Must(t, a.Add(batch))
	b.Column(0).Dictionary().Child(0).Dictionary().SetStrings([]string{"p", "q", "r"})
	batch = built(t, b, 2)
	a.ClearReplaced(batch)
	fixture.Must(t, a.Add(batch))
	wantEqual(t, "nested rows", valuesOf(a.Batch()), valuesOf(batch))
	wantEqual(t, "nested values", textOf(a.Batch().Column(0).Dictionary().Child(0).Dictionary()), "p q r")
}

// The ordered one is whole and could stay, but its indexes are into one that starts afresh.
func TestADictionaryStartsAfreshWithThoseInIt(t *testing.T) {
	b, _ := nestedBatch(t, true)
	b.PromiseGrowingDictionaries()
	a, batch := wire.NewAccumulator(b.Schema()), built(t, b, 2)
	for range 2 {
		a.ClearReplaced(batch)
		fixture.Must(t, a.AddRows(batch, []int{0, 1}))
		wantEqual(t, "values", textOf(a.Batch().Column(0).Dictionary().Child(0).Dictionary()), "z y x")
		wantEqual(t, "rows", valuesOf(a.Batch()), valuesOf(batch))
	}
}

// An entry that no row uses is changed in place, which shows only if all are read again.
func TestSourcesThatTakeTurnsAreEachReadOnce(t *testing.T) {
	var sources [3]*wire.Builder
	var texts [3][]byte
	for i := range sources {
		sources[i], texts[i] = borrowingBuilder(t, wire.String)
		wire.SetValues(sources[i].Column(0), []int32{0})
	}
	copy(texts[0], "distinct") // and the other two are twins
	a := wire.NewAccumulator(sources[0].Schema())
	for i := range 9 {
		fixture.Must(t, a.Add(built(t, sources[i%3], 1)))
		copy(texts[i%3][8:], "changed!")
	}
	wantEqual(t, "values", a.Batch().Column(0).Dictionary().Len(), 10_000)
	wantEqual(t, "rows", textOf(a.Batch().Column(0).Slice(6, 9)), "distinct original original")
}

func TestWhatFitsASchemaIsJoinedAndWritten(t *testing.T) {
	tensor := func(nullable bool, name, shape string) *wire.Batch {
		f := wire.Field{Name: "m", Kind: wire.Int8, Nullable: nullable, Metadata: []wire.KeyValue{
			{Key: "note", Value: shape}, {Key: "ARROW:extension:name", Value: name}, {Key: "ARROW:extension:metadata", Value: shape},
		}}
		b := wire.NewBuilder(schemaOf(t, f))
		wire.SetValues(b.Column(0), []int8{1})
		return built(t, b, 1)
	}
	s := tensor(true, "tensor", "2x3").Schema()
	for _, take := range []func(*wire.Batch) error{
		func(b *wire.Batch) error { return s.Check(b.Schema()) },
		wire.NewAccumulator(s).Add,
		wire.NewWriter(io.Discard, s, wire.WriteConfig{}).Write,
	} {
		fixture.Must(t, take(tensor(false, "tensor", "2x3")))
		wantError(t, take(tensor(true, "tensor", "3x2")), wire.ErrInvalid, `ARROW:extension:metadata is "3x2", not "2x3"`)
		wantError(t, take(tensor(true, "", "2x3")), wire.ErrInvalid, `ARROW:extension:name is "", not "tensor"`)
	}
	wantEqual(t, "Matches", s.Matches(tensor(true, "tensor", "3x2").Schema()), false)
	fixture.Must(t, tensor(true, "", "a").Schema().Check(tensor(true, "", "b").Schema()))
}

// batchLengthsIn gives the rows of each batch of a stream.
func batchLengthsIn(t *testing.T, stream []byte) (lengths []int) {
	for _, b := range mustRead(t, stream) {
		lengths = append(lengths, b.Len())
	}
	return lengths
}

func TestTheManualsFilterReportsErrorsAndWritesNoEmptyBatch(t *testing.T) {
	f := encodedField(wire.Int8)
	f.Dictionary.Ordered = true
	s := schemaOf(t, f)
	var out bytes.Buffer
	a, w := wire.NewAccumulator(s), wire.NewWriter(&out, s, wire.WriteConfig{})
	up, down := encodedBatch[int8](t, s, []string{"a", "b"}, 0), encodedBatch[int8](t, s, []string{"b", "a"}, 0)
	fixture.Must(t, keepRows(a, w, up, nil))
	fixture.Must(t, keepRows(a, w, down, []int{0}))
	wantError(t, keepRows(a, w, down, []int{1}), wire.ErrInvalid, "out of range")
	wantEqual(t, "bytes so far", out.Len(), 0)
	fixture.Must(t, keepRows(a, w, up, []int{0}))
	fixture.Must(t, w.Write(a.Batch()))
	wantEqual(t, "rows", textIn(t, out.Bytes()), "b a")
}

// Two sources take turns, with the same 2 MiB of ordered values. A small column keeps overflowing.
func TestTheManualsFilterPaysOnceForALargeOrderedDictionary(t *testing.T) {
	ordered := wire.Field{Name: "n", Kind: wire.Int64, Dictionary: wire.Dictionary{Index: wire.Int32, Ordered: true}}
	s := schemaOf(t, ordered, encodedField(wire.Int8))
	values := make([]int64, 1<<18)
	sources := []*wire.Builder{wire.NewBuilder(s), wire.NewBuilder(s)}
	for _, b := range sources {
		b.PromiseGrowingDictionaries()
		wire.SetValues(b.Column(0).Dictionary(), values)
		wire.SetValues(b.Column(0), []int32{7})
	}
	var out bytes.Buffer
	a, w := wire.NewAccumulator(s), wire.NewWriter(&out, s, wire.WriteConfig{})
	names, generations := distinctNames("a", 128), map[uint64]bool{}
	for _, b := range sources {
		b.Column(1).Dictionary().SetStrings(names)
		names = distinctNames("b", 128)
	}
	for i := range 200 {
		wire.SetValues(sources[i%2].Column(1), []int8{int8(i / 2)})
		fixture.Must(t, keepRows(a, w, built(t, sources[i%2], 1), []int{0}))
		generations[a.Batch().Column(0).Dictionary().Generation()] = true
	}
	fixture.Must(t, w.Write(a.Batch()))
	wantEqual(t, "states of the ordered dictionary", len(generations), 1)
	wantEqual(t, "dictionaries", dictionaryMessagesIn(out.Bytes()), "262144 128 72")
	if got := batchLengthsIn(t, out.Bytes()); !slices.Equal(got, []int{128, 72}) {
		t.Errorf("batches of %v rows", got)
	}
}

// Other readers refuse a null in such a field, unless its own parent has one there.
func TestAHiddenIndexThatCannotBeNullPointsToAValueThatIsTaken(t *testing.T) {
	name := encodedField(wire.Int8)
	name.Nullable = false
	for _, f := range []wire.Field{fieldOf("c", wire.Struct, fieldOf("inner", wire.Struct, name)), fieldOf("c", wire.List, name)} {
		f.Nullable = true
		b := wire.NewBuilder(schemaOf(t, f))
		names, namesIn := b.Column(0).Child(0), func(c wire.Column) wire.Column { return c.Child(0) }
		if f.Kind == wire.List {
			wire.SetOffsets(b.Column(0), []int32{0, 1, 2})
		} else {
			b.Column(0).SetLen(2)
			names.SetLen(2)
			names, namesIn = names.Child(0), func(c wire.Column) wire.Column { return c.Child(0).Child(0) }
		}
		b.Column(0).SetValid([]bool{false, true})
		wire.SetValues(names, []int8{0, 1})
		names.Dictionary().SetStrings([]string{"theirs", "mine"})
		for want, rows := range map[string][]int{"mine": {0, 1}, "": {0}} {
			a := wire.NewAccumulator(b.Schema())
			fixture.Must(t, a.AddRows(built(t, b, 2), rows))
			got := namesIn(mustRead(t, written(t, wire.WriteConfig{}, a.Batch()))[0].Column(0))
			wantEqual(t, "values", textOf(got.Dictionary()), want)
			wantEqual(t, "nulls", got.NullCount(), 0)
		}
	}
}
