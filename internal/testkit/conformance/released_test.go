// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

// Each folder of testdata/released holds what the commit of that name wrote, so its
// files must never be written again.
//
// From wire and ipc they have batches of 2, 0 and 520 rows, which puts buffers on both
// sides of 4 KiB, where fa01c5c changed its LZ4 compressor. From wire, the dictionary
// grows by a delta. From ipc it is replaced, and buffers that would save little are
// stored raw. From rowio they have no metadata, and enough rows for a buffer to take
// several zstd blocks.
const (
	releasedFiles     = 18
	releasedRows      = 522
	releasedRowioRows = 20_000
)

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

func TestWhatEachReleaseWroteStillReads(t *testing.T) {
	paths, err := filepath.Glob(fixture.Path(t, "testdata/released/*/*"))
	fixture.Must(t, err)
	if len(paths) != releasedFiles {
		t.Fatalf("%d files, want %d", len(paths), releasedFiles)
	}
	for _, path := range paths {
		folder, name := filepath.Split(path)
		t.Run(filepath.Base(folder)+"/"+name, func(t *testing.T) {
			data, err := os.ReadFile(path)
			fixture.Must(t, err)
			readsBack(t, data, mustRead(t, data))
			if strings.HasPrefix(name, "rowio") {
				hasReleasedRows(t, data, releasedRowioRows)
				return
			}
			hasReleasedRows(t, data, releasedRows)
			hasReleasedMetadata(t, data)
		})
	}
}

func hasReleasedRows(t *testing.T, data []byte, want int) {
	row := 0
	for b, err := range wireBatches(data, wire.ReadConfig{Check: wire.CheckFull}, true) {
		fixture.Must(t, err)
		for i := range b.Len() {
			same(t, "a row", spellReleasedRow(b, i), releasedRow(row))
			row++
		}
	}
	if row != want {
		t.Errorf("%d rows, want %d", row, want)
	}
}

func hasReleasedMetadata(t *testing.T, data []byte) {
	if got := wireSchema(t, data).Metadata(); !slices.Equal(got, []wire.KeyValue{{Key: "origin", Value: "released"}}) {
		t.Errorf("the schema's metadata is %v", got)
	}
	if !fixture.IsFile(data) {
		return
	}
	f, err := wire.OpenFileBytes(data, wire.ReadConfig{})
	fixture.Must(t, err)
	if got := f.FooterMetadata(); !slices.Equal(got, []wire.KeyValue{{Key: "rows", Value: "522"}}) {
		t.Errorf("the footer's metadata is %v", got)
	}
}
