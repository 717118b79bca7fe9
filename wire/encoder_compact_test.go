// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"bytes"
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
	for _, kind := range []wire.Kind{wire.StringView, wire.ListView, wire.LargeListView, wire.DenseUnion} {
		b := pointingBatch(t, kind, distinctNames("name", 2000), picks)
		for _, rows := range []int{0, 1, 2, 500} {
			part := b.Slice(300, 300+rows)
			wantJustItsRows(t, written(t, wire.WriteConfig{}, part), part, rows)
			wantJustItsRows(t, written(t, wire.WriteConfig{}, part.Clone()), part, rows)
		}
	}
}

func TestCompactDropsDataOnlyWhereUnderHalfIsUsed(t *testing.T) {
	names, picks := distinctNames("name", 100), rand.New(rand.NewPCG(3, 4)).Perm(100)
	for _, kind := range []wire.Kind{wire.StringView, wire.ListView, wire.LargeListView} {
		for rows, kept := range map[int]int{3: 3, 49: 49, 50: 100, 100: 100} {
			b := pointingBatch(t, kind, names, picks[:rows])
			wantJustItsRows(t, written(t, wire.WriteConfig{Compact: true}, b), b, kept)
			wantJustItsRows(t, written(t, wire.WriteConfig{}, b), b, 100)
		}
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
