// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package conformance

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/rowio"
	"github.com/arrowwire/arrowwire/wire"
)

func allKinds() (kinds []wire.Kind) {
	for k := wire.Null; !strings.HasPrefix(k.String(), "Kind("); k++ {
		kinds = append(kinds, k)
	}
	return kinds
}

// fieldOf gives a field the parameters and children that its kind needs.
func fieldOf(kind wire.Kind) wire.Field {
	f := wire.Field{Name: "f", Kind: kind, Nullable: true}
	key, value := wire.Field{Name: "key", Kind: wire.Int32}, wire.Field{Name: "value", Kind: wire.String, Nullable: true}
	switch kind {
	case wire.Decimal32, wire.Decimal64, wire.Decimal128, wire.Decimal256:
		f.Precision = 9
	case wire.Time64:
		f.Unit = wire.Nanosecond
	case wire.FixedSizeBinary:
		f.Size = 3
	case wire.FixedSizeList:
		f.Size = 3
		f.Children = []wire.Field{value}
	case wire.List, wire.LargeList, wire.ListView, wire.LargeListView:
		f.Children = []wire.Field{value}
	case wire.Struct, wire.SparseUnion, wire.DenseUnion, wire.RunEndEncoded:
		f.Children = []wire.Field{key, value}
	case wire.Map:
		f.Children = []wire.Field{{Name: "entries", Kind: wire.Struct, Children: []wire.Field{key, value}}}
	}
	return f
}

// A new kind fails here until every package knows it.
func TestEveryKindPassesThroughEveryPackage(t *testing.T) {
	for _, kind := range allKinds() {
		t.Run(kind.String(), func(t *testing.T) {
			ours, err := wire.NewSchema([]wire.Field{fieldOf(kind)}, nil)
			fixture.Must(t, err)
			schema, err := ipc.SchemaFromWire(ours)
			fixture.Must(t, err)
			records := []arrow.RecordBatch{maker{Rand: rand.New(rand.NewPCG(1, 1))}.record(schema, 9)}
			var out bytes.Buffer
			fixture.Must(t, writeAll(ipcWriter(t, &out, schema, wire.WriteConfig{}), records))
			readsBack(t, out.Bytes(), resultOf(records))
			same(t, "kind", wireSchema(t, out.Bytes()).Fields()[0].Kind.String(), kind.String())

			// A row of nulls needs a writer and a reader, and suits any kind.
			encoder, err := rowio.NewEncoder[[]any](rowio.EncodeConfig{Schema: ours})
			fixture.Must(t, err)
			batch, err := encoder.Encode([][]any{{nil}})
			fixture.Must(t, err)
			decoder, err := rowio.NewDecoder[[]any](rowio.DecodeConfig{})
			fixture.Must(t, err)
			rows, err := decoder.Decode(nil, batch)
			if fixture.Must(t, err); len(rows) != 1 || rows[0][0] != nil {
				t.Errorf("a null became %v", rows)
			}
		})
	}
}
