// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

// pointingBatch returns a column whose rows point anywhere, and stand for the picked names.
func pointingBatch(t *testing.T, kind wire.Kind, names []string, picks []int) *wire.Batch {
	f := fieldOf("c", kind, fieldOf("item", wire.String))
	if kind == wire.StringView {
		f.Children = nil
	}
	b := wire.NewBuilder(schemaOf(t, f))
	c, n := b.Column(0), len(picks)
	switch kind {
	case wire.StringView:
		c.SetStrings(names)
		all := built(t, b, len(names)).Clone().Column(0)
		var views []byte
		for _, i := range picks {
			views = append(views, all.Buffer(1)[16*i:][:16]...)
		}
		c.SetBuffers(n, 0, 0, nil, views, all.Buffer(2))
		return built(t, b, n)
	case wire.ListView:
		c.SetBuffers(n, 0, 0, nil, integers[int32](picks), bytesOf(slices.Repeat([]int32{1}, n)...))
	case wire.LargeListView:
		c.SetBuffers(n, 0, 0, nil, integers[int64](picks), bytesOf(slices.Repeat([]int64{1}, n)...))
	default:
		c.SetBuffers(n, 0, 0, nil, make([]byte, n), integers[int32](slices.Sorted(slices.Values(picks))))
	}
	c.Child(0).SetStrings(names)
	return built(t, b, n)
}

func integers[T int32 | int64](values []int) []byte {
	converted := make([]T, len(values))
	for i, v := range values {
		converted[i] = T(v)
	}
	return bytesOf(converted...)
}

// wantJustItsRows wants data to hold b, and as many names that start with "name-" as given.
func wantJustItsRows(t *testing.T, data []byte, b *wire.Batch, names int) {
	t.Helper()
	wantEqual(t, "values", valuesOf(mustRead(t, data)[0]), valuesOf(b))
	wantEqual(t, b.Column(0).Field().Kind.String()+" names", bytes.Count(data, []byte("name-")), names)
}

func TestASliceOfShuffledRowsCarriesNoOthers(t *testing.T) {
	picks := rand.New(rand.NewPCG(1, 2)).Perm(1000)
	for _, kind := range pointingKinds {
		b := pointingBatch(t, kind, distinctNames("name", 2000), picks)
		for _, rows := range []int{0, 1, 2, 500} {
			part := b.Slice(300, 300+rows)
			wantJustItsRows(t, written(t, wire.WriteConfig{}, part), part, rows)
			wantJustItsRows(t, written(t, wire.WriteConfig{}, part.Clone()), part, rows)
		}
	}
}

var pointingKinds = []wire.Kind{wire.StringView, wire.ListView, wire.LargeListView, wire.DenseUnion}

func TestCompactDropsAllDataThatNoRowUses(t *testing.T) {
	names, shuffled := distinctNames("name", 100), rand.New(rand.NewPCG(3, 4)).Perm(100)
	ordered := slices.Sorted(slices.Values(shuffled))
	for _, kind := range pointingKinds {
		for _, c := range []struct {
			picks []int
			names int
		}{
			{picks: nil}, {picks: shuffled[:3], names: 3}, {picks: shuffled[:99], names: 99}, {picks: shuffled, names: 100},
			{picks: ordered[:99], names: 99}, {picks: ordered[1:], names: 99}, {picks: ordered, names: 100},
			{picks: slices.Concat(ordered[:50], ordered[51:]), names: 99},
			{picks: slices.Concat(ordered[:99], ordered[:1]), names: 99}, // whose sizes add up to all that is held
		} {
			b := pointingBatch(t, kind, names, c.picks)
			wantJustItsRows(t, written(t, wire.WriteConfig{Compact: true}, b), b, c.names)
			if len(c.picks) > 0 {
				wantJustItsRows(t, written(t, wire.WriteConfig{}, b), b, 100)
			}
		}
	}
}

func TestCompactDropsWhatNullsPointTo(t *testing.T) {
	for _, hidden := range []string{"name-inline", "name-in a data buffer"} {
		b := wire.NewBuilder(schemaOf(t, wire.Field{Kind: wire.StringView, Nullable: true}))
		b.Column(0).SetStrings([]string{"name-that is shown", hidden})
		all := built(t, b, 2).Clone().Column(0)
		b.Column(0).SetBuffers(2, 0, 1, []byte{0b01}, all.Buffer(1), all.Buffer(2))
		masked := built(t, b, 2)
		wantJustItsRows(t, written(t, wire.WriteConfig{Compact: true}, masked), masked, 1)
	}
}

func TestASliceThatPointsOutsideItsDataIsRefused(t *testing.T) {
	view, union := wire.Field{Kind: wire.BinaryView}, fieldOf("u", wire.DenseUnion, fieldOf("item", wire.String))
	text := make([]byte, 20)
	for _, c := range []struct {
		field   wire.Field
		buffers [][]byte
		want    string
	}{
		{view, [][]byte{nil, bytesOf[int32](13, 0, 0, 0, 13, 0, 0, 13), text}, "view 1 points outside"},
		{view, [][]byte{nil, bytesOf[int32](13, 0, -1, 0, 0, 0, 0, 0), text}, "view 0 points outside"},
		{view, [][]byte{nil, bytesOf[int32](13, 0, 0, 0, 13, 0, 1, 0), text}, "view 1 points outside"},
		{view, [][]byte{nil, bytesOf[int32](-1, 0, 0, 1, 13, 0, 0, 0), text}, "view 0 points outside"},
		{union, [][]byte{nil, {0, 0}, bytesOf[int32](1, 2)}, "union offset 2"},
		{union, [][]byte{nil, {0, 0}, bytesOf[int32](-1, 0)}, "union offset -1"},
		{union, [][]byte{nil, {0, 0}, bytesOf[int32](math.MaxInt32, math.MinInt32)}, "union offset 2147483647"},
		{union, [][]byte{nil, {0, 9}, bytesOf[int32](0, 0)}, "union tag 9"},
	} {
		b := wire.NewBuilder(schemaOf(t, c.field))
		b.Column(0).SetBuffers(2, 0, 0, c.buffers...)
		if c.field.Children != nil {
			b.Column(0).Child(0).SetStrings([]string{"a", "b"})
		}
		batch, err := b.Batch(2, wire.CheckStructure)
		fixture.Must(t, err)
		_, err = wire.AppendBatch(nil, batch, wire.WriteConfig{Compact: true})
		wantError(t, err, wire.ErrInvalid, c.want)
	}
}

func TestRowsThatOverlapStillShareTheirData(t *testing.T) {
	picks := slices.Repeat([]int{70, 3, 41}, 20)
	for _, kind := range []wire.Kind{wire.StringView, wire.ListView, wire.DenseUnion} {
		b := pointingBatch(t, kind, distinctNames("name", 200), picks)
		part := b.Slice(1, b.Len())
		wantJustItsRows(t, written(t, wire.WriteConfig{}, part), part, 3)
		if compact, plain := written(t, wire.WriteConfig{Compact: true}, b), written(t, wire.WriteConfig{}, b); len(compact) > len(plain) {
			t.Errorf("%v: %d bytes, and %d without Compact", kind, len(compact), len(plain))
		}
	}
}

func TestCompactingAllocatesNothing(t *testing.T) {
	picks := rand.New(rand.NewPCG(5, 6)).Perm(1000)[:100]
	for _, kind := range []wire.Kind{wire.StringView, wire.ListView, wire.DenseUnion} {
		b := pointingBatch(t, kind, distinctNames("name", 1000), picks)
		var out bytes.Buffer
		w := wire.NewWriter(&out, b.Schema(), wire.WriteConfig{Compact: true})
		fixture.AtMost(t, 0, kind.String(), func() {
			out.Reset()
			fixture.Must(t, w.Write(b))
			fixture.Must(t, w.Write(b.Slice(10, 90)))
		})
	}
}
