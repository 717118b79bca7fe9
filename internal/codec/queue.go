// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package codec

import (
	"sync"
	"sync/atomic"

	"github.com/arrowwire/arrowwire/internal/codec/content"
	"github.com/arrowwire/arrowwire/internal/mem"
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

	settings Settings // only the format, when decompressing
	compress bool
	shared   bool  // by several goroutines
	taken    int32 // how many jobs were asked for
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
func (q *Queue) Compress(s Settings, size, threads int) {
	q.settings = s
	q.compress = true
	q.run(min(threads, size/compressShare))
}

// Decompress runs the jobs, whose outputs total size bytes, on at most threads
// goroutines. It returns the first that failed, or nil.
func (q *Queue) Decompress(f Format, size, threads int) *Job {
	q.settings = Settings{Format: f}
	q.compress = false
	q.run(min(threads, size/decompressShare))
	for i := range q.Jobs {
		if q.Jobs[i].Err != nil {
			return &q.Jobs[i]
		}
	}
	return nil
}

func (q *Queue) run(threads int) {
	helpers := min(threads, len(q.Jobs)) - 1
	q.taken = 0
	q.shared = helpers > 0
	if !q.shared {
		q.work()
		return
	}
	if q.help == nil {
		q.help = func() {
			q.work()
			q.helpers.Done()
		}
	}
	q.helpers.Add(helpers)
	for range helpers {
		go q.help()
	}
	q.work()
	q.helpers.Wait()
}

// take returns a job that no goroutine has had, or nil.
func (q *Queue) take() *Job {
	var taken int32
	if q.shared {
		taken = atomic.AddInt32(&q.taken, 1)
	} else {
		q.taken++ // an atomic add shows in the time of small buffers
		taken = q.taken
	}
	if int(taken) > len(q.Jobs) {
		return nil
	}
	return &q.Jobs[taken-1]
}

// work runs jobs until there are none.
func (q *Queue) work() {
	if q.settings.Format == LZ4 && !q.compress {
		decompressLZ4Jobs(q)
		return
	}
	c := Get()
	for job := q.take(); job != nil; job = q.take() {
		switch {
		case q.compress:
			job.Dst = c.Compress(q.settings, job.Hint, job.Dst, job.Src)
		case job.Stored:
			mem.Copy(job.Dst, job.Src)
		default:
			job.Err = c.Decompress(q.settings.Format, job.Dst, job.Src)
		}
	}
	c.Put()
}
