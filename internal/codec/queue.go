// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package codec

import (
	"sync"
	"sync/atomic"

	"github.com/arrowwire/arrowwire/internal/codec/content"
)

// Each extra goroutine needs this many bytes of work to pay for waking it.
const (
	decompressShare = 256 << 10
	compressShare   = 64 << 10
)

// Job is one buffer to compress or decompress, by the rules of
// [Coder.Compress] and [Coder.Decompress].
type Job struct {
	Dst, Src []byte
	Hint     content.Hint // of Src, when compressing
	Stored   bool         // Src is not a frame, and decompressing copies it
	Tag      int          // for the caller
	Err      error
}

// Queue runs the jobs of one message. The zero value is ready, and must not be
// copied once used.
type Queue struct {
	Jobs []Job

	format   Format
	level    int
	compress bool
	next     atomic.Int64
	helpers  sync.WaitGroup
	help     func() // kept, so that a go statement allocates no closure
}

// Clear drops the jobs and their buffers.
func (q *Queue) Clear() {
	clear(q.Jobs)
	q.Jobs = q.Jobs[:0]
}

// Compress runs the jobs, whose sources total size bytes, on at most threads
// goroutines.
func (q *Queue) Compress(f Format, level, size, threads int) {
	q.format, q.level, q.compress = f, level, true
	q.run(min(threads, size/compressShare))
}

// Decompress runs the jobs, whose outputs total size bytes, on at most threads
// goroutines. It returns the first that failed, or nil.
func (q *Queue) Decompress(f Format, size, threads int) *Job {
	q.format, q.compress = f, false
	q.run(min(threads, size/decompressShare))
	for i := range q.Jobs {
		if q.Jobs[i].Err != nil {
			return &q.Jobs[i]
		}
	}
	return nil
}

func (q *Queue) run(threads int) {
	if threads = min(threads, len(q.Jobs)); threads <= 1 {
		c := Get()
		for i := range q.Jobs {
			q.do(c, &q.Jobs[i])
		}
		c.Put()
		return
	}
	if q.help == nil {
		q.help = func() {
			q.work()
			q.helpers.Done()
		}
	}
	q.next.Store(0)
	q.helpers.Add(threads - 1)
	for range threads - 1 {
		go q.help()
	}
	q.work()
	q.helpers.Wait()
}

func (q *Queue) work() {
	c := Get()
	for i := q.next.Add(1) - 1; i < int64(len(q.Jobs)); i = q.next.Add(1) - 1 {
		q.do(c, &q.Jobs[i])
	}
	c.Put()
}

func (q *Queue) do(c *Coder, job *Job) {
	switch {
	case q.compress:
		job.Dst = c.Compress(q.format, q.level, job.Hint, job.Dst, job.Src)
	case job.Stored:
		copy(job.Dst, job.Src)
	default:
		job.Err = c.Decompress(q.format, job.Dst, job.Src)
	}
}
