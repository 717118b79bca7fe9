// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"io"
	"iter"

	"github.com/arrowwire/arrowwire/internal/flatbuf"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// File reads the batches of an Arrow file in any order. Its methods are safe for
// concurrent use, but for All, Close and the two Resets.
type File struct {
	src  io.ReaderAt
	data []byte // the file, if src is nil
	size int64

	footer      footer
	footerBytes mem.Scratch
	decoder     Decoder
	store       batchStore // for dictionaries
	batch       Batch      // for All
}

// batchStore is the memory behind one goroutine's reads of a file.
type batchStore struct {
	message        Message
	metadata, body mem.Scratch
	loader         loader
	table          table
}

func (s *batchStore) trim() {
	s.message = Message{}
	s.table.empty()
	s.table.scratch.Trim()
	s.metadata.Trim()
	s.body.Trim()
}

// OpenFile reads the footer and the dictionaries of a file of the given size.
func OpenFile(src io.ReaderAt, size int64, cfg ReadConfig) (*File, error) {
	return openFile(src, nil, size, cfg)
}

// OpenFileBytes is OpenFile for a file in memory, or mapped there. Batches alias
// data, as they do after [Reader.ResetBytes].
func OpenFileBytes(data []byte, cfg ReadConfig) (*File, error) {
	return openFile(nil, data, int64(len(data)), cfg)
}

func openFile(src io.ReaderAt, data []byte, size int64, cfg ReadConfig) (*File, error) {
	f := new(File)
	f.decoder.Configure(cfg)
	if err := f.open(src, data, size); err != nil {
		return nil, err
	}
	return f, nil
}

// Reset opens another file with f's memory, and ends the life of every batch read
// so far. After an error f has no batches.
func (f *File) Reset(src io.ReaderAt, size int64) error { return f.open(src, nil, size) }

// ResetBytes is Reset for a file in memory.
func (f *File) ResetBytes(data []byte) error { return f.open(nil, data, int64(len(data))) }

// Close lets go of the input and the dictionaries, and leaves f without batches.
// It does not close the source, and is needed only with a [ReadConfig.Allocator].
func (f *File) Close() {
	f.batch.Release()
	f.decoder.Reset()
	f.src, f.data, f.store.loader.proved = nil, nil, 0
	f.footer = footer{metadata: f.footer.metadata[:0]}
}

func (f *File) open(src io.ReaderAt, data []byte, size int64) error {
	f.Close()
	f.src, f.data, f.size = src, data, size
	err := f.readFooter()
	if err == nil {
		err = f.readDictionaries()
	}
	if err != nil {
		f.Close()
		return err
	}
	return nil
}

func (f *File) readDictionaries() *Error {
	f.decoder.begin()
	for i := range f.footer.dictionaries.Len() {
		block := f.footer.dictionaries.At(i)
		m, err := f.readBlock(&f.store, block, DictionaryMessage, i)
		if err == nil {
			err = f.decoder.decodeDictionary(m, false)
		}
		release(&f.store.message.Owner)
		if err != nil {
			return err.at(block.Offset, -1)
		}
	}
	f.store.body.Trim()
	return f.decoder.dictionaries.settle(f.decoder.schema)
}

// Schema returns the file's schema.
func (f *File) Schema() *Schema { return f.decoder.schema }

// FooterMetadata returns the metadata of the file as a whole, which is valid until
// a Reset.
func (f *File) FooterMetadata() []KeyValue { return f.footer.metadata }

// Version returns the footer's metadata version, such as 5.
func (f *File) Version() int { return f.footer.version }

// NumBatches returns the number of record batches.
func (f *File) NumBatches() int { return f.footer.batches.Len() }

// NumDictionaries returns the number of dictionary messages, deltas included.
func (f *File) NumDictionaries() int { return f.footer.dictionaries.Len() }

// ReadBatch makes b batch i, and reuses the memory of whatever b was. The batch
// is valid until b is next read into, or f is reset. Each goroutine needs a b of
// its own. An error leaves b empty, and the other batches readable.
func (f *File) ReadBatch(i int, b *Batch) error {
	store, ok := b.store.(*batchStore)
	if !ok {
		store = new(batchStore)
		b.store, b.metadata = store, nil
	}
	b.schema, b.table, b.columns, b.rows = nil, nil, nil, 0
	store.loader.proved = 0 // b may last have read another file
	if i < 0 || i >= f.NumBatches() {
		return invalid("there is no batch %d in a file of %d", i, f.NumBatches())
	}
	block := f.footer.batches.At(i)
	m, err := f.readBlock(store, block, BatchMessage, i)
	if err == nil {
		err = f.decoder.decodeBatch(m, &store.loader, &store.table, b)
	}
	release(&store.message.Owner)
	if err != nil {
		b.Release()
		return err.at(block.Offset, i)
	}
	return nil
}

// All yields the batches in order, each valid for one turn of the loop. If
// reading fails, the last pair is a nil batch and the error.
func (f *File) All() iter.Seq2[*Batch, error] {
	return func(yield func(*Batch, error) bool) {
		for i := range f.NumBatches() {
			if err := f.ReadBatch(i, &f.batch); err != nil {
				yield(nil, err)
				return
			}
			if !yield(&f.batch, nil) {
				return
			}
		}
	}
}

// Messages yields the dictionary and batch messages in the order that they lie
// in the file, without decoding them. Each is valid for one turn of the loop. If
// reading fails, the last pair is a nil message and the error.
func (f *File) Messages() iter.Seq2[*Message, error] {
	return func(yield func(*Message, error) bool) {
		var store batchStore
		defer release(&store.message.Owner)
		dictionaries, batches := f.footer.dictionaries, f.footer.batches
		for d, b := 0, 0; d < dictionaries.Len() || b < batches.Len(); {
			block, kind, next := batches.At(b), BatchMessage, &b
			if b == batches.Len() || d < dictionaries.Len() && dictionaries.At(d).Offset < block.Offset {
				block, kind, next = dictionaries.At(d), DictionaryMessage, &d
			}
			m, err := f.readBlock(&store, block, kind, *next)
			if err != nil {
				yield(nil, err.at(block.Offset, b))
				return
			}
			if *next++; !yield(m, nil) {
				return
			}
		}
	}
}

// readBlock reads the ith message of a kind. A block lies inside the file, so
// its size is no mere claim.
func (f *File) readBlock(s *batchStore, block flatbuf.Block, kind MessageKind, i int) (*Message, *Error) {
	m, cfg := &s.message, &f.decoder.cfg
	release(&m.Owner)
	if !f.footer.holds(block) {
		return nil, invalid("corrupt %v block %d: it lies outside the file", kind, i)
	}
	if err := cfg.Limits.checkMetadata(int64(block.MetadataLength) - prefixSize); err != nil {
		return nil, err
	}
	if err := cfg.Limits.checkBody(block.BodyLength); err != nil {
		return nil, err
	}
	framed, err := f.read("metadata", block.Offset, int(block.MetadataLength), &s.metadata)
	if err != nil {
		return nil, err
	}
	if err := m.parseBlock(framed, block, kind); err != nil {
		return nil, err.about("corrupt %v block %d", kind, i)
	}

	m.Offset = block.Offset
	start := block.Offset + int64(block.MetadataLength)
	if f.src == nil {
		m.Body, m.Stable = f.data[start:start+m.BodySize:start+m.BodySize], true
		return m, f.decoder.admit(m)
	}
	allocator := cfg.Allocator
	if m.Codec != Uncompressed {
		allocator = nil // no batch will point into it
	}
	m.Stable = allocator != nil
	if m.Body, err = allocate(allocator, &s.body, int(m.BodySize), &m.Owner); err != nil {
		return nil, err
	}
	if err := f.readAt("body", m.Body, start); err != nil {
		return nil, err
	}
	return m, f.decoder.admit(m)
}

// parseBlock parses framed metadata, which must be what the footer says it is.
func (m *Message) parseBlock(framed []byte, block flatbuf.Block, kind MessageKind) *Error {
	length, size := parsePrefix(framed)
	metadata := framed[length:]
	if size <= 0 || size > len(metadata) {
		return invalid("its metadata declares %d bytes, where the footer has %d", size, len(metadata))
	}
	if err := m.parse(metadata[:size:size]); err != nil {
		return err
	}
	if m.Kind != kind {
		return invalid("it holds a %v message", m.Kind)
	}
	if size != len(metadata) || m.BodySize != block.BodyLength {
		return invalid("it declares %d and %d bytes of metadata and body, where the footer has %d and %d",
			size, m.BodySize, len(metadata), block.BodyLength)
	}
	return nil
}

// read returns n bytes that lie inside the file: in place, or in scratch.
func (f *File) read(part string, offset int64, n int, scratch *mem.Scratch) ([]byte, *Error) {
	if f.src == nil {
		return f.data[offset : offset+int64(n)], nil
	}
	data := scratch.Take(n)
	return data, f.readAt(part, data, offset)
}

func (f *File) readAt(part string, dst []byte, offset int64) *Error {
	n, err := f.src.ReadAt(dst, offset)
	if n == len(dst) {
		return nil
	}
	if err == nil {
		err = io.ErrUnexpectedEOF
	}
	return readError(part, n, len(dst), err)
}
