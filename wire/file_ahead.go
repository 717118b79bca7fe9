// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"cmp"
	"fmt"
	"sync"
)

// On an object store, time goes to waiting for one ReadAt after another. With
// [ReadConfig.ReadAhead] set to n, a scan keeps the next n blocks on their way, each on a
// goroutine of its own, and the ranges of a block are read side by side. Every call takes
// one of n tokens first, so that together they keep to the bound. Decoding stays with the
// caller, in order.

// fetch is a block on its way.
type fetch struct {
	store batchStore
	err   *Error
	done  sync.WaitGroup
}

// scan reads the messages of a kind from from up to to. It puts each in s and calls use,
// with any error of reading it, until that returns false.
func (f *File) scan(s *batchStore, kind MessageKind, from, to int, use func(i int, err *Error) bool) {
	if f.calls == nil || f.src == nil || to-from < 2 {
		for i := from; i < to && use(i, f.readSelected(s, kind, i)); {
			i++
		}
		return
	}
	window := make([]fetch, min(cap(f.calls), to-from))
	defer abandon(window)
	for i := from; i < from+len(window); i++ {
		f.start(&window[i%len(window)], kind, i)
	}
	for i := from; i < to; i++ {
		next := &window[i%len(window)]
		next.done.Wait()
		err := next.err
		s.swapMessage(&next.store)
		if later := i + len(window); later < to {
			f.start(next, kind, later)
		}
		if !use(i, err) {
			return
		}
	}
}

func (f *File) start(next *fetch, kind MessageKind, i int) {
	f.fetching.Add(1)
	next.done.Go(func() {
		defer f.fetching.Done()
		defer catch(&next.err)
		next.err = f.readSelected(&next.store, kind, i)
	})
}

// abandon stops the calls that wait for a token, and waits for those in flight.
func abandon(window []fetch) {
	for i := range window {
		window[i].store.abandoned.Store(true)
	}
	for i := range window {
		window[i].done.Wait()
		s := &window[i].store
		release(&s.message.Owner)
		s.metadata.Free()
		s.body.Free()
	}
}

// swapMessage exchanges the messages of two stores, with the memory that they lie in.
func (s *batchStore) swapMessage(other *batchStore) {
	s.message, other.message = other.message, s.message
	s.metadata, other.metadata = other.metadata, s.metadata
	s.body, other.body = other.body, s.body
	s.selected, other.selected = other.selected, s.selected
}

// readRangesAtOnce is readRange for all of the ranges of s. It returns the first one's error.
func (f *File) readRangesAtOnce(s *batchStore, start int64) *Error {
	ranges := s.selected.ranges
	errs := make([]*Error, len(ranges))
	readers := min(cap(f.calls), len(ranges))
	var done sync.WaitGroup
	for first := range readers {
		done.Go(func() {
			defer catch(&errs[first])
			for i := first; i < len(ranges); i += readers {
				if errs[i] = f.readRange(s, ranges[i], start); errs[i] != nil {
					return
				}
			}
		})
	}
	done.Wait()
	return cmp.Or(errs...)
}

// readInTurn is readAt, within the bound on calls in flight.
func (f *File) readInTurn(s *batchStore, part string, dst []byte, offset int64) *Error {
	if f.calls != nil {
		f.calls <- struct{}{}
		defer func() { <-f.calls }()
		if s.abandoned.Load() {
			return newError("the scan has ended")
		}
	}
	return f.readAt(part, dst, offset)
}

// catch turns a panic of the caller's source or allocator into an error. On a goroutine
// of ours nobody could recover it, and it would end the process.
func catch(err **Error) {
	if cause := recover(); cause != nil {
		*err = newError(fmt.Sprint("reading ahead: panic: ", cause))
	}
}
