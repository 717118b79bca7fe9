// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/arrowwire/arrowwire/internal/flatbuf"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// This file reads the parts of a file that its footer does not list.

// errLeftOut says that reading by the footer would lose batches.
var errLeftOut = errors.New("left out")

// A section is one of the footer's blocks, with the gap before it. Most files have no gaps
// but for their end marker. One whose dictionary grew has the deltas there.
//
//	ARROW1  schema | delta  batch | batch | end marker  dictionary | footer
//	                 '-gap-'                '--- gap --'
type section struct {
	indexEntry
	number        int   // among the blocks of its kind
	batchesBefore int   // in the order that they lie
	gapStart      int64 // or zero if that is unknown
}

// sections returns them in the order that they lie. The footer itself makes the last.
func (f *File) sections() []section {
	var all []section
	for i, e := range f.indexByFooter().entries {
		if e.isBatch() {
			i -= f.NumDictionaries()
		}
		all = append(all, section{indexEntry: e, number: i})
	}
	slices.SortStableFunc(all, func(a, b section) int { return cmp.Compare(a.block.Offset, b.block.Offset) })
	all = append(all, section{indexEntry: indexEntry{block: flatbuf.Block{Offset: f.footer.start}}})
	for i := 1; i < len(all); i++ {
		previous := &all[i-1]
		all[i].batchesBefore = previous.batchesBefore
		if previous.isBatch() {
			all[i].batchesBefore++
		}
		if f.footer.holds(previous.block) {
			all[i].gapStart = bodyStart(previous.block) + previous.block.BodyLength
		}
	}
	return all
}

// readGap hands each dictionary message in the gap of a section to use. If that is nil, it
// reads no body. Any other message is an error.
func (s *Survey) readGap(sec section, use func(*Message) *Error) *Error {
	f := s.file
	size := min(sec.block.Offset, f.footer.start) - sec.gapStart
	if sec.gapStart == 0 || size <= 0 {
		return nil
	}
	r := MessageReader{
		SkipBody: func(*Message) bool { return use == nil },
		src:      skipper{io.NewSectionReader(f.src, sec.gapStart, size)},
		offset:   sec.gapStart,
		// This admits both framings, and zeros that pad the last gap.
		oldFraming: true,
	}
	r.Configure(ReadConfig{Limits: f.decoder.cfg.Limits})
	for {
		m, failed := r.Next()
		err, _ := errors.AsType[*Error](failed)
		endsEarly := r.endMarker > 0 && sec.batchesBefore < f.NumBatches()
		startsWithEmptyFile := endsEarly && sec == s.sections[0] && r.offset-r.endMarker == prefixSize
		switch {
		case startsWithEmptyFile || m != nil && m.Kind == BatchMessage:
			const text = "the footer leaves out batches, as when a file was appended to another"
			return newError(text, ErrInvalid, errLeftOut).at(sec.gapStart, -1)
		case endsEarly:
			return invalid("the messages end before the last batch").at(r.endMarker, -1)
		case m == nil:
			return err
		case m.Kind != DictionaryMessage:
			return invalid("unexpected %v message", m.Kind).at(m.Offset, -1)
		case use != nil:
			if err := use(m); err != nil {
				return err.at(m.Offset, -1)
			}
		}
	}
}

// skipper lets a [MessageReader] jump over a body.
type skipper struct{ *io.SectionReader }

func (s skipper) Discard(n int) (int, error) {
	if end, _ := s.Seek(int64(n), io.SeekCurrent); end > s.Size() {
		return n - int(end-s.Size()), io.EOF
	}
	return n, nil
}

// refuseJoined refuses a file that was appended to something else. Its footer counts from
// its own start, so it points into what came before, and may well fit that.
//
// The blocks then seem to end long before the footer, by just the offset of the file's own
// start. One small read there finds it, and a sound file needs none.
func (f *File) refuseJoined() *Error {
	var listed int64
	for _, blocks := range [...]flatbuf.BlockVector{f.footer.dictionaries, f.footer.batches} {
		for i := range blocks.Len() {
			if b := blocks.At(i); f.footer.holds(b) {
				listed = max(listed, bodyStart(b)+b.BodyLength)
			}
		}
	}
	gap, ownPart := f.footer.start-listed, int64(maxHeadSize+prefixSize) // padding, and the end marker
	if gap <= prefixSize {
		return nil
	}
	if listed == 0 { // so the schema message is in the gap too, and is about as long as the footer
		ownPart += 2 * (f.size - f.footer.start)
	}
	from := max(0, gap-ownPart)
	var scratch mem.Scratch
	defer scratch.Free()
	near, err := f.read("file", from, int(min(gap+prefixSize, f.footer.start)-from), &scratch)
	if err != nil {
		return err
	}
	at := bytes.LastIndex(near, []byte(fileHead))
	for listed == 0 && at >= 0 && !isSeam(near, at) { // but a name in the schema
		at = bytes.LastIndex(near[:at], []byte(fileHead))
	}
	if at < 0 || from+int64(at) == 0 {
		return nil
	}
	return errJoinedFile().at(from+int64(at), -1)
}

// isSeam reports whether a file ends before the magic at data[at], or a message follows it.
func isSeam(data []byte, at int) bool {
	return bytes.HasSuffix(data[:at], []byte(fileMagic)) || bytes.HasPrefix(data[at:], []byte(fileHead+continuationWord))
}

// walkFrom returns a walk that reads hardly more than it passes.
func (f *File) walkFrom(offset int64) *messageWalk {
	rest := io.NewSectionReader(f.src, offset, f.size-offset)
	return newMessageWalk(bufio.NewReaderSize(rest, prefixSize), offset, f.decoder.cfg.Limits)
}

// leadingSchema returns the schema message at the start of the file, and a walk of what
// follows it. The message is nil if the file starts with another kind.
func (f *File) leadingSchema() (*Message, *messageWalk, error) {
	walk := f.walkFrom(0)
	walk.pass(headSize(walk.hold(maxHeadSize + prefixSize)))
	walk.reader.start = walk.offset
	prefix, _ := parsePrefix(walk.look(0, prefixSize))
	m, size, err := walk.load()
	switch {
	case m != nil && m.Kind == SchemaMessage:
		m = new(*m) // as the walk reuses its own
	case prefix == oldPrefixSize:
		if m, err = walk.loadBareSchema(); err != nil {
			return nil, nil, err
		}
		size = len(m.Metadata)
	case err != nil:
		return nil, nil, err
	default:
		return nil, walk, nil
	}
	walk.firstSchema = m.Metadata
	walk.pass(size)
	return m, walk, nil
}

func (w *messageWalk) loadBareSchema() (*Message, *Error) {
	w.reader.oldFraming = false
	limits := &w.reader.limits
	for size := int64(1 << 10); ; size *= 2 {
		data := w.hold(int(min(size, limits.MetadataSize)))
		if m := parseBareSchema(data, limits.Depth); m != nil {
			m.Offset = w.offset
			return m, nil
		}
		if int64(len(data)) < size {
			return nil, cmp.Or(w.sourceError(), invalid("it does not start with a whole schema either"))
		}
	}
}
