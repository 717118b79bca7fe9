// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"bytes"
	"io"

	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/internal/scan"
)

// These are the short ways to take a sound message from input in memory. They
// leave anything else where it is, for the long way to explain.

const (
	// cachedSize is the size up to which an input is taken to be in the cache already.
	cachedSize = 64 << 10
	// prefetchSize is the most of the next message that is asked for ahead.
	prefetchSize = 16 << 10
)

func (r *MessageReader) takeWhole() bool {
	var n int
	switch src := r.src.(type) {
	case nil:
		n = r.cutMessage(r.data, false)
		r.data = r.data[n:]
	case *bytes.Reader, *bytes.Buffer:
		if !r.Detach {
			written, _ := src.(io.WriterTo).WriteTo((*messageCloner)(r))
			n = int(written)
		}
	}
	r.message.Offset = r.offset
	r.offset += int64(n)
	return n > 0
}

// cutMessage makes r.message the one that data starts with, and returns its size,
// or zero. Its body aliases data, and so does its metadata unless that is copied.
func (r *MessageReader) cutMessage(data []byte, copyMetadata bool) int {
	length, size := parsePrefix(data)
	if length != prefixSize || size <= 0 || size > len(data)-length || int64(size) > r.limits.MetadataSize {
		return 0
	}
	m, rest := &r.message, data[length:]
	metadata, rest := rest[:size:size], rest[size:]
	if copyMetadata {
		metadata = append(r.metadata.Take(len(metadata))[:0], metadata...)
	}
	if m.parse(metadata) != nil || m.BodySize > min(int64(len(rest)), r.limits.BodySize) {
		return 0
	}
	m.Body, m.Stable, rest = rest[:m.BodySize:m.BodySize], true, rest[m.BodySize:]
	if len(rest) > cachedSize {
		scan.Prefetch(rest[:min(cachedSize, prefixSize+size)]) // the next metadata, most likely
	}
	return len(data) - len(rest)
}

// messageCloner is offered all that is left of a source, and accepts one message.
// Having the bytes in hand, it can copy them to memory that is not zeroed first.
type messageCloner MessageReader

func (c *messageCloner) Write(data []byte) (int, error) {
	r, m := (*MessageReader)(c), &c.message
	n := r.cutMessage(data, true)
	_, onHeap := r.allocator.(HeapAllocator)
	switch body := m.Body; {
	case n == 0:
	case m.BodySize == 0:
		m.Body = nil
	case m.Codec != Uncompressed || r.allocator == nil:
		m.Body, m.Stable = r.body.Take(len(body)), false
		copy(m.Body, body)
	case onHeap:
		m.Body = mem.Join(body)
	default:
		m.Body, r.refused = allocate(r.allocator, nil, len(body), &m.Owner)
		copy(m.Body, body)
	}
	// The next message is likely as long, and can arrive while this one is used.
	for at := 0; len(data)-n > cachedSize && at < min(n, prefetchSize); at += scan.PrefetchReach {
		scan.Prefetch(data[n+at:])
	}
	return n, io.ErrShortWrite
}
