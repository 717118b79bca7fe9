// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

// borrowingBuilder returns a builder whose dictionary lies in the caller's bytes. Those
// hold 10,000 values of 8 bytes.
func borrowingBuilder(t *testing.T, kind wire.Kind) (b *wire.Builder, text []byte) {
	const n = 10_000
	text = bytes.Repeat([]byte("original"), n)
	offsets32, offsets64 := make([]int32, n+1), make([]int64, n+1)
	for i := range n {
		offsets32[i+1], offsets64[i+1] = int32(8*(i+1)), int64(8*(i+1))
	}
	f := encodedField(wire.Int32)
	f.Kind = kind
	f.Size = 8
	b = wire.NewBuilder(schemaOf(t, f))
	switch values := b.Column(0).Dictionary(); kind {
	case wire.String:
		values.SetBuffers(n, 0, 0, nil, bytesOf(offsets32...), text)
	case wire.LargeString:
		values.SetBuffers(n, 0, 0, nil, bytesOf(offsets64...), text)
	default:
		values.SetBuffers(n, 0, 0, nil, text)
	}
	return b, text
}

func TestRowsDecodeRightWhenALargeDictionaryChangesInPlace(t *testing.T) {
	for _, kind := range []wire.Kind{wire.String, wire.LargeString, wire.FixedSizeBinary} {
		b, text := borrowingBuilder(t, kind)
		var out bytes.Buffer
		w := wire.NewWriter(&out, b.Schema(), wire.WriteConfig{})
		write := func(indexes ...int32) {
			wire.SetValues(b.Column(0), indexes)
			fixture.Must(t, w.Write(built(t, b, len(indexes))))
		}
		write(7)
		copy(text[8*9000:], "origXnal")
		write(7, 8999, 9001)
		wantEqual(t, "with an unused entry changed", dictionaryMessagesIn(out.Bytes()), "10000")
		write(append(make([]int32, 200), 9000)...)
		write(9000)
		wantEqual(t, "once it is used", dictionaryMessagesIn(out.Bytes()), "10000 10000")
		wantEqual(t, kind.String(), textIn(t, out.Bytes()), strings.Repeat("original ", 204)+"origXnal origXnal")
	}
}

func TestAUsedEntryThatTurnsNullOrMovesIsSeen(t *testing.T) {
	const n = 10_000
	offsets, validity := make([]int32, n+1), bytes.Repeat([]byte{0xFF}, n/8)
	for i := range offsets {
		offsets[i] = int32(4 * i)
	}
	validity[0] = 0xFE
	b := wire.NewBuilder(schemaOf(t, encodedField(wire.Int16)))
	b.Column(0).Dictionary().SetBuffers(n, 0, 1, validity, bytesOf(offsets...), bytes.Repeat([]byte("abcd"), n))
	wire.SetValues(b.Column(0), []int16{1})
	var out bytes.Buffer
	w := wire.NewWriter(&out, b.Schema(), wire.WriteConfig{})
	for _, change := range []func(){
		func() {},
		func() { offsets[2] = 6 },
		func() { offsets[1] = 5 },
		func() { validity[0] = 0xFD },
	} {
		change()
		fixture.Must(t, w.Write(built(t, b, 1)))
	}
	wantEqual(t, "rows", textIn(t, out.Bytes()), "abcd ab b null")
}

func TestUncheckedIndexesAreNotFollowedOutOfADictionary(t *testing.T) {
	b, _ := borrowingBuilder(t, wire.String)
	var out bytes.Buffer
	w := wire.NewWriter(&out, b.Schema(), wire.WriteConfig{})
	for _, index := range []int32{0, -1, 10_000, 1 << 30} {
		wire.SetValues(b.Column(0), []int32{index})
		batch, err := b.Batch(1, wire.CheckStructure)
		fixture.Must(t, err)
		fixture.Must(t, w.Write(batch))
	}
	wantEqual(t, "dictionaries", dictionaryMessagesIn(out.Bytes()), "10000")
}

func TestAPromiseOfGrowthSparesComparing(t *testing.T) {
	b, text := borrowingBuilder(t, wire.FixedSizeBinary)
	b.PromiseGrowingDictionaries()
	var out bytes.Buffer
	w := wire.NewWriter(&out, b.Schema(), wire.WriteConfig{DictionaryDeltas: true})
	write := func(values int) {
		b.Column(0).Dictionary().SetBuffers(values, 0, 0, nil, text)
		wire.SetValues(b.Column(0), []int32{0})
		fixture.Must(t, w.Write(built(t, b, 1)))
	}
	write(2)
	copy(text, "a broken") // promise, which shows that nothing is compared
	write(2)
	write(5)
	b.PromiseGrowingDictionaries()
	write(6)
	wantEqual(t, "dictionaries", dictionaryMessagesIn(out.Bytes()), "2 +3 6")
	wantEqual(t, "rows", textIn(t, out.Bytes()), "original original original a broken")
}

// Copying all of it for each batch would take 400 MB.
func TestAGrowingDictionaryIsCopiedOnce(t *testing.T) {
	fixture.SkipUnlessCounting(t)
	b, text := borrowingBuilder(t, wire.FixedSizeBinary)
	b.PromiseGrowingDictionaries()
	wire.SetValues(b.Column(0), []int32{0})
	w := wire.NewWriter(io.Discard, b.Schema(), wire.WriteConfig{DictionaryDeltas: true})
	var clones []*wire.Batch
	allocated := fixture.Allocated(func() {
		for n := range len(text) / 8 {
			b.Column(0).Dictionary().SetBuffers(n+1, 0, 0, nil, text)
			batch := built(t, b, 1)
			fixture.Must(t, w.Write(batch))
			clones = append(clones, batch.Clone())
		}
	})
	if allocated > 20<<20 {
		t.Errorf("%d bytes", allocated)
	}
	if !slices.IsSortedFunc(clones, func(a, b *wire.Batch) int { return a.Column(0).Dictionary().Len() - b.Column(0).Dictionary().Len() }) {
		t.Error("a clone's dictionary has changed its length")
	}
	wantEqual(t, "the first clone's values", clones[0].Column(0).Dictionary().Len(), 1)
}

func TestBatchesOfTwoReadersTakeTurnsInOneWriter(t *testing.T) {
	s := schemaOf(t, encodedField(wire.Int8))
	var readers []*wire.Reader
	for _, value := range []string{"left", "right"} {
		b := encodedBatch[int8](t, s, []string{value}, 0)
		readers = append(readers, wire.NewReader(bytes.NewReader(written(t, wire.WriteConfig{}, b, b)), wire.ReadConfig{}))
	}
	var out bytes.Buffer
	w := wire.NewWriter(&out, s, wire.WriteConfig{})
	for i := 0; readers[i%2].Next(); i++ {
		fixture.Must(t, w.Write(readers[i%2].Batch()))
	}
	wantEqual(t, "rows", textIn(t, out.Bytes()), "left right left right")
}

func TestAnEarlierCloneNeedsNoDictionary(t *testing.T) {
	for _, promised := range []bool{true, false} {
		b, text := borrowingBuilder(t, wire.FixedSizeBinary)
		if promised {
			b.PromiseGrowingDictionaries()
		}
		copy(text, "first...second..third...")
		var clones []*wire.Batch
		for n := range 3 {
			b.Column(0).Dictionary().SetBuffers(n+1, 0, 0, nil, text)
			wire.SetValues(b.Column(0), []int32{int32(n)})
			clones = append(clones, built(t, b, 1).Clone())
		}
		clones[0], clones[1] = clones[1], clones[0]
		wantEqual(t, "dictionaries", dictionaryMessagesIn(written(t, wire.WriteConfig{DictionaryDeltas: true}, clones...)), "2 +1")
		wantEqual(t, "rows", textIn(t, written(t, wire.WriteConfig{File: true}, clones...)), "second.. first... third...")
	}
}

// An entry that no row uses is changed, which shows only if all are compared.
func TestADictionaryThatGrowsInPlaceIsComparedWhereUsed(t *testing.T) {
	b, text := borrowingBuilder(t, wire.FixedSizeBinary)
	var out bytes.Buffer
	w := wire.NewWriter(&out, b.Schema(), wire.WriteConfig{DictionaryDeltas: true})
	write := func(values int, indexes ...int32) {
		b.Column(0).Dictionary().SetBuffers(values, 0, 0, nil, text[:8*values])
		wire.SetValues(b.Column(0), indexes)
		fixture.Must(t, w.Write(built(t, b, len(indexes))))
	}
	write(9000, 0)
	copy(text[8:], "changed!")
	copy(text[8*9001:], "appended")
	write(9002, 0, 9001)
	write(9002, 9001)
	write(9005, 2)
	write(9009, 1)
	wantEqual(t, "dictionaries", dictionaryMessagesIn(out.Bytes()), "9000 +2 +3 9009")
	wantEqual(t, "rows", textIn(t, out.Bytes()), "original original appended appended original changed!")
}
