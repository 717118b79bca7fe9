// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc_test

import (
	"bytes"
	"errors"
	"io"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	stock "github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/internal/workload"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

// countBatches reads to the end, or to the first error.
func countBatches[R array.RecordReader](r R, err error) (n int, _ error) {
	if err != nil {
		return 0, err
	}
	defer r.Release()
	for r.Next() {
		n++
	}
	return n, r.Err()
}

func wantAborted(t *testing.T, stream []byte, batches int) {
	t.Helper()
	n, err := countBatches(ipc.NewReader(bytes.NewReader(stream)))
	wantError(t, err, wire.ErrTruncated, "aborted")
	if n != batches {
		t.Errorf("%d batches came before the error, want %d", n, batches)
	}
	if _, err := countBatches(stock.NewReader(bytes.NewReader(stream))); err == nil {
		t.Error("arrow-go takes the stream for a whole one")
	}
}

func TestAnAbortedStreamFailsItsReaders(t *testing.T) {
	batch := batchOf(fromJSON(t, arrow.PrimitiveTypes.Int8, "[1]"))
	for batches := range 3 {
		var out bytes.Buffer
		w := ipc.NewWriter(&out)
		for range batches {
			fixture.Must(t, w.Write(batch))
		}
		w.Abort()
		size := out.Len()
		w.Abort()
		wantError(t, w.Write(batch), arrow.ErrInvalid, "aborted")
		wantError(t, w.Close(), arrow.ErrInvalid, "aborted")
		wantAborted(t, out.Bytes(), batches)
		if out.Len() != size {
			t.Errorf("%d bytes came after the first Abort", out.Len()-size)
		}
	}
}

func TestAnAbortedFileDoesNotOpen(t *testing.T) {
	batch := batchOf(fromJSON(t, arrow.PrimitiveTypes.Int8, "[1]"))
	var out bytes.Buffer
	w, err := ipc.NewFileWriter(&out, ipc.WithSchema(batch.Schema()))
	fixture.Must(t, errors.Join(err, w.Write(batch)))
	w.Abort()
	wantError(t, w.Close(), arrow.ErrInvalid, "aborted")
	_, err = ipc.NewMappedFileReader(out.Bytes())
	wantError(t, err, wire.ErrTruncated, "")
}

func TestAbortAfterCloseDoesNothing(t *testing.T) {
	var out bytes.Buffer
	w := ipc.NewWriter(&out)
	fixture.Must(t, errors.Join(w.Write(batchOf(fromJSON(t, arrow.Null, "[null]"))), w.Close()))
	size := out.Len()
	w.Abort()
	if err := w.Close(); err != nil || out.Len() != size {
		t.Errorf("%d more bytes, and %v", out.Len()-size, err)
	}
}

// shortColumns is a batch that has fewer columns than its schema.
type shortColumns struct{ arrow.RecordBatch }

func (shortColumns) Columns() []arrow.Array { return nil }

func TestCloseAbortsAStreamThatLacksABatch(t *testing.T) {
	batch := batchOf(fromJSON(t, arrow.PrimitiveTypes.Int8, "[1]"))
	var out bytes.Buffer
	w := ipc.NewWriter(&out)
	fixture.Must(t, w.Write(batch))
	wantError(t, w.Write(shortColumns{batch}), arrow.ErrInvalid, "0 columns")
	wantError(t, w.Close(), arrow.ErrInvalid, "0 columns")
	wantAborted(t, out.Bytes(), 1)
}

func TestRequireEnd(t *testing.T) {
	whole := workload.Tiny(wire.Uncompressed)
	cut, required := whole[:len(whole)-8], ipc.WithRequireEnd(true)
	drain(t, bytes.NewReader(whole), required)
	drain(t, bytes.NewReader(cut))
	_, err := countBatches(ipc.NewReader(bytes.NewReader(cut), required))
	wantError(t, err, io.ErrUnexpectedEOF, "end marker")
	_, err = countBatches(ipc.NewReaderFromMessageReader(ipc.NewMessageReader(bytes.NewReader(cut), required)))
	wantError(t, err, io.ErrUnexpectedEOF, "end marker")

	blob, err := ipc.AppendSchema(nil, records(t, whole)[0].Schema())
	fixture.Must(t, err)
	_, err = ipc.NewDecoder(blob, required)
	fixture.Must(t, err)
}
