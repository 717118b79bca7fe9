// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"io"
	"iter"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// Survey is for tools that describe or check a file, such as the command. It starts with
// just the footer, so that a question costs only the bytes that answer it. It is not safe
// for concurrent use.
type Survey struct{ file *File }

// SurveyFile reads the footer of a file of the given size. It does not use an allocator.
func SurveyFile(src io.ReaderAt, size int64, cfg ReadConfig) (*Survey, error) {
	cfg.Allocator = nil
	f := newFile(cfg)
	if err := f.openIndex(src, nil, size); err != nil {
		return nil, err
	}
	return &Survey{file: f}, nil
}

// Schema is [File.Schema].
func (s *Survey) Schema() *Schema { return s.file.Schema() }

// FooterMetadata is [File.FooterMetadata].
func (s *Survey) FooterMetadata() []KeyValue { return s.file.FooterMetadata() }

// NumBatches is [File.NumBatches].
func (s *Survey) NumBatches() int { return s.file.NumBatches() }

// BatchLen is [File.BatchLen].
func (s *Survey) BatchLen(i int) (int, error) { return s.file.BatchLen(i) }

// Headers yields the dictionary and batch messages without their bodies, in the order that
// they lie in the file. Each is valid for one turn of the loop. If reading fails, the last
// pair is a nil message and the error.
func (s *Survey) Headers() iter.Seq2[*Message, error] {
	f := s.file
	return func(yield func(*Message, error) bool) {
		var store batchStore
		var lender lender
		defer lender.endLoans()
		dictionaries, batches := f.footer.dictionaries, f.footer.batches
		var d, b int // how many of each have been yielded
		for d < dictionaries.Len() || b < batches.Len() {
			kind, block, i := BatchMessage, batches.At(b), b
			if b == batches.Len() || d < dictionaries.Len() && dictionaries.At(d).Offset < block.Offset {
				kind, block, i = DictionaryMessage, dictionaries.At(d), d
			}
			m := &store.message
			if err := f.readMetadata(&store, block, kind, i); err != nil {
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

// Open reads the dictionaries, and returns the file. Only one call of Open or Check is allowed.
func (s *Survey) Open() (*File, error) {
	if err := s.file.readDictionaries(nil); err != nil {
		return nil, err
	}
	return s.file, nil
}

// Check reads and decodes the dictionaries and then the batches, each once, up to the first
// that fails. It shows visit each sound message, which is valid during that call.
func (s *Survey) Check(visit func(*Message)) error {
	if err := s.file.readDictionaries(visit); err != nil {
		return err
	}
	var b Batch
	for i := range s.NumBatches() {
		if err := s.file.ReadBatch(i, &b); err != nil {
			return err
		}
		visit(&b.store.(*batchStore).message)
	}
	return nil
}

// BodyLoader is for tools that read some columns of a stream with random access. It reads
// what [MessageReader.SkipBody] passed over, as a [File] would: only the buffers that are
// needed. The zero value is ready.
type BodyLoader struct{ file File }

// Load returns m with a body for a [Decoder] whose schema is s, and for nothing else. The
// whole body starts at the given offset of input. The result is valid until the next call,
// and while m is.
func (l *BodyLoader) Load(s *Schema, m *Message, input io.ReaderAt, start int64) (*Message, error) {
	p := s.planOf(m)
	if p == nil {
		return m, nil
	}
	l.file.src = input
	l.file.store.message = *m
	if err := l.file.readRanges(&l.file.store, p, start); err != nil {
		return nil, err.at(m.Offset, -1)
	}
	return &l.file.store.message, nil
}
