// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package scan

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"unicode/utf8"

	"github.com/arrowwire/arrowwire/internal/testkit/guard"
)

// edgeBytes are the first and the last of each range that UTF-8 treats alike.
var edgeBytes = []byte{
	0x00, 0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xC1, 0xC2, 0xDF,
	0xE0, 0xE1, 0xEC, 0xED, 0xEE, 0xEF, 0xF0, 0xF1, 0xF3, 0xF4, 0xF5, 0xFF,
}

func wantUTF8(t *testing.T, s []byte) {
	valid, ascii := UTF8(s)
	if valid != utf8.Valid(s) || ascii != asciiGo(s) {
		t.Fatalf("%x: valid is %v, and ASCII is %v", s, valid, ascii)
	}
}

func TestUTF8OfEverySequenceOfEdgeBytes(t *testing.T) {
	text := make([]byte, 70)
	places := []int{0, 33, len(text) - 4, 1, 2, 31}
	if testing.Short() {
		places = places[:1]
	}
	for _, at := range places {
		clear(text)
		n := len(edgeBytes)
		for i := range n * n * n * n {
			for k, digits := 0, i; k < 4; k, digits = k+1, digits/n {
				text[at+k] = edgeBytes[digits%n]
			}
			wantUTF8(t, text)
		}
	}
}

func TestUTF8OfEveryPairOfBytes(t *testing.T) {
	text := make([]byte, 40)
	for pair := range 1 << 16 {
		for _, rest := range []string{"\x00\x00", "\x80\x00", "\x80\x80"} {
			le.PutUint16(text[10:], uint16(pair))
			copy(text[12:], rest)
			wantUTF8(t, text)
		}
	}
}

func randomText(random *rand.Rand, size int) []byte {
	var text []byte
	for len(text) < size {
		text = utf8.AppendRune(text, []rune{'a', 'z', 'é', '東', '😀', utf8.RuneError}[random.IntN(6)])
	}
	return text
}

func TestUTF8StaysInsideTextOfAnyLength(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	region := guard.New(t, 400)
	for size := range 300 {
		for _, side := range guard.Sides {
			text := region.Copy(side, randomText(random, size))
			wantUTF8(t, text)
			for i := range text {
				text[i] ^= 0x80
				wantUTF8(t, text)
				text[i] ^= 0x80
			}
			wantUTF8(t, region.Copy(side, randomText(random, size)[:size]))
		}
	}
}

func TestUTF8AfterMuchASCII(t *testing.T) {
	for size := 16<<10 - 4; size < 16<<10+4; size++ {
		for _, end := range []string{"", "😀", "😀"[:3], "😀"[1:], "é and more than a kernel needs at the least"} {
			wantUTF8(t, append(bytes.Repeat([]byte{'a'}, size), end...))
		}
	}
}

func TestWholeRunes(t *testing.T) {
	text := []byte("aé東")
	if !WholeRunes(text, []int32{0, 1, 3, 6}) || WholeRunes(text, []int64{0, 2}) || WholeRunes(text, []int32{5}) {
		t.Error("a cut was misjudged")
	}
}
