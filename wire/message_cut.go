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

// takeWhole reports whether it has made r.message the next one. It then fails only
// if the allocator does.
func (r *MessageReader) takeWhole() (taken bool, err *Error) {
	var n int
	switch src := r.src.(type) {
	case nil:
		n = r.cutMessage(r.data, false)
		r.data = r.data[n:]
		r.message.inInput = true
	case *bytes.Reader, *bytes.Buffer:
		if !r.Detach {
			written, _ := src.(io.WriterTo).WriteTo((*oneMessageWriter)(r))
			n = int(written)
			err = r.allocatorError
			r.allocatorError = nil
		}
	}
	r.offset += int64(n)
	return n > 0, err
}

// cutMessage makes r.message the one that data starts with, and returns its size,
// or zero. Its body aliases data, and so does its metadata unless that is copied.
func (r *MessageReader) cutMessage(data []byte, copyMetadata bool) int {
	length, size := parsePrefix(data)
	if length != prefixSize || size <= 0 || size > len(data)-length || int64(size) > r.limits.MetadataSize {
		return 0
	}
	metadata := data[length : length+size : length+size]
	rest := data[length+size:]
	if copyMetadata {
		metadata = append(r.metadata.Take(size)[:0], metadata...)
	}
	m := &r.message
	err := m.parse(metadata)
	if err != nil || m.BodySize > min(int64(len(rest)), r.limits.BodySize) {
		return 0
	}
	m.Body = rest[:m.BodySize:m.BodySize]
	m.Stable = true
	rest = rest[m.BodySize:]
	if len(rest) > cachedSize {
		scan.Prefetch(rest[:min(cachedSize, prefixSize+size)]) // the next metadata, most likely
	}
	return len(data) - len(rest)
}

// oneMessageWriter is a trick for seeing the bytes of a [bytes.Reader] or a
// [bytes.Buffer] before they are consumed. Their WriteTo hands all that is left to
// one Write, and then consumes just as many bytes as that reports. This Write takes
// one message, and fails as every short write must; takeWhole ignores the failure.
//
// It saves four Reads for each message, and the zeroing of a new body, which can be
// cloned where a Read would need it allocated first. It copies all that it takes, so
// it keeps none of the bytes that it was shown.
type oneMessageWriter MessageReader

func (w *oneMessageWriter) Write(data []byte) (int, error) {
	r := (*MessageReader)(w)
	n := r.cutMessage(data, true)
	if n > 0 {
		r.allocatorError = r.copyBody()
	}
	if rest := data[n:]; len(rest) > cachedSize {
		// The next message is likely as long, and can arrive while this one is used.
		for at := 0; at < min(n, prefetchSize); at += scan.PrefetchReach {
			scan.Prefetch(rest[at:])
		}
	}
	return n, io.ErrShortWrite
}

// copyBody moves the message's body out of the source's bytes.
func (r *MessageReader) copyBody() (err *Error) {
	m := &r.message
	body := m.Body
	if len(body) == 0 {
		m.Body = nil
		return nil
	}
	allocator := r.bodyAllocator()
	m.Stable = allocator != nil
	if _, onHeap := allocator.(HeapAllocator); onHeap {
		m.Body = mem.Join(body)
		return nil
	}
	m.Body, err = allocate(allocator, &r.body, len(body), &m.Owner)
	if err == nil {
		mem.Copy(m.Body, body)
	}
	return err
}
