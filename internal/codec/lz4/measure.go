// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package lz4

// Shape is what a frame's lengths tell, without decoding it.
type Shape struct {
	Size            int64 // of the content
	LargestBlock    int64 // once decoded
	BlockMax        int64 // as the header declares it
	NamesDictionary bool
}

// Measure returns the shape of the frame at the start of src, and what follows
// the frame. It takes no memory, whatever the frame declares.
func Measure(src []byte) (shape Shape, rest []byte, err error) {
	var f frame
	if err := f.open(src); err != nil {
		return Shape{}, nil, err
	}
	shape = Shape{BlockMax: int64(f.blockMax), NamesDictionary: f.has(flagDictionary)}
	for {
		block, stored, err := f.next()
		if err != nil {
			return Shape{}, nil, err
		}
		if block == nil {
			break
		}
		size, ok := int64(len(block)), true
		if !stored {
			size, ok = decodedSize(block)
		}
		if !ok {
			return Shape{}, nil, errCorrupt
		}
		shape.Size += size
		shape.LargestBlock = max(shape.LargestBlock, size)
	}
	if f.has(flagContentSum) {
		_, err = f.word()
	}
	return shape, f.rest, err
}

// decodedSize sums the lengths of a block's literals and matches.
func decodedSize(block []byte) (size int64, ok bool) {
	at := 0
	length := func(n int) int {
		for more := n == longLength; more && at < len(block); at++ {
			n += int(block[at])
			more = block[at] == 255
		}
		return n
	}
	for at < len(block) {
		token := int(block[at])
		at++
		literals := length(token >> 4)
		size += int64(literals)
		at += literals
		if at >= len(block) {
			break
		}
		at += 2 // the offset
		size += int64(length(token&15)) + minMatch
	}
	return size, at == len(block)
}
