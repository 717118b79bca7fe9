// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/arrio"
	"github.com/apache/arrow-go/v18/arrow/endian"
	"github.com/apache/arrow-go/v18/arrow/extensions"
	stock "github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/internal/workload"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

var (
	_ arrio.Reader   = (*ipc.Reader)(nil)
	_ arrio.ReaderAt = (*ipc.FileReader)(nil)
	_ arrio.Writer   = (*ipc.Writer)(nil)
	_ arrio.Writer   = (*ipc.FileWriter)(nil)
)

func TestEndsAreEOF(t *testing.T) {
	_, err := ipc.NewReader(bytes.NewReader(nil))
	wantError(t, err, io.EOF, "empty")

	r, err := ipc.NewReader(bytes.NewReader(workload.Tiny(wire.Uncompressed)), ipc.WithZstd(), ipc.WithMinSpaceSavings(7))
	fixture.Must(t, err)
	for _, want := range []error{nil, io.EOF, io.EOF} {
		if b, err := r.Read(); err != want || (b != nil) != (want == nil) || r.Err() != nil { //nolint:errorlint // callers compare so
			t.Errorf("got %v, want %v", err, want)
		}
	}
	if r.Release(); r.Next() || r.Schema().NumFields() != 1 {
		t.Error("a released reader must have its schema, and no batches")
	}
}

func TestDelayedAndExpectedSchema(t *testing.T) {
	var src bytes.Buffer
	r, err := ipc.NewReader(&src, ipc.WithDelayReadSchema(true))
	fixture.Must(t, err)
	wantError(t, r.ContinueFrom(&src), wire.ErrInvalid, "has not read its schema")
	src.Write(workload.Tiny(wire.Zstd))
	if !r.Next() {
		t.Fatal(r.Err())
	}
	drain(t, bytes.NewReader(workload.Tiny(wire.LZ4)), ipc.WithSchema(r.Schema()))
	_, err = ipc.NewReader(bytes.NewReader(workload.Wide(wire.LZ4, 1, 1)), ipc.WithSchema(r.Schema()), ipc.WithAllocator(checked(t)))
	wantError(t, err, wire.ErrInvalid, "different schema")
}

// blobs splits a stream into its messages.
func blobs(stream []byte) (all [][]byte) {
	src := bytes.NewReader(stream)
	for r, start := ipc.NewMessageReader(src), 0; ; {
		if _, err := r.Message(); err != nil {
			return all
		}
		end := len(stream) - src.Len()
		all, start = append(all, stream[start:end:end]), end
	}
}

func TestContinueFromAndReset(t *testing.T) {
	data := fixture.Read(t, "valid/dict_delta.arrows")
	parts := blobs(data)
	r, err := ipc.NewReader(bytes.NewReader(parts[0]), ipc.WithAllocator(checked(t)))
	fixture.Must(t, err)
	defer r.Release()
	var got strings.Builder
	for i, part := range parts[1:] {
		if i%2 == 0 {
			fixture.Must(t, r.ContinueFrom(bytes.NewReader(part)))
		} else {
			fixture.Must(t, r.ContinueFromMessageReader(ipc.NewMessageReader(bytes.NewReader(part), ipc.WithAllocator(checked(t)))))
		}
		got.WriteString(remaining(r))
	}
	if got.String() != values(records(t, data)...) {
		t.Errorf("read %q", got.String())
	}

	if fixture.Must(t, r.ContinueFrom(bytes.NewReader(data))); r.Next() {
		t.Fatal("a second schema was accepted")
	}
	wantError(t, r.ContinueFrom(bytes.NewReader(parts[2])), wire.ErrInvalid, "unexpected schema message")
	if err := r.Reset(bytes.NewReader(workload.Tiny(wire.LZ4))); err != nil || !r.Next() || r.RecordBatch().NumRows() != 3 {
		t.Errorf("after Reset: %v, %v", err, r.Err())
	}
}

func TestDecoderTakesBareBlobs(t *testing.T) {
	data := fixture.Read(t, "valid/dict_replacement.arrows")
	parts := blobs(data)
	d, err := ipc.NewDecoder(parts[0], ipc.WithAllocator(checked(t)))
	fixture.Must(t, err)
	var kept []arrow.RecordBatch
	for _, part := range parts[1:] {
		b, err := d.Decode(part)
		if fixture.Must(t, err); b != nil {
			defer b.Release()
			kept = append(kept, b)
		}
	}
	_, err = d.Decode(append(parts[len(parts)-1], parts[len(parts)-1]...))
	wantError(t, err, wire.ErrInvalid, "more than one batch")
	if d.Release(); values(kept...) != values(records(t, data)...) {
		t.Errorf("read %q", values(kept...))
	}
	_, err = ipc.NewDecoder(data)
	wantError(t, err, wire.ErrInvalid, "more than a schema")
}

// replay is a MessageReader of messages that were retained.
type replay struct {
	messages []*ipc.Message
	refs     int
}

func (r *replay) Retain()  { r.refs++ }
func (r *replay) Release() { r.refs-- }

func (r *replay) Message() (*ipc.Message, error) {
	if len(r.messages) == 0 {
		return nil, io.EOF
	}
	m := r.messages[0]
	r.messages = r.messages[1:]
	return m, nil
}

func TestRetainedMessagesStayIntact(t *testing.T) {
	for name, codec := range codecs {
		data, kept := workload.Ticks(codec, 4, 9), &replay{refs: 1}
		ours, theirs := ipc.NewMessageReader(bytes.NewReader(data), ipc.WithAllocator(checked(t))), stock.NewMessageReader(bytes.NewReader(data))
		for m, err := ours.Message(); !errors.Is(err, io.EOF); m, err = ours.Message() {
			want, _ := theirs.Message()
			if fixture.Must(t, err); fmt.Sprint(m.Type(), m.Version(), m.BodyLen()) != fmt.Sprint(want.Type(), want.Version(), want.BodyLen()) {
				t.Errorf("%s: %v message of %d bytes", name, m.Type(), m.BodyLen())
			}
			m.Retain()
			defer m.Release()
			kept.messages = append(kept.messages, m)
		}
		ours.Release()

		r, err := ipc.NewReaderFromMessageReader(kept)
		fixture.Must(t, err)
		got := remaining(r)
		if r.Release(); got != values(records(t, data)...) || kept.refs != 0 {
			t.Errorf("%s: other values, or %d references: %v", name, kept.refs, r.Err())
		}
	}

	garbage := &replay{[]*ipc.Message{ipc.NewMessage(memory.NewBufferBytes([]byte("junk")), memory.NewBufferBytes(nil))}, 1}
	if _, err := ipc.NewReaderFromMessageReader(garbage); !errors.Is(err, wire.ErrInvalid) || garbage.refs != 0 {
		t.Errorf("garbage: %v, %d references", err, garbage.refs)
	}
}

func TestCachedSchemasFollowTheRegistry(t *testing.T) {
	data := fixture.Read(t, "valid/extension_types.arrows")
	decode := func() *arrow.Schema {
		s, err := ipc.DecodeSchema(data)
		fixture.Must(t, err)
		return s
	}
	first := decode()
	if first.Field(0).Type.ID() != arrow.EXTENSION || decode().Field(0).Type.ID() != arrow.EXTENSION {
		t.Fatalf("registered, the schema is %v", first)
	}
	fixture.Must(t, arrow.UnregisterExtensionType("arrow.uuid"))
	without := decode().Field(0)
	fixture.Must(t, arrow.RegisterExtensionType(extensions.NewUUIDType()))
	if without.Type.ID() != arrow.FIXED_SIZE_BINARY || without.Metadata.Len() != 2 || !decode().Equal(first) {
		t.Errorf("unregistered, the field is %v", without)
	}
}

func TestRecordsBehaveAsArrowGos(t *testing.T) {
	data := workload.Ticks(wire.Uncompressed, 1, 3)
	r, err := stock.NewReader(bytes.NewReader(data))
	if fixture.Must(t, err); !r.Next() {
		t.Fatal(r.Err())
	}
	describe := func(b arrow.RecordBatch) string {
		text, err := b.MarshalJSON()
		swapped, swapErr := b.SetColumn(0, b.Column(5))
		_, refused := b.SetColumn(0, b.Column(3))
		return fmt.Sprint(string(text), err, swapped, swapErr, refused, b.NewSlice(1, 2), b.NumCols(), b.ColumnName(1), b.Column(1).ValueStr(0))
	}
	ours := records(t, data)[0]
	if got, want := describe(ours), describe(r.RecordBatch()); got != want || !array.RecordEqual(ours, r.RecordBatch()) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestTrustedInputStillCannotPanicAConstructor(t *testing.T) {
	data := workload.Tiny(wire.Uncompressed)
	data = bytes.Replace(data, []byte{6, 0, 0, 0, 9, 0, 0, 0}, []byte{6, 0, 0, 0, 99, 0, 0, 0}, 1)
	r, err := ipc.NewReader(bytes.NewReader(data), ipc.WithCheck(wire.CheckStructure), ipc.WithAllocator(checked(t)))
	fixture.Must(t, err)
	defer r.Release()
	_, err = r.Read()
	wantError(t, err, wire.ErrInvalid, "last offset")
}

func TestByteOrderCanBeKept(t *testing.T) {
	read := func(name string) (*ipc.Reader, []byte) {
		data, err := os.ReadFile(filepath.Join(fixture.GoldDir(t), "arrow-ipc-stream/integration/1.0.0-bigendian", name))
		fixture.Must(t, err)
		r, err := ipc.NewReader(bytes.NewReader(data), ipc.WithEnsureNativeEndian(false))
		fixture.Must(t, err)
		return r, data
	}
	r, data := read("generated_datetime.stream")
	var out bytes.Buffer
	w := ipc.NewWriter(&out)
	_, err := arrio.Copy(w, r)
	if fixture.Must(t, errors.Join(err, w.Close())); r.Schema().Endianness() != endian.BigEndian || values(records(t, out.Bytes())...) != values(records(t, data)...) {
		t.Error("big-endian values did not pass through")
	}
	r, _ = read("generated_nested.stream")
	_, err = r.Read()
	wantError(t, err, wire.ErrUnsupported, "big-endian")
}

func TestFileReader(t *testing.T) {
	var want []string // spelled here, as arrow-go makes a column's dictionary on first use
	for _, b := range records(t, fixture.Read(t, "valid/dict_delta.arrows")) {
		want = append(want, values(b))
	}
	f, err := ipc.NewFileReader(bytes.NewReader(fixture.Read(t, "valid/dict_delta.arrow")), ipc.WithAllocator(checked(t)))
	fixture.Must(t, err)
	var readers sync.WaitGroup
	for g := range 4 {
		readers.Go(func() {
			for i := range 60 {
				b, err := f.RecordBatchAt((i + g) % 3)
				if err != nil || values(b) != want[(i+g)%3] {
					t.Errorf("batch %d: %v", (i+g)%3, err)
					return
				}
				b.Release()
			}
		})
	}
	readers.Wait()
	if n, err := arrio.Copy(ipc.NewWriter(io.Discard), f); n != 3 || err != nil || f.NumDictionaries() != 3 || f.Version() != ipc.MetadataV5 {
		t.Errorf("copied %d batches: %v", n, err)
	}
	for _, i := range []int64{-1, 3, 1 << 32} {
		_, err := f.ReadAt(i)
		wantError(t, err, arrow.ErrIndex, "no batch")
	}
	fixture.Must(t, errors.Join(f.Close(), f.Close()))
}

// failingMessages yields a stream's messages, and then a failure in place of its end.
type failingMessages struct {
	ipc.MessageReader
	failure error
}

func (m failingMessages) Message() (*ipc.Message, error) {
	message, err := m.MessageReader.Message()
	if err != nil {
		return nil, m.failure
	}
	return message, nil
}

func TestAFailureThatWrapsEOFIsNoEnd(t *testing.T) {
	dropped := fmt.Errorf("the connection dropped: %w", io.EOF)
	stream := workload.Ticks(wire.Uncompressed, 2, 3)
	wantFailure := func(r *ipc.Reader, err error) {
		t.Helper()
		fixture.Must(t, err)
		remaining(r)
		if err := r.Err(); err == nil || errors.Is(err, io.EOF) || !strings.Contains(err.Error(), "dropped") {
			t.Errorf("got %v, want a failure that is not io.EOF", err)
		}
	}
	wantFailure(ipc.NewReader(io.MultiReader(bytes.NewReader(stream[:len(stream)-8]), iotest.ErrReader(dropped))))
	wantFailure(ipc.NewReaderFromMessageReader(failingMessages{MessageReader: ipc.NewMessageReader(bytes.NewReader(stream)), failure: dropped}))

	r, err := ipc.NewReader(bytes.NewReader(stream))
	fixture.Must(t, err)
	remaining(r)
	wantFailure(r, r.ContinueFrom(iotest.ErrReader(dropped)))
}
