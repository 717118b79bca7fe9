// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package convert_test

import (
	"bytes"
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	arrowipc "github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/convert"
	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/input"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

// streamOf has a batch for each dictionary, whose rows are its values in order.
func streamOf(t *testing.T, ordered bool, dictionaries ...[]string) []byte {
	t.Helper()
	field := wire.Field{Name: "city", Kind: wire.String, Dictionary: wire.Dictionary{Index: wire.Int8, Ordered: ordered}}
	schema, err := wire.NewSchema([]wire.Field{field}, nil)
	fixture.Must(t, err)
	var stream bytes.Buffer
	w := wire.NewWriter(&stream, schema, wire.WriteConfig{})
	for number, values := range dictionaries {
		builder := wire.NewBuilder(schema)
		indexes := make([]int8, len(values))
		for i := range indexes {
			indexes[i] = int8(i)
		}
		wire.SetValues(builder.Column(0), indexes)
		builder.Column(0).Dictionary().SetStrings(values)
		builder.SetMetadata([]wire.KeyValue{{Key: "number", Value: fmt.Sprint(number)}})
		b, err := builder.Batch(len(values), wire.CheckFull)
		fixture.Must(t, err)
		fixture.Must(t, w.Write(b))
	}
	fixture.Must(t, w.Close())
	return stream.Bytes()
}

func names(prefix string, n int) []string {
	values := make([]string, n)
	for i := range values {
		values[i] = fmt.Sprint(prefix, i)
	}
	return values
}

func inputs(all ...[]byte) iter.Seq2[*input.Input, error] {
	return func(yield func(*input.Input, error) bool) {
		for _, data := range all {
			if !yield(input.FromBytes(data), nil) {
				return
			}
		}
	}
}

// output is what a job wrote.
type output struct {
	values       []string
	lengths      []int
	deltas       bool // in a stream
	withMetadata int
}

func read(t *testing.T, data []byte) (o output) {
	t.Helper()
	for part, err := range input.FromBytes(data).Parts(input.Options{Read: wire.ReadConfig{Check: wire.CheckFull}}) {
		fixture.Must(t, err)
		for b, err := range part.Batches {
			fixture.Must(t, err)
			o.add(b)
		}
		o.deltas = part.Deltas
	}
	return o
}

func (o *output) add(b *wire.Batch) {
	o.lengths = append(o.lengths, b.Len())
	o.withMetadata += len(b.Metadata())
	for i := range b.Len() {
		values, row := b.Column(0).Resolve(i)
		o.values = append(o.values, strings.Clone(values.String(row)))
	}
}

func TestRowsKeepTheirValuesAndNoDeltaAppears(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var dictionaries [][]string
		for range 1 + random.IntN(6) {
			values := names("city", 20)
			random.Shuffle(len(values), func(i, k int) { values[i], values[k] = values[k], values[i] })
			dictionaries = append(dictionaries, values[:random.IntN(len(values))])
		}
		job := convert.Job{Write: wire.WriteConfig{File: random.IntN(2) == 0}, BatchRows: random.IntN(3) * random.IntN(15)}
		var out bytes.Buffer
		_, err := job.Run(inputs(streamOf(t, false, dictionaries...)), &out)
		fixture.Must(t, err)

		got, want := read(t, out.Bytes()), slices.Concat(dictionaries...)
		if !slices.Equal(got.values, want) || got.deltas {
			t.Fatalf("%+v of %q gave %+v", &job, dictionaries, got)
		}
		if job.Write.File {
			file, err := wire.OpenFileBytes(out.Bytes(), wire.ReadConfig{})
			if fixture.Must(t, err); file.NumDictionaries() > 1 {
				t.Fatalf("the footer lists %d dictionaries, which polars cannot read", file.NumDictionaries())
			}
		}
		if job.BatchRows == 0 {
			if got.withMetadata != len(dictionaries) {
				t.Fatalf("%d of %d batches kept their metadata", got.withMetadata, len(dictionaries))
			}
			continue
		}
		var lengths []int
		for chunk := range slices.Chunk(want, job.BatchRows) {
			lengths = append(lengths, len(chunk))
		}
		if !slices.Equal(got.lengths, lengths) {
			t.Fatalf("got lengths %v, want %v", got.lengths, lengths)
		}
	}
}

func TestDictionariesThatCannotMergeNeedAStream(t *testing.T) {
	for cause, stream := range map[string][]byte{
		"overflow": streamOf(t, false, names("a", 100), names("b", 100)),
		"conflict": streamOf(t, true, []string{"low", "high"}, []string{"high", "low"}),
	} {
		var out bytes.Buffer
		toFile := convert.Job{Write: wire.WriteConfig{File: true}}
		_, err := toFile.Run(inputs(stream), &out)
		for _, want := range []string{cause, `column "city"`, "--format stream"} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want an error with %s", err, want)
			}
		}

		// Joining rows must not pile the dictionaries up either.
		out.Reset()
		toStream := convert.Job{BatchRows: 2}
		_, err = toStream.Run(inputs(stream), &out)
		fixture.Must(t, err)
		if got, want := read(t, out.Bytes()).values, read(t, stream).values; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestDroppedMetadataIsAnnounced(t *testing.T) {
	stream := streamOf(t, false, names("a", 4), names("a", 4))
	for rows, wantNotes := range map[int]int{3: 1, 4: 0, 8: 1} {
		var out bytes.Buffer
		job := convert.Job{BatchRows: rows}
		result, err := job.Run(inputs(stream), &out)
		fixture.Must(t, err)
		if kept := read(t, out.Bytes()).withMetadata; len(result.Notes) != wantNotes || kept != 2*(1-wantNotes) {
			t.Errorf("%d rows: %d batches have metadata, and the notes are %q", rows, kept, result.Notes)
		}
	}
}

func TestViewsKeepOnlyTheirOwnText(t *testing.T) {
	in := fixture.Fault(t, "views_filtered.arrows")
	var out bytes.Buffer
	job := convert.Job{Write: wire.WriteConfig{Compact: true}}
	_, err := job.Run(inputs(in), &out)
	fixture.Must(t, err)
	if !slices.Equal(read(t, out.Bytes()).values, read(t, in).values) || out.Len() > len(in)/20 {
		t.Errorf("%d bytes became %d, or the values changed", len(in), out.Len())
	}
}

func TestArrowGoSeesThatAJobFailed(t *testing.T) {
	var out bytes.Buffer
	if _, err := new(convert.Job).Run(inputs(fixture.Fault(t, "hole_in_batch1.arrows")), &out); err == nil {
		t.Fatal("the damage went unseen")
	}
	r, err := arrowipc.NewReader(&out)
	fixture.Must(t, err)
	defer r.Release()
	if !r.Next() || r.Next() || r.Err() == nil {
		t.Errorf("want one batch and an error, got %v", r.Err())
	}
}

func TestWindowSelectsRowsAcrossInputs(t *testing.T) {
	stream := streamOf(t, false, names("a", 3), nil, names("b", 4))
	var file bytes.Buffer
	toFile := convert.Job{Write: wire.WriteConfig{File: true}}
	_, err := toFile.Run(inputs(stream), &file)
	fixture.Must(t, err)
	all := slices.Repeat(read(t, stream).values, 3)

	for skip := range len(all) + 2 {
		for limit := range len(all) + 2 {
			var out bytes.Buffer
			job := convert.Job{Window: input.Window{Skip: uint64(skip), Limit: uint64(limit), HasLimit: true}}
			_, err := job.Run(inputs(stream, file.Bytes(), stream), &out)
			fixture.Must(t, err)
			want := all[min(skip, len(all)):min(skip+limit, len(all))]
			if got := read(t, out.Bytes()).values; !slices.Equal(got, want) {
				t.Fatalf("skip %d, limit %d: got %q, want %q", skip, limit, got, want)
			}
		}
	}
}

func TestFieldsMustAgreeInMetadata(t *testing.T) {
	streamWith := func(metadata ...wire.KeyValue) []byte {
		member := wire.Field{Name: "when", Kind: wire.Int64, Metadata: metadata}
		schema, err := wire.NewSchema([]wire.Field{{Name: "trip", Kind: wire.Struct, Children: []wire.Field{member}}}, nil)
		fixture.Must(t, err)
		return wire.AppendSchema(nil, schema)
	}
	days, months, other := wire.KeyValue{Key: "freq", Value: "D"}, wire.KeyValue{Key: "freq", Value: "M"}, wire.KeyValue{Key: "a"}
	for _, second := range [][]byte{streamWith(other, months), streamWith(other), streamWith(other, days, days)} {
		_, err := new(convert.Job).Run(inputs(streamWith(days, other), second), io.Discard)
		if err == nil || !strings.Contains(err.Error(), `column "trip.when": its metadata differs under the key "freq"`) {
			t.Errorf("got %v", err)
		}
	}
	_, err := new(convert.Job).Run(inputs(streamWith(days, other), streamWith(other, days)), io.Discard)
	fixture.Must(t, err)
}

func TestAPipeGetsNoEndMarkerThatTheInputLacked(t *testing.T) {
	const endMarker = "\xff\xff\xff\xff\x00\x00\x00\x00"
	for _, whole := range [][]byte{streamOf(t, false), streamOf(t, false, names("a", 3))} {
		for _, in := range [][]byte{whole, bytes.TrimSuffix(whole, []byte(endMarker))} {
			var out bytes.Buffer
			job := convert.Job{ToPipe: true}
			_, err := job.Run(inputs(in), &out)
			if fixture.Must(t, err); !bytes.Equal(out.Bytes(), in) {
				t.Errorf("%d bytes became %d others", len(in), out.Len())
			}
		}
	}
}

func TestRowsThatAreLeftOutLeaveNoValueBehind(t *testing.T) {
	stream := streamOf(t, false, []string{"secret 1", "a", "b"}, []string{"c", "secret 2"})
	for _, toFile := range []bool{false, true} {
		for _, batchRows := range []int{0, 2} {
			var out bytes.Buffer
			job := convert.Job{Window: input.Window{Skip: 1, Limit: 3, HasLimit: true}, BatchRows: batchRows, Write: wire.WriteConfig{File: toFile}}
			_, err := job.Run(inputs(stream), &out)
			fixture.Must(t, err)
			if got := read(t, out.Bytes()).values; !slices.Equal(got, []string{"a", "b", "c"}) || bytes.Contains(out.Bytes(), []byte("secret")) {
				t.Errorf("file=%v, %d rows: got %q in %q", toFile, batchRows, got, out.Bytes())
			}
		}
	}
}
