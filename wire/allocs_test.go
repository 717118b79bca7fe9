// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"bytes"
	"io"
	"os/exec"
	"strings"
	"testing"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/internal/workload"
	"github.com/arrowwire/arrowwire/wire"
)

func TestReadingAllocatesNothing(t *testing.T) {
	fixture.EachValid(t, func(t *testing.T, in fixture.Input) {
		var src bytes.Reader
		first := mustRead(t, in.Data)
		configs := []wire.ReadConfig{{}, {Check: wire.CheckFull}, {Check: wire.CheckStructure}}
		if len(first) > 0 && first[0].NumColumns() > 0 {
			configs = append(configs, wire.ReadConfig{Columns: []string{first[0].Column(0).Field().Name}})
		}
		for _, cfg := range configs {
			if !fixture.IsFile(in.Data) {
				r := wire.NewReader(nil, cfg)
				fixture.AtMost(t, 0, "stream", func() {
					src.Reset(in.Data)
					r.Reset(&src)
					for r.Next() {
						sink += r.Batch().Len()
					}
					r.ResetBytes(in.Data)
					for _, err := range r.All() {
						fixture.Must(t, err)
					}
				})
				continue
			}
			f, err := wire.OpenFileBytes(in.Data, cfg)
			fixture.Must(t, err)
			var b wire.Batch
			fixture.AtMost(t, 0, "file", func() {
				src.Reset(in.Data)
				fixture.Must(t, f.Reset(&src, src.Size()))
				for i := range f.NumBatches() {
					fixture.Must(t, f.ReadBatch(i, &b))
				}
				fixture.Must(t, f.ResetBytes(in.Data))
				for _, err := range f.All() {
					fixture.Must(t, err)
				}
			})
		}
	})
}

var sink int

func TestOneReaderAndWriterTakeTurnsAtEverySchema(t *testing.T) {
	inputs := fixture.Corpus(t, "valid")
	r, w := wire.NewReader(nil, wire.ReadConfig{}), wire.NewWriter(nil, nil, wire.WriteConfig{DictionaryDeltas: true})
	fixture.AtMost(t, 0, "the corpus", func() {
		for _, in := range inputs {
			if fixture.IsFile(in.Data) {
				continue
			}
			r.ResetBytes(in.Data)
			s, err := r.Schema()
			fixture.Must(t, err)
			w.Reset(io.Discard, s)
			for r.Next() {
				fixture.Must(t, w.Write(r.Batch()))
			}
			fixture.Must(t, w.Close())
		}
	})
}

func TestWritingAllocatesNothing(t *testing.T) {
	fixture.EachValid(t, func(t *testing.T, in fixture.Input) {
		batches := mustRead(t, in.Data)
		for i := 0; i < 4 && len(batches) > 0; i++ {
			cfg := wire.WriteConfig{Codec: codecs[i%3], DictionaryDeltas: true, File: i == 3 && !strings.Contains(in.Name, "replacement")}
			w := wire.NewWriter(nil, nil, cfg)
			var blob []byte
			fixture.AtMost(t, 0, cfg.Codec.String(), func() {
				w.Reset(io.Discard, batches[0].Schema())
				for _, b := range batches {
					fixture.Must(t, w.Write(b))
					fixture.Must(t, w.Write(b.Slice(b.Len()/3, b.Len())))
					var err error
					blob, err = wire.AppendBatch(blob[:0], b, cfg)
					fixture.Must(t, err)
				}
				fixture.Must(t, w.Close())
			})
		}
	})
}

func TestConcurrencyChangesNothingButSpeed(t *testing.T) {
	batches := mustRead(t, workload.Ticks(wire.Uncompressed, 1, 20_000))
	for _, codec := range codecs[1:] {
		want, out := written(t, wire.WriteConfig{Codec: codec}, batches...), new(bytes.Buffer)
		w, r := wire.NewWriter(nil, nil, wire.WriteConfig{Codec: codec, Concurrency: 3}), wire.NewReader(nil, wire.ReadConfig{Concurrency: 3})
		roundTrip := func() {
			r.ResetBytes(want)
			out.Reset()
			w.Reset(out, batches[0].Schema())
			for r.Next() {
				fixture.Must(t, w.Write(r.Batch()))
			}
			if err := w.Close(); err != nil || !bytes.Equal(out.Bytes(), want) {
				t.Fatalf("%v: other bytes, or %v", codec, err)
			}
		}
		// How soon every goroutine has a warm zstd coder is up to the scheduler.
		roundTrip()
		if codec == wire.LZ4 {
			t.Run("allocations", func(t *testing.T) { fixture.AtMost(t, 0, "goroutines", roundTrip) })
		}
	}
}

func TestImports(t *testing.T) {
	for pkg, banned := range map[string]string{".": "apache/arrow", "../ipc": "arrow-go/v18/arrow/ipc"} {
		out, err := exec.Command("go", "list", "-deps", pkg).Output()
		fixture.Must(t, err)
		if strings.Contains(string(out), banned) || !strings.Contains(string(out), "klauspost/compress/zstd") {
			t.Errorf("%s depends on:\n%s", pkg, out)
		}
	}
}
