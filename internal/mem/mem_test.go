// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package mem

import (
	"bytes"
	"runtime"
	"testing"
)

func TestAlignedAndPooledMemoryIsAligned(t *testing.T) {
	for n := 1; n < 5<<20; n += 1 + n/9 {
		b, block, lean := Aligned(n), Get(n), GetWithin(n, 1)
		if len(b) != n || cap(b) != n || (Address(b)|Address(block.Bytes)|Address(lean.Bytes))%Alignment != 0 {
			t.Fatalf("%d bytes: length %d at %#x and %#x", n, len(b), Address(b), Address(block.Bytes))
		}
		if size := len(block.Bytes); size < n || size > max(smallestBlock, n+n/4) {
			t.Fatalf("a block for %d bytes has %d", n, size)
		}
		if size := len(lean.Bytes); size < n || size > max(smallestBlock, n+n/8) {
			t.Fatalf("a lean block for %d bytes has %d", n, size)
		}
		block.Release()
		lean.Release()
	}
}

func TestEachSizeHasItsOwnPool(t *testing.T) {
	sizeIn := map[*Pool[Block]]int{}
	for size := 0; size < largestPooled; {
		size = blockSize(size+1, leanSizeBits)
		if other, shared := sizeIn[poolOf(size)]; shared {
			t.Fatalf("blocks of %d and %d bytes share a pool", size, other)
		}
		sizeIn[poolOf(size)] = size
		if usual := blockSize(size, usualSizeBits); blockSize(usual, leanSizeBits) != usual {
			t.Fatalf("%d is not the size of a class", usual)
		}
	}
}

func TestOneCollectionTakesLeanValuesOutOfAPool(t *testing.T) {
	var p Pool[[100]byte]
	p.Put(new([100]byte), true)
	runtime.GC()
	if p.Get() != nil {
		t.Error("the value is still there")
	}
	held, reused := new([100]byte), false
	for range 100 { // under the race detector, a pool drops values at random
		p.Put(held, true)
		reused = reused || p.Get() == held
	}
	if !reused {
		t.Error("a lean value is never reused")
	}
	reuse := func() {
		p.Put(held, true)
		p.Get()
	}
	if n := testing.AllocsPerRun(100, reuse); n != 0 {
		t.Errorf("reuse takes %v allocations", n)
	}
}

func TestLargeBuffersGoInPieces(t *testing.T) {
	for _, n := range []int{0, 1, Piece, Piece + 1, 3*Piece - 1, copyPiece + 1} {
		calls, done := 0, 0
		EachPiece(n, Piece, func(from, to int) bool {
			if from != done || to-from > Piece {
				t.Fatalf("%d up to %d follows %d", from, to, done)
			}
			calls++
			done = to
			return true
		})
		if done != n || calls != (n+Piece-1)/Piece {
			t.Errorf("%d calls covered %d of %d", calls, done, n)
		}

		src, dst := bytes.Repeat([]byte("0123456"), n/7+1)[:n], make([]byte, n+1)
		Copy(dst, src)
		if !bytes.Equal(dst[:n], src) || !Equal(dst[:n], src) || Equal(dst, src) {
			t.Errorf("%d bytes were miscopied or misjudged", n)
		}
		Clear(src[max(0, n-1):])
		if Equal(dst[:n], src) != (n == 0) {
			t.Errorf("the last of %d bytes was overlooked", n)
		}
		Clear(dst)
		if bytes.Count(dst, []byte{0}) != len(dst) {
			t.Errorf("%d bytes were not cleared", n)
		}
	}
}

func TestCastVerifiesAlignmentOnRequest(t *testing.T) {
	if !checked {
		t.Skip("needs the arrowwire_checked tag")
	}
	defer func() {
		if recover() == nil {
			t.Error("misaligned bytes were cast")
		}
	}()
	Cast[int32](Aligned(16)[2:])
}

func TestJoinIsAnAlignedCopy(t *testing.T) {
	for n := 0; n < 1<<20; n += 1 + n/9 {
		head, tail := bytes.Repeat([]byte{1}, n), []byte("tail")
		for _, pieces := range [][][]byte{{head, nil, tail}, {append(head[:n:n], tail...)}} {
			b := Join(pieces...)
			if !bytes.Equal(b[:n], head) || string(b[n:]) != "tail" || cap(b) != len(b) || Address(b)%Alignment != 0 || Address(b) == Address(pieces[0]) {
				t.Fatalf("%d pieces of %d bytes: length %d of %d, at %#x", len(pieces), n+4, len(b), cap(b), Address(b))
			}
		}
	}
}

func TestScratchFollowsTheTraffic(t *testing.T) {
	var s Scratch
	copy(s.Take(3), "abc")
	if grown := s.Grow(3, 8<<20); !bytes.HasPrefix(grown, []byte("abc")) {
		t.Errorf("Grow kept %q", grown[:3])
	}
	s.Take(100)
	if s.Cap() > keptAlways {
		t.Errorf("%d bytes are held for 100", s.Cap())
	}
}

func TestArenaPiecesAreApart(t *testing.T) {
	var a Arena
	for range 2 {
		var pieces [][]byte
		for i := range 200 {
			pieces = append(pieces, a.Take(i*i))
			copy(pieces[i], bytes.Repeat([]byte{byte(i)}, i*i))
		}
		for i, p := range pieces {
			if bytes.Count(p, []byte{byte(i)}) != i*i || i > 0 && Address(p)%8 != 0 {
				t.Fatalf("piece %d was overwritten, or is misaligned", i)
			}
		}
		a.Reset()
	}
}

func TestRecycledMemoryIsScrambledOnRequest(t *testing.T) {
	block := Get(1000)
	data := block.Bytes
	clear(data)
	block.Release()
	if scrambled := bytes.Count(data, []byte{0xA5}) == len(data); scrambled != Scrambling {
		t.Errorf("scrambled is %v", scrambled)
	}
}
