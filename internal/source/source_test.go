// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package source_test

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/internal/source"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

const streamName, fileName = "valid/everyday_pyarrow.arrows", "valid/everyday_pyarrow.arrow"

func readerOf(src io.Reader, cfg wire.ReadConfig) *source.Reader {
	r := new(source.Reader)
	r.Configure(cfg)
	r.Reset(src)
	return r
}

func lengths(r *source.Reader) (rows []int, err error) {
	for b, err := range r.All {
		if err != nil {
			return rows, err
		}
		rows = append(rows, b.Len())
	}
	return rows, nil
}

func TestEitherFormatFromAnySource(t *testing.T) {
	afterOtherBytes := func(data []byte) *bytes.Reader {
		src := bytes.NewReader(append([]byte("ARROW"), data...))
		_, _ = src.Seek(5, io.SeekStart)
		return src
	}
	r := readerOf(nil, wire.ReadConfig{Select: func(name string) bool { return name == "cost" || name == "id" || name == "absent" }})
	for _, name := range []string{streamName, fileName, streamName} {
		data := fixture.Read(t, name)
		for kind, src := range map[string]io.Reader{
			"bytes.Reader": afterOtherBytes(data),
			"bytes.Buffer": bytes.NewBuffer(data),
			"seeker":       struct{ *bytes.Reader }{afterOtherBytes(data)},
			"pipe":         iotest.OneByteReader(bytes.NewReader(data)),
			"early EOF":    iotest.DataErrReader(bytes.NewReader(data)),
		} {
			r.Reset(src)
			s, err := r.Schema()
			fixture.Must(t, err)
			if len(s.Fields()) != 2 || s.Index("id") != 0 || len(s.Whole().Fields()) <= 2 {
				t.Errorf("%s from a %s: %v of %v", name, kind, s, s.Whole())
			}
			for range r.All {
				break
			}
			if rest, err := lengths(r); err != nil || !slices.Equal(rest, []int{15, 10}) {
				t.Errorf("%s from a %s: %v after the first batch, and %v", name, kind, rest, err)
			}
		}
	}
}

func TestSelectSkipsAnUnknownType(t *testing.T) {
	data := fixture.Read(t, "disputed/polars_int128.arrow")
	rows, err := lengths(readerOf(bytes.NewReader(data), wire.ReadConfig{Select: func(string) bool { return false }}))
	if err != nil || !slices.Equal(rows, []int{2}) {
		t.Errorf("%v, and %v", rows, err)
	}
}

type endless struct{ read int }

func (e *endless) Read(p []byte) (int, error) {
	e.read += len(p)
	return len(p), nil
}

func TestAFileFromAPipeStaysWithinTheLimit(t *testing.T) {
	const limit = 1 << 16
	var rest endless
	_, err := lengths(readerOf(io.MultiReader(strings.NewReader("ARROW1"), &rest), wire.ReadConfig{Limits: wire.Limits{BodySize: limit}}))
	if !errors.Is(err, wire.ErrLimit) || rest.read > limit {
		t.Errorf("%v, after %d bytes", err, rest.read)
	}
}

func TestAFailingSourceIsNoEnd(t *testing.T) {
	for _, name := range []string{streamName, fileName} {
		for _, cause := range []error{errors.New("cable cut"), io.ErrUnexpectedEOF} {
			for size := range 12 {
				src := io.MultiReader(bytes.NewReader(fixture.Read(t, name)[:size]), iotest.ErrReader(cause))
				if _, err := lengths(readerOf(src, wire.ReadConfig{})); !errors.Is(err, cause) || errors.Is(err, io.EOF) {
					t.Errorf("%s, with %v after %d bytes: %v", name, cause, size, err)
				}
			}
		}
	}
}

func TestAKeptReaderAllocatesNothing(t *testing.T) {
	if mem.Scrambling {
		t.Skip("every batch is a copy under arrowwire_scramble")
	}
	r := readerOf(nil, wire.ReadConfig{Select: func(name string) bool { return name != "id" }})
	memory := new(bytes.Reader)
	for _, name := range []string{streamName, fileName} {
		data := fixture.Read(t, name)
		for _, src := range []io.Reader{memory, struct{ *bytes.Reader }{memory}} {
			rows := 0
			allocs := testing.AllocsPerRun(10, func() {
				memory.Reset(data)
				r.Reset(src)
				rows = 0
				for b := range r.All {
					rows += b.Len()
				}
			})
			if allocs > 0 || rows != 40 {
				t.Errorf("%s from a %T: %v allocations for %d rows", name, src, allocs, rows)
			}
		}
	}
}
