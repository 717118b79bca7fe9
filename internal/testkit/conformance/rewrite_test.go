// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package conformance

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	stock "github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

// rewrite is one way to write an input again.
type rewrite struct {
	cfg           wire.WriteConfig
	byIPC, sliced bool
}

func (r rewrite) String() string {
	return fmt.Sprintf("%v_file=%v_ipc=%v_sliced=%v", r.cfg.Codec, r.cfg.File, r.byIPC, r.sliced)
}

func rewrites(in fixture.Input) (all []rewrite) {
	for i := range 8 {
		for _, codec := range codecs {
			r := rewrite{cfg: wire.WriteConfig{Codec: codec, File: i&1 != 0}, byIPC: i&2 != 0, sliced: i&4 != 0}
			if !r.cfg.File || !strings.Contains(in.Name, "replacement") {
				all = append(all, r)
			}
		}
	}
	return all
}

// cuts returns slices that cover n rows, start at odd bits, and include an empty one.
func (r rewrite) cuts(n int) []int {
	if !r.sliced {
		return []int{0, n}
	}
	return []int{0, min(1, n), min(1, n), min(4, n), min(13, n), n}
}

type batchWriter interface {
	Write(arrow.RecordBatch) error
	Close() error
}

func ipcWriter(t testing.TB, dst io.Writer, schema *arrow.Schema, cfg wire.WriteConfig) batchWriter {
	c := ipc.Config{Schema: schema, Codec: cfg.Codec, DictionaryDeltas: cfg.DictionaryDeltas, MinSpaceSavings: cfg.MinSpaceSavings}
	if !cfg.File {
		return c.NewWriter(dst)
	}
	w, err := c.NewFileWriter(dst)
	fixture.Must(t, err)
	return w
}

func stockWriter(t testing.TB, dst io.Writer, schema *arrow.Schema, cfg wire.WriteConfig) batchWriter {
	if !cfg.File {
		return stock.NewWriter(dst, stock.WithSchema(schema), stock.WithDictionaryDeltas(cfg.DictionaryDeltas))
	}
	w, err := stock.NewFileWriter(dst, stock.WithSchema(schema))
	fixture.Must(t, err)
	return w
}

func writeAll(w batchWriter, records []arrow.RecordBatch) error {
	for _, b := range records {
		if err := w.Write(b); err != nil {
			return err
		}
	}
	return w.Close()
}

func (r rewrite) apply(t testing.TB, data []byte) []byte {
	var out bytes.Buffer
	if r.byIPC {
		schema, records := ipcRecords(t, data)
		var slices []arrow.RecordBatch
		for _, b := range records {
			for cuts := r.cuts(int(b.NumRows())); len(cuts) > 1; cuts = cuts[1:] {
				slices = append(slices, b.NewSlice(int64(cuts[0]), int64(cuts[1])))
			}
		}
		fixture.Must(t, writeAll(ipcWriter(t, &out, schema, r.cfg), slices))
		return out.Bytes()
	}
	// Hiding the buffer's type takes the path that any other destination does.
	w := wire.NewWriter(struct{ io.Writer }{&out}, wireSchema(t, data), r.cfg)
	for b, err := range wireBatches(data, wire.ReadConfig{}, false) {
		fixture.Must(t, err)
		for cuts := r.cuts(b.Len()); len(cuts) > 1; cuts = cuts[1:] {
			fixture.Must(t, w.Write(b.Slice(cuts[0], cuts[1])))
		}
	}
	fixture.Must(t, w.Close())
	return out.Bytes()
}

func TestRewrittenReadsBackEqual(t *testing.T) {
	fixture.EachValid(t, func(t *testing.T, in fixture.Input) {
		want, byStock := mustRead(t, in.Data), stockReads(in)
		for _, r := range rewrites(in) {
			out := r.apply(t, in.Data)
			got := mustRead(t, out)
			same(t, r.String(), got.columns(), want.columns())
			if got.rows != want.rows {
				t.Fatalf("%v: %d rows, want %d", r, got.rows, want.rows)
			}
			if byStock {
				theirs := readStock(out)
				fixture.Must(t, theirs.err)
				same(t, r.String()+" in arrow-go", theirs.columns(), want.columns())
			}
		}
	})
}

func TestOtherLibrariesReadWhatWeWrite(t *testing.T) {
	p := fixture.NewPeers(t)
	fixture.EachValid(t, func(t *testing.T, in fixture.Input) {
		readers := "pyarrow"
		if strings.HasPrefix(in.Name, "everyday_") {
			readers += " arro3"
			// polars cannot read these originals either: it has no unions, and refuses
			// the index -1 that pandas puts under a null.
			if !strings.Contains(in.Name, "duckdb") && !strings.Contains(in.Name, "pandas") {
				readers += " polars"
			}
		}
		for _, r := range rewrites(in) {
			p.Expect(in.Path, p.Save(t, in.Name+"_"+r.String(), r.apply(t, in.Data)), readers)
		}
	})
	p.Compare(t)
}

// arrow-go passes on whatever the original's writer left in the padding, where we
// write zeros. So it is given the records with their padding cleared, and we are
// given them as they are.
func TestBytesEqualArrowGos(t *testing.T) {
	fixture.EachValid(t, func(t *testing.T, in fixture.Input) {
		schema, records := stockRecordsOrSkip(t, in)
		_, cleared := stockRecordsOrSkip(t, fixture.Input{Name: in.Name, Data: bytes.Clone(in.Data)})
		for _, b := range cleared {
			for _, column := range b.Columns() {
				clearPadding(column.Data())
			}
		}
		want := resultOf(records).text()
		same(t, "values without padding", resultOf(cleared).text(), want)

		for _, cfg := range []wire.WriteConfig{{}, {DictionaryDeltas: true}, {File: true}} {
			var ours, theirs bytes.Buffer
			err := writeAll(stockWriter(t, &theirs, schema, cfg), cleared)
			if err != nil || readStock(theirs.Bytes()).text() != want {
				continue // arrow-go refuses, or writes other values
			}
			fixture.Must(t, writeAll(ipcWriter(t, &ours, schema, cfg), records))
			same(t, "output", ours.String(), theirs.String())
		}
	})
}

// clearPadding zeroes what lies after the last row in each buffer of an array, of
// its children and of its dictionary.
func clearPadding(data arrow.ArrayData) {
	rows := data.Offset() + data.Len()
	storage := data.DataType()
	if extension, ok := storage.(arrow.ExtensionType); ok {
		storage = extension.StorageType()
	}
	buffers := data.Buffers()
	if arrow.IsUnion(storage.ID()) {
		buffers = buffers[1:] // its layout does not list the unused place for validity
	}
	for i, spec := range storage.Layout().Buffers {
		if i >= len(buffers) || buffers[i] == nil {
			continue
		}
		buffer := buffers[i].Bytes()
		for bit := usedBits(storage, spec, rows); bit < 8*len(buffer); bit++ {
			bitutil.ClearBit(buffer, bit)
		}
	}
	for _, child := range data.Children() {
		clearPadding(child)
	}
	if storage.ID() == arrow.DICTIONARY {
		clearPadding(data.Dictionary())
	}
}

// usedBits returns how much of a buffer its array's rows take.
func usedBits(storage arrow.DataType, spec arrow.BufferSpec, rows int) int {
	_, hasOffsets := storage.(arrow.OffsetsDataType)
	switch {
	case spec.Kind == arrow.KindBitmap:
		return rows
	case spec.Kind == arrow.KindFixedWidth && hasOffsets:
		return 8 * spec.ByteWidth * (rows + 1)
	case spec.Kind == arrow.KindFixedWidth:
		return 8 * spec.ByteWidth * rows
	}
	return math.MaxInt // arrow-go cuts text to its offsets itself
}
