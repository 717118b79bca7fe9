// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio_test

import (
	"bytes"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"weak"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/rowio"
	"github.com/arrowwire/arrowwire/wire"
)

// Each test here fails without one guard on which the unchecked loads and stores rest.

// unchecked builds a batch of one column, v, whose offsets and indexes nobody has checked.
func unchecked(t *testing.T, f wire.Field, rows int, fill func(wire.ColumnBuilder)) *wire.Batch {
	t.Helper()
	b := wire.NewBuilder(into(t, f).Schema)
	fill(b.Column(0))
	batch, err := b.Batch(rows, wire.CheckStructure)
	fixture.Must(t, err)
	return batch
}

func listOf(item wire.Field) wire.Field {
	item.Name = "item"
	item.Nullable = true
	return wire.Field{Kind: wire.List, Children: []wire.Field{item}}
}

func refusesBatch[T any](t *testing.T, b *wire.Batch) {
	t.Helper()
	for _, borrow := range []bool{false, true} {
		wantError(t, errOf(newDecoder[one[T]](t, rowio.DecodeConfig{Borrow: borrow}).Decode(nil, b)), wire.ErrInvalid, `column "v`)
	}
}

// The first and last offsets promise little, and a row between them takes more.
func TestOffsetsThatFallTakeNoMoreThanWasMeasured(t *testing.T) {
	const items = 64
	offsets := make([]int32, 201)
	for i := 1; i < len(offsets)-1; i++ {
		offsets[i] = items
	}
	rows := len(offsets) - 1
	numbers := unchecked(t, listOf(wire.Field{Kind: wire.Int64}), rows, func(c wire.ColumnBuilder) {
		wire.SetOffsets(c, offsets)
		wire.SetValues(c.Child(0), make([]int64, items))
	})
	refusesBatch[[]int64](t, numbers)
	refusesBatch[any](t, numbers)
	refusesBatch[string](t, unchecked(t, wire.Field{Kind: wire.String}, rows, func(c wire.ColumnBuilder) {
		c.SetBuffers(rows, 0, 0, nil, mem.Bytes(offsets), make([]byte, items))
	}))
}

// An array has no pool of its own to run out, so those of its items must notice.
func TestItemsThatWereNotMeasuredAreRefused(t *testing.T) {
	offsets := make([]int32, 201)
	for i := range len(offsets) - 1 {
		offsets[i] = int32(i)
	}
	rows := len(offsets) - 1
	lists := func(item wire.Field, fill func(wire.ColumnBuilder)) *wire.Batch {
		return unchecked(t, listOf(item), rows, func(c wire.ColumnBuilder) {
			wire.SetOffsets(c, offsets)
			fill(c.Child(0))
		})
	}
	zeros := func(c wire.ColumnBuilder) { wire.SetValues(c, make([]int32, rows)) }
	refusesBatch[[1]*int32](t, lists(wire.Field{Kind: wire.Int32}, zeros))
	refusesBatch[[1]string](t, lists(wire.Field{Kind: wire.Decimal32, Precision: 9}, zeros))
	refusesBatch[[1][]any](t, lists(wire.Field{Kind: wire.Struct, Children: []wire.Field{{Kind: wire.Int32}}}, func(c wire.ColumnBuilder) {
		c.SetLen(rows)
		zeros(c.Child(0))
	}))
	refusesBatch[[1]string](t, lists(wire.Field{Kind: wire.String, Dictionary: wire.Dictionary{Index: wire.Int32}}, func(c wire.ColumnBuilder) {
		zeros(c)
		c.Dictionary().SetStrings([]string{"shared"})
	}))
}

func TestIndexesTagsAndOffsetsOutOfRangeAreRefused(t *testing.T) {
	refusesBatch[string](t, unchecked(t, wire.Field{Kind: wire.String, Dictionary: wire.Dictionary{Index: wire.Int8}}, 2, func(c wire.ColumnBuilder) {
		wire.SetValues(c, []int8{0, 1})
		c.Dictionary().SetStrings([]string{"only"})
	}))
	union := wire.Field{Kind: wire.DenseUnion, Children: []wire.Field{{Kind: wire.Int8}}}
	for tag, offset := range []int32{1, 0} {
		refusesBatch[any](t, unchecked(t, union, 1, func(c wire.ColumnBuilder) {
			c.SetBuffers(1, 0, 0, nil, []byte{byte(tag)}, mem.Bytes([]int32{offset}))
			wire.SetValues(c.Child(0), []int8{7})
		}))
	}
}

func TestListsViewsAndRunsThatLeadNowhereAreRefused(t *testing.T) {
	withOneItem := func(kind wire.Kind, buffers ...[]byte) *wire.Batch {
		f := listOf(wire.Field{Kind: wire.Int8})
		f.Kind = kind
		return unchecked(t, f, 1, func(c wire.ColumnBuilder) {
			c.SetBuffers(1, 0, 0, append([][]byte{nil}, buffers...)...)
			wire.SetValues(c.Child(0), []int8{7})
		})
	}
	for _, bad := range [][2]int64{{0, 2}, {-1, 1}, {1, -1}, {math.MaxInt64, math.MaxInt64}} {
		refusesBatch[[]int8](t, withOneItem(wire.LargeList, mem.Bytes(bad[:])))
		refusesBatch[[]int8](t, withOneItem(wire.LargeListView, mem.Bytes(bad[:1]), mem.Bytes(bad[1:])))
		refusesBatch[string](t, unchecked(t, wire.Field{Kind: wire.LargeString}, 1, func(c wire.ColumnBuilder) {
			c.SetBuffers(1, 0, 0, nil, mem.Bytes(bad[:]), []byte("a"))
		}))
	}
	refusesBatch[string](t, unchecked(t, wire.Field{Kind: wire.StringView}, 1, func(c wire.ColumnBuilder) {
		c.SetBuffers(1, 0, 0, nil, mem.Bytes([]int32{13, 0, 0, 1}), make([]byte, 13))
	}))
	runs := wire.Field{Kind: wire.RunEndEncoded, Children: []wire.Field{{Kind: wire.Int16}, {Kind: wire.Int8}}}
	refusesBatch[int8](t, unchecked(t, runs, 2, func(c wire.ColumnBuilder) {
		c.SetLen(2)
		wire.SetValues(c.Child(0), []int16{1})
		wire.SetValues(c.Child(1), []int8{7})
	}))
}

func TestBorrowedMemoryIsClearedForEachBatch(t *testing.T) {
	d := newDecoder[one[[]int64]](t, rowio.DecodeConfig{Borrow: true, Lenient: true})
	for _, want := range []int64{7, 0} {
		values := strings.Replace(fmt.Sprintf("[[%d]]", want), "0", "null", 1)
		rows, err := d.Decode(nil, firstBatch(t, streamOfJSON(t, arrow.ListOf(arrow.PrimitiveTypes.Int64), values)))
		fixture.Must(t, err)
		wantEqual(t, rows[0].V, []int64{want})
	}
}

func TestPointersWithinArraysAreSeenByTheCollector(t *testing.T) {
	rows := mustRead[one[[][1]*int64]](t, write(t, []one[[][1]*int64]{{V: [][1]*int64{{nil}}}}, wire.WriteConfig{}))
	value := new([8]int64)
	alive := weak.Make(value)
	rows[0].V[0][0] = &value[0]
	runtime.GC()
	if alive.Value() == nil {
		t.Error("the collector freed what a row points to")
	}
	runtime.KeepAlive(rows)
}

func TestACharacterSplitOverTwoRowsIsNotUTF8(t *testing.T) {
	wantError(t, errOf(encode(rowio.EncodeConfig{}, one[string]{V: "\xc3"}, one[string]{V: "\xa9"})), wire.ErrInvalid, "row 0", "UTF-8")
}

// meddler calls a function of the test's when it is written.
type meddler struct {
	text   string
	meddle func()
}

func (m meddler) MarshalText() ([]byte, error) {
	if m.meddle != nil {
		m.meddle()
	}
	return []byte(m.text), nil
}

func TestAMethodThatReplacesASliceCannotLeadPastItsEnd(t *testing.T) {
	beyond := []meddler{{text: "short"}, {text: "secret"}}
	// A writer takes its first row alone, and the others together.
	rows := []one[[]meddler]{{}, {V: make([]meddler, 500)}, {V: []meddler{{text: "a"}, {text: "b"}}}}
	rows[1].V[0].meddle = func() { rows[2].V = beyond[:1:1] }
	got := mustRead[one[[]string]](t, write(t, rows, wire.WriteConfig{}))
	wantEqual(t, got[2].V, []string{"a", "b"})
}

func TestAMethodThatPanicsAbortsTheOutput(t *testing.T) {
	var out bytes.Buffer
	w := newWriter[one[meddler]](t, &out, wire.WriteConfig{})
	func() {
		defer func() { wantEqual(t, recover(), "meddled") }()
		_ = w.Write(one[meddler]{}, one[meddler]{V: meddler{meddle: func() { panic("meddled") }}})
	}()
	wantError(t, w.Close(), wire.ErrInvalid, "aborted")
	wantUnreadable(t, out.Bytes())
}

// Columns share a pool, so one that lies can take what another has reserved.
func TestAColumnCannotLeaveAnotherShortOfMemory(t *testing.T) {
	const rows, size = 200, 64
	offsets := slices.Repeat([]int32{size}, rows+1)
	offsets[0] = 0
	offsets[rows] = 0
	members := []wire.Field{{Name: "A", Kind: wire.String}, {Name: "B", Kind: wire.String, Dictionary: wire.Dictionary{Index: wire.Int8}}}
	refusesBatch[struct{ A, B string }](t, unchecked(t, wire.Field{Kind: wire.Struct, Children: members}, rows, func(c wire.ColumnBuilder) {
		c.SetLen(rows)
		c.Child(0).SetBuffers(rows, 0, 0, nil, mem.Bytes(offsets), make([]byte, size))
		wire.SetValues(c.Child(1), make([]int8, rows))
		c.Child(1).Dictionary().SetStrings([]string{strings.Repeat("b", size)})
	}))
}

func TestAnArrayOfAnotherLengthIsRefusedAtOnce(t *testing.T) {
	wantError(t, errOf(encode[one[[3]byte]](into(t, wire.Field{Kind: wire.FixedSizeBinary, Size: 4}))), wire.ErrUnsupported, "length")
}

func TestANullHoldsNothingOfAnEarlierBatch(t *testing.T) {
	type row struct {
		Bytes  *[4]byte
		Number *int64
		Time   *time.Time
		View   *string `arrow:",view"`
		Label  *string `arrow:",dict"`
		Price  *string `arrow:",decimal(4,2)"`
		ID     *string `arrow:",uuid"`
	}
	full := row{Bytes: &[4]byte{1}, Number: new(int64(1)), Time: new(time.Unix(1, 0)), View: new("a"), Label: new("a"), Price: new("1"), ID: new(someUUID)}
	e := newEncoder[row](t, nil)
	fixture.Must(t, errOf(e.Encode([]row{{Label: new("b")}, full})))
	b, err := e.Encode(make([]row, 2))
	fixture.Must(t, err)
	for i := range b.NumColumns() {
		if values := b.Column(i).Buffer(1); slices.Max(values) != 0 {
			t.Errorf("%v holds %x", b.Column(i).Field(), values)
		}
	}
}
