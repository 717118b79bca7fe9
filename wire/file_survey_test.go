// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

// columnTotals is what messages say of their columns.
type columnTotals struct {
	sizes []wire.ColumnSize
	nulls []int64
}

func newColumnTotals(s *wire.Schema) columnTotals {
	return columnTotals{sizes: make([]wire.ColumnSize, len(s.Fields())), nulls: make([]int64, len(s.Fields()))}
}

// addHeader takes a message without its body.
func (c columnTotals) addHeader(t *testing.T, s *wire.Schema, m *wire.Message, input []byte) {
	if m.Body != nil && m.Kind != wire.SchemaMessage {
		t.Fatalf("the message at byte %d has its body", m.Offset)
	}
	fixture.Must(t, errors.Join(s.AddSizes(c.sizes, m, bytes.NewReader(input)), s.AddNulls(c.nulls, m)))
}

func (c columnTotals) addNullsOf(b *wire.Batch) {
	for i := range b.NumColumns() {
		c.nulls[i] += int64(b.Column(i).NullCount())
	}
}

func totalsOfFile(t *testing.T, data []byte) (headers, whole columnTotals) {
	survey, err := wire.SurveyFile(bytes.NewReader(data), int64(len(data)), wire.ReadConfig{})
	fixture.Must(t, err)
	s := survey.Schema()
	headers, whole = newColumnTotals(s), newColumnTotals(s)
	for m, err := range survey.Headers() {
		fixture.Must(t, err)
		headers.addHeader(t, s, m, data)
	}
	fixture.Must(t, survey.Check(func(m *wire.Message) { fixture.Must(t, s.AddSizes(whole.sizes, m, nil)) }))
	file, err := wire.OpenFileBytes(data, wire.ReadConfig{})
	fixture.Must(t, err)
	for b, err := range file.All() {
		fixture.Must(t, err)
		whole.addNullsOf(b)
	}
	return headers, whole
}

func totalsOfStream(t *testing.T, data []byte) (headers, whole columnTotals) {
	var reading wire.MessageReader
	var decoder wire.Decoder
	reading.ResetBytes(data)
	s, err := decoder.ReadSchema(&reading)
	fixture.Must(t, err)
	skipping := wire.MessageReader{SkipBody: func(*wire.Message) bool { return true }}
	skipping.Reset(bufio.NewReader(bytes.NewReader(data)))
	_, err = skipping.Next()
	fixture.Must(t, err)

	headers, whole = newColumnTotals(s), newColumnTotals(s)
	for {
		m, err := reading.Next()
		header, headerErr := skipping.Next()
		if errors.Is(err, io.EOF) && errors.Is(headerErr, io.EOF) {
			return headers, whole
		}
		fixture.Must(t, errors.Join(err, headerErr))
		headers.addHeader(t, s, header, data)
		b, err := decoder.Decode(m)
		fixture.Must(t, errors.Join(err, s.AddSizes(whole.sizes, m, nil)))
		if b != nil {
			whole.addNullsOf(b)
		}
	}
}

func TestHeadersTellTheSizesAndNullsThatBodiesHave(t *testing.T) {
	fixture.EachValid(t, func(t *testing.T, in fixture.Input) {
		totalsOf := totalsOfStream
		if fixture.IsFile(in.Data) {
			totalsOf = totalsOfFile
		}
		if got, want := totalsOf(t, in.Data); !slices.Equal(got.sizes, want.sizes) || !slices.Equal(got.nulls, want.nulls) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

// checked returns how many dictionary messages a survey's check sees in a file.
func checked(data []byte) (dictionaries int, err error) {
	survey, err := wire.SurveyFile(bytes.NewReader(data), int64(len(data)), wire.ReadConfig{})
	if err != nil {
		return 0, err
	}
	err = survey.Check(func(m *wire.Message) {
		if m.Kind == wire.DictionaryMessage {
			dictionaries++
		}
	})
	return dictionaries, err
}

// namesAndText returns the first column's name and values in each batch, and any error.
func namesAndText(batches iter.Seq2[*wire.Batch, error]) (text string) {
	for b, err := range batches {
		if err != nil {
			return text + err.Error()
		}
		text += b.Schema().Fields()[0].Name + "=" + textOf(b.Column(0)) + " "
	}
	return text
}

func TestAFileThatPassesTheCheckReadsTheSameAsAStream(t *testing.T) {
	s := schemaOf(t, encodedField(wire.Int8))
	sound := written(t, wire.WriteConfig{File: true},
		encodedBatch(t, s, []string{"one"}, int8(0)),
		encodedBatch(t, s, []string{"one", "two"}, int8(1)),
		encodedBatch(t, s, []string{"one", "two", "three"}, int8(2)))
	dictionaries, err := checked(sound)
	fixture.Must(t, err)
	wantEqual(t, "the dictionary, its deltas and the whole", dictionaries, 4)

	for at := 8; at < len(sound); at++ {
		data := slices.Clone(sound)
		data[at] ^= 1
		if _, err := checked(data); err != nil {
			continue
		}
		file, err := wire.OpenFileBytes(data, wire.ReadConfig{})
		fixture.Must(t, err)
		stream := wire.NewReader(bytes.NewReader(data[8:]), wire.ReadConfig{})
		if asFile, asStream := namesAndText(file.All()), namesAndText(stream.All()); asFile != asStream {
			t.Errorf("with byte %d changed, the file has %q and its stream %q", at, asFile, asStream)
		}
	}
}

func TestTheFooterMustListEveryBatch(t *testing.T) {
	sound := written(t, wire.WriteConfig{File: true}, textBatches(t, "a", "b", "c")...)
	checkFooter := func(data []byte) error {
		survey, err := wire.SurveyFile(bytes.NewReader(data), int64(len(data)), wire.ReadConfig{})
		fixture.Must(t, err)
		return survey.CheckFooter()
	}
	fixture.Must(t, checkFooter(sound))

	firstBlock := binary.LittleEndian.AppendUint64([]byte{3, 0, 0, 0}, uint64(messagesOf(sound[8:])[1].Offset)+8)
	short := slices.Clone(sound)
	short[bytes.LastIndex(short, firstBlock)] = 2 // the number of blocks
	_, checkErr := checked(short)
	for _, err := range []error{checkFooter(short), checkErr} {
		if !errors.Is(err, wire.ErrInvalid) || !strings.Contains(err.Error(), "leaves out batches") {
			t.Errorf("got %v", err)
		}
	}
}
