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
	"github.com/apache/arrow-go/v18/arrow/extensions"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/internal/workload"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

func stream(t *testing.T, batches []arrow.RecordBatch, opts ...ipc.Option) []byte {
	t.Helper()
	var out bytes.Buffer
	w := ipc.NewWriter(&out, opts...)
	for _, b := range batches {
		fixture.Must(t, w.Write(b))
	}
	fixture.Must(t, w.Close())
	return out.Bytes()
}

func TestDictionariesThatAreAlmostEqualAreReplaced(t *testing.T) {
	for kind, texts := range map[arrow.DataType][2]string{
		arrow.PrimitiveTypes.Float64: {"[1e-6, 2e-6]", "[7e-6, 9e-6]"},
		arrow.BinaryTypes.String:     {`["ab", "c"]`, `["ab\u0000", "c"]`},
	} {
		batches := []arrow.RecordBatch{encoded(t, fromJSON(t, kind, texts[0])), encoded(t, fromJSON(t, kind, texts[1]))}
		if got := values(records(t, stream(t, batches))...); got != values(batches...) {
			t.Errorf("%v: read %q", kind, got)
		}
	}
}

func TestNewValuesAtTheSameAddressAreSent(t *testing.T) {
	dictionary := fromJSON(t, arrow.PrimitiveTypes.Int8, "[1, 2]").(*array.Int8)
	b := encoded(t, dictionary)
	var out bytes.Buffer
	w := ipc.NewWriter(&out)
	fixture.Must(t, errors.Join(w.Write(b), w.Write(b)))
	dictionary.Int8Values()[1] = 3
	fixture.Must(t, w.Write(b))
	if got := values(records(t, out.Bytes())...); got != "01,02,\n01,02,\n01,03,\n" || len(blobs(out.Bytes())) != 6 {
		t.Errorf("read %q from %d messages", got, len(blobs(out.Bytes())))
	}
}

func TestSchemaChangedInPlaceIsNoticed(t *testing.T) {
	kind := &arrow.TimestampType{TimeZone: "UTC"}
	schema := arrow.NewSchema([]arrow.Field{{Name: "t", Type: kind}}, nil)
	for _, kind.TimeZone = range []string{"UTC", "Europe/Oslo"} {
		got, err := ipc.DecodeSchema(stream(t, nil, ipc.WithSchema(schema)))
		if err != nil || !got.Equal(schema) {
			t.Errorf("wrote %v: %v", got, err)
		}
	}
}

func TestWriterRefusals(t *testing.T) {
	tiny, other := records(t, workload.Tiny(wire.Uncompressed))[0], batchOf(fromJSON(t, arrow.Null, "[null]"))
	var out bytes.Buffer
	w := ipc.NewWriter(&out)
	wantError(t, w.Close(), arrow.ErrInvalid, "without a schema")

	w.Reset(&out, tiny.Schema())
	wantError(t, w.Write(other), wire.ErrInvalid, "different schema")
	fixture.Must(t, errors.Join(w.Write(tiny), w.Close(), w.Close()))
	wantError(t, w.Write(tiny), wire.ErrInvalid, "already closed")
	if !bytes.Equal(out.Bytes(), workload.Tiny(wire.Uncompressed)) {
		t.Errorf("wrote %x", out.Bytes())
	}

	w = ipc.NewWriter(io.Discard, ipc.WithLZ4(), ipc.WithMinSpaceSavings(1.5))
	wantError(t, w.Write(tiny), arrow.ErrInvalid, "not in range [0,1]")
	wantError(t, w.Close(), arrow.ErrInvalid, "not in range [0,1]")

	_, closed := io.Pipe()
	fixture.Must(t, closed.Close())
	w = ipc.NewWriter(closed)
	for _, err := range []error{w.Write(tiny), w.Write(tiny), w.Close(), w.Close(), w.Write(tiny)} {
		wantError(t, err, io.ErrClosedPipe, "writing")
	}
}

func TestOddButLegalBatches(t *testing.T) {
	column := fromJSON(t, arrow.BinaryTypes.String, `["a", null, "c"]`)
	schema := batchOf(column).Schema()
	short, bare := array.NewRecordBatch(schema, []arrow.Array{column}, 2), array.NewRecordBatch(schema, nil, 0)
	if got := values(records(t, stream(t, []arrow.RecordBatch{short, bare}))...); got != "61,null,\n\n" {
		t.Errorf("read %q", got)
	}
	flags := batchOf(array.NewExtensionArrayWithStorage(extensions.NewBool8Type(), fromJSON(t, arrow.PrimitiveTypes.Int8, "[1, 0]")))
	if got := records(t, stream(t, []arrow.RecordBatch{flags}))[0]; !array.RecordEqual(got, flags) {
		t.Errorf("read %v", got)
	}
}

func TestFileWriterGrowsDictionaries(t *testing.T) {
	text := func(json string) arrow.RecordBatch { return encoded(t, fromJSON(t, arrow.BinaryTypes.String, json)) }
	var out bytes.Buffer
	w, err := ipc.NewFileWriter(&out, ipc.WithSchema(text(`["a", "b"]`).Schema()), ipc.WithZstdLevel(7), ipc.WithCompressConcurrency(2))
	fixture.Must(t, errors.Join(err, w.Write(text(`["a", "b"]`)), w.Write(text(`["a", "b", "c"]`))))
	wantError(t, w.Write(text(`["b", "a", "c"]`)), wire.ErrInvalid, "cannot replace a dictionary")
	footer := arrow.NewMetadata([]string{"by"}, []string{"test"})
	w.SetFooterMetadata(footer)
	fixture.Must(t, w.Close())
	wantError(t, w.Write(text(`["a", "b"]`)), wire.ErrInvalid, "already closed")

	f, err := ipc.NewMappedFileReader(out.Bytes())
	fixture.Must(t, err)
	b, err := f.RecordBatch(0)
	if err != nil || f.NumRecords() != 2 || b.Column(0).(*array.Dictionary).Dictionary().Len() != 3 || !f.FooterMetadata().Equal(footer) {
		t.Errorf("read %v, with %v: %v", b, f.FooterMetadata(), err)
	}
}

// transport is a PayloadWriter that keeps all that it can.
type transport struct {
	stream   bytes.Buffer
	metas    []*memory.Buffer
	payloads []ipc.Payload
	failure  error
	closes   int
}

func (*transport) Start() error   { return nil }
func (p *transport) Close() error { p.closes++; return nil }

func (p *transport) WritePayload(payload ipc.Payload) error {
	p.metas, p.payloads = append(p.metas, payload.Meta()), append(p.payloads, payload)
	_, err := payload.WritePayload(&p.stream)
	return errors.Join(err, p.failure)
}

func TestPayloadWriter(t *testing.T) {
	data := workload.Ticks(wire.Uncompressed, 3, 5)
	var p transport
	w := ipc.NewWriterWithPayloadWriter(&p)
	for _, b := range records(t, data) {
		fixture.Must(t, w.Write(b))
	}
	if fixture.Must(t, w.Close()); !bytes.Equal(p.stream.Bytes(), data[:len(data)-8]) || p.closes != 1 {
		t.Errorf("other bytes, or %d closes", p.closes)
	}
	stream(t, records(t, workload.Ticks(wire.Uncompressed, 1, 9)))
	for i, blob := range blobs(data) {
		if !bytes.HasPrefix(blob[8:], p.metas[i].Bytes()) {
			t.Errorf("the metadata of message %d changed", i)
		}
		wantError(t, p.payloads[i].SerializeBody(io.Discard), wire.ErrInvalid, "released")
	}

	p = transport{failure: io.ErrNoProgress}
	w = ipc.NewWriterWithPayloadWriter(&p)
	tiny := records(t, workload.Tiny(wire.Uncompressed))[0]
	for _, err := range []error{w.Write(tiny), w.Write(tiny), w.Close(), w.Close()} {
		wantError(t, err, io.ErrNoProgress, "")
	}
	if len(p.payloads) != 1 || p.closes != 1 {
		t.Errorf("%d payloads and %d closes after a failure", len(p.payloads), p.closes)
	}
}

func TestPayloadsHoldTheirBatch(t *testing.T) {
	data := workload.Wide(wire.Uncompressed, 1, 3)
	r, err := ipc.NewReader(bytes.NewReader(data), ipc.WithAllocator(checked(t)), ipc.WithReuse(true))
	if fixture.Must(t, err); !r.Next() {
		t.Fatal(r.Err())
	}
	batch, err := ipc.GetRecordBatchPayload(r.RecordBatch(), ipc.WithLZ4())
	fixture.Must(t, err)
	r.Release()
	var out bytes.Buffer
	for _, p := range []ipc.Payload{ipc.GetSchemaPayload(r.Schema(), nil), batch} {
		_, err := p.WritePayload(&out)
		fixture.Must(t, err)
		p.Release()
	}
	if batch.Release(); values(records(t, out.Bytes())...) != values(records(t, data)...) {
		t.Error("other values")
	}
}
