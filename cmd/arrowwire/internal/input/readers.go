// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package input

import (
	"bufio"
	"io"
	"time"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/progress"
)

// patience is how long a pipe may keep its reader waiting before that is a pause.
const patience = 200 * time.Millisecond

// pauseReader adds up its waits, so that a steady trickle pauses too.
type pauseReader struct {
	src     io.Reader
	onPause func()
	waited  time.Duration // since the last pause
}

func (r *pauseReader) Read(p []byte) (int, error) {
	start := time.Now()
	called := make(chan struct{})
	timer := time.AfterFunc(patience-r.waited, func() {
		r.onPause()
		close(called)
	})
	n, err := r.src.Read(p)
	if timer.Stop() {
		r.waited += time.Since(start)
	} else {
		<-called
		r.waited = 0
	}
	return n, err
}

// trackingReaderAt moves a bar to where it reads, as a file is not read just once.
type trackingReaderAt struct {
	src io.ReaderAt
	bar *progress.Bar
}

func (r trackingReaderAt) ReadAt(p []byte, offset int64) (int, error) {
	n, err := r.src.ReadAt(p, offset)
	r.bar.Set(offset + int64(n))
	return n, err
}

const (
	bufferSize = 64 << 10
	// firstRead is about the metadata of a message with a dozen columns.
	firstRead = 1 << 10
)

// streamReader is a buffered reader of an input. Where that has random access, it jumps
// over what it is to discard.
type streamReader struct {
	*bufio.Reader
	under cursor
}

func newStreamReader(in *Input) *streamReader {
	r := &streamReader{under: cursor{in: in, step: firstRead}}
	r.Reader = bufio.NewReaderSize(&r.under, bufferSize)
	return r
}

func (r *streamReader) offset() int64 { return r.under.offset - int64(r.Buffered()) }

func (r *streamReader) Discard(n int) (int, error) {
	whole := r.under.in.whole
	if whole == nil || n <= r.Buffered() {
		return r.Reader.Discard(n)
	}
	left := whole.Size() - r.offset()
	r.under.offset = r.offset() + min(int64(n), left)
	r.under.step = firstRead
	r.Reset(&r.under)
	if left < int64(n) {
		return int(left), io.EOF
	}
	return n, nil
}

// cursor reads an input in order. After a jump it starts with small reads, since another
// jump is likely to follow the next few bytes.
type cursor struct {
	in     *Input
	offset int64
	step   int // the most that the buffer gets from the next read
}

func (c *cursor) Read(p []byte) (n int, err error) {
	if c.in.whole == nil {
		n, err = c.in.pipe.Read(p)
	} else {
		if c.step < bufferSize {
			p = p[:min(len(p), c.step)]
			c.step *= 2
		}
		n, err = c.in.whole.ReadAt(p, c.offset)
	}
	c.offset += int64(n)
	c.in.bar.Set(c.offset)
	return n, err
}
