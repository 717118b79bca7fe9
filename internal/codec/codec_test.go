// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package codec

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"github.com/arrowwire/arrowwire/internal/codec/content"
	ownlz4 "github.com/arrowwire/arrowwire/internal/codec/lz4"
	ownzstd "github.com/arrowwire/arrowwire/internal/codec/zstd"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
)

// sample is compressible in its first half and random in its second.
func sample(n int) []byte {
	rng, b := rand.New(rand.NewPCG(uint64(n), 1)), make([]byte, n)
	for i := range b {
		if b[i] = byte(i / 7 % 5); i > n/2 {
			b[i] = byte(rng.Uint32())
		}
	}
	return b
}

func compress(f Format, level int, src []byte) []byte {
	return new(Coder).Compress(Settings{Format: f, Level: level}, content.Hint{}, make([]byte, 0, Bound(len(src))), src)
}

func decompress(f Format, size int, src []byte) ([]byte, error) {
	c := Get()
	defer c.Put()
	dst := make([]byte, size, size+Slack)
	return dst, c.Decompress(f, dst, src)
}

// byLibrary reads a frame with the library's own streaming reader.
func byLibrary(f Format, frame []byte) ([]byte, error) {
	if f == LZ4 {
		return io.ReadAll(io.LimitReader(lz4.NewReader(bytes.NewReader(frame)), 1<<22))
	}
	r, err := zstd.NewReader(bytes.NewReader(frame), zstd.WithDecoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}

func TestFramesRoundTrip(t *testing.T) {
	for _, f := range []Format{LZ4, Zstd} {
		for _, n := range []int{0, 1, 31, 32, 63, 64, 255, 256, 1000, 4096, 4097, 65535, 65536, 65537, 300_000} {
			for _, level := range []int{0, 1, 9} {
				src, name := sample(n), fmt.Sprint("format ", f, ", size ", n, ", level ", level)
				frame := compress(f, level, src)
				if len(frame) > Bound(n) || n >= 1000 && len(frame) > n*3/4 {
					t.Errorf("%s: frame of %d bytes", name, len(frame))
				}
				ours, err := decompress(f, n, append(bytes.Clone(frame), make([]byte, n%8)...))
				theirs, theirErr := byLibrary(f, frame)
				if err != nil || theirErr != nil || !bytes.Equal(ours, src) || !bytes.Equal(theirs, src) {
					t.Errorf("%s: %v, %v", name, err, theirErr)
				}
			}
		}
	}
}

func TestBoundCoversBothFormats(t *testing.T) {
	for n := 0; n < 1<<30; n += 1 + n/50 {
		if Bound(n) < ownlz4.Bound(n) || Bound(n) < ownzstd.Bound(n) {
			t.Fatalf("%d bytes: %d, but LZ4 needs %d and zstd %d", n, Bound(n), ownlz4.Bound(n), ownzstd.Bound(n))
		}
	}
}

func TestSeveralAndSkippableFrames(t *testing.T) {
	const skippable = "\x5A\x2A\x4D\x18\x03\x00\x00\x00abc"
	for _, f := range []Format{LZ4, Zstd} {
		a, b := sample(500), sample(70)
		joined := bytes.Join([][]byte{nil, compress(f, 0, a), compress(f, 0, b)}, []byte(skippable))
		if got, err := decompress(f, 570, joined); err != nil || !bytes.Equal(got, append(a, b...)) {
			t.Errorf("format %d: %v", f, err)
		}
		if err := new(Coder).VerifySize(f, joined, 570, 1); err != nil {
			t.Errorf("format %d: verifySizes: %v", f, err)
		}
	}
}

func TestWrongLengthsAreRefused(t *testing.T) {
	for _, f := range []Format{LZ4, Zstd} {
		for _, n := range []int{10, 5000} {
			for _, declared := range []int{0, n - 1, n + 1, 2 * n} {
				if _, err := decompress(f, declared, compress(f, 0, sample(n))); !errors.Is(err, ErrLength) {
					t.Errorf("format %d, %d bytes declared as %d: %v", f, n, declared, err)
				}
			}
		}
	}
}

func TestVerifySizeSeesThroughManyTinyBlocks(t *testing.T) {
	// Compressed blocks of one literal each. Their headers allow 128 KiB apiece.
	const block = "\x1C\x00\x00\x08x\x00"
	frame := []byte(zstdMagic + "\x00\x58" + strings.Repeat(block, 9000) + "\x01\x00\x00")
	var err error
	if n := fixture.Allocated(func() { err = new(Coder).VerifySize(Zstd, frame, 1<<30, 8) }); n > 4<<20 || !errors.Is(err, ErrLength) {
		t.Errorf("allocated %d bytes: %v", n, err)
	}
	zeros := make([]byte, 40<<20)
	for _, f := range []Format{LZ4, Zstd} {
		if err := new(Coder).VerifySize(f, compress(f, 1, zeros), len(zeros), 8); err != nil {
			t.Errorf("format %d: honest zeros: %v", f, err)
		}
	}
}

func checksummed(t testing.TB, src []byte, size lz4.BlockSize) []byte {
	var frame bytes.Buffer
	w := lz4.NewWriter(&frame)
	fixture.Must(t, w.Apply(lz4.BlockChecksumOption(true), lz4.ChecksumOption(true), lz4.SizeOption(uint64(len(src))), lz4.BlockSizeOption(size)))
	_, err := w.Write(src)
	fixture.Must(t, errors.Join(err, w.Close()))
	return frame.Bytes()
}

func TestLZ4ChecksumsCatchEveryFlip(t *testing.T) {
	src := sample(200)
	frame := checksummed(t, src, lz4.Block4Mb)
	if got, err := decompress(LZ4, len(src), frame); err != nil || !bytes.Equal(got, src) {
		t.Fatal(err)
	}
	for bit := range 8 * len(frame) {
		flipped := bytes.Clone(frame)
		flipped[bit/8] ^= 1 << (bit % 8)
		if _, err := decompress(LZ4, len(src), flipped); err == nil {
			t.Errorf("flipping bit %d went unnoticed", bit)
		}
	}
}

func FuzzLZ4Frame(f *testing.F) {
	for _, n := range []int{0, 20, 300, 70_000} {
		src := append(sample(n%1000), make([]byte, n-n%1000)...)
		f.Add(compress(LZ4, 0, src), uint32(n))
		f.Add(checksummed(f, src, lz4.Block64Kb), uint32(n))
	}
	// Two linked blocks, of which the second copies from the first.
	f.Add([]byte("\x04\x22\x4D\x18\x40\x40\xC0\x08\x00\x00\x80abcdefgh\x09\x00\x00\x00\x04\x08\x00\x50vwxyz\x00\x00\x00\x00"), uint32(21))
	f.Fuzz(func(t *testing.T, frame []byte, size uint32) {
		c := Get()
		defer c.Put()
		n := int(size % (1 << 17))
		verified := c.VerifySize(LZ4, frame, n, 1)
		got, err := decompress(LZ4, n, frame)
		if err != nil {
			return
		}
		if verified != nil {
			t.Fatalf("decoded, but not verified for: %v", verified)
		}
		if theirs, err := byLibrary(LZ4, frame); err == nil && len(theirs) == n && !bytes.Equal(got, theirs) {
			t.Fatal("the library reads other bytes")
		}
		for _, src := range [][]byte{got, frame} {
			again, err := decompress(LZ4, len(src), c.Compress(Settings{Format: LZ4}, content.Hint{}, make([]byte, 0, Bound(len(src))), src))
			if err != nil || !bytes.Equal(again, src) {
				t.Fatalf("rewritten: %v", err)
			}
		}
	})
}

func TestLZ4JobsDecodeInPairsAndFailAlone(t *testing.T) {
	sources, size := assortedJobs(40)
	for _, threads := range []int{1, 3} {
		var q Queue
		for i, source := range sources {
			job := Job{Dst: make([]byte, len(source.Src), len(source.Src)+Slack), Src: source.Src, Stored: i%5 == 4, Tag: i}
			if !job.Stored {
				job.Src = new(Coder).Compress(Settings{Format: LZ4}, source.Hint, source.Dst, source.Src)
			}
			q.Jobs = append(q.Jobs, job)
		}
		const short = 7
		q.Jobs[short].Dst = q.Jobs[short].Dst[1:]
		if failed := q.Decompress(LZ4, size, threads); failed == nil || failed.Tag != short || !errors.Is(failed.Err, ErrLength) {
			t.Fatalf("the job with too little room did not fail first")
		}
		for i, job := range q.Jobs {
			if i != short && (job.Err != nil || !bytes.Equal(job.Dst, sources[i].Src)) {
				t.Errorf("job %d on %d threads: %v", i, threads, job.Err)
			}
		}
	}
}
