// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package unzstd

import "sync"

// toZero in a shuffle's order gives a zero byte.
const toZero = 0x80

// constantShuffles is copied into each workspace.
var constantShuffles = sync.OnceValue(func() *shuffles {
	s := new(shuffles)
	s.fillForCopies()
	s.fillMoves()
	s.fillForHuffman()
	return s
})

func (s *shuffles) fillForCopies() {
	fill(s.slide[:], toZero)
	for i := range vector {
		s.slide[vector+i] = byte(i)
		s.repeat[farOffset][i] = byte(i)
		s.recall[farOffset][i] = toZero
	}
	for offset := 1; offset < farOffset; offset++ {
		for i := range wideVector {
			s.repeat[offset][i] = byte(i % offset)
		}
		for i := range vector {
			s.recall[offset][i] = byte(vector - offset + i%offset)
		}
		s.stride[offset] = byte(wideVector / offset * offset)
	}
}

func (s *shuffles) fillMoves() {
	const empty = toZero / 4
	for move, sources := range [...][3]byte{
		{0, 1, 2},
		{1, 0, 2},
		{2, 0, 1},
		{0, 0, 1},
		newOffset: {empty, 0, 1},
	} {
		for i := range byte(4 * len(sources)) {
			s.moves[move][i] = 4*sources[i/4] + i%4
		}
	}
}

func (s *shuffles) fillForHuffman() {
	for weight := range s.stretch {
		for i := 0; i < wideVector; i += 2 {
			s.stretch[weight][i] = toZero
			s.stretch[weight][i+1] = byte(i >> weight)
		}
	}
	for value := range s.ramp {
		s.ramp[value] = byte(value)
		places := s.setBits[value][:0]
		for bit := range byte(8) {
			if value>>bit&1 != 0 {
				places = append(places, bit)
			}
		}
	}
}

func fill(b []byte, value byte) {
	for n := copy(b, []byte{value}); n < len(b); n *= 2 {
		copy(b[n:], b[:n])
	}
}
