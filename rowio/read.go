// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/arrowwire/arrowwire/internal/eof"
	"github.com/arrowwire/arrowwire/wire"
)

const (
	// Read decodes a large batch in slices of about this many bytes of Go values.
	sliceSize = 256 << 10
	// maxExpansion is how many times its own bytes a batch may become in Read, where
	// that is more than the default limit. A bit that becomes a *bool grows by 72.
	maxExpansion = 128
)

// Read yields the rows of a stream or a file. If reading fails, the last pair is a
// zero T and the error. Values own their memory, and stay valid.
//
// It reads src as the loop goes, so the sequence can be used once. Only the columns
// that T has are decompressed and checked. A stream is read no further than its end.
// A file's index is at its end, so all of it is first read into memory, unless src is
// an [io.ReaderAt] that can seek, such as a regular [os.File].
func Read[T any](src io.Reader) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		if err := readRows(src, yield); err != nil {
			var zero T
			yield(zero, err)
		}
	}
}

func readRows[T any](src io.Reader, yield func(T, error) bool) error {
	d, err := NewDecoder[T](DecodeConfig{})
	if err != nil {
		return err
	}
	batches, err := d.plan.open(src)
	if err != nil {
		return err
	}
	var rows []T
	done := 0
	for b, err := range batches {
		if err != nil {
			return err
		}
		step, refused := d.plan.sliceRows(b)
		if refused != nil {
			return refused
		}
		for from := 0; from < b.Len(); from += len(rows) {
			var err *Error
			if rows, err = d.decode(rows[:0], b.Slice(from, from+min(step, b.Len()-from))); err != nil {
				return err.after(done)
			}
			done += len(rows)
			for i := range rows {
				if !yield(rows[i], nil) {
					return nil
				}
			}
		}
	}
	return nil
}

// sliceRows returns how many rows of b to decode at a time. It refuses a batch that
// is out of all proportion to its bytes, as the caller may be keeping the rows.
func (p *decodePlan) sliceRows(b *wire.Batch) (int, *Error) {
	defer p.release()
	var size int64
	for i := range b.NumColumns() {
		size += bufferSize(b.Column(i))
	}
	if err := p.measure(b, max(defaultMemoryLimit, min(maxExpansion*size, maxMemory))); err != nil {
		return 0, err
	}
	slices := 1 + p.memory.charged/sliceSize
	return 1 + int(int64(b.Len())/slices), nil
}

// bufferSize returns the bytes of a column and its children, but not of dictionaries.
func bufferSize(c wire.Column) (size int64) {
	for i := range c.NumBuffers() {
		size += int64(len(c.Buffer(i)))
	}
	for i := range c.NumChildren() {
		size += bufferSize(c.Child(i))
	}
	return size
}

// open returns the batches of a stream or file whose schema suits the plan.
func (p *decodePlan) open(src io.Reader) (iter.Seq2[*wire.Batch, error], error) {
	if src == nil {
		return nil, invalid(noRow, "there is no source to read")
	}
	const fileMagic = "ARROW1"
	head := make([]byte, len(fileMagic))
	n, err := io.ReadFull(src, head)
	if err != nil && !eof.IsBare(err) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, errReading(err)
	}
	whole := io.MultiReader(bytes.NewReader(head[:n]), src)
	if string(head) != fileMagic {
		return p.openStream(whole)
	}
	if section := sectionOf(src, len(head)); section != nil {
		return p.openFile(func(cfg wire.ReadConfig) (*wire.File, error) { return wire.OpenFile(section, section.Size(), cfg) })
	}
	data, err := io.ReadAll(whole)
	if err != nil {
		return nil, errReading(err)
	}
	return p.openFile(func(cfg wire.ReadConfig) (*wire.File, error) { return wire.OpenFileBytes(data, cfg) })
}

func errReading(err error) error {
	return &wire.Error{Offset: -1, Batch: -1, Err: fmt.Errorf("reading: %w", eof.Hide(err))}
}

// sectionOf returns what is left of src, and some bytes before that, if src gives
// random access. A pipe has the methods, and fails to seek.
func sectionOf(src io.Reader, before int) *io.SectionReader {
	file, ok := src.(interface {
		io.ReaderAt
		io.Seeker
	})
	if !ok {
		return nil
	}
	here, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil
	}
	end, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil
	}
	start := here - int64(before)
	return io.NewSectionReader(file, start, end-start)
}

// openStream reads the schema twice: whole, so that our own errors can name the Go
// field, and then for the reader of just our columns.
func (p *decodePlan) openStream(src io.Reader) (iter.Seq2[*wire.Batch, error], error) {
	var seen bytes.Buffer
	schema, err := wire.NewReader(io.TeeReader(src, &seen), wire.ReadConfig{}).Schema()
	if err != nil {
		return nil, err
	}
	if err := p.bind(schema); err != nil {
		return nil, err
	}
	return wire.NewReader(io.MultiReader(&seen, src), p.ownColumns()).All(), nil
}

// openFile opens the file whole only to explain why it would not open with our columns.
func (p *decodePlan) openFile(open func(wire.ReadConfig) (*wire.File, error)) (iter.Seq2[*wire.Batch, error], error) {
	f, err := open(p.ownColumns())
	if err != nil {
		f, err = open(wire.ReadConfig{})
	}
	if err != nil {
		return nil, err
	}
	if err := p.bind(f.Schema()); err != nil {
		return nil, err
	}
	return f.All(), nil
}

func (p *decodePlan) ownColumns() wire.ReadConfig {
	var cfg wire.ReadConfig
	for _, f := range inferFields(p.shape.rowStruct().members) {
		cfg.Columns = append(cfg.Columns, f.Name)
	}
	return cfg
}
