// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package zstd

import (
	"bytes"
	"math/rand/v2"
	"testing"

	klauspost "github.com/klauspost/compress/zstd"

	"github.com/arrowwire/arrowwire/internal/codec/content"
	"github.com/arrowwire/arrowwire/internal/testkit/columns"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/internal/testkit/guard"
)

const largestGuarded = 6 * blockSize

var hasKernels = useKernels

// eachBuild runs f with the kernels, if there are any, and with their twins.
func eachBuild(f func()) {
	defer func() { useKernels = hasKernels }()
	if hasKernels {
		f()
	}
	useKernels = false
	f()
}

// guardedEncoder is kept from frame to frame. It has guard pages against its input and
// against the least room that it is promised, and its canaries are set.
type guardedEncoder struct {
	Encoder
	input, output guard.Region
	judge         *klauspost.Decoder
	decoded       []byte
}

var liveCanary = canary(bytes.Repeat([]byte{0xC5}, len(canary{})))

func newGuardedEncoder(t testing.TB) *guardedEncoder {
	judge, err := klauspost.NewReader(nil, klauspost.WithDecoderConcurrency(1))
	fixture.Must(t, err)
	t.Cleanup(judge.Close)
	e := &guardedEncoder{input: guard.New(t, largestGuarded), output: guard.New(t, Bound(largestGuarded)), judge: judge}
	for _, c := range e.canaries() {
		*c = liveCanary
	}
	return e
}

func (e *guardedEncoder) canaries() map[string]*canary {
	return map[string]*canary{"output": &e.afterOut, "sequences": &e.section.afterSequences, "literals": &e.section.afterLiterals}
}

func (e *guardedEncoder) checkCanaries(t *testing.T) {
	t.Helper()
	for name, c := range e.canaries() {
		if *c != liveCanary {
			t.Fatalf("a store went past the %s", name)
		}
	}
}

func (e *guardedEncoder) checkFrame(t *testing.T, frame, src []byte) {
	t.Helper()
	e.checkCanaries(t)
	var err error
	e.decoded, err = e.judge.DecodeAll(frame, e.decoded[:0])
	if err != nil || !bytes.Equal(e.decoded, src) {
		t.Fatalf("%d bytes as %v: the library reads other bytes: %v", len(src), e.hint, err)
	}
}

// roundTrip compresses src against the guard page on each side, with the kernels on one
// side and their twins on the other. Both must give the same frame, and that must read back.
func (e *guardedEncoder) roundTrip(t *testing.T, src []byte, hint content.Hint, effort Effort, kernelSide guard.Side) {
	t.Helper()
	defer func() { useKernels = hasKernels }()
	var frames [len(guard.Sides)][]byte
	for _, side := range guard.Sides {
		useKernels = hasKernels && side == kernelSide
		dst := e.output.Slice(side, Bound(len(src)))
		placed := e.input.Copy(side, src)
		frame := AddChecksum(e.Append(dst[:0], placed, hint, effort), 0, Checksum(placed))
		if &frame[0] != &dst[0] {
			t.Fatalf("%d bytes outgrew their bound of %d", len(src), len(dst))
		}
		frames[side] = bytes.Clone(frame)
	}
	if !bytes.Equal(frames[guard.Before], frames[guard.After]) {
		t.Fatalf("%d bytes as %v: the frame depends on the kernels, or on what came before", len(src), hint)
	}
	e.checkFrame(t, frames[0], src)
}

func TestColumnsOfOddSizesRoundTrip(t *testing.T) {
	var sizes []int
	for n := range 100 {
		sizes = append(sizes, n, 100+n*n/2)
	}
	for _, edge := range []int{1 << 10, 16 << 10, 64 << 10, blockSize, 2 * blockSize} {
		sizes = append(sizes, edge-1, edge, edge+1, edge+17, edge+32, edge+40)
	}
	e := newGuardedEncoder(t)
	rng := rand.New(rand.NewPCG(1, 2))
	for _, size := range sizes {
		for _, hint := range columns.Hints {
			if size > 20<<10 && rng.IntN(4) > 0 || testing.Short() && rng.IntN(8) > 0 {
				continue
			}
			src := columns.New(rng.Uint64(), size, int(hint.Width))
			e.roundTrip(t, src, hint, Effort(rng.IntN(2)), guard.Side(rng.IntN(2)))
		}
	}
}

func TestChangingColumnsOfEveryWidthRoundTrip(t *testing.T) {
	e := newGuardedEncoder(t)
	rng := rand.New(rand.NewPCG(3, 4))
	for _, hint := range columns.Hints {
		for _, effort := range []Effort{Fast, Thorough} {
			if testing.Short() && rng.IntN(8) > 0 {
				continue
			}
			src := columns.Changing(rng.Uint64(), 2*blockSize+rng.IntN(2*blockSize), int(hint.Width))
			e.roundTrip(t, src, hint, effort, guard.Side(rng.IntN(2)))
		}
	}
}

func FuzzZstdEncoder(f *testing.F) {
	for i := range columns.Hints {
		f.Add(uint64(i), uint32(997*i*i), uint8(i), uint8(i), uint8(5*i), []byte("abcabcabcabcabcabcabcabcabcabcabcabc"))
	}
	e := newGuardedEncoder(f)
	f.Fuzz(func(t *testing.T, seed uint64, size uint32, shape, hint, options uint8, tail []byte) {
		// Half of the buffers have several blocks. The rest are of any size, and run faster.
		n := int(size % (3 * blockSize))
		if seed%2 == 0 {
			n += 2 * blockSize
		} else {
			n >>= seed % 11
		}
		truth := columns.Hints[int(shape)%len(columns.Hints)]
		if options&0b10000 == 0 {
			// The most strategies compete for these, so they take the most turns.
			truth = content.Hint{Kind: content.Integers, Width: 4 << (shape % 2)}
		}
		src := columns.Changing(seed, n, int(truth.Width))
		src = append(src, tail[:min(len(tail), blockSize)]...)
		told := truth
		if isMisled := options&0b1100 == 0; isMisled {
			told = columns.Hints[int(hint)%len(columns.Hints)]
		}
		e.roundTrip(t, src, told, Effort(options&1), guard.Side(options>>1&1))
	})
}
