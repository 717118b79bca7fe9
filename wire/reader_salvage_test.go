// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/internal/workload"
	"github.com/arrowwire/arrowwire/wire"
)

func salvagerOf(t *testing.T, data []byte) *wire.Salvager {
	t.Helper()
	s, err := wire.SalvageStream(bufio.NewReader(bytes.NewReader(data)), 0, wire.ReadConfig{})
	if fixture.IsFile(data) {
		s, err = wire.SalvageFile(bytes.NewReader(data), int64(len(data)), wire.ReadConfig{})
	}
	fixture.Must(t, err)
	return s
}

// salvaged returns the first column's text of each batch that is saved, with a
// question mark after one in doubt.
func salvaged(t *testing.T, data []byte) string {
	t.Helper()
	s := salvagerOf(t, data)
	var saved []string
	for m, err := range s.All() {
		if err != nil || m.Batch == nil {
			continue
		}
		text := strings.Clone(textOf(m.Batch.Column(0)))
		if m.Doubt != nil {
			text += "?"
		}
		saved = append(saved, text)
	}
	return strings.Join(saved, " ")
}

// withHole returns a stream in which the body of one message is zeros.
func withHole(stream []byte, message int) []byte {
	messages := messagesOf(stream)
	end := messages[message+1].Offset
	damaged := slices.Clone(stream)
	clear(damaged[end-messages[message].BodySize+8 : end]) // but for the first buffer's length
	return damaged
}

func textBatches(t *testing.T, rows ...string) (batches []*wire.Batch) {
	s := schemaOf(t, wire.Field{Name: "text", Kind: wire.String})
	for _, row := range rows {
		b := wire.NewBuilder(s)
		b.Column(0).SetStrings([]string{row})
		batches = append(batches, built(t, b, 1))
	}
	return batches
}

func TestSalvageGoesOnPastABadBody(t *testing.T) {
	stream := written(t, wire.WriteConfig{Codec: wire.Zstd}, textBatches(t, "a", "b", "c", "d")...)
	for message, want := range map[int]string{1: "b c d", 2: "a c d", 3: "a b d"} {
		wantEqual(t, fmt.Sprint("a hole in message ", message), salvaged(t, withHole(stream, message)), want)
	}
}

func TestSalvageDropsWhatALostDictionaryMakesUnsure(t *testing.T) {
	s := schemaOf(t, encodedField(wire.Int8))
	replaced := written(t, wire.WriteConfig{Codec: wire.Zstd},
		encodedBatch(t, s, []string{"a"}, int8(0)),
		encodedBatch(t, s, []string{"b"}, int8(0)),
		encodedBatch(t, s, []string{"c"}, int8(0)))
	wantEqual(t, "a lost replacement", salvaged(t, withHole(replaced, 3)), "a c")

	grown := written(t, wire.WriteConfig{Codec: wire.Zstd, DictionaryDeltas: true},
		encodedBatch(t, s, []string{"a"}, int8(0)),
		encodedBatch(t, s, []string{"a", "b"}, int8(1)),
		encodedBatch(t, s, []string{"a", "b", "c"}, int8(1)),
		encodedBatch(t, s, []string{"a", "b", "c"}, int8(0)))
	wantEqual(t, "a lost delta", salvaged(t, withHole(grown, 3)), "a a")
}

func TestSalvageNamesABatchThatFailsOnlyTheFullCheck(t *testing.T) {
	stream := written(t, wire.WriteConfig{}, textBatches(t, "a", "XYZ", "c")...)
	stream = bytes.Replace(stream, []byte("XYZ"), []byte("X\xffZ"), 1)
	wantEqual(t, "the rows", salvaged(t, stream), "a X\xffZ? c")
}

func TestSalvageDoubtsTheBatchesOfADoubtedDictionary(t *testing.T) {
	s := schemaOf(t, encodedField(wire.Int8))
	stream := written(t, wire.WriteConfig{}, encodedBatch(t, s, []string{"XYZ"}, int8(0)), encodedBatch(t, s, []string{"b"}, int8(0)))
	wantEqual(t, "the rows", salvaged(t, bytes.Replace(stream, []byte("XYZ"), []byte("X\xffZ"), 1)), "X\xffZ? b")
}

// Wherever a crash cuts the data, or zeros its tail, no wrong row passes in silence.
func TestSalvageAfterACrashAtAnyByte(t *testing.T) {
	rows := []string{"first", "second", "third"}
	for _, cfg := range []wire.WriteConfig{{}, {File: true}, {Codec: wire.LZ4}, {Codec: wire.Zstd, File: true}} {
		data := written(t, cfg, textBatches(t, rows...)...)
		afterSchema := len(wire.AppendSchema(nil, textBatches(t, "")[0].Schema())) + 8
		most := 0
		for at := afterSchema; at <= len(data); at++ {
			cut := strings.Fields(salvaged(t, data[:at]))
			if len(cut) < most || !slices.Equal(cut, rows[:len(cut)]) {
				t.Fatalf("%+v, cut at %d: got %q", cfg, at, cut)
			}
			most = len(cut)

			zeroed := append(slices.Clone(data[:at]), make([]byte, len(data)-at)...)
			for i, row := range strings.Fields(salvaged(t, zeroed)) {
				if row != rows[i] && !strings.HasSuffix(row, "?") {
					t.Fatalf("%+v, zeros from %d: row %d is %q", cfg, at, i, row)
				}
			}
		}
		wantEqual(t, "the rows of whole data", most, len(rows))
	}
}

func TestSalvageBelievesTheMessagesOfAnOverwrittenFile(t *testing.T) {
	file := wire.WriteConfig{File: true}
	short := written(t, file, textBatches(t, "new", "NEW")...)
	for batches := 3; batches < 12; batches++ {
		data := written(t, file, textBatches(t, slices.Repeat([]string{"old"}, batches)...)...)
		copy(data, short)
		wantEqual(t, fmt.Sprint("over ", batches, " batches"), salvaged(t, data), "new NEW")
	}
}

// salvageEnding returns the error that a salvage ends with, and what it loses or doubts.
func salvageEnding(t *testing.T, data []byte) (flaws []error, ending error) {
	t.Helper()
	for m, err := range salvagerOf(t, data).All() {
		ending = err
		if flaw := cmp.Or(m.Lost, m.Doubt); flaw != nil {
			flaws = append(flaws, flaw)
		}
	}
	return flaws, ending
}

func TestSalvageFindsNoFaultInSoundData(t *testing.T) {
	fixture.EachValid(t, func(t *testing.T, in fixture.Input) {
		if flaws, ending := salvageEnding(t, in.Data); flaws != nil || ending != nil {
			t.Errorf("%v, and at the end %v", flaws, ending)
		}
	})
}

func TestSalvageDoubtsABatchThatAHoleRunsOutOf(t *testing.T) {
	data := written(t, wire.WriteConfig{File: true}, textBatches(t, "first", "12345678", "third", "fourth")...)
	_, hole, _ := bytes.Cut(data, []byte("1234"))
	clear(hole[:40])
	wantEqual(t, "the rows", salvaged(t, data), "first 1234\x00\x00\x00\x00? fourth")
}

func TestSalvageDoubtsAShiftedBuffer(t *testing.T) {
	const rows = 20
	fields, _ := numbered(fieldOf("c", wire.Int64), 3)
	b := wire.NewBuilder(schemaOf(t, fields...))
	for i := range fields {
		wire.SetValues(b.Column(i), slices.Repeat([]int64{int64(i + 1)}, rows))
	}
	stream := written(t, wire.WriteConfig{}, built(t, b, rows))
	for _, offset := range []int64{8 * rows, 16 * rows} {
		for bit := range 9 {
			shifted := patch(t, stream, []int64{offset, 0, offset, 8 * rows}, []int64{offset, 0, offset ^ 1<<bit, 8 * rows})
			if flaws, _ := salvageEnding(t, shifted); len(flaws) != 1 {
				t.Errorf("bit %d of the offset %d: %v", bit, offset, flaws)
			}
		}
	}
}

// Wherever a writer is killed, its next run is saved whole, and no row mixes the two.
func TestSalvageGoesOnAfterARestart(t *testing.T) {
	s := schemaOf(t, encodedField(wire.Int8))
	run := func(isFile bool, a, b string) []byte {
		cfg := wire.WriteConfig{File: isFile, DictionaryDeltas: true}
		return written(t, cfg, encodedBatch(t, s, []string{a}, int8(0)), encodedBatch(t, s, []string{a, b}, int8(1)))
	}
	step := 1
	if testing.Short() {
		step = 11
	}
	for _, firstIsFile := range []bool{false, true} {
		for _, secondIsFile := range []bool{false, true} {
			first, second := run(firstIsFile, "a", "b"), run(secondIsFile, "C", "D")
			for cut := len(first); cut >= len(wire.AppendSchema(nil, s))+8; cut -= step {
				data := slices.Concat(first[:cut], second)
				want := strings.TrimSpace(salvaged(t, first[:cut]) + " C D")
				if got := salvaged(t, data); got != want {
					t.Fatalf("files %v and %v, cut at %d of %d: got %q, want %q", firstIsFile, secondIsFile, cut, len(first), got, want)
				}
				_, ending := salvageEnding(t, data)
				if isSound := cut == len(first) && !firstIsFile && !secondIsFile; isSound != (ending == nil) {
					t.Fatalf("files %v and %v, cut at %d of %d: %v", firstIsFile, secondIsFile, cut, len(first), ending)
				}
			}
		}
	}
}

// A cut batch can end just where a message of the next run does.
func TestSalvageSeesARestartThatFitsTheCut(t *testing.T) {
	long := strings.Repeat("x", 2000)
	first, second := unended(t, long), unended(t, "a", "b", "c")
	for _, m := range messagesOf(second)[1:] {
		wantEqual(t, "the rows", salvaged(t, slices.Concat(first[:len(first)-int(m.Offset)], second)), "a b c")
	}

	// A value that holds a stream is no restart.
	s := schemaOf(t, wire.Field{Name: "blob", Kind: wire.Binary})
	batchOf := func(value string) *wire.Batch {
		b := wire.NewBuilder(s)
		b.Column(0).SetStrings([]string{value})
		return built(t, b, 1)
	}
	inner := string(written(t, wire.WriteConfig{}, batchOf("inner")))
	wantEqual(t, "the rows", salvaged(t, written(t, wire.WriteConfig{}, batchOf(inner), batchOf("last"))), inner+" last")
}

func TestSalvageJoinsOnlyOneSchema(t *testing.T) {
	other := workload.Tiny(wire.Uncompressed)
	data := slices.Concat(unended(t, "a"), other, unended(t, "b"))
	wantEqual(t, "the rows", salvaged(t, data), "a b")
	_, ending := salvageEnding(t, data)
	wantError(t, ending, wire.ErrInvalid, "has another schema")

	src := bufio.NewReader(bytes.NewReader(slices.Concat(written(t, wire.WriteConfig{}, textBatches(t, "a")...), other)))
	s, err := wire.SalvageStream(src, 0, wire.ReadConfig{})
	fixture.Must(t, err)
	for _, err := range s.All() {
		fixture.Must(t, err)
	}
	if rest, _ := io.ReadAll(src); !bytes.Equal(rest, other) {
		t.Errorf("%d bytes are left of a following stream of %d", len(rest), len(other))
	}
}

func TestSalvageSavesEachOfJoinedFiles(t *testing.T) {
	for _, name := range []string{"everyday_polars.arrow", "everyday_arro3.arrow", "everyday_pyarrow.arrow"} {
		rows := 0
		for m := range salvagerOf(t, bytes.Repeat(fixture.Read(t, "valid/"+name), 3)).All() {
			if m.Batch != nil && m.Doubt == nil {
				rows += m.Batch.Len()
			}
		}
		wantEqual(t, "the rows of three of "+name, rows, 3*40)
	}
}

func TestEitherCopyOfAGrownDictionarySavesAFile(t *testing.T) {
	s := schemaOf(t, encodedField(wire.Int8))
	data := written(t, wire.WriteConfig{File: true}, encodedBatch(t, s, []string{"a"}, int8(0)), encodedBatch(t, s, []string{"a", "b"}, int8(1)))
	if flaws, ending := salvageEnding(t, data); flaws != nil || ending != nil {
		t.Errorf("a sound file: %v, and at the end %v", flaws, ending)
	}
	delta := int(messagesOf(data[8:])[3].Offset) + 8
	whole := bytes.LastIndex(data, []byte("\xFF\xFF\xFF\xFF\x00\x00\x00\x00\xFF\xFF\xFF\xFF")) + 8
	for _, at := range []int{delta, whole} {
		damaged := slices.Clone(data)
		clear(damaged[at+8:][:16])
		wantEqual(t, fmt.Sprint("damage at byte ", at), salvaged(t, damaged), "a b")
	}
	wantEqual(t, "a killed writer", salvaged(t, data[:whole-8]), "a b")
}

func TestSalvageRecoversAZstdMatchBeforeItsBuffer(t *testing.T) {
	data := fixture.Fault(t, "zstd_match_before_buffer.arrows")
	_, err := readAll(data, wire.ReadConfig{})
	wantError(t, err, wire.ErrInvalid, "zstd")
	var sums []string
	for m, err := range salvagerOf(t, data).All() {
		fixture.Must(t, err)
		if m.Batch != nil {
			wantError(t, m.Doubt, wire.ErrInvalid, "zeros stand in")
			sums = append(sums, fmt.Sprintf("%x", sha256.Sum256(m.Batch.Column(m.Batch.Schema().Index("v")).Buffer(1))))
		}
	}
	wantEqual(t, "the digest of the values that were written", strings.Join(sums, " "), "fe6e9c529370e82ab2847a9e208dcec7edc837993b678b3cc290fda7ba741d78")
}
