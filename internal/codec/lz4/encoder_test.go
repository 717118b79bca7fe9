// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package lz4

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"testing"

	pierrec "github.com/pierrec/lz4/v4"

	"github.com/arrowwire/arrowwire/internal/codec/content"
	"github.com/arrowwire/arrowwire/internal/testkit/columns"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/internal/testkit/guard"
)

const (
	largestGuarded = 8 * blockSize
	canary         = 0xC5
)

// guardedEncoder is kept from frame to frame. It has guard pages against its input and
// against the least room that it is promised, and a canary in what its trials must not reach.
type guardedEncoder struct {
	Encoder
	input, output guard.Region
	judge         *pierrec.Reader
	decoded       bytes.Buffer
}

func newGuardedEncoder(t testing.TB) *guardedEncoder {
	e := &guardedEncoder{input: guard.New(t, largestGuarded), output: guard.New(t, Bound(largestGuarded)), judge: pierrec.NewReader(nil)}
	fill(e.afterTrial(), canary)
	return e
}

func (e *guardedEncoder) afterTrial() []byte {
	return e.search.trial[blockSize+blockGrowth(blockSize):]
}

func fill(b []byte, with byte) {
	for i := range b {
		b[i] = with
	}
}

func isAll(b []byte, want byte) bool { return bytes.Count(b, []byte{want}) == len(b) }

// roundTrip fails unless the frame is regular, and both the library and we read it back.
func (e *guardedEncoder) roundTrip(t *testing.T, src []byte, hint content.Hint, settings Settings) {
	t.Helper()
	fail := func(what string, err error) {
		t.Helper()
		t.Fatalf("%d bytes as %+v with %+v: %s (%v)", len(src), hint, settings, what, err)
	}
	var frame []byte
	for _, side := range guard.Sides {
		room := e.output.Slice(side, Bound(len(src)))
		got := e.Append(room[:0], e.input.Copy(side, src), hint, settings)
		switch {
		case &got[0] != &room[0]:
			fail("the frame outgrew its bound", nil)
		case !isAll(e.afterTrial(), canary):
			fail("a trial outgrew its bound", nil)
		case frame != nil && !bytes.Equal(got, frame):
			fail("the frame depends on what came before", nil)
		}
		frame = bytes.Clone(got)
	}

	// liblz4 refuses a block with a late match, but the decoders in Go do not.
	if shape, rest, err := Measure(frame); err != nil || len(rest) > 0 || shape.LateMatch || shape.LargestBlock > shape.BlockMax {
		fail(fmt.Sprintf("the frame is irregular: %+v", shape), err)
	}
	e.judge.Reset(bytes.NewReader(frame))
	e.decoded.Reset()
	if _, err := e.judge.WriteTo(&e.decoded); err != nil || !bytes.Equal(e.decoded.Bytes(), src) {
		fail("the library reads other bytes", err)
	}
	var d Decoder
	d.Start(e.output.Slice(guard.After, len(src)+Slack)[:len(src)], e.input.Copy(guard.After, frame))
	if size, _, err := d.Finish(); err != nil || !bytes.Equal(d.dst[:size], src) {
		fail("we read other bytes", err)
	}
}

// hints adds digests to the usual ones.
var hints = append([]content.Hint{{Kind: content.Bytes, Width: 32}}, columns.Hints...)

func TestColumnsRoundTripAgainstGuardPages(t *testing.T) {
	var sizes []int
	for n := range 100 {
		sizes = append(sizes, n, 100+n, 200+n*n/2)
	}
	for _, edge := range []int{trialSize, fewFloats, blockSize, 2 * blockSize} {
		sizes = append(sizes, edge-1, edge, edge+1, edge+17, edge+smallestBlock, edge+41)
	}
	e := newGuardedEncoder(t)
	rng := rand.New(rand.NewPCG(1, 2))
	for _, size := range sizes {
		for _, hint := range hints {
			if testing.Short() && rng.IntN(8) > 0 {
				continue
			}
			settings := Settings{Checksum: rng.IntN(2) == 0}
			if size < fewFloats && rng.IntN(16) == 0 {
				settings.Level = firstHighLevel + rng.IntN(lastLevel)
			}
			e.roundTrip(t, columns.New(rng.Uint64(), size, int(hint.Width)), hint, settings)
		}
	}
}

func noise(seed uint64, size int) []byte {
	b := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)}).Read(b) // it never fails
	return b
}

// A block grows most when a long run of literals meets the least match that there is.
func TestWorstBlocksRoundTrip(t *testing.T) {
	e := newGuardedEncoder(t)
	for _, size := range []int{1001, blockSize, blockSize + 1000} {
		src := noise(0, size)
		for i, hint := range hints {
			for _, at := range []int{16, 32, size&^15 - 48, size&^15 - 32} {
				if testing.Short() && size > blockSize && i > 0 {
					continue
				}
				nearly := bytes.Clone(src)
				period := max(min(int(hint.Width), 16), 4)
				repeat(nearly[at-period:at+16], period)
				e.roundTrip(t, nearly, hint, Settings{Checksum: true})
			}
		}
	}
}

func TestBlockGrowthIsWhatTheWorstBlockNeeds(t *testing.T) {
	region := guard.New(t, 2*blockSize)
	for _, size := range []int{200, 1000, 65_000} {
		// One match saves one byte, so that the closing literals are written.
		src := noise(1, size)
		copy(src[12:16], src[4:8])
		room := region.Slice(guard.After, size+blockGrowth(size))
		fill(room, canary)
		var s search
		s.begin(size, content.Hint{Kind: content.Offsets, Width: 8})
		s.compress(room, src, 0)
		if last := len(room) - 1; room[last] != canary || !bytes.HasSuffix(room[:last], src[16:]) {
			t.Errorf("%d bytes do not end one short of their room of %d", size, len(room))
		}
	}
}

func TestTooLittleRoomPanicsBeforeAnyStore(t *testing.T) {
	const size = 1000
	room := make([]byte, size+blockGrowth(size)-1)
	defer func() {
		if recover() == nil || !isAll(room, 0) {
			t.Error("the block was tried")
		}
	}()
	var s search
	s.begin(size, content.Hint{})
	s.compress(room, bytes.Repeat([]byte("a"), size), 0)
}

// CI runs this on amd64 with and without assembly, on 386 and on arm64. A change to the
// encoder changes the digest, which must then be the same on all four.
func TestFramesAreTheSameOnEveryHost(t *testing.T) {
	e, sum := new(Encoder), sha256.New()
	room := make([]byte, 0, Bound(280_000))
	for i := range 110 {
		hint := hints[i%len(hints)]
		src := columns.New(uint64(i), 280_000>>(i%11), int(hint.Width))
		sum.Write(e.Append(room, src, hint, Settings{Checksum: i%2 == 0}))
	}
	if got, want := fmt.Sprintf("%.8x", sum.Sum(nil)), "727996760de27071"; got != want {
		t.Errorf("digest %s, want %s", got, want)
	}
}

func TestChecksumCatchesEveryFlipThatChangesTheContent(t *testing.T) {
	for _, src := range [][]byte{columns.New(4, 300, 0), noise(2, 100)} {
		frame := new(Encoder).Append(make([]byte, 0, Bound(len(src))), src, content.Hint{}, Settings{Checksum: true})
		for bit := range 8 * len(frame) {
			frame[bit/8] ^= 1 << (bit % 8)
			var d Decoder
			d.Start(make([]byte, len(src), len(src)+Slack), frame)
			if size, _, err := d.Finish(); err == nil && !bytes.Equal(d.dst[:size], src) {
				t.Errorf("flipping bit %d gave other bytes, and no error", bit)
			}
			frame[bit/8] ^= 1 << (bit % 8)
		}
	}
}

func TestWarmEncoderDoesNotAllocateAtAnyLevel(t *testing.T) {
	e, src := new(Encoder), columns.New(1, 5000, 0)
	room := make([]byte, 0, Bound(len(src)))
	for _, level := range []int{0, firstHighLevel} {
		fixture.AtMost(t, 0, fmt.Sprint("level ", level), func() { e.Append(room, src, content.Hint{}, Settings{Level: level, Checksum: true}) })
	}
}

func FuzzLZ4Encoder(f *testing.F) {
	for i := range hints {
		f.Add(uint64(i), uint32(997*i*i), uint8(i), uint8(i), []byte("abcabcabcabcabcabcabcabcabcabcabcabc"))
	}
	e := newGuardedEncoder(f)
	f.Fuzz(func(t *testing.T, seed uint64, size uint32, shape, otherHint uint8, tail []byte) {
		// Half of the buffers keep their size, and so have several blocks. The others run faster.
		n := int(size % (5 * blockSize))
		if seed%2 == 1 {
			n >>= seed / 2 % 11
		}
		truth := hints[int(shape)%len(hints)]
		src := columns.Changing(seed, n, int(truth.Width))
		src = append(src, tail[:min(len(tail), 2*blockSize)]...)
		e.roundTrip(t, src, truth, Settings{})
		e.roundTrip(t, src, hints[int(otherHint)%len(hints)], Settings{Checksum: true})
	})
}
