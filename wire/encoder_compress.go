// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"github.com/arrowwire/arrowwire/internal/codec"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// Each buffer of a compressed body stands alone, after its size:
//
//	size before compression (8 bytes)  frame
//	-1 (8 bytes)                       the buffer as it is
//
// The second form has no checksum, so it is used only when the caller set a minimum saving.
// Otherwise a buffer that does not shrink goes in a frame of stored blocks.

// frameSettings returns how the codec is to write each buffer.
func (c *WriteConfig) frameSettings() codec.Settings {
	summedByDefault := c.Codec == Zstd || c.File
	return codec.Settings{
		Format:   c.Codec.format(),
		Level:    c.Level,
		Checksum: c.Checksums == ChecksumAll || c.Checksums == ChecksumDefault && summedByDefault,
	}
}

// compressedBound returns the most bytes that compress makes of s.
func (s *segment) compressedBound() int {
	if len(s.bytes) == 0 && !s.framed {
		return 0
	}
	return sizePrefix + codec.Bound(len(s.bytes))
}

// compress replaces each segment that has bytes with its compressed form.
func (e *Encoder) compress(segments []segment) {
	defer e.queue.Clear()
	total := 0
	for i := range segments {
		s := &segments[i]
		s.size = 0
		room := s.compressedBound()
		if room == 0 {
			continue
		}
		dst := le.AppendUint64(e.flat.arena.Take(room)[:0], uint64(len(s.bytes)))
		e.queue.Jobs = append(e.queue.Jobs, codec.Job{Dst: dst, Src: s.bytes, Hint: s.hint, Tag: i})
		total += len(s.bytes)
	}
	e.queue.Compress(e.cfg.frameSettings(), total, e.cfg.Concurrency)
	for i := range e.queue.Jobs {
		job := &e.queue.Jobs[i]
		out := job.Dst
		if e.savesTooLittle(len(job.Src), len(out)-sizePrefix) {
			putInteger(out, sizePrefix, 0, storedSize)
			out = out[:sizePrefix+len(job.Src)]
			mem.Copy(out[sizePrefix:], job.Src)
		}
		segments[job.Tag] = segment{bytes: out, size: len(out), own: true}
	}
}

func (e *Encoder) savesTooLittle(before, after int) bool {
	least := e.cfg.MinSpaceSavings
	return least > 0 && 1-float64(after)/float64(before) < least
}
