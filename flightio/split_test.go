// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package flightio_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/flightio"
	"github.com/arrowwire/arrowwire/internal/testkit/canon"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/internal/workload"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

// byRow spells batches so that it does not show where they were cut.
func byRow(text []byte, b arrow.RecordBatch) []byte {
	for row := range b.NumRows() {
		one := b.NewSlice(row, row+1)
		text = canon.AppendArrow(text, one)
		one.Release()
	}
	return text
}

// readParts returns the rows of a stream, and the app metadata of each part.
func readParts(t testing.TB, stream tape) (rows string, apps []string) {
	r := must(flightio.NewRecordReader(&stream, ipc.WithCheck(wire.CheckFull)))
	defer r.Release()
	var text []byte
	for part, err := range r.All() {
		fixture.Must(t, err)
		text = byRow(text, part)
		apps = append(apps, string(r.LatestAppMetadata()))
	}
	return string(text), apps
}

// split sends batch under a limit, and holds each message and each row to it.
func split(t *testing.T, open openWriter, codec wire.Codec, batch arrow.RecordBatch, limit int) tape {
	t.Helper()
	var stream tape
	app := strings.Repeat("last", 50)
	w := open(&stream, codec)
	w.SetMaxMessageSize(limit)
	fixture.Must(t, errors.Join(w.WriteWithAppMetadata(batch, []byte(app)), w.Close()))
	for _, data := range stream.messages {
		if size := proto.Size(data); size > limit {
			t.Fatalf("a message has %d bytes, over %d", size, limit)
		}
	}
	rows, apps := readParts(t, stream)
	wantSame(t, "rows", rows, string(byRow(nil, batch)))
	if strings.Join(apps, "") != app || apps[len(apps)-1] != app {
		t.Errorf("with a limit of %d the parts carry %q", limit, apps)
	}
	return stream
}

func batchOf(data arrow.ArrayData) arrow.RecordBatch {
	schema := arrow.NewSchema([]arrow.Field{{Name: "c", Type: data.DataType()}}, nil)
	return array.NewRecordBatch(schema, []arrow.Array{array.MakeFromData(data)}, int64(data.Len()))
}

func buffersOf(buffers ...[]byte) []*memory.Buffer {
	all := []*memory.Buffer{nil} // no validity
	for _, b := range buffers {
		all = append(all, memory.NewBufferBytes(b))
	}
	return all
}

// window is the part of some shared bytes that a row holds.
type window struct{ start, size int }

func noise(size int) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	text := make([]byte, size)
	for i := range text {
		text[i] = 'a' + byte(random.IntN(26))
	}
	return text
}

// sharing makes a batch whose rows are windows on values, in each layout that allows it.
var sharing = map[string]func(values []byte, rows []window) arrow.RecordBatch{
	"list view": func(values []byte, rows []window) arrow.RecordBatch {
		var offsets, sizes []int32
		for _, row := range rows {
			offsets = append(offsets, int32(row.start))
			sizes = append(sizes, int32(row.size))
		}
		items := array.NewData(arrow.PrimitiveTypes.Uint8, len(values), buffersOf(values), nil, 0, 0)
		buffers := buffersOf(arrow.GetBytes(offsets), arrow.GetBytes(sizes))
		return batchOf(array.NewData(arrow.ListViewOf(items.DataType()), len(rows), buffers, []arrow.ArrayData{items}, 0, 0))
	},
	"string view": func(values []byte, rows []window) arrow.RecordBatch {
		views := make([]arrow.ViewHeader, len(rows))
		for i, row := range rows {
			views[i].SetBytes(values[row.start:][:row.size])
			views[i].SetIndexOffset(0, int32(row.start))
		}
		buffers := buffersOf(arrow.ViewHeaderTraits.CastToBytes(views), values)
		return batchOf(array.NewData(arrow.BinaryTypes.StringView, len(rows), buffers, nil, 0, 0))
	},
}

func windows(n int, of func(row int) window) []window {
	rows := make([]window, n)
	for i := range rows {
		rows[i] = of(i)
	}
	return rows
}

func TestSplittingKeepsEveryRowUnderTheLimit(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	uneven := make([]int, 200)
	for i := range uneven {
		uneven[i] = random.IntN(12) << random.IntN(9)
	}
	batches := []arrow.RecordBatch{resultOf(t, workload.Ticks(wire.Uncompressed, 1, 150)).batches[0], stringBatch(memory.DefaultAllocator, uneven...)}
	eachWriter(t, func(t *testing.T, open openWriter) {
		for _, batch := range batches {
			for _, codec := range codecs {
				for _, limit := range []int{4000, 9001, 1 << 20} {
					_, apps := readParts(t, split(t, open, codec, batch, limit))
					if fits := limit == 1<<20; (len(apps) == 1) != fits {
						t.Errorf("a limit of %d gave %d parts", limit, len(apps))
					}
				}
			}
		}
	})
}

func TestEveryLimitIsKeptToTheByte(t *testing.T) {
	batch := stringBatch(memory.DefaultAllocator, slices.Repeat([]int{9}, 40)...)
	eachWriter(t, func(t *testing.T, open openWriter) {
		for limit := 500; limit < 1100; limit += 7 {
			split(t, open, wire.Uncompressed, batch, limit)
		}
	})
}

func TestSkewedRowsMakeFewParts(t *testing.T) {
	const limit = 8000
	tiny, large := slices.Repeat([]int{1}, 2000), slices.Repeat([]int{limit * 3 / 4}, 10)
	eachWriter(t, func(t *testing.T, open openWriter) {
		for name, sizes := range map[string][]int{
			"large first":  slices.Concat(large, tiny),
			"large last":   slices.Concat(tiny, large),
			"large within": slices.Concat(tiny, large[:1], tiny, large, tiny),
		} {
			stream := split(t, open, wire.Uncompressed, stringBatch(memory.DefaultAllocator, sizes...), limit)
			if fewest := stream.size()/limit + 1; len(stream.messages) > 3*fewest {
				t.Errorf("%s: %d messages, for the bytes of %d", name, len(stream.messages), fewest)
			}
		}
	})
}

func TestSharedValuesAreNotSentAgainAndAgain(t *testing.T) {
	const limit = 8000
	values := noise(2 * limit)
	order := rand.New(rand.NewPCG(3, 4)).Perm(len(values) / 40)
	eachWriter(t, func(t *testing.T, open openWriter) {
		for layout, build := range sharing {
			for name, c := range map[string]struct {
				rows []window
				most int
			}{
				"reordered": {rows: windows(len(order), func(i int) window { return window{start: 40 * order[i], size: 40} }), most: 2 * len(values)},
				"filtered":  {rows: windows(3, func(i int) window { return window{start: 5000 * i, size: 40} }), most: 1000},
				"repeated":  {rows: windows(40, func(int) window { return window{start: 5000, size: 3000} }), most: limit},
				"sliding":   {rows: windows(40, func(i int) window { return window{start: 300 * i, size: 3000} }), most: 2 * len(values)},
			} {
				stream := split(t, open, wire.Uncompressed, build(values, c.rows), limit)
				if stream.size() > c.most {
					t.Errorf("%s, %s: %d bytes in %d messages, want at most %d", layout, name, stream.size(), len(stream.messages), c.most)
				}
			}
		}
	})
}

func TestWritersCompactWithoutALimit(t *testing.T) {
	eachWriter(t, func(t *testing.T, open openWriter) {
		for layout, build := range sharing {
			var stream tape
			batch := build(noise(50_000), []window{{start: 40_000, size: 40}, {start: 0, size: 40}})
			fixture.Must(t, open(&stream, wire.Uncompressed).WriteWithAppMetadata(batch, nil))
			if stream.size() > 1000 {
				t.Errorf("%s: 80 bytes of values went out as %d", layout, stream.size())
			}
			rows, _ := readParts(t, stream)
			wantSame(t, layout, rows, string(byRow(nil, batch)))
		}
	})
}

// TestADictionaryIsComparedOnceForAllParts changes the dictionary behind the
// writer's back, which a second comparison would find, and send it again.
func TestADictionaryIsComparedOnceForAllParts(t *testing.T) {
	names := stringBatch(memory.DefaultAllocator, 3, 4).Column(0).Data().(*array.Data)
	kind := &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Uint8, ValueType: names.DataType()}
	batch := batchOf(array.NewDataWithDictionary(kind, 3000, buffersOf(slices.Repeat([]byte{0, 1}, 1500)), 0, 0, names))
	var kinds []wire.MessageKind
	w := flightio.NewRecordWriter(sendFunc(func(data *flight.FlightData) error {
		var m wire.Message
		err := m.Parse(data.DataHeader)
		kinds = append(kinds, m.Kind)
		if m.Kind == wire.BatchMessage {
			names.Buffers()[2].Bytes()[0]++
		}
		return err
	}))
	w.SetMaxMessageSize(1400)
	fixture.Must(t, w.Write(batch))
	wantSame(t, "messages", fmt.Sprintf("%v", kinds), "[schema dictionary batch batch batch]")
}

func TestARowThatCannotFitIsAnError(t *testing.T) {
	eachWriter(t, func(t *testing.T, open openWriter) {
		batch := stringBatch(memory.DefaultAllocator, 5, 2000)
		w := open(new(tape), wire.Uncompressed)
		w.SetMaxMessageSize(1000)
		err := w.WriteWithAppMetadata(batch, nil)
		if !errors.Is(err, wire.ErrLimit) || !strings.Contains(err.Error(), "SetMaxMessageSize") {
			t.Errorf("got %v", err)
		}
		if again := w.Close(); !errors.Is(again, wire.ErrLimit) {
			t.Errorf("a part of the rows was sent, and Close gave %v", again)
		}
		split(t, open, wire.LZ4, batch, 1000) // which makes it fit
	})
}

func TestASplitSizeSendsWholeWhatCannotBeSplit(t *testing.T) {
	eachWriter(t, func(t *testing.T, open openWriter) {
		send := func(batch arrow.RecordBatch) tape {
			var stream tape
			w := open(&stream, wire.Uncompressed)
			w.SetSplitSize(1000)
			fixture.Must(t, w.WriteWithAppMetadata(batch, nil))
			rows, _ := readParts(t, stream)
			wantSame(t, "rows", rows, string(byRow(nil, batch)))
			return stream
		}
		var over []bool
		for _, data := range send(stringBatch(memory.DefaultAllocator, 5, 2000, 5, 5000, 2000)).messages[1:] {
			over = append(over, proto.Size(data) > 1000)
		}
		wantSame(t, "which parts pass the size", fmt.Sprint(over), "[false true false true true]")

		for layout, build := range sharing {
			stream := send(build(noise(2000), slices.Repeat([]window{{size: 2000}}, 50)))
			if stream.size() > 6*2000 {
				t.Errorf("%s: rows that share 2000 bytes went out as %d", layout, stream.size())
			}
		}
	})
}

func TestSplittingPassesTheDefaultLimitOfGRPC(t *testing.T) {
	batch := stringBatch(memory.DefaultAllocator, slices.Repeat([]int{1200}, 4096)...)
	address := serve(t, &service{get: func(_ *flight.Ticket, stream flight.FlightService_DoGetServer) error {
		w := flightio.NewRecordWriter(stream)
		w.SetMaxMessageSize(4 << 20)
		return errors.Join(w.Write(batch), w.Close())
	}}, flightio.ServerOption())
	r := must(flight.NewRecordReader(must(dial(t, address).DoGet(t.Context(), new(flight.Ticket)))))
	defer r.Release()
	var rows []int64
	for r.Next() {
		rows = append(rows, r.RecordBatch().NumRows())
	}
	if !slices.Equal(rows, []int64{2048, 2048}) {
		t.Errorf("got parts of %v rows, and %v", rows, r.Err())
	}
}

func TestSplitSizeKeepsRowsWithTheirAppMetadata(t *testing.T) {
	batch := stringBatch(memory.DefaultAllocator, 600, 600, 600)
	eachWriter(t, func(t *testing.T, open openWriter) {
		var stream tape
		w := open(&stream, wire.Uncompressed)
		w.SetSplitSize(1000)
		fixture.Must(t, errors.Join(w.WriteWithAppMetadata(batch, []byte("label")), w.WriteWithAppMetadata(batch, nil), w.Close()))
		if _, apps := readParts(t, stream); strings.Join(apps, "|") != "label|||" {
			t.Errorf("the parts carry %q", apps)
		}
	})
}
