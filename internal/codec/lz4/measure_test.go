// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package lz4

import (
	"errors"
	"testing"
)

func TestMeasureKnowsHowABlockMustEnd(t *testing.T) {
	const noSequence = -1
	for _, tc := range []struct {
		match, closing int
		late           bool
	}{
		{match: 40, closing: noSequence, late: true},
		{match: 40, closing: 0, late: true},
		{match: 40, closing: 4, late: true},
		{match: 40, closing: 5},
		{match: 6, closing: 5, late: true},
		{match: 7, closing: 5},
		{match: 4, closing: 7, late: true},
		{match: 4, closing: 8},
		{match: 0, closing: noSequence}, // three literals are all
	} {
		block := appendSequence(nil, 3, 1, tc.match)
		if tc.closing != noSequence {
			block = appendSequence(block, tc.closing, 0, 0)
		}
		size := 3 + tc.match + max(tc.closing, 0)
		if shape, _, err := Measure(frameOf(block)); err != nil || shape.LateMatch != tc.late || shape.Size != int64(size) {
			t.Errorf("%+v: %+v, %v", tc, shape, err)
		}
		if got, _, err := startOn(block, size).Finish(); err != nil || got != size {
			t.Errorf("%+v: decoded %d bytes: %v", tc, got, err)
		}
	}
}

func TestMeasureRefusesACutSequence(t *testing.T) {
	for _, block := range []string{"\xF0", "\xF0\xFF", "\x20a", "\x10a\x01", "\x1Fa\x01\x00", "\x1Fa\x01\x00\xFF"} {
		if _, _, err := Measure(frameOf([]byte(block))); !errors.Is(err, errCorrupt) {
			t.Errorf("%q: %v", block, err)
		}
	}
}
