// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"fmt"
	"io"
	"iter"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/arrowwire/arrowwire/internal/eof"
	"github.com/arrowwire/arrowwire/wire"
)

// Magic is what an Arrow file starts and ends with. Changing it has no effect.
var Magic = []byte("ARROW1")

// ReadAtSeeker is the source of a [FileReader], which seeks only to find its size.
type ReadAtSeeker interface {
	io.Reader
	io.Seeker
	io.ReaderAt
}

// FileReader reads the record batches of an Arrow file, in any order. Only
// RecordBatchAt is safe for concurrent use.
type FileReader struct {
	file      *wire.File
	importer  importer
	preparing sync.Mutex
	schema    *arrow.Schema
	metadata  arrow.Metadata
	version   MetadataVersion

	batch arrow.RecordBatch
	next  int // for Read
}

// NewFileReader reads the footer and the dictionaries of the file in r.
func NewFileReader(r ReadAtSeeker, opts ...Option) (*FileReader, error) {
	return configOf(opts).NewFileReader(r)
}

// NewMappedFileReader is [NewFileReader] for a file in memory, or mapped there.
// Batches point into data, unless it is compressed, big-endian or not aligned.
func NewMappedFileReader(data []byte, opts ...Option) (*FileReader, error) {
	return configOf(opts).NewMappedFileReader(data)
}

// NewFileReader is the function of that name, with c for its options.
func (c Config) NewFileReader(r ReadAtSeeker) (*FileReader, error) {
	size := c.FooterOffset
	if size <= 0 {
		var err error
		size, err = r.Seek(0, io.SeekEnd)
		if err != nil {
			return nil, &wire.Error{Offset: -1, Batch: -1, Err: fmt.Errorf("finding the file's size: %w", eof.Hide(err))}
		}
	}
	return c.openFile(func(cfg wire.ReadConfig) (*wire.File, error) { return wire.OpenFile(r, size, cfg) })
}

// NewMappedFileReader is the function of that name, with c for its options.
func (c Config) NewMappedFileReader(data []byte) (*FileReader, error) {
	if c.FooterOffset > int64(len(data)) {
		return nil, invalidf("footer offset %d is beyond the %d bytes of data", c.FooterOffset, len(data))
	}
	if c.FooterOffset > 0 {
		data = data[:c.FooterOffset]
	}
	return c.openFile(func(cfg wire.ReadConfig) (*wire.File, error) { return wire.OpenFileBytes(data, cfg) })
}

func (c *Config) openFile(open func(wire.ReadConfig) (*wire.File, error)) (*FileReader, error) {
	file, err := open(c.readConfig(new(allocator)))
	if err != nil {
		return nil, err
	}
	f := &FileReader{
		file:     file,
		metadata: importMetadata(file.FooterMetadata()),
		version:  MetadataVersion(file.Version() - 1),
	}
	f.schema, err = c.openImporter(&f.importer, file.Schema())
	if err != nil {
		file.Close()
		return nil, err
	}
	return f, nil
}

// Schema returns the file's schema.
func (f *FileReader) Schema() *arrow.Schema { return f.schema }

// FooterMetadata returns the metadata of the file as a whole.
func (f *FileReader) FooterMetadata() arrow.Metadata { return f.metadata }

// Version returns the version of the footer.
func (f *FileReader) Version() MetadataVersion { return f.version }

// NumRecords returns the number of record batches.
func (f *FileReader) NumRecords() int { return f.file.NumBatches() }

// NumDictionaries returns the number of dictionary messages that the footer lists, deltas
// included.
func (f *FileReader) NumDictionaries() int { return f.file.NumDictionaries() }

// Close releases the current batch and the dictionaries. It leaves the source
// open, and batches that the caller holds stay valid.
func (f *FileReader) Close() error {
	f.setBatch(nil)
	f.importer.close()
	f.file.Close()
	return nil
}

func (f *FileReader) setBatch(b arrow.RecordBatch) {
	if f.batch != nil {
		f.batch.Release()
	}
	f.batch = b
}

// wireBatches is sound to share: a released batch points to no bytes that were shown.
var wireBatches = sync.Pool{New: func() any { return new(wire.Batch) }}

// RecordBatchAt returns batch i, for the caller to release.
func (f *FileReader) RecordBatchAt(i int) (arrow.RecordBatch, error) {
	if err := f.checkIndex(int64(i)); err != nil {
		return nil, err
	}
	b := wireBatches.Get().(*wire.Batch)
	defer wireBatches.Put(b)
	defer b.Release()
	if err := f.file.ReadBatch(i, b); err != nil {
		return nil, err
	}
	return f.record(i, b)
}

// record returns b, which is batch i, with one reference.
func (f *FileReader) record(i int, b *wire.Batch) (arrow.RecordBatch, error) {
	if err := f.prepare(b); err != nil {
		return nil, inBatch(i, err)
	}
	return f.importer.record(b), nil
}

// prepare changes the importer only for the first batch, as a file's dictionaries
// are all read when it is opened.
func (f *FileReader) prepare(b *wire.Batch) *wire.Error {
	f.preparing.Lock()
	defer f.preparing.Unlock()
	return f.importer.prepare(b)
}

func (f *FileReader) checkIndex(i int64) error {
	if i < 0 || i >= int64(f.NumRecords()) {
		return invalidf("%w: there is no batch %d in a file of %d", arrow.ErrIndex, i, f.NumRecords())
	}
	return nil
}

// RecordBatch returns batch i. It is valid until another is read by any method
// but RecordBatchAt, unless it is retained.
func (f *FileReader) RecordBatch(i int) (arrow.RecordBatch, error) {
	batch, err := f.RecordBatchAt(i)
	if err == nil {
		f.setBatch(batch)
	}
	return batch, err
}

// ReadAt is [FileReader.RecordBatch] with a 64-bit index.
func (f *FileReader) ReadAt(i int64) (arrow.RecordBatch, error) {
	if err := f.checkIndex(i); err != nil {
		return nil, err
	}
	return f.RecordBatch(int(i))
}

// Read returns the batches in order, as RecordBatch does, and then [io.EOF].
func (f *FileReader) Read() (arrow.RecordBatch, error) {
	if f.next >= f.NumRecords() {
		return nil, io.EOF
	}
	f.next++
	return f.RecordBatch(f.next - 1)
}

// All yields every batch in order, each valid for one turn of the loop unless it
// is retained. If reading fails, the last pair is a nil batch and the error. It reads
// ahead as [WithReadAhead] allows.
func (f *FileReader) All() iter.Seq2[arrow.RecordBatch, error] {
	return func(yield func(arrow.RecordBatch, error) bool) {
		i := 0
		for b, err := range f.file.All() {
			var batch arrow.RecordBatch
			if err == nil {
				batch, err = f.record(i, b)
			}
			if err != nil {
				yield(nil, err)
				return
			}
			f.setBatch(batch)
			if !yield(batch, nil) {
				return
			}
			i++
		}
	}
}

// Record is an older name.
//
// Deprecated: Use [FileReader.RecordBatch].
func (f *FileReader) Record(i int) (arrow.RecordBatch, error) { return f.RecordBatch(i) }

// RecordAt is an older name.
//
// Deprecated: Use [FileReader.RecordBatchAt].
func (f *FileReader) RecordAt(i int) (arrow.RecordBatch, error) { return f.RecordBatchAt(i) }
