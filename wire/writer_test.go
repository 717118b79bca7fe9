// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/internal/testkit/canon"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/internal/workload"
	"github.com/arrowwire/arrowwire/wire"
)

// destination records its writes, and accepts room bytes in all.
type destination struct {
	data   []byte
	writes [][]byte
	room   int
	err    error // for the write that does not fit; nil makes it a short one
}

func (d *destination) Write(p []byte) (int, error) {
	n := min(len(p), d.room-len(d.data))
	d.data, d.writes = append(d.data, p[:n]...), append(d.writes, p)
	if n < len(p) {
		return n, d.err
	}
	return n, nil
}

func TestSmallBatchesTakeOneWriteAndLargeBuffersNoCopy(t *testing.T) {
	small, large := mustRead(t, workload.Ticks(wire.Uncompressed, 1, 64))[0], mustRead(t, workload.Ticks(wire.Uncompressed, 1, 20_000))[0]
	dst := &destination{room: math.MaxInt}
	w := wire.NewWriter(dst, small.Schema(), wire.WriteConfig{})
	fixture.Must(t, w.Write(small))
	if len(dst.writes) != 1 {
		t.Errorf("%d writes for a small batch", len(dst.writes))
	}
	fixture.Must(t, errors.Join(w.Write(large), w.Close()))
	if !slices.ContainsFunc(dst.writes, func(p []byte) bool { return mem.Address(p) == mem.Address(large.Column(0).Buffer(1)) }) {
		t.Error("a large buffer was copied")
	}
	if !bytes.Equal(dst.data, written(t, wire.WriteConfig{}, small, large)) {
		t.Error("the output depends on the destination")
	}
}

func TestDestinationErrorsStick(t *testing.T) {
	batches, full := mustRead(t, workload.Ticks(wire.Uncompressed, 3, 4)), errors.New("disk full")
	whole := written(t, wire.WriteConfig{}, batches...)
	for room := 0; room < len(whole); room += 97 {
		for cause, want := range map[error]error{full: full, nil: io.ErrShortWrite} {
			dst := &destination{room: room, err: cause}
			w, good := wire.NewWriter(dst, batches[0].Schema(), wire.WriteConfig{}), 0
			for _, b := range batches {
				if w.Write(b) == nil {
					good++
				}
			}
			wantError(t, w.Close(), want, fmt.Sprint("at byte ", room))
			writes := len(dst.writes)
			wantError(t, w.Write(batches[0]), want, "")
			if read, _ := readAll(dst.data, wire.ReadConfig{}); len(read) != good || len(dst.writes) != writes || !bytes.HasPrefix(whole, dst.data) {
				t.Fatalf("room %d: %d batches were written, and %d read", room, good, len(read))
			}
		}
	}
}

func TestPaddingIsZeroWhateverTheMemoryHeld(t *testing.T) {
	b := mustRead(t, fixture.Read(t, "valid/sliced_layouts.arrows"))[0]
	for _, codec := range codecs {
		clean, err := wire.AppendBatch(nil, b.Slice(1, 6), wire.WriteConfig{Codec: codec})
		fixture.Must(t, err)
		dirty, err := wire.AppendBatch(bytes.Repeat([]byte{0xEE}, 1<<16)[:0], b.Slice(1, 6), wire.WriteConfig{Codec: codec})
		if err != nil || !bytes.Equal(clean, dirty) {
			t.Errorf("%v: stale bytes, or %v", codec, err)
		}
	}
}

func TestLevelsAndSavings(t *testing.T) {
	batches := mustRead(t, workload.Ticks(wire.Uncompressed, 1, 3000))
	plain := len(written(t, wire.WriteConfig{}, batches...))
	for _, codec := range codecs[1:] {
		size := func(level int, savings float64) int {
			data := written(t, wire.WriteConfig{Codec: codec, Level: level, MinSpaceSavings: savings}, batches...)
			if !bytes.Equal(canon.AppendWire(nil, mustRead(t, data)[0]), canon.AppendWire(nil, batches[0])) {
				t.Errorf("%v at level %d reads back otherwise", codec, level)
			}
			return len(data)
		}
		if fast, best, stored := size(1, 0), size(11, 0), size(1, 1); best >= fast || fast >= plain || stored < plain-2000 {
			t.Errorf("%v: plain %d, fast %d, best %d, stored %d", codec, plain, fast, best, stored)
		}
		_, err := wire.AppendBatch(nil, batches[0], wire.WriteConfig{Codec: codec, MinSpaceSavings: math.NaN()})
		wantError(t, err, wire.ErrInvalid, "minSpaceSavings")
	}
}

// dictionaryMessages describes those of a stream: "=3" has three values, "+1" is a delta.
func dictionaryMessages(stream []byte) string {
	var kinds []string
	for _, m := range messagesOf(stream) {
		if m.Kind == wire.DictionaryMessage {
			kinds = append(kinds, fmt.Sprint(map[bool]string{false: "=", true: "+"}[m.Delta], m.Rows))
		}
	}
	return strings.Join(kinds, " ")
}

func TestDictionariesAreComparedBitForBit(t *testing.T) {
	b := wire.NewBuilder(schemaOf(t, wire.Field{Name: "d", Kind: wire.Float64, Dictionary: wire.Dictionary{Index: wire.Int8}}))
	wire.SetValues(b.Column(0), []int8{1})
	var out bytes.Buffer
	w := wire.NewWriter(&out, b.Schema(), wire.WriteConfig{DictionaryDeltas: true})
	sameAddress := make([]float64, 3)
	steps := [][]float64{{1e-6, 2e-6}, {1e-6, 2e-6}, {7e-6, 9e-6}, {math.NaN(), 0}, {math.NaN(), 0}, {math.NaN(), math.Copysign(0, -1)}, {math.NaN(), math.Copysign(0, -1), 5}}
	for _, values := range steps {
		wire.SetValues(b.Column(0).Dictionary(), sameAddress[:copy(sameAddress, values)])
		fixture.Must(t, w.Write(built(t, b, 1)))
	}
	if got := dictionaryMessages(out.Bytes()); got != "=2 =2 =2 =2 +1" {
		t.Errorf("sent %s", got)
	}
	for i, read := range mustRead(t, out.Bytes()) {
		if got := wire.Values[float64](read.Column(0).Dictionary()); !bytes.Equal(mem.Bytes(got), mem.Bytes(steps[i])) {
			t.Errorf("batch %d has %v, want %v", i, got, steps[i])
		}
	}
}

func TestFilesGrowDictionariesAndRefuseToReplaceThem(t *testing.T) {
	for _, kind := range []wire.Kind{wire.String, wire.StringView} {
		b := wire.NewBuilder(schemaOf(t, wire.Field{Name: "d", Kind: kind, Dictionary: wire.Dictionary{Index: wire.Int8}}))
		var out bytes.Buffer
		w := wire.NewWriter(&out, b.Schema(), wire.WriteConfig{File: true})
		write := func(values ...string) error {
			b.Column(0).Dictionary().SetStrings(values)
			wire.SetValues(b.Column(0), []int8{int8(len(values) - 1)})
			return w.Write(built(t, b, 1))
		}
		const long = "longer than a view holds"
		fixture.Must(t, errors.Join(write("ab"), write("ab", long)))
		size := out.Len()
		wantError(t, write("ab\x00", long), wire.ErrInvalid, "or write a stream")
		if out.Len() != size {
			t.Error("a refused batch wrote bytes")
		}
		fixture.Must(t, errors.Join(write("ab", long, long+"!"), w.Close()))
		var got []string
		for _, read := range mustRead(t, out.Bytes()) {
			got = append(got, read.Column(0).String(0))
		}
		if !slices.Equal(got, []string{"ab", long, long + "!"}) || dictionaryMessages(out.Bytes()[8:]) != "=1 +1 +1" {
			t.Errorf("%v: read %q, from %s", kind, got, dictionaryMessages(out.Bytes()[8:]))
		}
	}
}

func TestBatchesOfAnotherSchemaWriteNothing(t *testing.T) {
	var out bytes.Buffer
	w := wire.NewWriter(&out, schemaOf(t, wire.Field{Name: "s", Kind: wire.Int64}), wire.WriteConfig{})
	wantError(t, w.Write(mustRead(t, workload.Tiny(wire.Uncompressed))[0]), wire.ErrInvalid, `column "s"`)
	wantError(t, w.Write(nil), wire.ErrInvalid, "no batch")
	if out.Len() != 0 {
		t.Errorf("%d bytes were written", out.Len())
	}
	fixture.Must(t, w.Close())
	if len(messagesOf(out.Bytes())) != 1 || !bytes.HasSuffix(out.Bytes(), []byte("\xFF\xFF\xFF\xFF\x00\x00\x00\x00")) {
		t.Errorf("an empty stream is %x", out.Bytes())
	}
}

func TestIdleWritersHoldNoBatch(t *testing.T) {
	for _, codec := range codecs {
		before := fixture.Live()
		var writers []*wire.Writer
		for range 4 {
			b := mustRead(t, workload.Ticks(wire.Uncompressed, 1, 10_000))[0] // of over 1 MB
			w := wire.NewWriter(io.Discard, b.Schema(), wire.WriteConfig{Codec: codec})
			fixture.Must(t, w.Write(b.Slice(1, b.Len())))
			writers = append(writers, w)
		}
		if held := fixture.Live() - before; held > 256<<10 {
			t.Errorf("%v: %d writers hold %d bytes", codec, len(writers), held)
		}
		runtime.KeepAlive(writers)
	}
}
