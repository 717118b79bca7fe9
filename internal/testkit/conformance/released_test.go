// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package conformance

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

// releasedFiles are in testdata/released. Commit fa01c5c wrote them, so they must
// never be written again. Each has batches of 2, 0 and 520 rows, which puts buffers
// on both sides of 4 KiB, where that version changed its LZ4 compressor. From wire,
// the dictionary grows by a delta. From ipc it is replaced, and buffers that would
// save little are stored raw.
var releasedFiles = []string{
	"wire_none.arrows", "wire_lz4.arrows", "wire_zstd.arrows",
	"wire_none.arrow", "wire_lz4.arrow", "wire_zstd.arrow",
	"ipc_lz4.arrows", "ipc_zstd.arrows",
}

const releasedRows = 522

// releasedRow spells what was written as row i.
func releasedRow(i int) string {
	name := fmt.Sprint("n", i)
	if i%5 == 1 {
		name = "null"
	}
	city := []string{"Oslo", "Rome", "Lima"}[i%3]
	stops := []int{i, i + 1}[:i%3]
	return fmt.Sprintln(i*1001-7, name, city, stops, i%2 == 0)
}

func spellReleasedRow(b *wire.Batch, i int) string {
	name := b.Column(1).String(i)
	if b.Column(1).IsNull(i) {
		name = "null"
	}
	id := wire.Values[int64](b.Column(0))[i]
	stops := wire.Values[int16](b.Column(3).List(i))
	return fmt.Sprintln(id, name, b.Column(2).String(i), stops, b.Column(4).Bool(i))
}

func TestWhatTheReleaseWroteStillReads(t *testing.T) {
	for _, name := range releasedFiles {
		t.Run(name, func(t *testing.T) {
			data, err := os.ReadFile(fixture.Path(t, "testdata/released/"+name))
			fixture.Must(t, err)
			row := 0
			for b, err := range wireBatches(data, wire.ReadConfig{Check: wire.CheckFull}, true) {
				fixture.Must(t, err)
				for i := range b.Len() {
					same(t, "a row", spellReleasedRow(b, i), releasedRow(row))
					row++
				}
			}
			if row != releasedRows {
				t.Errorf("%d rows, want %d", row, releasedRows)
			}
			readsBack(t, data, mustRead(t, data))

			if got := wireSchema(t, data).Metadata(); !slices.Equal(got, []wire.KeyValue{{Key: "origin", Value: "released"}}) {
				t.Errorf("the schema's metadata is %v", got)
			}
			if fixture.IsFile(data) {
				f, err := wire.OpenFileBytes(data, wire.ReadConfig{})
				fixture.Must(t, err)
				if got := f.FooterMetadata(); !slices.Equal(got, []wire.KeyValue{{Key: "rows", Value: "522"}}) {
					t.Errorf("the footer's metadata is %v", got)
				}
			}
		})
	}
}
