// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package lz4

import (
	"errors"
	"fmt"
	"math"

	pierrec "github.com/pierrec/lz4/v4"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// This file takes a frame from block to block. Between calls, a decoder is either done or
// waits at a place where a kernel can start, so that two can share one kernel's loop.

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
		if stopped := decodeTwoAVX2(&a.block, &b.block); stopped == 0 {
			a.resume()
		} else {
			b.resume()
		}
	}
}

// Finish decodes what is left. It returns the size of the content, and what
// follows the frame.
func (d *Decoder) Finish() (size int, rest []byte, err error) {
	for !d.done {
		decodeOneAVX2(&d.block)
		d.resume()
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
			d.startBlock(block)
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

func (d *Decoder) startBlock(block []byte) {
	history := d.historyStart()
	d.block.src = block
	d.block.dst = d.dst[history:]
	d.block.read = 0
	d.block.written = d.written - history
}

func (d *Decoder) endBlock() { d.written = d.historyStart() + d.block.written }

// resume goes on from where a kernel stopped, up to where one can start again.
func (d *Decoder) resume() {
	if !d.block.atEnd() && !d.block.decodeSequence() {
		d.stop(d.explain(d.block.src))
		return
	}
	if d.block.atEnd() {
		d.endBlock()
		d.advance()
	}
}

func (d *Decoder) copyStored(block []byte) error {
	if len(block) > len(d.dst)-d.written {
		return ErrTooLong
	}
	mem.Copy(d.dst[d.written:], block)
	d.written += len(block)
	return nil
}

func (d *Decoder) decodePortably(block []byte) error {
	d.startBlock(block)
	if !d.block.decodeWith(pierrec.UncompressBlockWithDict) {
		return d.explain(block)
	}
	d.endBlock()
	return nil
}

// explain says why a block did not decode.
func (d *Decoder) explain(block []byte) error {
	whole := skim(block, math.MaxInt)
	switch {
	case whole.read < len(block):
		return errCorrupt
	case whole.written > len(d.dst)-d.written:
		return ErrTooLong
	case d.frame.has(flagDictionary):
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
