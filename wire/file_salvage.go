// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/arrowwire/arrowwire/internal/flatbuf"
)

// A file says twice where its messages are: in its footer, and by their framing.
// Salvage makes an index of each, and reads the messages through the better one.

// fileIndex lists the dictionaries and batches of a file.
type fileIndex struct {
	entries []indexEntry
	// spare is for a footer that lists a grown dictionary whole. It has the framing's
	// dictionaries and deltas, which serve if that one is damaged.
	spare []indexEntry

	end       int64  // by which every message ends
	endMarker int64  // where it lies, or zero
	footerEnd int64  // of a footer and its magic that follow the end marker, or zero
	ending    *Error // why the file does not end as it should
}

type indexEntry struct {
	kind  MessageKind
	block flatbuf.Block
}

func (e indexEntry) isBatch() bool      { return e.kind == BatchMessage }
func (e indexEntry) isDictionary() bool { return e.kind == DictionaryMessage }

// SalvageFile finds the schema and the messages of a file of the given size. It
// goes by the footer, unless that is damaged or missing, leaves out the first or last
// batches, or disagrees with messages that run unbroken to an end marker, as when
// a file was written over a longer one. It then goes by the messages, and
// [Salvager.All] ends with the reason.
func SalvageFile(src io.ReaderAt, size int64, cfg ReadConfig) (*Salvager, error) {
	cfg.Allocator = nil
	f := &File{src: src, size: size}
	f.decoder.Configure(cfg)
	distrust := f.readFooter()
	if distrust == nil {
		distrust = f.refuseJoined()
	}
	if distrust != nil && (!isDamage(distrust) || errors.Is(distrust, errUnknownColumn)) {
		return nil, distrust
	}

	leading, walk, startErr := f.leadingSchema()
	index := new(fileIndex)
	if startErr == nil {
		index = f.indexByFraming(walk)
	}
	if distrust == nil {
		listed := f.indexByFooter()
		if distrust = f.disagreement(listed, index); distrust == nil {
			index = listed
			walk = nil
		}
	}
	if distrust != nil {
		if startErr != nil {
			return nil, explainNoSchema(distrust, startErr)
		}
		if err := f.recoverSchema(leading, index, distrust); err != nil {
			return nil, err
		}
		if broken := index.ending; broken != nil {
			distrust = newError("the file has no usable footer: "+unprefixed(broken), broken)
		}
		index.ending = distrust
	}
	return &Salvager{
		schema: f.decoder.schema, schemaMessage: leading, footerMetadata: cloneMetadata(f.footer.metadata),
		decoder: newSalvageDecoder(&f.decoder), walk: walk, file: f, first: index,
	}, nil
}

// recoverSchema takes the schema from the footer that closes the framed messages,
// which need not be the one at the end of the input, or else from the file's start.
func (f *File) recoverSchema(leading *Message, framed *fileIndex, distrust *Error) error {
	if framed.footerEnd > 0 {
		size := f.size
		f.size = framed.footerEnd
		err := f.readFooter()
		f.size = size
		if err == nil {
			return nil
		}
	}
	f.footer.metadata = nil
	if leading == nil {
		return explainNoSchema(distrust, invalid("it does not start with a schema either (arrow-js puts that only in the footer)"))
	}
	f.decoder.Reset()
	_, err := f.decoder.Decode(leading)
	return err
}

// explainNoSchema says why neither end of a file gives its schema.
func explainNoSchema(atEnd *Error, atStart error) error {
	if !isDamage(atStart) {
		return atStart
	}
	atEnd.Err = fmt.Errorf("%w; %s", atEnd.Err, unprefixed(atStart))
	return atEnd
}

func (f *File) indexByFooter() *fileIndex {
	index := &fileIndex{end: f.footer.start}
	for i := range f.footer.dictionaries.Len() {
		index.entries = append(index.entries, indexEntry{kind: DictionaryMessage, block: f.footer.dictionaries.At(i)})
	}
	for i := range f.footer.batches.Len() {
		index.entries = append(index.entries, indexEntry{kind: BatchMessage, block: f.footer.batches.At(i)})
	}
	return index
}

// indexByFraming walks to the end of a file's stream, and over any whole dictionaries that
// follow it.
func (f *File) indexByFraming(walk *messageWalk) *fileIndex {
	index := new(fileIndex)
	m, err := walk.next()
	for ; m != nil; m, err = walk.next() {
		head := walk.offset - m.BodySize - m.Offset
		block := flatbuf.Block{Offset: m.Offset, MetadataLength: int32(head), BodyLength: m.BodySize}
		index.entries = append(index.entries, indexEntry{kind: m.Kind, block: block})
	}
	index.end = walk.offset
	index.endMarker = walk.endMarker
	index.ending = err
	if index.endMarker == 0 {
		return index
	}
	for bytes.HasPrefix(walk.look(0, prefixSize), []byte(continuationWord)) {
		m, size, _ := walk.load()
		if m == nil || m.Kind != DictionaryMessage || walk.hidesRestart(size) {
			break
		}
		walk.pass(size)
	}
	index.footerEnd = f.endOfFooterAt(walk.offset)
	return index
}

// endOfFooterAt returns the end of the magic that closes a footer at start, or
// zero if none starts there.
func (f *File) endOfFooterAt(start int64) int64 {
	walk := f.walkFrom(start)
	for size := searchChunk; ; size *= 2 {
		data := walk.hold(size)
		if magic := bytes.Index(data, []byte(fileMagic)); magic >= 0 {
			if magic < 4 || int64(le.Uint32(data[magic-4:])) != int64(magic-4) {
				return 0
			}
			return start + int64(magic+len(fileMagic))
		}
		if len(data) < size || int64(size) > f.decoder.cfg.Limits.MetadataSize {
			return 0
		}
	}
}

// disagreement returns the reason to believe the framing and not the footer, if there is
// one. Otherwise it completes listed with what only the framing knows.
func (f *File) disagreement(listed, framed *fileIndex) *Error {
	firstBatch, lastBatch := int64(math.MaxInt64), int64(-1)
	isListed := map[indexEntry]bool{}
	markerIsListed := false
	for _, e := range listed.entries {
		if e.isBatch() {
			firstBatch, lastBatch = min(firstBatch, e.block.Offset), max(lastBatch, e.block.Offset)
		}
		isListed[e] = true
		markerIsListed = markerIsListed || e.block.Offset == framed.endMarker
	}

	// Damage to a message's length can forge an end marker, but no footer after it.
	unbroken := framed.footerEnd > 0 || framed.endMarker > 0 && !markerIsListed
	if unbroken && (framed.footerEnd > 0 && framed.footerEnd < f.size || !sameMessages(listed.entries, framed)) {
		return invalid("the footer disagrees with the messages, which are whole up to their end marker at byte %d "+
			"and are believed instead; the file may have been written over a longer one", framed.endMarker)
	}
	for _, e := range framed.entries {
		if e.isBatch() && (e.block.Offset > lastBatch || framed.end < firstBatch) {
			return invalid("the footer leaves out a batch").at(e.block.Offset, -1)
		}
		if e.isDictionary() && !isListed[e] && listed.spare == nil {
			listed.spare = slices.Concat(without(framed.entries, indexEntry.isBatch), without(listed.entries, indexEntry.isDictionary))
		}
	}
	listed.endMarker = framed.endMarker
	return nil
}

// sameMessages lets a footer list the messages in any order, and list dictionaries that
// follow the end marker in place of those before it.
func sameMessages(listed []indexEntry, framed *fileIndex) bool {
	entries := framed.entries
	if slices.ContainsFunc(listed, func(e indexEntry) bool { return e.isDictionary() && e.block.Offset >= framed.end }) {
		listed, entries = without(listed, indexEntry.isDictionary), without(entries, indexEntry.isDictionary)
	}
	sorted := slices.SortedFunc(slices.Values(listed), func(a, b indexEntry) int { return cmp.Compare(a.block.Offset, b.block.Offset) })
	return slices.Equal(slices.Compact(sorted), entries)
}

func without(entries []indexEntry, unwanted func(indexEntry) bool) []indexEntry {
	return slices.DeleteFunc(slices.Clone(entries), unwanted)
}

// salvageIndexed reads a file's messages through an index, and returns why the file did
// not end as it should.
func (s *Salvager) salvageIndexed(index *fileIndex) *Error {
	s.file.footer.start = index.end
	dictionaries, replacedAt, err := s.loadDictionaries(index.entries)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(dictionaries, func(d Salvaged) bool { return d.Lost != nil }); i >= 0 && index.spare != nil {
		s.decoder.resetDictionaries()
		lost := dictionaries[i].Lost
		ending := newError(unprefixed(lost)+"; its deltas are used instead", lost)
		return s.salvageIndexed(&fileIndex{entries: index.spare, end: index.end, ending: ending})
	}
	var counts [BatchMessage + 1]int
	for _, e := range index.entries {
		if s.stopped {
			break
		}
		i := counts[e.kind]
		counts[e.kind]++
		result, err := s.readEntry(e, i)
		switch {
		case err != nil || result.Lost != nil:
		case e.isDictionary():
			result.Lost = dictionaries[i].Lost
			result.Doubt = dictionaries[i].Doubt
		case e.block.Offset > replacedAt:
			result.Lost = invalid("a dictionary before it is replaced, which a file does not allow").at(e.block.Offset, s.batches)
		default:
			result, err = s.decodeEntry(e, result.Message, s.batches)
		}
		if err != nil {
			return err
		}
		s.report(result)
	}
	return index.ending
}

// loadDictionaries is a pass of its own, as they may follow the batches. It returns what
// became of each, and the offset of the first that replaces another.
func (s *Salvager) loadDictionaries(entries []indexEntry) (results []Salvaged, replacedAt int64, err *Error) {
	replacedAt = math.MaxInt64
	seen := map[int64]bool{}
	for i, e := range without(entries, indexEntry.isBatch) {
		result, err := s.readEntry(e, i)
		switch m := result.Message; {
		case err != nil:
		case result.Lost != nil:
			s.decoder.addEveryDictionary(s.decoder.frozen) // it may have been a delta of any
		case seen[m.DictionaryID] && !m.Delta:
			result.Lost = invalid("a file cannot replace dictionary %d", m.DictionaryID).at(m.Offset, -1)
			replacedAt = min(replacedAt, m.Offset)
			s.decoder.frozen[m.DictionaryID] = true
		default:
			seen[m.DictionaryID] = true
			result, err = s.decodeEntry(e, m, -1)
		}
		if err != nil {
			return nil, 0, err
		}
		results = append(results, result)
	}
	return results, replacedAt, nil
}

// readEntry returns the ith message of its kind, not yet decoded.
func (s *Salvager) readEntry(e indexEntry, i int) (Salvaged, *Error) {
	m, err := s.file.readBlock(&s.file.store, e.block, e.kind, i)
	if err == nil {
		return Salvaged{Message: m}, nil
	}
	batch := s.batches
	if e.isDictionary() {
		batch = -1
	}
	if err = err.at(e.block.Offset, batch); !isDamage(err) {
		return Salvaged{}, err
	}
	return Salvaged{Message: &Message{Kind: e.kind, Offset: e.block.Offset}, Lost: err}, nil
}

// decodeEntry looks at the bytes after a message too, into which a hole may run on.
func (s *Salvager) decodeEntry(e indexEntry, m *Message, batch int) (Salvaged, *Error) {
	after := s.file.walkFrom(bodyStart(e.block) + e.block.BodyLength)
	next := after.hold(prefixSize)
	if err := after.sourceError(); err != nil {
		return Salvaged{}, err
	}
	return s.decoder.salvage(m, batch, m.zeroedEnd(next))
}
