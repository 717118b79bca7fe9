// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"bytes"
	"slices"
	"sync"
	"testing"

	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/internal/workload"
	"github.com/arrowwire/arrowwire/wire"
)

func TestTheCloneOfASliceHasItsValues(t *testing.T) {
	fixture.EachValid(t, func(t *testing.T, in fixture.Input) {
		for _, b := range mustRead(t, in.Data) {
			from := min(b.Len()/3, 100)
			part := b.Slice(from, min(b.Len(), from+5))
			wantEqual(t, "values", valuesOf(part.Clone()), valuesOf(part))
		}
	})
}

func TestTheCloneOfARowKeepsOnlyThat(t *testing.T) {
	b := mustRead(t, workload.Ticks(wire.Uncompressed, 1, 20_000))[0]
	clones := make([]*wire.Batch, 100)
	before := fixture.Live()
	for i := range clones {
		clones[i] = b.Slice(100*i, 100*i+1).Clone()
	}
	if each := (fixture.Live() - before) / int64(len(clones)); each > 8<<10 {
		t.Errorf("each keeps %d bytes", each)
	}
	wantEqual(t, "values", valuesOf(clones[99]), valuesOf(b.Slice(9900, 9901)))
}

func TestClonesShareADictionaryUntilItChanges(t *testing.T) {
	s := schemaOf(t, encodedField(wire.Int8))
	first := encodedBatch[int8](t, s, []string{"a"}, 0)
	grown := encodedBatch[int8](t, s, []string{"a", "b"}, 1)
	replaced := encodedBatch[int8](t, s, []string{"c", "d"}, 1)
	r := wire.NewReader(bytes.NewReader(written(t, wire.WriteConfig{DictionaryDeltas: true}, first, first, grown, replaced)), wire.ReadConfig{})
	var rows, dictionaries []wire.Column
	for r.Next() {
		clone := r.Batch().Clone().Column(0)
		wantEqual(t, "generation", clone.Dictionary().Generation(), r.Batch().Column(0).Dictionary().Generation())
		rows = append(rows, clone)
		dictionaries = append(dictionaries, clone.Dictionary())
	}
	r.Reset(nil)
	wantEqual(t, "rows", textOf(rows...), "a a b d")
	wantEqual(t, "dictionaries", textOf(dictionaries...), "a a a b c d")
	wantEqual(t, "the shared copy", mem.Address(dictionaries[1].Buffer(2)), mem.Address(dictionaries[0].Buffer(2)))
	for i, want := range []bool{true, false, false} {
		wantEqual(t, "same generation", dictionaries[i].Generation() == dictionaries[i+1].Generation(), want)
	}
}

func TestACloneSharesNothingWithItsCaller(t *testing.T) {
	b, text := borrowingBuilder(t, wire.String)
	wire.SetValues(b.Column(0), []int32{0})
	before := built(t, b, 1).Clone()
	copy(text, "modified")
	after := built(t, b, 1).Clone()
	clear(text)
	wantEqual(t, "rows", textIn(t, written(t, wire.WriteConfig{}, before, after, before)), "original modified original")
}

func TestGoroutinesCloneOneBatchAtOnce(t *testing.T) {
	r := wire.NewReader(bytes.NewReader(workload.Ticks(wire.Uncompressed, 1, 64)), wire.ReadConfig{})
	r.Next()
	var running sync.WaitGroup
	for row := range 8 {
		running.Go(func() {
			part := r.Batch().Slice(row, row+9)
			wantEqual(t, "values", valuesOf(part.Clone()), valuesOf(part))
		})
	}
	running.Wait()
}

func TestAProjectionOfEveryColumnInReverseCopiesNothing(t *testing.T) {
	fixture.EachValid(t, func(t *testing.T, in fixture.Input) {
		for _, b := range mustRead(t, in.Data) {
			b = b.Slice(min(b.Len(), 1), min(b.Len(), 9))
			var positions []int
			for i := range b.NumColumns() {
				positions = append(positions, b.NumColumns()-1-i)
			}
			p, err := wire.NewProjection(b.Schema(), positions...)
			fixture.Must(t, err)
			for i, from := range positions {
				wantEqual(t, "name", p.Schema().Fields()[i].Name, b.Schema().Fields()[from].Name)
			}
			var projected *wire.Batch
			fixture.AtMost(t, 0, "Apply", func() { projected, err = p.Apply(b) })
			fixture.Must(t, err)

			want := bytes.SplitAfter([]byte(valuesOf(b)), []byte("\n"))
			slices.Reverse(want)
			wantEqual(t, "values", valuesOf(mustRead(t, written(t, wire.WriteConfig{}, projected))[0]), string(bytes.Join(want, nil)))
			for i, from := range positions {
				wantEqual(t, "address", mem.Address(projected.Column(i).Buffer(1)), mem.Address(b.Column(from).Buffer(1)))
			}
		}
	})
}

func TestAProjectionRefusesWhatIsNotThere(t *testing.T) {
	s := schemaOf(t, encodedField(wire.Int8))
	_, err := wire.NewProjection(s, 1)
	wantError(t, err, wire.ErrInvalid, "no column 1")
	_, err = wire.NewProjection(s, 0, 0)
	wantError(t, err, wire.ErrInvalid, "twice")

	none, err := wire.NewProjection(s)
	fixture.Must(t, err)
	_, err = none.Apply(mustRead(t, workload.Ticks(wire.Uncompressed, 1, 1))[0])
	wantError(t, err, wire.ErrInvalid, "cannot project")
	b, err := none.Apply(encodedBatch[int8](t, s, []string{"a"}, 0, 0))
	fixture.Must(t, err)
	wantEqual(t, "rows without columns", b.Len(), 2)
}
