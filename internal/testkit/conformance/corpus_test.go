// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package conformance

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	_ "github.com/apache/arrow-go/v18/arrow/extensions" // registers uuid, json and the rest

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

func TestValidCorpusGivesPyarrowsValues(t *testing.T) {
	digests := map[string]string{}
	for _, row := range fixture.Table(t, "pyarrow.tsv") {
		digests[row[0]] = row[1]
	}
	for _, in := range fixture.Corpus(t, "valid") {
		t.Run(in.Name, func(t *testing.T) {
			misaligned := append([]byte{0}, in.Data...)[1:]
			for _, w := range ways {
				for i, level := range levels {
					got := w.read(t, [][]byte{in.Data, misaligned, in.Data}[i], wire.ReadConfig{Check: level})
					fixture.Must(t, got.err)
					same(t, w.name, fmt.Sprintf("%x", sha256.Sum256([]byte(got.text()))), digests[in.Name])
					if got.rows != in.Rows || len(got.batches) != in.Batches {
						t.Fatalf("%s: %d rows in %d batches, want %d in %d", w.name, got.rows, len(got.batches), in.Rows, in.Batches)
					}
				}
			}
		})
	}
}

func TestSchemasAndMetadataEqualArrowGos(t *testing.T) {
	fixture.EachValid(t, func(t *testing.T, in fixture.Input) {
		want, theirs := stockRecordsOrSkip(t, in)
		got, ours := ipcRecords(t, in.Data)
		if !got.Equal(want) {
			t.Fatalf("got %v\nwant %v", got, want)
		}
		same(t, "schema", got.String(), want.String())
		for i, b := range ours {
			same(t, "metadata", b.(arrow.RecordBatchWithMetadata).Metadata().String(), theirs[i].(arrow.RecordBatchWithMetadata).Metadata().String())
			for k, column := range b.Columns() {
				same(t, "array type", fmt.Sprintf("%T", column), fmt.Sprintf("%T", theirs[i].Column(k)))
			}
			if b.NumRows() > 0 && !fixture.IsFile(in.Data) {
				same(t, "String", fmt.Sprint(b), fmt.Sprint(theirs[i]))
			}
		}
	})
}

func TestProjectionGivesEachColumnAlone(t *testing.T) {
	fixture.EachValid(t, func(t *testing.T, in fixture.Input) {
		fields, whole := wireSchema(t, in.Data).Fields(), mustRead(t, in.Data)
		for _, f := range fields {
			var want strings.Builder
			for _, b := range whole.batches {
				for i, line := range strings.SplitAfter(b, "\n")[:len(fields)] {
					if fields[i].Name == f.Name {
						want.WriteString(line)
					}
				}
			}
			for _, w := range ways[1:4] {
				got := w.read(t, in.Data, wire.ReadConfig{Columns: []string{f.Name}})
				fixture.Must(t, got.err)
				same(t, w.name+" "+f.Name, got.text(), want.String())
			}
		}
	})
}

func TestDisputedCorpus(t *testing.T) {
	for _, w := range ways {
		read := func(name string) result {
			return w.read(t, fixture.Read(t, "disputed/"+name), wire.ReadConfig{Check: wire.CheckFull})
		}
		for _, name := range []string{"buffers_unpadded.arrows", "java_lz4_empty_buffer.arrows"} {
			got, want := read(name), readStock(fixture.Read(t, "disputed/"+name))
			fixture.Must(t, errors.Join(got.err, want.err))
			same(t, name, got.text(), want.text())
		}
		same(t, "late dictionary", read("dict_after_first_batch.arrows").text(), fmt.Sprintf("null,null,null,\n%x,%x,\n", "elm", "ash"))
		if got := read("dict_of_extension.arrows"); got.err != nil || got.rows != 3 {
			t.Errorf("%s: dictionary of an extension: %+v", w.name, got)
		}
		err := read("polars_int128.arrow").err
		if e, ok := errors.AsType[*wire.Error](err); !ok || e.Column == "" || !errors.Is(err, wire.ErrUnsupported) || !strings.Contains(err.Error(), "128") {
			t.Errorf("%s: int128: %v", w.name, err)
		}
	}

	schema, err := ipc.DecodeSchema(fixture.Read(t, "disputed/dict_of_extension.arrows"))
	fixture.Must(t, err)
	name, _ := schema.Field(0).Metadata.GetValue(ipc.ExtensionTypeKeyName)
	if d, ok := schema.Field(0).Type.(*arrow.DictionaryType); !ok || d.ValueType.String() != "fixed_size_binary[16]" || name != "arrow.uuid" {
		t.Errorf("dictionary of an extension: %v", schema)
	}
}

// anyColumn is a refusal's column where any will do.
const anyColumn = "*"

// refusal is how reading a bad file must end.
type refusal struct {
	kind   error
	column string
	text   string
	after  int // good batches
}

func (want refusal) check(t *testing.T, how string, got result) {
	t.Helper()
	e, ok := errors.AsType[*wire.Error](got.err)
	if !ok || !errors.Is(e, want.kind) || e.Column != want.column && want.column != anyColumn ||
		!strings.Contains(e.Error(), want.text) || len(got.batches) != want.after {
		t.Errorf("%s: after %d batches: %v\nwant %+v", how, len(got.batches), got.err, want)
	}
	if errors.Is(got.err, wire.ErrTruncated) != errors.Is(got.err, io.ErrUnexpectedEOF) {
		t.Errorf("%s: ErrTruncated and io.ErrUnexpectedEOF disagree on %v", how, got.err)
	}
}

func TestInvalidCorpus(t *testing.T) {
	invalid, cut := wire.ErrInvalid, wire.ErrTruncated
	want := map[string]refusal{
		"buffer_past_body":          {invalid, "n", "outside the body", 0},
		"buffer_too_short":          {invalid, "n", "too small for the length", 0},
		"dict_index_out_of_range":   {invalid, "c", "dictionary index out of range", 0},
		"empty":                     {io.EOF, "", "input is empty", 0},
		"file_cut_in_footer":        {cut, "", "has no footer", 0},
		"file_dictionary_zeroed":    {invalid, "", "corrupt dictionary block 0", 0},
		"file_footer_bit_flip":      {invalid, "", "corrupt footer", 0},
		"file_no_footer":            {cut, "", "has no footer", 0},
		"list_offset_past_child":    {invalid, "l", "beyond the child's length", 0},
		"lz4_checksum_mismatch":     {invalid, anyColumn, "LZ4 checksum mismatch", 0},
		"null_count_wrong":          {invalid, "n", "null count disagrees with the bitmap", 0},
		"offset_decreasing":         {invalid, "s", "decreases", 0},
		"stream_cut_before_body":    {cut, "", "truncated body", 1},
		"stream_cut_in_body":        {cut, "", "truncated body", 1},
		"stream_cut_in_schema":      {cut, "", "truncated metadata", 0},
		"stream_missing_dictionary": {invalid, "depot", "missing dictionary id 0", 0},
		"stream_no_schema":          {invalid, "", "first message is not a schema", 0},
		"stream_second_schema":      {invalid, "", "second schema", 3},
		"utf8_latin1":               {invalid, "s", "invalid UTF-8", 0},
		"wrong_csv":                 {invalid, "", "not Arrow IPC: the input is text", 0},
		"wrong_feather_v1":          {invalid, "", "not Arrow IPC: the input is Feather v1", 0},
		"wrong_gzip":                {invalid, "", "not Arrow IPC: the input is gzip", 0},
		"wrong_parquet":             {invalid, "", "not Arrow IPC: the input is Parquet", 0},
	}
	for _, in := range fixture.Corpus(t, "invalid") {
		name := strings.TrimSuffix(in.Name, ".bin")
		t.Run(name, func(t *testing.T) {
			for _, w := range ways {
				want[name].check(t, w.name, w.read(t, in.Data, wire.ReadConfig{Check: wire.CheckFull}))
				if got := w.read(t, in.Data, wire.ReadConfig{}); !slices.Contains([]string{"null_count_wrong", "utf8_latin1"}, name) {
					want[name].check(t, w.name+" by default", got)
				}
			}
			if strings.HasPrefix(name, "wrong_") || name == "empty" {
				_, err := ipc.NewMappedFileReader(in.Data)
				want[name].check(t, "as a file", result{err: err})
			}
		})
	}
}

func TestStreamAndFileAreToldApart(t *testing.T) {
	_, err := ipc.NewReader(bytes.NewReader(fixture.Read(t, "valid/dict_delta.arrow")))
	refusal{kind: wire.ErrInvalid, column: "", text: "an Arrow file, not a stream", after: 0}.check(t, "file", result{err: err})
	_, err = wire.OpenFileBytes(fixture.Read(t, "valid/dict_delta.arrows"), wire.ReadConfig{})
	refusal{kind: wire.ErrInvalid, column: "", text: "an Arrow stream, not a file", after: 0}.check(t, "stream", result{err: err})
}

func TestLimitsCorpus(t *testing.T) {
	want := map[string]refusal{
		"meta_64MiB":           {wire.ErrTruncated, "", "truncated metadata", 0},
		"body_256MiB":          {wire.ErrTruncated, "", "truncated body", 0},
		"body_8GiB":            {wire.ErrLimit, "", "WithBodySizeLimit", 0},
		"uncompressed_1GiB":    {wire.ErrInvalid, anyColumn, "uncompressed length mismatch", 0},
		"uncompressed_8GiB":    {wire.ErrLimit, anyColumn, "Limits.BodySize", 0},
		"variadic_2e30":        {wire.ErrInvalid, "", "buffer count disagrees with the message", 0},
		"field_count_bit_flip": {wire.ErrInvalid, anyColumn, "corrupt schema", 0},
		"depth_1000":           {wire.ErrLimit, anyColumn, "WithDepthLimit", 0},
	}
	if strconv.IntSize == 32 {
		want["uncompressed_1GiB"] = want["uncompressed_8GiB"] // no body can be that large there
	}
	for name, refused := range want {
		for _, w := range ways {
			data := fixture.Read(t, "limits/"+name+".arrows")
			if n := fixture.Allocated(func() { refused.check(t, name+" "+w.name, w.read(t, data, wire.ReadConfig{})) }); n > 4<<20 {
				t.Errorf("%s %s: allocated %d bytes", name, w.name, n)
			}
		}
	}

	zeros := fixture.Read(t, "limits/honest_zeros_320MB_zstd.arrows")
	for _, w := range ways {
		if got := w.read(t, fixture.Read(t, "limits/depth_63_data.arrows"), wire.ReadConfig{}); got.err != nil || !strings.HasPrefix(got.text(), "[[[[") {
			t.Errorf("%s: 63 deep: %+v", w.name, got)
		}
		refusal{kind: wire.ErrLimit, column: anyColumn, text: "exceeds limit 1048576"}.check(t, w.name, w.read(t, zeros, wire.ReadConfig{Limits: wire.Limits{BodySize: 1 << 20}}))
	}
	if testing.Short() {
		return
	}
	for b, err := range wireBatches(zeros, wire.ReadConfig{}, true) {
		fixture.Must(t, err)
		if values := wire.Values[int64](b.Column(0)); len(values) != 40_000_000 || slices.Max(values) != 0 {
			t.Errorf("wire: %d values", len(values))
		}
	}
	if _, records := ipcRecords(t, zeros); len(records) != 1 || records[0].NumRows() != 40_000_000 {
		t.Errorf("ipc: %d batches", len(records))
	}
}
