// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"bytes"
	"encoding/binary"
	"testing"

	"github.com/arrowwire/arrowwire/internal/flatbuf"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/internal/workload"
	"github.com/arrowwire/arrowwire/wire"
)

func footerOf(file []byte) []byte {
	end := len(file) - 10
	return file[end-int(binary.LittleEndian.Uint32(file[end:])) : end]
}

func TestFilesOfOneSchemaShareIt(t *testing.T) {
	var schemas []*wire.Schema
	for n := range 2 {
		batches := mustRead(t, workload.Ticks(wire.Uncompressed, n+1, 8))
		f, err := wire.OpenFileBytes(written(t, wire.WriteConfig{File: true}, batches...), wire.ReadConfig{})
		fixture.Must(t, err)
		schemas = append(schemas, f.Schema())
	}
	if schemas[0] != schemas[1] {
		t.Error("the schema was compiled twice")
	}
}

// Reading a file shows that its schema's extent is wide enough.
func TestASchemasExtentLeavesOutTheBlocks(t *testing.T) {
	fixture.EachValid(t, func(t *testing.T, in fixture.Input) {
		if !fixture.IsFile(in.Data) {
			return
		}
		footer := bytes.Clone(footerOf(in.Data))
		src := flatbuf.NewSource(footer)
		root := flatbuf.Footer(src.Root())
		schema, _ := root.Schema()
		from, to := schema.Extent(128)
		before := bytes.Clone(footer[from:to])
		for i := range root.Batches().Len() {
			root.Batches().Set(i, flatbuf.Block{Offset: -1, MetadataLength: -1, BodyLength: -1})
		}
		if from >= to || !bytes.Equal(before, footer[from:to]) {
			t.Errorf("the extent is %d to %d, of %d", from, to, len(footer))
		}
	})
}
