// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package lz4

import (
	"errors"
	"fmt"

	pierrec "github.com/pierrec/lz4/v4"
)

// Slack is how many bytes past its output a [Decoder] may overwrite. What it
// leaves there is made of the frame's own bytes.
const Slack = 32

// Decoder decodes one frame: call Start, DecodeBoth at will, and then Finish.
type Decoder struct {
	frame   frame
	dst     []byte
	written int // before the block at hand
	block   cursor
	done    bool
	err     error
}

// Start begins to decode the frame at the start of src into the start of dst,
// which must have [Slack] bytes of spare capacity.
func (d *Decoder) Start(dst, src []byte) {
	_ = dst[:len(dst)+Slack] // the kernels rely on it
	d.dst = dst
	d.written = 0
	d.done = false
	if err := d.frame.open(src); err != nil {
		d.stop(err)
		return
	}
	d.advance()
}

// Done reports whether the frame has ended or failed.
func (d *Decoder) Done() bool { return d.done }

// DecodeBoth decodes two frames in one loop, until either is done. Each
// sequence waits for the one before it, and the processor fills that wait with
// a sequence of the other frame.
func DecodeBoth(a, b *Decoder) {
	for !a.done && !b.done {
		stop := decodeTwoAVX2(&a.block, &b.block)
		if stop&stopSecond == 0 {
			a.endBlock(stop)
		} else {
			b.endBlock(stop)
		}
	}
}

// Finish decodes what is left. It returns the size of the content, and what
// follows the frame.
func (d *Decoder) Finish() (size int, rest []byte, err error) {
	for !d.done {
		d.endBlock(decodeOneAVX2(&d.block))
	}
	return d.written, d.frame.rest, d.err
}

func (d *Decoder) stop(err error) {
	d.done = true
	d.err = err
}

// advance decodes up to the next block that is for a kernel, or to the end.
func (d *Decoder) advance() {
	for {
		block, stored, err := d.frame.next()
		switch {
		case err != nil:
			d.stop(err)
			return
		case block == nil:
			d.stop(d.verifyContent())
			return
		case stored:
			err = d.copyStored(block)
		case useAVX2 && len(block) >= shortestKernelBlock:
			history := d.historyStart()
			d.block.src = block
			d.block.dst = d.dst[history:]
			d.block.read = 0
			d.block.written = d.written - history
			return
		default:
			err = d.decodePortably(block)
		}
		if err != nil {
			d.stop(err)
			return
		}
	}
}

// historyStart returns the first byte that the block at hand may copy.
func (d *Decoder) historyStart() int {
	if d.frame.has(flagIndependent) {
		return d.written
	}
	return 0
}

// endBlock goes on from the block that a kernel stopped at.
func (d *Decoder) endBlock(stop int) {
	if stop&stopCorrupt != 0 {
		d.stop(d.explain(d.block.src))
		return
	}
	d.written = d.historyStart() + d.block.written
	d.advance()
}

func (d *Decoder) copyStored(block []byte) error {
	if len(block) > len(d.dst)-d.written {
		return ErrTooLong
	}
	d.written += copy(d.dst[d.written:], block)
	return nil
}

func (d *Decoder) decodePortably(block []byte) error {
	size, err := pierrec.UncompressBlockWithDict(block, d.dst[d.written:], d.dst[d.historyStart():d.written])
	if err != nil {
		return d.explain(block)
	}
	d.written += size
	return nil
}

// explain says why a block did not decode.
func (d *Decoder) explain(block []byte) error {
	size, ok := decodedSize(block)
	switch {
	case ok && size > int64(len(d.dst)-d.written):
		return ErrTooLong
	case ok && d.frame.has(flagDictionary):
		return errors.New("LZ4 frame needs an outside dictionary")
	}
	return errCorrupt
}

func (d *Decoder) verifyContent() error {
	if d.frame.has(flagContentSize) && d.frame.contentSize != uint64(d.written) {
		return fmt.Errorf("an LZ4 frame of %d bytes says that it has %d", d.written, d.frame.contentSize)
	}
	if d.frame.has(flagContentSum) {
		return d.frame.verifySum(d.dst[:d.written], "the content")
	}
	return nil
}
