// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"bytes"
	"fmt"
	"io"
	"testing"

	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

// offsetBatches returns batches whose metadata has three entries, then two, then one.
func offsetBatches(t *testing.T) (batches []*wire.Batch) {
	b := wire.NewBuilder(schemaOf(t, fieldOf("x", wire.Int8)))
	wire.SetValues(b.Column(0), []int8{1})
	for i, offset := range []string{"100", "200", "300"} {
		b.SetMetadata([]wire.KeyValue{{Key: "offset", Value: offset}, {Key: "b"}, {Key: "c"}}[:3-i])
		batches = append(batches, built(t, b, 1).Clone())
	}
	return batches
}

func TestHeapAllocatorKeepsABatchsMetadata(t *testing.T) {
	cfg := wire.ReadConfig{Allocator: wire.HeapAllocator{}}
	stream := written(t, wire.WriteConfig{}, offsetBatches(t)...)
	file := (&meteredFile{data: written(t, wire.WriteConfig{File: true}, offsetBatches(t)...)}).open(t, cfg)
	r := wire.NewReader(bytes.NewReader(stream), cfg)
	var kept [][]wire.KeyValue
	for b, err := range r.All() {
		fixture.Must(t, err)
		kept = append(kept, b.Metadata())
	}
	for b, err := range file.All() {
		fixture.Must(t, err)
		kept = append(kept, b.Metadata())
	}
	r.Reset(nil)
	file.Close()
	const each = "[{offset 100} {b } {c }] [{offset 200} {b }] [{offset 300}]"
	if got := fmt.Sprint(kept); got != "["+each+" "+each+"]" {
		t.Errorf("got %s", got)
	}
}

func TestAnAllNullBoolColumnNeedsNoValues(t *testing.T) {
	batches := mustRead(t, fixture.Fault(t, "js15_allnull_bool.arrows"))
	for _, codec := range codecs {
		batches = append(batches, mustRead(t, written(t, wire.WriteConfig{Codec: codec}, batches[0].Slice(0, 3)))...)
	}
	for _, b := range batches {
		c := b.Column(1)
		if c.NullCount() != 3 || !c.IsNull(2) || c.Bool(2) || len(c.Buffer(1)) == 0 {
			t.Errorf("%d nulls, and values of %x", c.NullCount(), c.Buffer(1))
		}
	}

	// Without a bitmap as well, its rows would cost nothing to declare.
	noBitmap := patch(t, fixture.Fault(t, "js15_allnull_bool.arrows"), []int64{16, 64, 80}, []int64{16, 0, 80})
	oneValid := patch(t, fixture.Fault(t, "js15_allnull_bool.arrows"), []int64{3, 3}, []int64{3, 2})
	for _, data := range [][]byte{noBitmap, oneValid} {
		_, err := readAll(data, wire.ReadConfig{})
		wantError(t, err, wire.ErrInvalid, "values buffer is too small")
	}
}

func TestOnlyAnAllocatorsBytesAreLasting(t *testing.T) {
	for _, codec := range codecs[:2] {
		stream := mem.Join(written(t, wire.WriteConfig{Codec: codec}, offsetBatches(t)...))
		for _, allocator := range []wire.Allocator{nil, wire.HeapAllocator{}} {
			r := wire.NewReader(bytes.NewReader(stream), wire.ReadConfig{Allocator: allocator})
			copied := r.Next() && r.Batch().Column(0).Lasting()
			r.ResetBytes(stream)
			inMemory := r.Next() && r.Batch().Column(0).Lasting()
			if copied != (allocator != nil) || inMemory != (allocator != nil && codec != wire.Uncompressed) {
				t.Errorf("%v with %T: lasting is %v, and from memory %v", codec, allocator, copied, inMemory)
			}
		}
	}
}

// usedMemory gives bytes that hold a mark, and that have spare capacity.
type usedMemory struct{}

const earlierUser = "EARLIER!"

func (usedMemory) Allocate(size int) ([]byte, wire.Owner, error) {
	return mem.Join(bytes.Repeat([]byte(earlierUser), size/8+20))[:size], nil, nil
}

func wantNothingOfEarlierUsers(t *testing.T, b []byte) {
	t.Helper()
	if cap(b) > len(b) || bytes.Contains(b, []byte(earlierUser[:4])) {
		t.Fatalf("%d bytes are followed by %d more: %.99q", len(b), cap(b)-len(b), b[:cap(b)])
	}
}

func wantOwnBuffers(t *testing.T, c wire.Column, isDictionary bool) {
	t.Helper()
	for i := range c.NumBuffers() {
		wantNothingOfEarlierUsers(t, c.Buffer(i))
	}
	for i := range c.NumChildren() {
		wantOwnBuffers(t, c.Child(i), false)
	}
	if c.Field().Dictionary.Index != 0 && !isDictionary {
		wantOwnBuffers(t, c.Dictionary(), true)
	}
}

func TestNoSliceShowsAnEarlierUsersBytes(t *testing.T) {
	inputs := append(fixture.Corpus(t, "valid"), fixture.Input{Data: written(t, wire.WriteConfig{}, offsetBatches(t)...)})
	for _, in := range inputs {
		for _, cfg := range []wire.ReadConfig{{}, {Allocator: usedMemory{}}} {
			all := wire.NewReader(bytes.NewReader(in.Data), cfg).All()
			if fixture.IsFile(in.Data) {
				all = (&meteredFile{data: in.Data}).open(t, cfg).All()
			}
			for b, err := range all {
				fixture.Must(t, err)
				for i := range b.NumColumns() {
					wantOwnBuffers(t, b.Column(i), false)
				}
				if metadata := b.Metadata(); cap(metadata) > len(metadata) {
					t.Errorf("%s: the metadata goes on: %v", in.Name, metadata[:cap(metadata)])
				}
			}
		}
	}
}

func TestNoMessageShowsAnEarlierUsersBytes(t *testing.T) {
	stream := written(t, wire.WriteConfig{}, offsetBatches(t)...)
	for _, detach := range []bool{false, true} {
		for _, src := range []io.Reader{bytes.NewReader(stream), io.MultiReader(bytes.NewReader(stream))} {
			r := wire.MessageReader{Detach: detach}
			r.Configure(wire.ReadConfig{Allocator: usedMemory{}})
			r.Reset(src)
			for range 4 {
				m, err := r.Next()
				fixture.Must(t, err)
				wantNothingOfEarlierUsers(t, m.Metadata)
				wantNothingOfEarlierUsers(t, m.Body)
			}
		}
	}
}
