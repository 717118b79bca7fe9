// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package input

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"sort"

	"github.com/arrowwire/arrowwire/wire"
)

const (
	headSize     = 8  // the magic and its padding
	maxHeadSize  = 64 // arrow-rs pads to this
	continuation = "\xFF\xFF\xFF\xFF"
	// maxBareSchema bounds the search for the end of a schema that has no length.
	maxBareSchema = 64 << 20
)

var errNoLeadingSchema = errors.New("it does not start with a schema either (arrow-js puts that only in the footer)")

// wreck reads a file without its footer, as the stream that lies inside it.
type wreck struct {
	in      *Input
	cause   error // why the footer is of no use
	schema  *wire.Message
	start   int64 // of the message after the schema
	decoder wire.Decoder
	part    *Part
}

func (in *Input) salvage(cause error) (*Part, error) {
	w := &wreck{in: in, cause: cause}
	var err error
	if w.schema, w.start, err = in.leadingSchema(); errors.Is(err, errNoLeadingSchema) {
		return nil, fmt.Errorf("%w; %w", cause, err)
	} else if err != nil {
		return nil, err
	}
	w.decoder.Configure(in.Read)
	if _, err := w.decoder.Decode(w.schema); err != nil {
		return nil, err
	}
	w.part = &Part{Number: 1, IsFile: true, Schema: w.decoder.Schema(), Batches: w.batches, Messages: w.messages}
	return w.part, nil
}

// frame returns the messages of a file from start on.
func (in *Input) frame(start int64) *framer {
	f, size := new(framer), in.file.Size()-start
	in.Bar.Restart(in.file.Size())
	f.reset(bufio.NewReaderSize(countingReader{io.NewSectionReader(in.file, start, size), in.Bar}, bufferSize), start, in.Read)
	return f
}

// head returns up to n bytes of a file from start on.
func (in *Input) head(start, n int64) ([]byte, error) {
	return io.ReadAll(io.NewSectionReader(in.file, start, n))
}

// leadingSchema returns the schema at the start of a file, and where the next
// message starts.
func (in *Input) leadingSchema() (*wire.Message, int64, error) {
	head, err := in.head(0, maxHeadSize+headSize)
	if err != nil {
		return nil, 0, err
	}
	start := headSize
	for start < len(head) && bytes.HasPrefix(head[start:], make([]byte, headSize)) {
		start += headSize
	}
	f := in.frame(int64(start))
	m, err := f.Next()
	switch {
	case err == nil && m.Kind == wire.SchemaMessage:
		return m, f.offset(), nil
	case err == nil || errors.Is(err, io.EOF):
		return nil, 0, errNoLeadingSchema
	case bytes.HasPrefix(head[start:], []byte(continuation)):
		return nil, 0, err
	}
	return in.bareSchema(int64(start))
}

// bareSchema reads a schema without a length prefix, as polars writes it. It ends
// at the first marker after the shortest run of bytes that decodes.
func (in *Input) bareSchema(start int64) (*wire.Message, int64, error) {
	m := new(wire.Message)
	decodes := func(data []byte) bool {
		if m.Parse(data) != nil || m.Kind != wire.SchemaMessage {
			return false
		}
		var d wire.Decoder
		d.Configure(wire.ReadConfig{Limits: in.Read.Limits})
		_, err := d.Decode(m)
		return err == nil
	}
	for size := int64(bufferSize); size <= maxBareSchema; size *= 4 {
		data, err := in.head(start, size)
		if err != nil {
			return nil, 0, err
		}
		isRest := int64(len(data)) < size
		if decodes(data) {
			end := sort.Search(len(data), func(n int) bool { return decodes(data[:n]) })
			gap := bytes.Index(data[end:], []byte(continuation))
			if gap < 0 && !isRest {
				continue
			} else if gap < 0 {
				gap = len(data) - end
			}
			err := m.Parse(data[:end+gap])
			m.Offset = start
			return m, start + int64(end+gap), err
		}
		if isRest {
			break
		}
	}
	return nil, 0, errNoLeadingSchema
}

// messages decodes nothing, as a file's dictionaries may follow its batches.
func (w *wreck) messages(bool) iter.Seq2[*wire.Message, error] {
	return func(yield func(*wire.Message, error) bool) {
		f := w.in.frame(w.start)
		m, err := w.schema, error(nil)
		for ; err == nil; m, err = f.Next() {
			if !yield(m, nil) {
				return
			}
		}
		w.part.EndMarker = f.endMarker
		yield(nil, w.end(err))
	}
}

// end returns the error to report after the last message.
func (w *wreck) end(err error) error {
	if errors.Is(err, io.EOF) {
		return w.cause
	}
	return Wrap("the file has no usable footer", err)
}

func (w *wreck) batches(yield func(*wire.Batch, error) bool) {
	end, err := w.readDictionaries()
	if IsDamage(err) || errors.Is(err, io.EOF) {
		err = decodeAll(w.part, &w.decoder, &batchesOnly{w.in.frame(w.start), end, err}, yield)
	}
	if err != nil {
		yield(nil, w.end(err))
	}
}

// readDictionaries is a first pass, as polars writes them after the batches. It
// returns where the usable messages end, and why.
func (w *wreck) readDictionaries() (int64, error) {
	f, seen := w.in.frame(w.start), map[int64]bool{}
	for {
		offset := f.offset()
		m, err := f.Next()
		if err != nil {
			return offset, err
		}
		if m.Kind == wire.BatchMessage {
			continue
		}
		if m.Kind != wire.DictionaryMessage {
			return offset, invalid(offset, fmt.Sprintf("unexpected %v message", m.Kind))
		}
		if seen[m.DictionaryID] && !m.Delta {
			return offset, invalid(offset, fmt.Sprintf("a file cannot replace dictionary %d", m.DictionaryID))
		}
		seen[m.DictionaryID] = true
		if _, err := w.decoder.Decode(m); err != nil {
			return offset, err
		}
	}
}

// batchesOnly yields the batch messages before end, and then err.
type batchesOnly struct {
	*framer
	end int64
	err error
}

func (b *batchesOnly) Next() (*wire.Message, error) {
	for b.offset() < b.end {
		if m, err := b.framer.Next(); err != nil || m.Kind == wire.BatchMessage {
			return m, err
		}
	}
	return nil, b.err
}
