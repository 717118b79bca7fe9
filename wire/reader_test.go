// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"
	"testing"

	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/internal/testkit/canon"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/internal/workload"
	"github.com/arrowwire/arrowwire/wire"
)

func TestReaderStopsAtTheEndMarker(t *testing.T) {
	src := bytes.NewReader(fixture.Read(t, "valid/concatenated_streams.arrows"))
	r := wire.NewReader(nil, wire.ReadConfig{})
	for _, want := range []int{40, 2} {
		left, rows := src.Len(), 0
		r.Reset(src)
		for r.Next() {
			rows += r.Batch().Len()
		}
		if r.Next() || r.Err() != nil || rows != want || r.Offset() != int64(left-src.Len()) {
			t.Fatalf("%d rows, want %d; offset %d; %v", rows, want, r.Offset(), r.Err())
		}
	}
	r.Reset(src)
	_, err := r.Schema()
	wantError(t, err, io.EOF, "empty")
}

func TestReaderStaysFailedUntilReset(t *testing.T) {
	r := wire.NewReader(bytes.NewReader(fixture.Read(t, "invalid/stream_second_schema.bin")), wire.ReadConfig{})
	for r.Next() {
		sink++
	}
	failure, _ := errors.AsType[*wire.Error](r.Err())
	if r.Next() || r.Batch() != nil || failure == nil || failure.Batch != 3 || failure.Offset != 2328 || !errors.Is(r.Err(), failure) {
		t.Fatalf("%+v", failure)
	}
	r.ResetBytes(workload.Tiny(wire.LZ4))
	if !r.Next() || r.Batch().Column(0).String(2) != "baz" {
		t.Fatal(r.Err())
	}
}

func TestBatchesAliasAlignedInputOnly(t *testing.T) {
	if mem.Scrambling {
		t.Skip("every batch is a copy under arrowwire_scramble")
	}
	stream := workload.Ticks(wire.Uncompressed, 1, 8)
	r := wire.NewReader(nil, wire.ReadConfig{})
	for shift := range 9 {
		data := mem.Aligned(len(stream) + shift)[shift:]
		copy(data, stream)
		r.ResetBytes(data)
		if !r.Next() {
			t.Fatal(r.Err())
		}
		at := mem.Address(r.Batch().Column(0).Buffer(1))
		if inside := at-mem.Address(data) < uintptr(len(data)); inside != (shift%8 == 0) || at%8 != 0 {
			t.Errorf("shift %d: values at %#x, inside the input: %v", shift, at, inside)
		}
	}
}

func TestProjectionSkipsDamageAndKeepsItsOrder(t *testing.T) {
	batches, err := readAll(fixture.Read(t, "invalid/offset_decreasing.bin"), wire.ReadConfig{Columns: []string{"n"}, Check: wire.CheckFull})
	if err != nil || batches[0].NumColumns() != 1 {
		t.Errorf("the damaged column was checked: %v", err)
	}
	batches, err = readAll(fixture.Read(t, "invalid/lz4_checksum_mismatch.bin"), wire.ReadConfig{Columns: []string{}})
	if err != nil || batches[0].Len() != 40000 {
		t.Errorf("the damaged column was decompressed: %v", err)
	}

	ticks := workload.Ticks(wire.Zstd, 1, 8)
	batches, err = readAll(ticks, wire.ReadConfig{Columns: []string{"note", "symbol", "seq"}})
	fixture.Must(t, err)
	if s := batches[0].Schema(); s.Index("note") != 0 || s.Index("seq") != 2 || s.Index("price") != -1 {
		t.Errorf("fields: %+v", s.Fields())
	}
	_, err = readAll(ticks, wire.ReadConfig{Columns: []string{"no\nsuch"}})
	wantError(t, err, wire.ErrInvalid, `no column "no\nsuch"`)
}

func TestMetadataSurvivesRewriting(t *testing.T) {
	f, err := wire.OpenFileBytes(fixture.Read(t, "valid/metadata_footer.arrow"), wire.ReadConfig{})
	fixture.Must(t, err)
	var out bytes.Buffer
	var b wire.Batch
	w := wire.NewWriter(&out, f.Schema(), wire.WriteConfig{File: true})
	w.SetFooterMetadata(f.FooterMetadata())
	fixture.Must(t, errors.Join(f.ReadBatch(0, &b), w.Write(&b), w.Close()))
	again, err := wire.OpenFileBytes(out.Bytes(), wire.ReadConfig{})
	fixture.Must(t, err)
	if got := mustRead(t, out.Bytes())[0].Metadata(); len(got) == 0 || !slices.Equal(got, b.Metadata()) ||
		len(f.FooterMetadata()) == 0 || !slices.Equal(again.FooterMetadata(), f.FooterMetadata()) {
		t.Errorf("batch %v, footer %v", got, again.FooterMetadata())
	}
}

func TestFileIsSafeAcrossGoroutines(t *testing.T) {
	data := fixture.Read(t, "valid/dict_delta.arrow")
	want := mustRead(t, data)
	f, err := wire.OpenFile(bytes.NewReader(data), int64(len(data)), wire.ReadConfig{})
	fixture.Must(t, err)
	var readers sync.WaitGroup
	for g := range 4 {
		readers.Go(func() {
			var b wire.Batch
			for i := range 100 {
				i = (i + g) % len(want)
				if err := f.ReadBatch(i, &b); err != nil || !bytes.Equal(canon.AppendWire(nil, &b), canon.AppendWire(nil, want[i])) {
					t.Errorf("batch %d: %v", i, err)
				}
			}
		})
	}
	readers.Wait()
	wantError(t, f.ReadBatch(3, new(wire.Batch)), wire.ErrInvalid, "no batch 3")
}

func TestAccessorsOnTheWrongKindPanicClearly(t *testing.T) {
	b := mustRead(t, workload.Ticks(wire.Uncompressed, 1, 8))[0]
	for want, misuse := range map[string]func(){
		`wire: Values[float64] called on column "seq" of kind int64`:        func() { wire.Values[float64](b.Column(0)) },
		`wire: Values[uint64] called on column "seq" of kind int64`:         func() { wire.Values[uint64](b.Column(0)) },
		`wire: Offsets[int64] called on column "kind" of kind string`:       func() { wire.Offsets[int64](b.Column(8)) },
		`wire: List called on column "symbol" of int32 indexes into string`: func() { b.Column(2).List(0) },
		`wire: row out of range`: func() { b.Column(8).Slice(0, 2).Bytes(2) },
	} {
		func() {
			defer func() {
				if got := recover(); got != want {
					t.Errorf("panicked with %v, want %s", got, want)
				}
			}()
			misuse()
		}()
	}
}

func TestZeroValuesAwaitAReset(t *testing.T) {
	var r wire.Reader
	r.ResetBytes(workload.Tiny(wire.Zstd))
	if !r.Next() || r.Batch().Len() != 3 {
		t.Errorf("reader: %v", r.Err())
	}
	var f wire.File
	if err := f.ResetBytes(fixture.Read(t, "valid/dict_delta.arrow")); err != nil || f.NumBatches() != 3 {
		t.Errorf("file: %v", err)
	}
	b := wire.NewBuilder(f.Schema())
	b.Reset(nil)
	if b.Schema() != nil {
		t.Error("the builder kept its schema")
	}
}
