// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"github.com/arrowwire/arrowwire/internal/codec"
	"github.com/arrowwire/arrowwire/internal/columnar"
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
func compressedBound(s *columnar.Segment) int {
	if len(s.Bytes) == 0 && !s.Framed {
		return 0
	}
	return sizePrefix + codec.Bound(len(s.Bytes))
}

// compress replaces each segment that has bytes with its compressed form.
func (e *Encoder) compress(segments []columnar.Segment) {
	defer e.queue.Clear()
	total := 0
	for i := range segments {
		s := &segments[i]
		s.Size = 0
		room := compressedBound(s)
		if room == 0 {
			continue
		}
		dst := le.AppendUint64(e.flat.Arena.Take(room)[:0], uint64(len(s.Bytes)))
		e.queue.Jobs = append(e.queue.Jobs, codec.Job{Dst: dst, Src: s.Bytes, Hint: s.Hint, Tag: i})
		total += len(s.Bytes)
	}
	e.queue.Compress(e.cfg.frameSettings(), total, e.cfg.Concurrency)
	for i := range e.queue.Jobs {
		job := &e.queue.Jobs[i]
		out := job.Dst
		if e.savesTooLittle(len(job.Src), len(out)-sizePrefix) {
			columnar.PutInteger(out, sizePrefix, 0, storedSize)
			out = out[:sizePrefix+len(job.Src)]
			mem.Copy(out[sizePrefix:], job.Src)
		}
		segments[job.Tag] = columnar.Segment{Bytes: out, Size: len(out), Own: true}
	}
}

func (e *Encoder) savesTooLittle(before, after int) bool {
	least := e.cfg.MinSpaceSavings
	return least > 0 && 1-float64(after)/float64(before) < least
}
