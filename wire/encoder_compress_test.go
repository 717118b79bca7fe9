// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/arrowwire/arrowwire/wire"
)

// frameMagic starts a frame. In both formats, the bit checksumFlag of the next byte says
// that the frame ends in a checksum.
var frameMagic = map[wire.Codec]string{wire.LZ4: "\x04\x22\x4D\x18", wire.Zstd: "\x28\xB5\x2F\xFD"}

const checksumFlag = 1 << 2

func batchOfBytes(t *testing.T, values []byte) *wire.Batch {
	b := wire.NewBuilder(schemaOf(t, wire.Field{Name: "v", Kind: wire.Uint8}))
	wire.SetValues(b.Column(0), values)
	return built(t, b, len(values))
}

func randomBytes(n int) []byte {
	b := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{}).Read(b) // it never fails
	return b
}

// onlyFrame returns the part of the output from the start of its one frame.
func onlyFrame(t *testing.T, output []byte, codec wire.Codec) []byte {
	t.Helper()
	magic := []byte(frameMagic[codec])
	before, _, _ := bytes.Cut(output, magic)
	if n := bytes.Count(output, magic); n != 1 {
		t.Fatalf("%d frames", n)
	}
	return output[len(before):]
}

func TestWhichFramesHaveAChecksum(t *testing.T) {
	batch := batchOfBytes(t, bytes.Repeat([]byte("abc"), 100))
	for _, tc := range []struct {
		cfg  wire.WriteConfig
		want bool
	}{
		{cfg: wire.WriteConfig{Codec: wire.Zstd}, want: true},
		{cfg: wire.WriteConfig{Codec: wire.Zstd, File: true}, want: true},
		{cfg: wire.WriteConfig{Codec: wire.Zstd, Checksums: wire.ChecksumAll}, want: true},
		{cfg: wire.WriteConfig{Codec: wire.Zstd, File: true, Checksums: wire.ChecksumNone}},
		{cfg: wire.WriteConfig{Codec: wire.LZ4}},
		{cfg: wire.WriteConfig{Codec: wire.LZ4, File: true}, want: true},
		{cfg: wire.WriteConfig{Codec: wire.LZ4, Checksums: wire.ChecksumAll}, want: true},
		{cfg: wire.WriteConfig{Codec: wire.LZ4, File: true, Checksums: wire.ChecksumNone}},
	} {
		flags := onlyFrame(t, written(t, tc.cfg, batch), tc.cfg.Codec)[4]
		wantEqual(t, fmt.Sprintf("the checksum flag under %+v", tc.cfg), flags&checksumFlag != 0, tc.want)
	}

	var e wire.Encoder
	e.Reset(batch.Schema(), wire.WriteConfig{Codec: wire.LZ4, Checksums: wire.ChecksumNone + 1})
	_, err := e.Encode(batch)
	wantError(t, err, wire.ErrInvalid, "unknown Checksums(3)")
}

// Random bytes do not shrink, and must have a frame all the same.
func TestAFlippedBitInAFileNeverGivesOtherRows(t *testing.T) {
	for _, values := range [][]byte{bytes.Repeat(randomBytes(90), 3), randomBytes(100)} {
		batch := batchOfBytes(t, values)
		for codec := range frameMagic {
			file := written(t, wire.WriteConfig{Codec: codec, File: true}, batch)
			frame, mismatches := onlyFrame(t, file, codec), 0
			for bit := range 8 * 110 {
				frame[bit/8] ^= 1 << (bit % 8)
				got, err := readFirstOfFile(file)
				frame[bit/8] ^= 1 << (bit % 8)
				switch {
				case err == nil && got != valuesOf(batch):
					t.Errorf("%v: flipping bit %d gave other rows", codec, bit)
				case err != nil && strings.Contains(err.Error(), "checksum mismatch"):
					wantError(t, err, wire.ErrInvalid, `column "v"`)
					mismatches++
				}
			}
			if mismatches < 8*90 {
				t.Errorf("%v: the checksum caught only %d flips", codec, mismatches)
			}
		}
	}
}

func readFirstOfFile(data []byte) (string, error) {
	f, err := wire.OpenFileBytes(data, wire.ReadConfig{})
	if err != nil {
		return "", err
	}
	defer f.Close()
	var b wire.Batch
	if err := f.ReadBatch(0, &b); err != nil {
		return "", err
	}
	return valuesOf(&b), nil
}

func TestAMinimumSavingLeavesABufferBare(t *testing.T) {
	batch := batchOfBytes(t, randomBytes(300_001))
	for codec, magic := range frameMagic {
		stream := written(t, wire.WriteConfig{Codec: codec, MinSpaceSavings: 0.01, Checksums: wire.ChecksumAll}, batch)
		wantEqual(t, "frames", bytes.Count(stream, []byte(magic)), 0)
		wantEqual(t, "the rows are the same", valuesOf(mustRead(t, stream)[0]) == valuesOf(batch), true)
	}
}

func TestAnLZ4BlockThatEndsInAMatchIsIrregular(t *testing.T) {
	batch := batchOfBytes(t, bytes.Repeat([]byte("ab"), 50))
	stream := written(t, wire.WriteConfig{Codec: wire.LZ4}, batch)
	const header = 7
	block := onlyFrame(t, stream, wire.LZ4)[header:]
	wantEqual(t, "the block", string(block[:16]), "\x0C\x00\x00\x00\x2Fab\x02\x00\x4A\x50babab")
	copy(block[4:], "\x8Fabababab\x02\x00\x49")

	wantEqual(t, "rows", valuesOf(mustRead(t, stream)[0]), valuesOf(batch))
	if found := irregularitiesOf(t, stream); len(found) != 1 || !strings.Contains(found[0], "ends in a match") {
		t.Errorf("irregular: %q", found)
	}
}
