// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package mem

import (
	"bytes"
	"testing"
)

func TestAlignedAndPooledMemoryIsAligned(t *testing.T) {
	for n := 1; n < 5<<20; n += 1 + n/9 {
		b, block := Aligned(n), Get(n)
		if len(b) != n || cap(b) != n || Address(b)%Alignment != 0 || Address(block.Bytes)%Alignment != 0 {
			t.Fatalf("%d bytes: length %d at %#x and %#x", n, len(b), Address(b), Address(block.Bytes))
		}
		if size := len(block.Bytes); size < n || size > max(smallestBlock, n+n/4) {
			t.Fatalf("a block for %d bytes has %d", n, size)
		}
		asked, _ := classOf(n)
		if returned, _ := classOf(len(block.Bytes)); returned != asked {
			t.Fatalf("a block for %d bytes goes back to pool %d, not %d", n, returned, asked)
		}
		block.Release()
	}
	if class, size := classOf(largestPooled); class >= len(pools) || size != largestPooled {
		t.Errorf("the largest block has class %d and size %d", class, size)
	}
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
