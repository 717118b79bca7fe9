// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"io"
	"iter"
	"reflect"
	"slices"

	"github.com/arrowwire/arrowwire/internal/columnar"
	"github.com/arrowwire/arrowwire/internal/source"
	"github.com/arrowwire/arrowwire/wire"
)

const (
	// sliceSize is about how many bytes of Go values a Reader decodes at a time, so that
	// they are still in the processor's cache when the loop gets them.
	sliceSize = 256 << 10

	// Where it is more than the default limit, a batch may become batchExpansion times its
	// own bytes: a bit that becomes an any grows by 136. A slice is allocated at once, so
	// it gets only enough for a huge row that is copied.
	batchExpansion = 160
	sliceExpansion = 2
)

// Read yields the rows of a stream or a file. It is [Reader.All] with the default
// configurations, and starts warm: it allocates only what the values point to. Those own
// their memory, and stay valid. It reads src as the loop goes, so the sequence can be used once.
func Read[T any](src io.Reader) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) { readPooled(src, yield) }
}

func readPooled[T any](src io.Reader, yield func(T, error) bool) {
	pool := poolOf[Reader[T]]()
	r, ok := pool.Get().(*Reader[T])
	if !ok {
		var err error
		r, err = NewReader[T](nil, DecodeConfig{}, wire.ReadConfig{})
		if err != nil {
			var zero T
			yield(zero, err)
			return
		}
	}
	r.Reset(src)
	r.yieldAll(yield)
	r.Reset(nil)
	pool.Put(r)
}

// Reader reads a stream or a file as values of T, which is as for a [Decoder]. Keep one and
// Reset it, and it allocates only what the values point to. It is not safe for concurrent use.
//
// Only the columns that a struct has are decompressed and checked. A stream is read no
// further than its end. A file's index is at its end, so unless the source is an
// [io.ReaderAt] that can seek, such as a regular [os.File], all of it is first read into
// memory, up to [wire.Limits.BodySize].
type Reader[T any] struct {
	plan       *decodePlan
	input      source.Reader
	isNarrowed bool // the caller has chosen columns
	hasSource  bool
	err        error

	batch batchProgress
	rows  []T // the slice of the batch that was decoded last
	next  int // the first of those that has not been yielded
}

// batchProgress is how far a reader has come with a batch.
type batchProgress struct {
	before        int // the rows of earlier batches
	decoded, rows int
	sliceRows     int
	sliceLimit    int64
}

// NewReader returns a reader of src, which may be nil until a Reset. Its error is an
// [*Error], if T cannot be mapped. Faults of the source come from Schema and All.
//
// [DecodeConfig.MemoryLimit] bounds each batch, although only a slice of one is decoded at
// a time, as the caller may be keeping the rows.
func NewReader[T any](src io.Reader, decode DecodeConfig, read wire.ReadConfig) (*Reader[T], error) {
	plan, err := newDecodePlan(reflect.TypeFor[T](), decode)
	if err != nil {
		return nil, err
	}
	r := &Reader[T]{plan: plan, isNarrowed: read.Columns != nil || read.Select != nil}
	if s := plan.shape.rowStruct(); s.form == structForm {
		read.Select = selectorOf(s, read.Select)
	}
	r.input.Configure(read)
	r.Reset(src)
	return r, nil
}

// selectorOf picks the columns that a struct may have, among those that the caller allows.
// Near matches are included, so that an error can name them.
func selectorOf(s *shape, allows func(string) bool) func(string) bool {
	wanted := appendColumnNames(nil, s.members)
	return func(name string) bool {
		isNear := func(column string) bool { return foldsEqual(column, name) }
		return slices.ContainsFunc(wanted, isNear) && (allows == nil || allows(name))
	}
}

// Reset starts on a new stream or file, even after an error, and keeps the reader's memory.
// Reset(nil) lets go of the last input and of large buffers.
func (r *Reader[T]) Reset(src io.Reader) {
	r.dropRows()
	r.plan.clear()
	r.input.Reset(src)
	r.hasSource = src != nil
	r.err = nil
	r.batch = batchProgress{}
}

func (r *Reader[T]) dropRows() {
	clear(r.rows)
	r.rows = r.rows[:0]
	r.next = 0
}

// Schema returns the input's schema, and reads it first if need be. It does so whether or
// not T suits it. It has the columns that T lacks too, unless the [wire.ReadConfig] leaves
// any out.
func (r *Reader[T]) Schema() (*wire.Schema, error) {
	schema, err := r.selectedSchema()
	if err != nil || r.isNarrowed {
		return schema, err
	}
	return schema.Whole(), nil
}

// selectedSchema returns the schema of the batches.
func (r *Reader[T]) selectedSchema() (*wire.Schema, error) {
	if !r.hasSource {
		return nil, invalid(noRow, "there is no source to read")
	}
	return r.input.Schema()
}

// All yields the remaining rows, so another loop goes on where one broke off. If reading
// fails, the last pair is a zero T and the error.
func (r *Reader[T]) All() iter.Seq2[T, error] {
	return func(yield func(T, error) bool) { r.yieldAll(yield) }
}

func (r *Reader[T]) yieldAll(yield func(T, error) bool) {
	if r.err == nil {
		r.err = r.yieldRows(yield)
	}
	if r.err != nil {
		var zero T
		yield(zero, r.err)
	}
}

// yieldRows returns nil at the end of the input, and when the loop breaks off.
func (r *Reader[T]) yieldRows(yield func(T, error) bool) error {
	schema, err := r.selectedSchema()
	if err != nil {
		return err
	}
	// An input without batches must suit T too.
	if err := r.plan.bind(schema); err != nil {
		return err
	}
	if more, err := r.yieldBatch(yield); !more {
		return err
	}
	for b, err := range r.input.All {
		if err != nil {
			return err
		}
		if err := r.begin(b); err != nil {
			return err
		}
		if more, err := r.yieldBatch(yield); !more {
			return err
		}
	}
	return nil
}

// begin measures a whole batch, and decides how to slice it.
func (r *Reader[T]) begin(b *wire.Batch) *Error {
	p := r.plan
	if err := p.begin(b); err != nil {
		return err
	}
	limit := resolveLimit(p.cfg.MemoryLimit)
	err := p.measure(0, b.Len(), limit)
	if err != nil && p.cfg.MemoryLimit == 0 {
		size := batchBytes(b)
		err = p.measure(0, b.Len(), resolveLimit(max(limit, batchExpansion*size)))
		limit = resolveLimit(max(limit, sliceExpansion*size))
	}
	if err != nil {
		return err
	}
	numSlices := 1 + p.memory.charged/sliceSize
	r.batch = batchProgress{
		before:     r.batch.before + r.batch.rows,
		rows:       b.Len(),
		sliceRows:  1 + int(int64(b.Len())/numSlices),
		sliceLimit: limit,
	}
	return nil
}

// yieldBatch yields the rest of the batch, and reports whether to go on to the next.
func (r *Reader[T]) yieldBatch(yield func(T, error) bool) (more bool, _ error) {
	for {
		for r.next < len(r.rows) {
			r.next++
			if !yield(r.rows[r.next-1], nil) {
				return false, nil
			}
		}
		r.dropRows()
		if r.batch.decoded == r.batch.rows {
			r.plan.clear()
			return true, nil
		}
		if err := r.decodeSlice(); err != nil {
			return false, err.after(r.batch.before)
		}
	}
}

func (r *Reader[T]) decodeSlice() *Error {
	from := r.batch.decoded
	n := min(r.batch.sliceRows, r.batch.rows-from)
	isMeasured := n == r.batch.rows && r.plan.memory.charged <= r.batch.sliceLimit // by begin
	if !isMeasured {
		if err := r.plan.measure(from, from+n, r.batch.sliceLimit); err != nil {
			return err
		}
	}
	// None of the rows is to be yielded yet, as a method of the caller's may panic.
	r.next = n
	if err := readRows(r.plan, from, resize(&r.rows, n)); err != nil {
		return err
	}
	r.next = 0
	r.batch.decoded += n
	return nil
}

// batchBytes returns the bytes of a batch's columns, but not of their dictionaries.
func batchBytes(b *wire.Batch) int64 {
	if b.NumColumns() == 0 {
		return 0
	}
	return int64(columnar.Column(b.Column(0)).Array().Table.Size())
}
