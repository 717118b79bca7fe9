// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package flatbuf

import (
	"bytes"
	"fmt"
	"testing"

	flatbuffers "github.com/google/flatbuffers/go"
)

func footer() []byte {
	b := flatbuffers.NewBuilder(0)
	name, decimal := b.CreateString("price"), BuildDecimal(b).Precision(9).BitWidth(128).End()
	field := BuildField(b).Name(name).TypeType(TypeDecimal).Type(decimal).Nullable(true).End()
	b.StartVector(4, 1, 4)
	b.PrependUOffsetT(field)
	fields := b.EndVector(1)
	schema := BuildSchema(b).Fields(fields).End()
	b.StartVector(BlockSize, 1, 8)
	for _, word := range []int64{3, 2, 1} {
		b.PrependInt64(word)
	}
	blocks := b.EndVector(1)
	b.Finish(BuildFooter(b).Version(VersionV5).Schema(schema).Batches(blocks).End())
	return b.FinishedBytes()
}

// describe calls accessors of every form, also past the ends of vectors.
func describe(data []byte) (text string, damaged bool) {
	src := NewSource(data)
	root := Footer(src.Root())
	schema, _ := root.Schema()
	field := schema.Fields().At(0)
	parameters, _ := field.Type()
	_, encoded := field.Dictionary()
	return fmt.Sprint(root.Version(), root.Batches().At(0), root.Batches().At(1), root.Dictionaries().Len(), string(field.Name()),
		field.Nullable(), Decimal(parameters).Precision(), Decimal(parameters).BitWidth(), encoded,
		len(schema.Fields().At(-1).Name()), RecordBatch{}.VariadicCounts().At(0)), src.Damaged()
}

func TestAccessors(t *testing.T) {
	const want = "4 {1 2 3} {0 0 0} 0pricetrue 9 128 false 0 0"
	if got, damaged := describe(footer()); got != want || damaged {
		t.Errorf("got %q, damaged %v; want %q", got, damaged, want)
	}
}

func TestDamageIsReportedAndNeverPanics(t *testing.T) {
	data := footer()
	// The last four bytes are the name's last letter, its terminator and padding.
	for n := range len(data) - 3 {
		if _, damaged := describe(data[:n]); !damaged {
			t.Errorf("cut to %d of %d bytes, and not marked", n, len(data))
		}
	}
	marked := 0
	for i := range data {
		for value := range 256 {
			changed := bytes.Clone(data)
			changed[i] = byte(value)
			if _, damaged := describe(changed); damaged {
				marked++
			}
		}
	}
	if marked == 0 {
		t.Error("no changed byte was noticed")
	}
}
