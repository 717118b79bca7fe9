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
	onPause *func()
	waited  time.Duration // since the last pause
}

func (r *pauseReader) Read(p []byte) (int, error) {
	if *r.onPause == nil {
		return r.src.Read(p)
	}
	start := time.Now()
	called := make(chan struct{})
	timer := time.AfterFunc(patience-r.waited, func() {
		(*r.onPause)()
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

// countingReader moves a bar.
type countingReader struct {
	src io.Reader
	bar *progress.Bar
}

func (r countingReader) Read(p []byte) (int, error) {
	n, err := r.src.Read(p)
	r.bar.Add(n)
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

// offsetReader is a buffered reader that knows how much has been taken from it.
type offsetReader struct {
	*bufio.Reader
	unread *io.LimitedReader // under the buffer; only its count is of use
}

const unlimited = 1<<63 - 1

func newOffsetReader(src io.Reader) offsetReader {
	unread := &io.LimitedReader{R: src, N: unlimited}
	return offsetReader{Reader: bufio.NewReaderSize(unread, bufferSize), unread: unread}
}

func (r offsetReader) offset() int64 { return unlimited - r.unread.N - int64(r.Buffered()) }
