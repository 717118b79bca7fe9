// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

// bytesRead returns what this process, and the children that it has waited for, have read.
func bytesRead(t *testing.T) (n int) {
	counters, err := os.ReadFile("/proc/self/io")
	if err != nil {
		t.Skip(err)
	}
	_, err = fmt.Sscanf(string(counters), "rchar: %d", &n)
	fixture.Must(t, err)
	return n
}

// The parts of what tableOfNoise writes.
const (
	noiseBatches    = 8
	noiseRows       = 8192
	columnBytes     = 8 * noiseRows
	batchBytes      = 4 * columnBytes
	dictionaryBytes = 8 * noiseRows * 4
)

// tableOfNoise returns the path of four columns that do not compress. The last has a dictionary.
func tableOfNoise(t *testing.T, name string, cfg wire.WriteConfig) (path string, size int) {
	schema, err := wire.NewSchema([]wire.Field{
		{Name: "a", Kind: wire.Int64}, {Name: "b", Kind: wire.Int64}, {Name: "c", Kind: wire.Int64},
		{Name: "d", Kind: wire.Int64, Dictionary: wire.Dictionary{Index: wire.Int64}},
	}, nil)
	fixture.Must(t, err)
	random, noise := rand.New(rand.NewPCG(1, 2)), make([]int64, dictionaryBytes/8)
	for i := range noise {
		noise[i] = random.Int64()
	}
	builder := wire.NewBuilder(schema)
	for column := range 3 {
		wire.SetValues(builder.Column(column), noise[column*noiseRows:][:noiseRows])
	}
	wire.SetValues(builder.Column(3), make([]int64, noiseRows))
	wire.SetValues(builder.Column(3).Dictionary(), noise)
	batch, err := builder.Batch(noiseRows, wire.CheckFull)
	fixture.Must(t, err)

	var data bytes.Buffer
	w := wire.NewWriter(&data, schema, cfg)
	for range noiseBatches {
		fixture.Must(t, w.Write(batch))
	}
	fixture.Must(t, w.Close())
	path = filepath.Join(t.TempDir(), name)
	fixture.Must(t, os.WriteFile(path, data.Bytes(), 0o666))
	return path, data.Len()
}

func TestCommandsReadOnlyWhatTheyNeed(t *testing.T) {
	// slack is for metadata, and for what comes with it in one read.
	const slack = 24 << 10
	const streamBuffer = 64 << 10
	file, fileSize := tableOfNoise(t, "plain.arrow", wire.WriteConfig{File: true})
	packed, packedSize := tableOfNoise(t, "packed.arrow", wire.WriteConfig{File: true, Codec: wire.LZ4})
	stream, streamSize := tableOfNoise(t, "plain.arrows", wire.WriteConfig{})
	packedStream, _ := tableOfNoise(t, "packed.arrows", wire.WriteConfig{Codec: wire.LZ4})
	count := func(args ...string) (int, string) {
		before := bytesRead(t)
		out := arrowwire(t, nil, args...)
		return bytesRead(t) - before - len(out), string(out)
	}
	startUp, _ := count("--version")

	const all = "8 batches, 65536 rows"
	for _, test := range []struct {
		args   []string
		needs  int
		prints string
	}{
		{args: []string{"validate", file}, needs: fileSize, prints: all},
		{args: []string{"validate", packed}, needs: packedSize, prints: all},
		{args: []string{"validate", stream}, needs: streamSize, prints: all},
		{args: []string{"inspect", file}, prints: all},
		{args: []string{"inspect", "--summary", packed}, prints: "  786432  "},
		{args: []string{"inspect", "--summary", stream}, prints: all},
		{args: []string{"inspect", packedStream}, prints: "  786432  "},
		{args: []string{"schema", file}, prints: "a: int64"},
		{args: []string{"schema", stream}, prints: "a: int64"},
		{args: []string{"cat", "-n", "1", "-c", "b", file}, needs: columnBytes},
		{args: []string{"cat", "-n", "2", "-c", "b", "--skip", "40959", file}, needs: 2 * columnBytes},
		{args: []string{"cat", "-n", "1", "--skip", "40960", stream}, needs: dictionaryBytes + batchBytes + streamBuffer},
		{args: []string{"cat", "--tail", "1", "-c", "b", stream}, needs: noiseBatches * columnBytes},
		{args: []string{"cat", "--tail", "1", file}, needs: dictionaryBytes + batchBytes},
		{args: []string{"cat", "--tail", "1", "-c", "b", packed, file}, needs: columnBytes},
		{args: []string{"convert", "-n", "1", "-c", "b", "--skip", "40960", file, "-"}, needs: columnBytes},
	} {
		got, out := count(test.args...)
		if got -= startUp; got < test.needs-slack || got > test.needs+slack || !strings.Contains(out, test.prints) {
			t.Errorf("%v read %d bytes for the %d that it needs, and printed\n%s", test.args, got, test.needs, out)
		}
	}
}

func TestColumnsOfAStreamOnDiskAreThoseOfAFile(t *testing.T) {
	file, _ := tableOfNoise(t, "plain.arrow", wire.WriteConfig{File: true})
	args := []string{"cat", "--skip", "8190", "-n", "4", "-c", "d,b"}
	want := arrowwire(t, nil, append(args, file)...)
	for _, codec := range []wire.Codec{wire.Uncompressed, wire.LZ4} {
		stream, _ := tableOfNoise(t, "noise.arrows", wire.WriteConfig{Codec: codec})
		if got := arrowwire(t, nil, append(args, stream)...); !bytes.Equal(got, want) {
			t.Errorf("%v: got\n%s\nwant\n%s", codec, got, want)
		}
	}
}
