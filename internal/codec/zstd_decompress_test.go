// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package codec

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/arrowwire/arrowwire/internal/codec/content"
	"github.com/arrowwire/arrowwire/internal/codec/unzstd"
	"github.com/arrowwire/arrowwire/internal/testkit/columns"
)

func TestMatchesBeforeTheBufferCopyZeros(t *testing.T) {
	frame := []byte(zstdMagic + "\x20\x0C" + // a single segment of 12 bytes
		"\x4D\x00\x00" + // the last block: compressed, of 9 bytes
		"\x10ab" + // two raw literals
		"\x01\x54\x02\x03\x07" + // one sequence: 2 literals, an offset of 3 bits, a match of 10
		"\x08") // those bits are 0: the offset is 8-3
	want := []byte("ab\x00\x00\x00ab\x00\x00\x00ab")

	dst := bytes.Repeat([]byte{0xFF}, len(want)+1+Slack)
	if err := new(Coder).Decompress(Zstd, dst[:len(want)], frame); err == nil {
		t.Error("Decompress took a match from before the buffer")
	}
	if err := DecompressZstdAfterZeros(dst[:len(want)], frame); err != nil || !bytes.Equal(dst[:len(want)], want) {
		t.Errorf("got %q, %v; want %q", dst[:len(want)], err, want)
	}
	if err := DecompressZstdAfterZeros(dst[:len(want)+1], frame); !errors.Is(err, ErrLength) {
		t.Errorf("with a wrong length: %v", err)
	}
}

func TestOnlyUnusualZstdNeedsTheLibrary(t *testing.T) {
	data := columns.New(1, 5000, 8)
	frame := new(Coder).Compress(Settings{Format: Zstd, Checksum: true}, content.Hint{}, make([]byte, 0, Bound(len(data))), data)
	for name, c := range map[string]struct {
		src, want []byte
		unusual   bool
	}{
		"one frame":  {src: frame, want: data},
		"padding":    {src: slices.Concat(frame, make([]byte, 7)), want: data},
		"two frames": {src: slices.Concat(frame, frame), want: slices.Concat(data, data), unusual: true},
	} {
		var z zstdDecoders
		dst := make([]byte, len(c.want), len(c.want)+Slack)
		if err := z.decompress(dst, c.src); err != nil || !bytes.Equal(dst, c.want) {
			t.Errorf("%s: wrong bytes, or %v", name, err)
		}
		if used := z.library != nil; used != (c.unusual || !unzstd.Supported) {
			t.Errorf("%s: use of the library is %v", name, used)
		}
	}

	dst := make([]byte, len(data), len(data)+Slack)
	if err := new(zstdDecoders).decompress(dst, slices.Concat(frame, frame)); !errors.Is(err, ErrLength) {
		t.Errorf("a frame too many: %v", err)
	}
}
