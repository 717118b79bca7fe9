// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package conformance

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/internal/testkit/columns"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

func TestDefaultLevelsAreAsSmallAsPyarrows(t *testing.T) {
	python, dir := fixture.Python(t), t.TempDir()
	out, err := exec.Command(python, fixture.Path(t, "testdata/columns.py"), dir, "1", "65536", "1024", "65536").CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	paths, err := filepath.Glob(filepath.Join(dir, "*.plain"))
	if err != nil || len(paths) < 300 {
		t.Fatalf("%d columns: %v", len(paths), err)
	}
	for suffix, codec := range map[string]wire.Codec{"lz4": wire.LZ4, "zstd": wire.Zstd} {
		var allOurs, allTheirs float64
		for _, path := range paths {
			plain, err := os.ReadFile(path)
			fixture.Must(t, err)
			info, err := os.Stat(strings.TrimSuffix(path, "plain") + suffix)
			fixture.Must(t, err)
			ours, theirs := float64(len(rewrite{cfg: wire.WriteConfig{Codec: codec}}.apply(t, plain))), float64(info.Size())
			if ours > 1.10*theirs {
				t.Errorf("%s in %v: %.2f times pyarrow's size", filepath.Base(path), codec, ours/theirs)
			}
			allOurs += ours
			allTheirs += theirs
		}
		t.Logf("%v: %.3f times pyarrow's size, over %d columns", codec, allOurs/allTheirs, len(paths))
		if allOurs > 1.05*allTheirs {
			t.Errorf("%v is too large in all", codec)
		}
	}
}

// columnOfSize returns a column whose first buffer after the validity has about size bytes.
func columnOfSize(seed uint64, kind arrow.DataType, size int) arrow.Array {
	if fixed, ok := kind.(arrow.FixedWidthDataType); ok {
		values := memory.NewBufferBytes(columns.New(seed, size, fixed.Bytes()))
		return array.MakeFromData(array.NewData(kind, size/fixed.Bytes(), []*memory.Buffer{nil, values}, nil, 0, 0))
	}
	rows := size/kind.Layout().Buffers[1].ByteWidth - 1
	text := columns.New(seed, 3*rows, 0)
	builder := array.NewBinaryBuilder(memory.DefaultAllocator, kind.(arrow.BinaryDataType))
	for _, length := range columns.New(seed+1, rows, 1) {
		builder.Append(text[:length%4])
		text = text[length%4:]
	}
	return builder.NewArray()
}

func streamOfSizes(t *testing.T, kind arrow.DataType, sizes []int) []byte {
	schema := arrow.NewSchema([]arrow.Field{{Name: "c", Type: kind}}, nil)
	var records []arrow.RecordBatch
	for seed, size := range sizes {
		column := columnOfSize(uint64(seed), kind, size)
		records = append(records, array.NewRecordBatch(schema, []arrow.Array{column}, int64(column.Len())))
	}
	var out bytes.Buffer
	fixture.Must(t, writeAll(ipcWriter(t, &out, schema, wire.WriteConfig{}), records))
	return out.Bytes()
}

// The types and the shapes of their values lead each codec through all its strategies.
// The frames of the files have checksums, and those of the streams do not.
func TestPeersReadFramesAroundEveryBlockBoundary(t *testing.T) {
	p := fixture.NewPeers(t)
	expect := func(name string, plain []byte) {
		original := p.Save(t, name, plain)
		for _, cfg := range []wire.WriteConfig{
			{Codec: wire.LZ4},
			{Codec: wire.LZ4, File: true},
			{Codec: wire.Zstd, Level: 1, Checksums: wire.ChecksumNone},
			{Codec: wire.Zstd, File: true},
		} {
			ours := rewrite{cfg: cfg}.apply(t, plain)
			p.Expect(original, p.Save(t, fmt.Sprint(name, cfg.Codec, cfg.File), ours), fixture.AllPeers)
		}
	}
	types := arrow.PrimitiveTypes
	for _, kind := range []arrow.DataType{
		types.Int8, types.Int16, types.Int32, types.Int64, &arrow.Decimal128Type{Precision: 38},
		arrow.BinaryTypes.Binary, arrow.BinaryTypes.LargeBinary,
	} {
		width := kind.Layout().Buffers[1].ByteWidth
		var sizes []int
		for _, edge := range []int{32, 256, 1 << 10, 64 << 10, 64<<10 + 256, 128 << 10, 256 << 10} {
			sizes = append(sizes, edge-width, edge, edge+width, edge+16, edge+32, edge+48)
		}
		expect(kind.Name(), streamOfSizes(t, kind, sizes))
	}
	expect("huge", streamOfSizes(t, types.Int64, []int{8 << 20, 8<<20 + 8, 65 << 20}))
	p.Compare(t)
}

func TestUnusualFramesThatOthersRead(t *testing.T) {
	var want strings.Builder
	for row := range 2000 {
		fmt.Fprintf(&want, "%02x,", row%50)
	}
	for _, name := range []string{"lz4_dict_id_unused.arrows", "zstd_window_2G.arrows"} {
		data := fixture.Fault(t, name)
		same(t, name, mustRead(t, data).columns(), want.String())
	}
}
