// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

// unended returns a stream of the rows without its end marker.
func unended(t *testing.T, rows ...string) []byte {
	stream := written(t, wire.WriteConfig{}, textBatches(t, rows...)...)
	return slices.Clip(stream[:len(stream)-8])
}

// eachSource checks what a reader makes of data, from each kind of source.
func eachSource(data []byte, cfg wire.ReadConfig, check func(batches int, err error)) {
	for _, src := range []io.Reader{nil, bytes.NewReader(data), iotest.OneByteReader(bytes.NewReader(data))} {
		r := wire.NewReader(src, cfg)
		if src == nil {
			r.ResetBytes(data)
		}
		batches := 0
		for r.Next() {
			batches++
		}
		check(batches, r.Err())
	}
}

func TestAnAbortedOutputFails(t *testing.T) {
	batches := textBatches(t, "a", "b")
	for _, isFile := range []bool{false, true} {
		for n := range len(batches) + 1 {
			var out bytes.Buffer
			w := wire.NewWriter(&out, batches[0].Schema(), wire.WriteConfig{File: isFile})
			for _, b := range batches[:n] {
				fixture.Must(t, w.Write(b))
			}
			w.Abort()
			size := out.Len()
			w.Abort()
			wantError(t, w.Write(batches[0]), wire.ErrInvalid, "aborted")
			wantError(t, w.Close(), wire.ErrInvalid, "aborted")
			wantEqual(t, "the size after later calls", out.Len(), size)

			stream := out.Bytes()
			if isFile {
				_, err := readAll(stream, wire.ReadConfig{})
				wantError(t, err, wire.ErrTruncated, "no footer")
				stream = stream[8:]
			}
			eachSource(stream, wire.ReadConfig{}, func(batches int, err error) {
				wantEqual(t, "the batches before the failure", batches, n)
				wantError(t, err, wire.ErrTruncated, "its writer failed")
			})
			if n > 0 {
				wantEqual(t, "the salvage", salvaged(t, out.Bytes()), "a b"[:2*n-1])
			}
		}
	}
}

func TestAbortAfterCloseDoesNothing(t *testing.T) {
	var out bytes.Buffer
	b := textBatches(t, "a")[0]
	w := wire.NewWriter(&out, b.Schema(), wire.WriteConfig{})
	fixture.Must(t, errors.Join(w.Write(b), w.Close()))
	w.Abort()
	if err := w.Close(); err != nil || !bytes.Equal(out.Bytes(), written(t, wire.WriteConfig{}, b)) {
		t.Errorf("the output changed, or %v", err)
	}
}

// Wherever a destination fails and then recovers, Abort neither leaves a whole stream nor
// completes a batch with its own bytes.
func TestAbortAfterTheDestinationFailed(t *testing.T) {
	batches, full := textBatches(t, "first", "second"), errors.New("disk full")
	schemaSize := len(wire.AppendSchema(nil, batches[0].Schema()))
	for room := range len(written(t, wire.WriteConfig{}, batches...)) {
		dst := &destination{room: room, err: full}
		w := wire.NewWriter(dst, batches[0].Schema(), wire.WriteConfig{})
		_ = errors.Join(w.Write(batches[0]), w.Write(batches[1]), w.Close())
		dst.room = math.MaxInt
		w.Abort()
		wantError(t, w.Close(), full, "")
		read, err := readAll(dst.data, wire.ReadConfig{})
		if err == nil {
			t.Errorf("room %d, with a schema of %d: the stream passes for whole", room, schemaSize)
		}
		for i, b := range read {
			wantEqual(t, fmt.Sprint("room ", room), valuesOf(b), valuesOf(batches[i]))
		}
	}
}

func TestRequireEnd(t *testing.T) {
	required := wire.ReadConfig{RequireEnd: true}
	eachSource(unended(t, "a", "b"), required, func(batches int, err error) {
		wantEqual(t, "the batches before the cut", batches, 2)
		wantError(t, err, wire.ErrTruncated, "no end marker")
	})
	eachSource(unended(t, "a"), wire.ReadConfig{}, func(_ int, err error) { fixture.Must(t, err) })
	eachSource(nil, required, func(_ int, err error) { wantError(t, err, io.EOF, "empty") })
	for _, name := range []string{"everyday_pyarrow.arrows", "legacy_v4_framing.arrows"} {
		eachSource(fixture.Read(t, "valid/"+name), required, func(_ int, err error) { fixture.Must(t, err) })
	}
}

func TestATailOfZerosIsNoEnd(t *testing.T) {
	stream := unended(t, "a")
	for _, zeros := range []int{5, 8, 4096} {
		for _, data := range [][]byte{append(stream, make([]byte, zeros)...), make([]byte, zeros)} {
			eachSource(data, wire.ReadConfig{}, func(_ int, err error) { wantError(t, err, wire.ErrInvalid, "zeros, as after a crash") })
		}
	}

	// Some writers do end a stream of new messages with the old marker.
	ended := slices.Concat(stream, make([]byte, 4))
	twice := slices.Concat(ended, ended)
	eachSource(twice, wire.ReadConfig{RequireEnd: true}, func(_ int, err error) { fixture.Must(t, err) })
	src := bufio.NewReader(bytes.NewReader(twice))
	for range 2 {
		r := wire.NewReader(src, wire.ReadConfig{})
		if !r.Next() || r.Next() || r.Err() != nil || r.Offset() != int64(len(ended)) {
			t.Errorf("at byte %d: %v", r.Offset(), r.Err())
		}
	}
}

func TestTextInPlaceOfAMessageIsQuoted(t *testing.T) {
	text := "Code: 395. DB::Exception: \x1b[1mboom\n" + strings.Repeat("and more ", 1000)
	for _, before := range [][]byte{nil, unended(t, "a")} {
		for _, limits := range []wire.Limits{{}, {MetadataSize: -1}} {
			eachSource(append(before, text...), wire.ReadConfig{Limits: limits}, func(_ int, err error) {
				wantError(t, err, wire.ErrInvalid, `"Code: 395. DB::Exception: \x1b[1mboom\nand more`)
				if len(err.Error()) > 400 {
					t.Errorf("the error has %d bytes", len(err.Error()))
				}
			})
		}
	}
}

func TestMessageReaderGoesOnIntoJoinedStreams(t *testing.T) {
	ended := written(t, wire.WriteConfig{}, textBatches(t, "a")...)
	var r wire.MessageReader
	r.Reset(bytes.NewReader(slices.Concat(ended, ended, fixture.Read(t, "valid/dict_delta.arrow"))))
	var markers []int64
	_, err := r.Next()
	for ; err == nil || errors.Is(err, io.EOF); _, err = r.Next() {
		markers = append(markers, r.EndMarker())
	}
	size := int64(len(ended))
	if !slices.Equal(markers, []int64{0, 0, size - 8, 0, 0, 2*size - 8}) {
		t.Errorf("the end markers of streams of %d bytes: %v", size, markers)
	}
	wantError(t, err, wire.ErrInvalid, fmt.Sprintf("at byte %d: a file starts here", 2*size))
}

func TestAnAppendedFileIsRefused(t *testing.T) {
	var empty bytes.Buffer
	named := schemaOf(t, wire.Field{Name: "ARROW1", Kind: wire.Int8})
	fixture.Must(t, wire.NewWriter(&empty, named, wire.WriteConfig{File: true}).Close())
	files := [][]byte{empty.Bytes(), written(t, wire.WriteConfig{File: true}, textBatches(t, "a", "b")...)}
	for _, in := range fixture.Corpus(t, "valid") {
		if fixture.IsFile(in.Data) {
			files = append(files, in.Data)
		}
	}
	for _, last := range files {
		mustRead(t, last)
		for _, before := range [][]byte{last, files[0], files[1], files[1][:200], slices.Concat(last, last)} {
			joined := &meteredFile{data: slices.Concat(before, last)}
			_, err := wire.OpenFile(joined, int64(len(joined.data)), wire.ReadConfig{})
			wantError(t, err, wire.ErrInvalid, fmt.Sprintf("at byte %d: a file starts here", len(before)))
			wantEqual(t, "the calls", joined.requests, 3)
		}
	}
}

func TestAnAbsurdSizeIsCalledDamage(t *testing.T) {
	const damaged = "the data is probably damaged"
	for _, codec := range codecs[1:] {
		stream := written(t, wire.WriteConfig{Codec: codec}, textBatches(t, "a", "thirteen long", "c")...)
		body := messagesOf(stream)[2].Body
		copy(body[bytes.LastIndex(body, bytesOf[int64](13)):], bytesOf[int64](math.MaxUint32))
		_, err := readAll(stream, wire.ReadConfig{})
		wantError(t, err, wire.ErrLimit, damaged)
		wantEqual(t, "the salvage", salvaged(t, stream), "a c")
	}
	for _, data := range [][]byte{fixture.Read(t, "limits/body_8GiB.arrows"), append(unended(t, "a"), "\xFF\xFF\xFF\xFF\xF8\xFF\xFF\x7F"...)} {
		_, err := readAll(data, wire.ReadConfig{})
		wantError(t, err, wire.ErrLimit, damaged)
	}
	_, err := readAll(fixture.Read(t, "limits/honest_zeros_320MB_zstd.arrows"), wire.ReadConfig{Limits: wire.Limits{BodySize: 1 << 20}})
	if !errors.Is(err, wire.ErrLimit) || strings.Contains(err.Error(), damaged) {
		t.Errorf("honest data: %v", err)
	}
}
