// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build !purego && !arrowwire_checked

package lz4

import "unsafe"

// These are the encoder's only loads and stores without a bounds check. Each has a twin in
// checked.go, under which the tests and the fuzzer try the bounds that are argued here.
//
// Loads. A strategy gets last, which lies margin bytes before the end of its block.
// It loads a word at no position after last+8, and emits a sequence only while its
// literals start by last, so the 16 bytes that are copied for them lie in the block.
// It loads at position-offset only for an offset of at most that position:
//   - The offset of a neighbour is a width, and the search starts that far in.
//   - In a frame's first block, the table is cleared before each search, and takes only
//     positions that this search has reached. In later blocks, a position is 64 KiB or
//     more, and the table's offsets have 16 bits.
//
// Stores. search.run checks that the output has room for the block and its blockGrowth,
// whose comment shows that no store goes farther.

// input is the content of a frame, from its first byte to the end of the block at hand.
type input struct{ first unsafe.Pointer }

func inputOf(b []byte) input { return input{first: unsafe.Pointer(unsafe.SliceData(b))} }

func (in input) word(at int) uint64 { return le.Uint64((*[8]byte)(unsafe.Add(in.first, at))[:]) }

// output is where the next sequence goes. It is passed by value, to stay in a register.
type output struct{ next unsafe.Pointer }

func outputOf(b []byte) output { return output{next: unsafe.Pointer(unsafe.SliceData(b))} }

func (out output) since(start output) int { return int(uintptr(out.next) - uintptr(start.next)) }

func (out output) byte(b int) output {
	*(*byte)(out.next) = byte(b)
	return output{next: unsafe.Add(out.next, 1)}
}

// upTo4 stores the four bytes of word, and keeps the first n.
func (out output) upTo4(word uint32, n int) output {
	le.PutUint32((*[4]byte)(out.next)[:], word)
	return output{next: unsafe.Add(out.next, n)}
}

// upTo16 copies 16 bytes of the input, and keeps the first n.
func (out output) upTo16(in input, at, n int) output {
	*(*[16]byte)(out.next) = *(*[16]byte)(unsafe.Add(in.first, at))
	return output{next: unsafe.Add(out.next, n)}
}

// bytes copies exactly n bytes of the input.
func (out output) bytes(in input, at, n int) output {
	copy(unsafe.Slice((*byte)(out.next), n), unsafe.Slice((*byte)(unsafe.Add(in.first, at)), n))
	return output{next: unsafe.Add(out.next, n)}
}
