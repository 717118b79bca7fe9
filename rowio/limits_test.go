// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio_test

import (
	"bytes"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/rowio"
	"github.com/arrowwire/arrowwire/wire"
)

// wantMemoryWithinLimit finds about the lowest limit that lets rows through, and holds what
// they then take against it.
func wantMemoryWithinLimit[T any](t *testing.T, b *wire.Batch) {
	t.Helper()
	for limit := int64(16 << 10); ; limit += limit / 8 {
		d := newDecoder[T](t, rowio.DecodeConfig{MemoryLimit: limit})
		if _, err := d.Decode(nil, b); err != nil {
			wantError(t, err, wire.ErrLimit, "MemoryLimit")
			continue
		}
		taken := int64(fixture.Allocated(func() { fixture.Must(t, errOf(d.Decode(nil, b))) }))
		if fixture.CountsAreExact() && (taken > limit+limit/4 || taken < limit/5) {
			t.Errorf("%v: %d rows took %d bytes under a limit of %d", reflect.TypeFor[T](), b.Len(), taken, limit)
		}
		return
	}
}

func TestTheMemoryLimitBoundsMapsOfEverySize(t *testing.T) {
	for _, size := range []int{0, 1, 8, 9, 15, 113, 897} {
		texts, bytes := map[string]string{}, map[int16]int64{}
		for i := range size {
			texts[strconv.Itoa(i)] = "v"
			bytes[int16(i)] = 1
		}
		n := 2 + 1000/(size+1)
		b := firstBatch(t, write(t, slices.Repeat([]one[map[string]string]{{V: texts}}, n), wire.WriteConfig{}))
		wantMemoryWithinLimit[one[map[string]string]](t, b)
		wantMemoryWithinLimit[map[string]any](t, b)
		wantMemoryWithinLimit[one[map[int16]int64]](t, firstBatch(t, write(t, slices.Repeat([]one[map[int16]int64]{{V: bytes}}, n), wire.WriteConfig{})))
	}
}

func TestTextThatEachRowMustGoThroughIsChargedForEach(t *testing.T) {
	long := strings.Repeat("k", 100<<10)
	shared := wire.Field{Name: "key", Kind: wire.String, Dictionary: wire.Dictionary{Index: wire.Int8}}
	entries := wire.Field{Name: "entries", Kind: wire.Struct, Children: []wire.Field{shared, {Name: "value", Kind: wire.Int8}}}
	keys := firstBatch(t, mustEncode(t, into(t, wire.Field{Kind: wire.Map, Children: []wire.Field{entries}}),
		slices.Repeat([]one[map[string]int8]{{V: map[string]int8{long: 1}}}, 20)...))
	texts := firstBatch(t, mustEncode(t, into(t, shared), slices.Repeat([]one[string]{{V: long}}, 20)...))
	for _, borrow := range []bool{false, true} {
		cfg := rowio.DecodeConfig{MemoryLimit: 1 << 20, Borrow: borrow}
		wantError(t, errOf(newDecoder[one[map[string]int8]](t, cfg).Decode(nil, keys)), wire.ErrLimit)
		wantError(t, errOf(newDecoder[one[money]](t, cfg).Decode(nil, texts)), wire.ErrLimit)
		wantError(t, errOf(newDecoder[one[scanned]](t, cfg).Decode(nil, texts)), wire.ErrLimit)
		fixture.Must(t, errOf(newDecoder[one[string]](t, cfg).Decode(nil, texts)))
	}
}

func TestASharedStringIsCopiedOnceForAllSlices(t *testing.T) {
	type row struct {
		V string `arrow:",dict"`
	}
	rows := slices.Repeat([]row{{V: strings.Repeat("x", 2<<20)}, {V: "short"}}, 20)
	got := mustRead[row](t, write(t, rows, wire.WriteConfig{}))
	wantEqual(t, got, rows)
	for i := range got {
		if unsafe.StringData(got[i].V) != unsafe.StringData(got[i%2].V) {
			t.Fatalf("row %d has a copy of its own", i)
		}
	}
}

func wantBatchesWithinLimit[T any](t *testing.T, row T, n int) {
	t.Helper()
	r := wire.NewReader(bytes.NewReader(write(t, slices.Repeat([]T{row}, n), wire.WriteConfig{})), wire.ReadConfig{})
	for b, err := range r.All() {
		fixture.Must(t, err)
		if b.Len() > n/2 {
			t.Errorf("%T: a batch has %d rows of %d, which take a GiB in all", row, b.Len(), n)
		}
	}
}

func TestABatchIsSizedByWhatItWillTakeToRead(t *testing.T) {
	type padded struct {
		N   int8
		Pad [1 << 20]byte `arrow:"-"`
	}
	wantBatchesWithinLimit(t, one[*padded]{V: new(padded)}, 1024)
	wantBatchesWithinLimit(t, one[[]padded]{V: make([]padded, 2)}, 512)
	if testing.Short() {
		return
	}
	type icon struct {
		V []byte `arrow:",dict"`
	}
	wantBatchesWithinLimit(t, icon{V: make([]byte, 16<<10)}, 1<<16)
}

func TestOneRowCannotTakeWhatALargeBatchMay(t *testing.T) {
	const bits = (4 << 30) / strconv.IntSize // which are a few MiB, and over a GiB as any
	offsets := arrow.Int32Traits.CastToBytes([]int32{0, bits})
	items := array.NewBoolean(bits, memory.NewBufferBytes(make([]byte, bits/8)), nil, 0)
	list := array.NewData(arrow.ListOf(items.DataType()), 1, []*memory.Buffer{nil, memory.NewBufferBytes(offsets)}, []arrow.ArrayData{items.Data()}, 0, 0)
	wantError(t, errOf(read[[]any](streamOf(t, array.NewListData(list)))), wire.ErrLimit, "MemoryLimit")
}
