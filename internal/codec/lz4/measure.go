// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package lz4

import "math"

// Shape is what a frame's lengths tell, without decoding it.
type Shape struct {
	Size            int64 // of the content
	LargestBlock    int   // once decoded
	BlockMax        int   // as the header declares it
	NamesDictionary bool
	LateMatch       bool // a block has a match nearer to its end than the format allows
}

// Measure returns the shape of the frame at the start of src, and what follows
// the frame. It takes no memory, whatever the frame declares.
func Measure(src []byte) (shape Shape, rest []byte, err error) {
	var f frame
	if err := f.open(src); err != nil {
		return Shape{}, nil, err
	}
	shape = Shape{BlockMax: f.blockMax, NamesDictionary: f.has(flagDictionary)}
	for {
		block, stored, err := f.next()
		if err != nil {
			return Shape{}, nil, err
		}
		if block == nil {
			break
		}
		whole := span{read: len(block), written: len(block)}
		if !stored {
			whole = skim(block, math.MaxInt)
		}
		if whole.read < len(block) {
			return Shape{}, nil, errCorrupt
		}
		shape.Size += int64(whole.written)
		shape.LargestBlock = max(shape.LargestBlock, whole.written)
		shape.LateMatch = shape.LateMatch || !whole.endsProperly()
	}
	if f.has(flagContentSum) {
		_, err = f.word()
	}
	return shape, f.rest, err
}
