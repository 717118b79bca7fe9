// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"fmt"
	"slices"

	"github.com/arrowwire/arrowwire/internal/codec"
	"github.com/arrowwire/arrowwire/internal/columnar"
	"github.com/arrowwire/arrowwire/internal/flatbuf"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// A compressed buffer:
//
//	uncompressed size (int64; -1: the bytes follow as they are)   frames

const (
	sizePrefix = 8
	storedSize = -1
)

// A declared uncompressed size is believed up to trustedOutput, or up to
// trustedExpansion times the bytes that are known to exist.
const (
	trustedOutput    = 16 << 20
	trustedExpansion = 8
)

// buffer returns the content of buffer k, and its size once decompressed.
func (m *Message) buffer(k int) (content []byte, size int64, compressed bool, err *Error) {
	b, ok := window(m.buffers.At(k), m.Body)
	if !ok {
		return nil, 0, false, errOutside(m.buffers.At(k), len(m.Body), nil)
	}
	if m.Codec == Uncompressed || len(b) == 0 {
		return b, int64(len(b)), false, nil
	}
	if len(b) < sizePrefix {
		return nil, 0, false, invalid("compressed buffer of %d bytes has no room for its length", len(b))
	}
	size = int64(le.Uint64(b))
	content = b[sizePrefix:]
	switch {
	case size == storedSize:
		return content, int64(len(content)), false, nil
	case size < 0:
		return nil, 0, false, invalid("compressed buffer declares %d bytes", size)
	}
	return content, size, size > 0 || len(content) > 0, nil
}

// unpack copies or decompresses the buffers that t needs into new, aligned
// memory, which t owns. It notes their places in l.moved.
func (l *loader) unpack(t *columnar.Table, m *Message, how loadOptions) ([]byte, *Error) {
	defer l.queue.Clear()
	l.moved = slices.Grow(l.moved[:0], len(m.buffers))[:len(m.buffers)]
	room, size, err := l.place(l.plan, m, how)
	if err != nil {
		return nil, err
	}
	if size > trustedOutput && size/trustedExpansion > max(len(m.Body), l.proved) {
		if err := l.verifySizes(l.plan, m); err != nil {
			return nil, err
		}
	}
	if how.otherDictionaries == notADictionary {
		t.Scratch.LeanAbove = mem.LeanAbove(how.cfg.Limits.BodySize, 0)
	}
	var owner Owner
	body, err := allocate(how.cfg.Allocator, &t.Scratch, room, &owner)
	if err != nil {
		return nil, err
	}
	t.Owner = owner

	for i := range l.queue.Jobs {
		job := &l.queue.Jobs[i]
		to := l.moved.At(job.Tag)
		job.Dst = body[to.Offset : to.Offset+to.Length : to.Offset+to.Length+codec.Slack]
	}
	failed := l.queue.Decompress(m.Codec.format(), size, how.cfg.Concurrency)
	if failed != nil && m.afterZeros {
		failed = retryAfterZeros(l.queue.Jobs)
	}
	if failed != nil {
		return nil, l.errCodec(l.plan, failed.Tag, failed.Err)
	}
	l.proved = max(l.proved, size)
	return body, nil
}

// place lays the buffers out and queues a job for each. It returns the memory
// that they take, and their size without padding.
func (l *loader) place(p *plan, m *Message, how loadOptions) (room, size int, err *Error) {
	limit := how.cfg.Limits.BodySize
	var stored int64
	for i := range p.Steps {
		s := &p.Steps[i]
		for k, end := l.span(s); k < end; k++ {
			b := m.buffers.At(k)
			if b.Length == 0 {
				l.moved.Set(k, flatbuf.Buffer{})
				continue
			}
			content, n, compressed, err := m.buffer(k)
			if err != nil {
				return 0, 0, err.in(s)
			}
			if n > limit-int64(size) {
				return 0, 0, overLimitBecause("uncompressed body length", max(n, n+int64(size)), limit, "BodySize", absurdExpansion(m.Codec, n, len(content))).in(s)
			}
			l.moved.Set(k, flatbuf.Buffer{Offset: int64(room), Length: n})
			l.queue.Jobs = append(l.queue.Jobs, codec.Job{Src: content, Tag: k, Stored: !compressed})
			stored += b.Length
			size += int(n)
			room += mem.Pad64(int(n) + codec.Slack)
			if room > maxSize {
				return 0, 0, unsupported("body is too large for this host's address space")
			}
		}
	}
	if err := checkOverlap(stored, m.Body); err != nil {
		return 0, 0, err
	}
	return room, size, how.checkDictionarySize(size)
}

// absurdExpansion says why some frames cannot hold the size that they declare, if so.
func absurdExpansion(c Codec, declared int64, stored int) string {
	most := int64(255) // each further byte of an LZ4 match's length adds as much
	if c == Zstd {
		most = 32 << 10 // a block of 4 bytes repeats one for 128 KiB
	}
	if declared/most <= int64(stored) {
		return ""
	}
	return fmt.Sprintf("%d compressed bytes cannot hold so much", stored)
}

// retryAfterZeros decompresses the failed jobs again, as if zeros lay before each buffer.
// It returns the first that still fails, or nil.
func retryAfterZeros(jobs []codec.Job) *codec.Job {
	for i := range jobs {
		if job := &jobs[i]; job.Err != nil && codec.DecompressZstdAfterZeros(job.Dst, job.Src) != nil {
			return job
		}
	}
	return nil
}

// verifySizes makes the frames show that their declared sizes are no bluff.
func (l *loader) verifySizes(p *plan, m *Message) *Error {
	c := codec.Get()
	defer c.Put()
	for _, job := range l.queue.Jobs {
		if size := int(l.moved.At(job.Tag).Length); size/trustedExpansion > len(job.Src) {
			if err := c.VerifySize(m.Codec.format(), job.Src, size, trustedExpansion); err != nil {
				return l.errCodec(p, job.Tag, err)
			}
		}
	}
	return nil
}

// errCodec names the column that a buffer belongs to.
func (l *loader) errCodec(p *plan, buffer int, cause error) *Error {
	err := invalid("%v", cause)
	for i := range p.Steps {
		if first, end := l.span(&p.Steps[i]); first <= buffer && buffer < end {
			return err.in(&p.Steps[i])
		}
	}
	return err
}
