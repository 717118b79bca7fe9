// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"bytes"
	"testing"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

// wantSent wants the stream of b to hold just the shown ones of some texts.
func wantSent(t *testing.T, b *wire.Batch, texts []string, shown []bool) []byte {
	t.Helper()
	stream := written(t, wire.WriteConfig{}, b)
	for i, text := range texts {
		prefix := []byte(text[:4]) // which a view would keep
		wantEqual(t, b.Column(0).Field().Kind.String()+" sends "+text, bytes.Contains(stream, prefix), shown[i])
	}
	return stream
}

func TestTheTextOfNullsIsNeverSent(t *testing.T) {
	for _, texts := range [][]string{{"alpha", "bravo"}, {"alpha is a long value", "bravo is a long value"}} {
		for _, kind := range []wire.Kind{wire.String, wire.LargeBinary, wire.StringView, wire.FixedSizeBinary} {
			b := wire.NewBuilder(schemaOf(t, wire.Field{Kind: kind, Size: int32(len(texts[0])), Nullable: true}))
			c, first, second := b.Column(0), []bool{true, false}, []bool{false, true}
			c.SetValid(first)
			c.SetStrings(texts)
			wantEqual(t, "rows", textIn(t, wantSent(t, built(t, b, 2), texts, first)), texts[0]+" null")
			c.SetValid(second)
			wantEqual(t, "rows", textIn(t, wantSent(t, built(t, b, 2), texts, second)), "null "+texts[1])
			fixture.AtMost(t, 0, "masking", func() { built(t, b, 2) })
			c.SetValid(nil)
			wantEqual(t, "rows", textIn(t, written(t, wire.WriteConfig{}, built(t, b, 2))), texts[0]+" "+texts[1])
		}
	}
}

func TestTheTextUnderANullParentIsNeverSent(t *testing.T) {
	texts := []string{"alpha", "bravo", "charlie", "delta"}
	entry := fieldOf("entry", wire.Struct, fieldOf("text", wire.String))
	for _, kind := range []wire.Kind{wire.List, wire.FixedSizeList} {
		b := wire.NewBuilder(schemaOf(t, wire.Field{Kind: kind, Size: 2, Nullable: true, Children: []wire.Field{entry}}))
		lists := b.Column(0)
		lists.SetLen(2)
		if kind == wire.List {
			wire.SetOffsets(lists, []int32{0, 2, 4})
		}
		lists.Child(0).SetLen(4)
		lists.Child(0).Child(0).SetStrings(texts)
		lists.SetValid([]bool{true, false})
		wantSent(t, built(t, b, 2), texts, []bool{true, true, false, false})
		lists.Child(0).SetValid([]bool{false, true, true, true})
		wantSent(t, built(t, b, 2), texts, []bool{false, true, false, false})
	}
}

func TestTheTextOfANullInADictionaryIsNeverSent(t *testing.T) {
	texts, valid := []string{"alpha", "bravo"}, []bool{true, false}
	b := wire.NewBuilder(schemaOf(t, encodedField(wire.Int8)))
	wire.SetValues(b.Column(0), []int8{0, 1})
	b.Column(0).Dictionary().SetStrings(texts)
	b.Column(0).Dictionary().SetValid(valid)
	for range 2 {
		wantEqual(t, "rows", textIn(t, wantSent(t, built(t, b, 2), texts, valid)), "alpha null")
	}
}

func TestTextThatRowsShareIsHiddenOnlyIfAllAreNull(t *testing.T) {
	runs := fieldOf("runs", wire.RunEndEncoded, fieldOf("ends", wire.Int32), fieldOf("text", wire.String))
	parent := fieldOf("c", wire.Struct, runs)
	parent.Nullable = true
	b := wire.NewBuilder(schemaOf(t, parent))
	c := b.Column(0)
	c.SetLen(4)
	c.SetValid([]bool{true, false, false, false})
	c.Child(0).SetLen(4)
	wire.SetValues(c.Child(0).Child(0), []int32{2, 4})
	c.Child(0).Child(1).SetStrings([]string{"shown", "hidden"})
	wantEqual(t, "values", textOf(built(t, b, 4).Column(0).Child(0).Child(1)), "shown ")
}
