// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"io"
	"iter"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/arrowwire/arrowwire/internal/columnar"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// File reads the batches of an Arrow file in any order. Its methods are safe for
// concurrent use, but for All, Range, Close and the two Resets.
type File struct {
	src  io.ReaderAt
	data []byte // the file, if src is nil
	size int64

	footer      footer
	footerBytes mem.Scratch
	decoder     Decoder
	store       batchStore // for dictionaries
	batch       Batch      // for All and Range
	closings    int        // lets a scan see that its own loop has closed the file

	// compressed says that the last block was. The next is taken to be alike, since its
	// memory must be chosen before its metadata is known.
	compressed atomic.Bool

	calls    chan struct{}  // has a token for each ReadAt in flight; nil without read-ahead
	fetching sync.WaitGroup // the goroutines of scans
}

// batchStore is the memory behind one goroutine's reads of a file.
type batchStore struct {
	message        Message
	metadata, body mem.Scratch
	selected       selectedBuffers
	loader         loader
	table          columnar.Table
	abandoned      atomic.Bool // by the scan that it reads ahead for
}

func (s *batchStore) trim() {
	s.message = Message{}
	s.loader.trim()
	s.table.Clear()
	s.table.Scratch.Trim()
	s.metadata.Trim()
	s.body.Trim()
}

// OpenFile reads the footer of a file of the given size, in at most three calls of src,
// and then its dictionaries. Each dictionary and each batch takes one call.
//
// With [ReadConfig.Columns], only those columns' buffers and dictionaries are ever read,
// and what lies between two buffers that are at most 16 KiB apart. A batch then takes a
// call for its metadata, and one for each such range.
func OpenFile(src io.ReaderAt, size int64, cfg ReadConfig) (*File, error) {
	return openFile(src, nil, size, cfg)
}

// OpenFileBytes is OpenFile for a file in memory, or mapped there. Batches alias
// data, as they do after [Reader.ResetBytes].
func OpenFileBytes(data []byte, cfg ReadConfig) (*File, error) {
	return openFile(nil, data, int64(len(data)), cfg)
}

// ReadFile is OpenFile for a source without random access, such as a pipe. A file's index
// is at its end, so all of it is read into memory, up to [Limits.BodySize].
func ReadFile(src io.Reader, cfg ReadConfig) (*File, error) {
	limit := cfg.Limits.resolved().BodySize
	data, err := io.ReadAll(io.LimitReader(src, limit+1))
	switch size := int64(len(data)); {
	case ranOut(err):
		return nil, cutShort("truncated file", err).at(size, -1)
	case err != nil:
		return nil, failure("reading the file", err).at(size, -1)
	case size > limit:
		return nil, overLimit("a file without random access is held in memory, and its size of at least", size, limit, "BodySize")
	}
	return OpenFileBytes(data, cfg)
}

func openFile(src io.ReaderAt, data []byte, size int64, cfg ReadConfig) (*File, error) {
	f := newFile(cfg)
	if err := f.open(src, data, size); err != nil {
		return nil, err
	}
	return f, nil
}

func newFile(cfg ReadConfig) *File {
	f := new(File)
	f.decoder.Configure(cfg)
	if cfg.ReadAhead > 1 {
		f.calls = make(chan struct{}, cfg.ReadAhead)
	}
	return f
}

// Reset opens another file with f's memory, and ends the life of every batch read
// so far. After an error f has no batches.
func (f *File) Reset(src io.ReaderAt, size int64) error { return f.open(src, nil, size) }

// ResetBytes is Reset for a file in memory.
func (f *File) ResetBytes(data []byte) error { return f.open(nil, data, int64(len(data))) }

// Close lets go of the input and the dictionaries, ends the life of every batch read so
// far, and leaves f without batches. It does not close the source, and is needed only
// with a [ReadConfig.Allocator].
func (f *File) Close() {
	f.fetching.Wait()
	f.closings++
	f.compressed.Store(false)
	f.batch.Release()
	f.decoder.Reset()
	f.src = nil
	f.data = nil
	f.store.loader.proved = 0
	clear(f.footer.metadata)
	f.footer = footer{metadata: f.footer.metadata[:0]}
}

func (f *File) open(src io.ReaderAt, data []byte, size int64) error {
	err := f.openIndex(src, data, size)
	if err == nil {
		err = f.readDictionaries(nil)
	}
	if err != nil {
		f.Close()
		return err
	}
	return nil
}

// openIndex is all of opening but the dictionaries.
func (f *File) openIndex(src io.ReaderAt, data []byte, size int64) *Error {
	f.Close()
	f.src = src
	f.data = data
	f.size = size
	if err := f.readFooter(); err != nil {
		return err
	}
	return f.refuseJoined()
}

// readDictionaries shows each sound message to visit, unless that is nil.
func (f *File) readDictionaries(visit func(*Message)) (failed *Error) {
	f.decoder.begin()
	if s := f.decoder.schema; s.plan.skipsColumns() && len(s.dictionaries) == 0 {
		return nil
	}
	f.scan(&f.store, DictionaryMessage, 0, f.NumDictionaries(), func(i int, err *Error) bool {
		if err == nil {
			err = f.decoder.decodeDictionary(&f.store.message, false)
		}
		if err == nil && visit != nil {
			visit(&f.store.message)
		}
		release(&f.store.message.Owner)
		if err != nil {
			failed = err.at(f.footer.dictionaries.At(i).Offset, -1)
		}
		return err == nil
	})
	f.store.body.Trim()
	if failed != nil {
		return failed
	}
	return f.decoder.dictionaries.settle(f.decoder.schema)
}

// Schema returns the file's schema.
func (f *File) Schema() *Schema { return f.decoder.schema }

// FooterMetadata returns the metadata of the file as a whole, which is valid until
// a Reset or Close.
func (f *File) FooterMetadata() []KeyValue { return slices.Clip(f.footer.metadata) }

// Version returns the footer's metadata version, such as 5.
func (f *File) Version() int { return f.footer.version }

// NumBatches returns the number of record batches.
func (f *File) NumBatches() int { return f.footer.batches.Len() }

// NumDictionaries returns the number of dictionary messages that the footer lists, deltas
// included.
func (f *File) NumDictionaries() int { return f.footer.dictionaries.Len() }

// BatchLen returns the rows of batch i. It reads only the batch's metadata, in one call.
func (f *File) BatchLen(i int) (int, error) {
	if err := f.checkIndex(i); err != nil {
		return 0, err
	}
	s := headerStores.Get().(*batchStore)
	defer headerStores.Put(s)
	defer s.trim()
	block := f.footer.batches.At(i)
	err := f.readMetadata(s, block, BatchMessage, i)
	if rows := s.message.Rows; err == nil && (rows < 0 || rows > math.MaxInt) {
		err = invalid("batch has %d rows", rows)
	}
	if err != nil {
		return 0, err.at(block.Offset, i)
	}
	return int(s.message.Rows), nil
}

// headerStores is sound to share: only a number leaves BatchLen, and a trimmed store
// points into no file.
var headerStores = sync.Pool{New: func() any { return new(batchStore) }}

func (f *File) checkIndex(i int) *Error {
	if i < 0 || i >= f.NumBatches() {
		return invalid("there is no batch %d in a file of %d", i, f.NumBatches())
	}
	return nil
}

// ReadBatch makes b batch i, and reuses the memory of whatever b was. The batch
// is valid until b is next read into, or f is reset or closed. Each goroutine needs a b of
// its own. An error leaves b empty, and the other batches readable.
func (f *File) ReadBatch(i int, b *Batch) error {
	s := emptyForReading(b)
	if err := f.checkIndex(i); err != nil {
		return err
	}
	return f.decodeInto(b, i, f.readSelected(s, BatchMessage, i))
}

// emptyForReading ends the life of b's rows, and returns the memory that it keeps.
func emptyForReading(b *Batch) *batchStore {
	s, ok := b.store.(*batchStore)
	if !ok {
		s = new(batchStore)
	}
	*b = Batch{store: s}
	s.loader.lent.end()
	s.loader.proved = 0 // b may last have read another file
	return s
}

// decodeInto makes b batch i, whose message is in b's store unless reading it gave err.
func (f *File) decodeInto(b *Batch, i int, err *Error) error {
	s := emptyForReading(b)
	if err == nil {
		err = f.decoder.decodeBatch(&s.message, &s.loader, &s.table, b)
	}
	release(&s.message.Owner)
	if err != nil {
		b.Release()
		return err.at(f.footer.batches.At(i).Offset, i)
	}
	return nil
}

// All yields the batches in order, each valid for one turn of the loop. If
// reading fails, the last pair is a nil batch and the error. It reads ahead as
// [ReadConfig.ReadAhead] allows, and a loop that ends early waits for the calls in flight.
func (f *File) All() iter.Seq2[*Batch, error] {
	return func(yield func(*Batch, error) bool) { f.yieldRange(0, f.NumBatches(), yield) }
}

// Range is All for the batches from from up to to.
func (f *File) Range(from, to int) iter.Seq2[*Batch, error] {
	return func(yield func(*Batch, error) bool) { f.yieldRange(from, to, yield) }
}

func (f *File) yieldRange(from, to int, yield func(*Batch, error) bool) {
	if from < 0 || from > to || to > f.NumBatches() {
		yield(nil, invalid("there are no batches from %d up to %d in a file of %d", from, to, f.NumBatches()))
		return
	}
	closings := f.closings
	f.scan(emptyForReading(&f.batch), BatchMessage, from, to, func(i int, readErr *Error) bool {
		if err := f.decodeInto(&f.batch, i, readErr); err != nil {
			yield(nil, err)
			return false
		}
		goesOn := yield(&f.batch, nil)
		if goesOn && f.closings != closings && i+1 < to {
			yield(nil, invalid("the file was closed or reset during its scan"))
			return false
		}
		return goesOn
	})
}
