// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"fmt"
	"slices"
	"testing"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/arrowwire/arrowwire/internal/flatbuf"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

func TestAColumnOfAnUnknownTypeCanBeSkipped(t *testing.T) {
	data := fixture.Fault(t, "polars_i128.arrow")
	for range 2 { // the second time from the cache
		batches, err := readAll(data, wire.ReadConfig{Columns: []string{"k"}, Check: wire.CheckFull})
		fixture.Must(t, err)
		if got := fmt.Sprint(batches[0].Schema(), wire.Values[int64](batches[0].Column(0))); got != "schema<k: int64> [1 2]" {
			t.Errorf("got %s", got)
		}
		for _, columns := range [][]string{nil, {"k", "big"}} {
			_, err = readAll(data, wire.ReadConfig{Columns: columns})
			wantError(t, err, wire.ErrUnsupported, `column "big": unsupported integer bit width 128`)
		}
	}
}

// withOddItem returns the message of a schema of "list", whose item has the given
// tag and an empty table of parameters, and then "k".
func withOddItem(tag flatbuf.Type, encoded bool) []byte {
	b := flatbuffers.NewBuilder(0)
	vector := func(tables ...flatbuffers.UOffsetT) flatbuffers.UOffsetT {
		b.StartVector(4, len(tables), 4)
		for _, table := range slices.Backward(tables) {
			b.PrependUOffsetT(table)
		}
		return b.EndVector(len(tables))
	}
	itemName, listName, kName := b.CreateString("item"), b.CreateString("list"), b.CreateString("k")
	noParameters := flatbuf.BuildInt(b).End()
	int8Type := flatbuf.BuildInt(b).BitWidth(8).Signed(true).End()
	var dictionary flatbuffers.UOffsetT
	if encoded {
		dictionary = flatbuf.BuildDictionaryEncoding(b).Index(int8Type).End()
	}
	items := vector(flatbuf.BuildField(b).Name(itemName).TypeType(tag).Type(noParameters).End())
	list := flatbuf.BuildField(b).Name(listName).TypeType(flatbuf.TypeList).Children(items).Dictionary(dictionary).End()
	fields := vector(list, flatbuf.BuildField(b).Name(kName).TypeType(flatbuf.TypeInt).Type(int8Type).End())
	schema := flatbuf.BuildSchema(b).Fields(fields).End()
	b.Finish(flatbuf.BuildMessage(b).Version(flatbuf.VersionV5).HeaderType(flatbuf.HeaderSchema).Header(schema).End())
	return (&wire.Payload{Metadata: b.FinishedBytes()}).Append(nil)
}

func TestOnlyALayoutThatCanBeToldIsSkipped(t *testing.T) {
	const futureType = flatbuf.Type(200)
	for _, c := range []struct {
		tag                flatbuf.Type
		encoded, skippable bool
		refusal            string
	}{
		{tag: flatbuf.TypeInt, skippable: true, refusal: "unsupported integer bit width 0"},
		{tag: futureType, encoded: true, skippable: true, refusal: "unknown type 200"},
		{tag: futureType, refusal: "unknown type 200"},
	} {
		list := fieldOf("list", wire.List, fieldOf("item", wire.Int8))
		if c.encoded {
			list.Dictionary.Index = wire.Int8
		}
		b := wire.NewBuilder(schemaOf(t, list, fieldOf("k", wire.Int8)))
		lists := b.Column(0)
		if c.encoded {
			wire.SetValues(lists, []int8{0})
			lists = lists.Dictionary()
		}
		wire.SetOffsets(lists, []int32{0, 2})
		wire.SetValues(lists.Child(0), []int8{5, 6})
		wire.SetValues(b.Column(1), []int8{7})
		stream, err := wire.AppendBatch(withOddItem(c.tag, c.encoded), built(t, b, 1), wire.WriteConfig{})
		fixture.Must(t, err)

		_, err = readAll(stream, wire.ReadConfig{})
		wantError(t, err, wire.ErrUnsupported, `column "list.item": `+c.refusal)
		batches, err := readAll(stream, wire.ReadConfig{Columns: []string{"k"}})
		if !c.skippable {
			wantError(t, err, wire.ErrUnsupported, c.refusal)
		} else if err != nil || wire.Values[int8](batches[0].Column(0))[0] != 7 {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
