// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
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
	if m.Body != nil {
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
