// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"io"
	"iter"
	"slices"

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
	selected       selectedBuffers
	loader         loader
	table          table
}

func (s *batchStore) trim() {
	s.message = Message{}
	s.loader.trim()
	s.table.empty()
	s.table.scratch.Trim()
	s.metadata.Trim()
	s.body.Trim()
}

// OpenFile reads the footer and the dictionaries of a file of the given size. With
// [ReadConfig.Columns], only those columns' buffers and dictionaries are ever read,
// and what lies between two buffers that are at most 16 KiB apart.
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

// Close lets go of the input and the dictionaries, ends the life of every batch read so
// far, and leaves f without batches. It does not close the source, and is needed only
// with a [ReadConfig.Allocator].
func (f *File) Close() {
	f.batch.Release()
	f.decoder.Reset()
	f.src = nil
	f.data = nil
	f.store.loader.proved = 0
	clear(f.footer.metadata)
	f.footer = footer{metadata: f.footer.metadata[:0]}
}

func (f *File) open(src io.ReaderAt, data []byte, size int64) error {
	f.Close()
	f.src = src
	f.data = data
	f.size = size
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
		m, err := f.readSelected(&f.store, block, DictionaryMessage, i)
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
// a Reset or Close.
func (f *File) FooterMetadata() []KeyValue { return slices.Clip(f.footer.metadata) }

// Version returns the footer's metadata version, such as 5.
func (f *File) Version() int { return f.footer.version }

// NumBatches returns the number of record batches.
func (f *File) NumBatches() int { return f.footer.batches.Len() }

// NumDictionaries returns the number of dictionary messages, deltas included.
func (f *File) NumDictionaries() int { return f.footer.dictionaries.Len() }

// ReadBatch makes b batch i, and reuses the memory of whatever b was. The batch
// is valid until b is next read into, or f is reset or closed. Each goroutine needs a b of
// its own. An error leaves b empty, and the other batches readable.
func (f *File) ReadBatch(i int, b *Batch) error {
	store, ok := b.store.(*batchStore)
	if !ok {
		store = new(batchStore)
	}
	*b = Batch{store: store}
	store.loader.lent.end()
	store.loader.proved = 0 // b may last have read another file
	if i < 0 || i >= f.NumBatches() {
		return invalid("there is no batch %d in a file of %d", i, f.NumBatches())
	}
	block := f.footer.batches.At(i)
	m, err := f.readSelected(store, block, BatchMessage, i)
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
		var lender lender
		defer lender.endLoans()
		defer release(&store.message.Owner)
		dictionaries, batches := f.footer.dictionaries, f.footer.batches
		var d, b int // how many of each have been yielded
		for d < dictionaries.Len() || b < batches.Len() {
			kind, block, i := BatchMessage, batches.At(b), b
			if b == batches.Len() || d < dictionaries.Len() && dictionaries.At(d).Offset < block.Offset {
				kind, block, i = DictionaryMessage, dictionaries.At(d), d
			}
			m, err := f.readBlock(&store, block, kind, i)
			if err != nil {
				yield(nil, err.at(block.Offset, b))
				return
			}
			if mem.Scrambling {
				lender.lendMessage(m)
			}
			if !yield(m, nil) {
				return
			}
			lender.endLoans()
			if kind == BatchMessage {
				b++
			} else {
				d++
			}
		}
	}
}
