// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package number

import (
	"bytes"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestDecimalsAgreeWithMathBig(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		p := FixedPoint{Width: 1 << random.IntN(6), Scale: random.IntN(100) - 20}
		stored := make([]byte, p.Width)
		for i := range random.IntN(p.Width + 1) {
			stored[i] = byte(random.Uint32())
		}
		bigEndian := slices.Clone(stored)
		slices.Reverse(bigEndian)
		digits := new(big.Int).SetBytes(bigEndian)
		if bigEndian[0] >= 0x80 {
			digits.Sub(digits, new(big.Int).Lsh(big.NewInt(1), uint(8*p.Width)))
		}
		withExponent := digits.String() + "e" + big.NewInt(int64(-p.Scale)).String()
		value, _ := new(big.Rat).SetString(withExponent)

		d := p.Load(stored)
		text := string(d.Append(nil))
		if want := value.FloatString(max(0, p.Scale)); text != want || len(text) > p.MaxTextSize() {
			t.Fatalf("%x at scale %d: got %s, want %s", stored, p.Scale, text, want)
		}
		if got := string(d.AppendExponent(nil)); got != withExponent {
			t.Fatalf("got %s, want %s", got, withExponent)
		}
		parsed, ok := ParseDecimal(text)
		back := make([]byte, p.Width)
		if !ok || !parsed.Equal(d) || !p.Store(back, parsed) || !bytes.Equal(back, stored) {
			t.Fatalf("%s comes back as %x, not %x", text, back, stored)
		}
	}
}

func TestStoreRefusesWhatDoesNotFit(t *testing.T) {
	p := FixedPoint{Width: 4, Scale: 2}
	p.SetPrecision(4)
	for text, want := range map[string]bool{"99.99": true, "-99.990": true, "100": false, "0.001": false, "1e80": false} {
		d, _ := ParseDecimal(text)
		if got := p.Store(make([]byte, 4), d); got != want {
			t.Errorf("%s fits: %v", text, got)
		}
	}
}

func TestEveryHalfComesBack(t *testing.T) {
	for half, want := range map[uint16]float64{0x0001: 0x1p-24, 0x3E00: 1.5, 0xFBFF: -65504, 0x7C00: math.Inf(1)} {
		if got := FromHalf(half); got != want {
			t.Errorf("%#x is %v, want %v", half, got, want)
		}
	}
	for half := range 1 << 16 {
		if value := FromHalf(uint16(half)); !math.IsNaN(value) && ToHalf(value) != uint16(half) {
			t.Fatalf("%#x comes back as %#x", half, ToHalf(value))
		}
	}
}

func TestAFloatMustGiveTheDigitsBack(t *testing.T) {
	for _, c := range []struct {
		text string
		bits int
		want float64
		ok   bool
	}{
		{text: "19.99", bits: 64, want: 19.99, ok: true},
		{text: "-0.1", bits: 32, want: float64(float32(-0.1)), ok: true},
		{text: "0", bits: 64, ok: true},
		{text: "9223372036854775808", bits: 64, want: 1 << 63, ok: true},
		{text: "9007199254740993", bits: 64},
		{text: "16777217", bits: 32},
		{text: "1e400", bits: 64},
		{text: "1e-400", bits: 64},
	} {
		d, _ := ParseDecimal(c.text)
		if got, ok := d.Float(c.bits); ok != c.ok || ok && got != c.want {
			t.Errorf("%s in %d bits: got %v, %v", c.text, c.bits, got, ok)
		}
	}
}
