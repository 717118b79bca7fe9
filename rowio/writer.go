// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"io"
	"reflect"

	"github.com/arrowwire/arrowwire/wire"
)

// Write writes rows as a whole stream, or with [wire.WriteConfig.File] as a file. It is a
// [Writer] with the default [EncodeConfig], but for its dictionaries: each is written once,
// complete, before the first batch. It allocates nothing once warm, and does not close dst.
//
// After an error, dst holds something that every reader fails on.
func Write[T any](dst io.Writer, rows []T, cfg wire.WriteConfig) error {
	pool := poolOf[Writer[T]]()
	w, ok := pool.Get().(*Writer[T])
	if !ok {
		var err error
		w, err = NewWriter[T](nil, EncodeConfig{}, cfg)
		if err != nil {
			wire.NewWriter(dst, nil, cfg).Abort()
			return err
		}
	}
	w.batcher.configure(cfg, dictionariesComplete)
	w.Reset(dst)
	if err := w.batcher.write(stridedOf(rows)); err != nil {
		return err
	}
	if err := w.Close(); err != nil {
		return err
	}
	w.Reset(nil)
	pool.Put(w)
	return nil
}

// maxBlockSize bounds the bytes of a Writer's block, for rows that are large themselves.
const maxBlockSize = 64 << 10

// Writer writes values of T as a stream or a file, in batches of at most 65,536 rows and
// about 8 MiB. T is as for an [Encoder]. Keep one and Reset it, and it allocates nothing.
// It is not safe for concurrent use.
//
// Any error aborts the output, and every later call returns it until a Reset.
//
// In a stream, memory is bounded whatever the rows are: each batch has dictionaries of its
// own, or with [wire.WriteConfig.DictionaryDeltas] they grow to 32 MiB and then start
// afresh. A file cannot replace a dictionary, so its writer holds every distinct value.
type Writer[T any] struct {
	batcher batcher
	// block is a shallow copy of the rows at hand. Writers keep addresses on the heap, so
	// without it the one row of a call to Write would be allocated.
	block []T
}

// NewWriter returns a writer to dst, which may be nil until a Reset. It writes nothing yet.
// Its error is an [*Error], if T cannot be mapped or does not suit the schema.
func NewWriter[T any](dst io.Writer, encode EncodeConfig, write wire.WriteConfig) (*Writer[T], error) {
	plan, err := newEncodePlan(reflect.TypeFor[T](), encode)
	if err != nil {
		return nil, err
	}
	w := &Writer[T]{batcher: batcher{plan: plan, out: wire.NewWriter(nil, nil, write)}}
	w.batcher.configure(write, dictionaryLifeIn(write))
	w.Reset(dst)
	return w, nil
}

// Reset starts a new stream or file, even after an error. It forgets every value, and keeps
// the writer's memory. It does not end the last output: Close or Abort that first.
// Reset(nil) lets go of the destination, and of buffers that huge rows have grown.
func (w *Writer[T]) Reset(dst io.Writer) { w.batcher.reset(dst) }

// Write adds rows, and sends each batch that they fill. It copies all that it needs, so the
// caller may change the rows as soon as it returns.
func (w *Writer[T]) Write(rows ...T) error {
	perBlock := int(min(blockRows, 1+maxBlockSize/max(1, sizeOf[T]())))
	for {
		block := resize(&w.block, min(len(rows), perBlock))
		rows = rows[copy(block, rows):]
		err := w.batcher.write(stridedOf(block))
		clear(block)
		if err != nil || len(rows) == 0 {
			return err
		}
	}
}

// Flush sends the rows that wait, if any, as a batch. It does not flush the destination.
func (w *Writer[T]) Flush() error { return w.batcher.flush() }

// Close sends the rows that wait, and ends the stream or writes the file's footer. It does
// not close the destination. Calling it again repeats its result.
func (w *Writer[T]) Close() error { return w.batcher.close() }

// Abort drops the rows that wait, and ends the output so that every reader fails on it.
// After Close it does nothing, so defer it wherever a result may be given up.
func (w *Writer[T]) Abort() { w.batcher.abort() }
