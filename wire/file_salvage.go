// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/arrowwire/arrowwire/internal/eof"
	"github.com/arrowwire/arrowwire/internal/flatbuf"
)

// A file says twice where its messages are: in its footer, and by their framing.
// Salvage makes an index of each, and reads the messages through the better one.

// fileIndex lists the dictionaries and batches of a file.
type fileIndex struct {
	entries []indexEntry
	// These are known only from the framing.
	end       int64 // of the last message, or of the end marker
	endMarker int64 // where it lies, or zero
	failure   error // that broke the framing off
	footerEnd int64 // of a footer and its magic that follow the end marker, or zero
}

type indexEntry struct {
	kind   MessageKind
	block  flatbuf.Block
	zeroed int // as a messageWalk counts them
}

// SalvageFile finds the schema and the messages of a file of the given size. It
// goes by the footer, unless that is damaged or missing, leaves out the last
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

	leading, start, startErr := f.leadingSchema()
	framed := new(fileIndex)
	if startErr == nil {
		framed = f.indexByFraming(start)
	}
	if distrust == nil {
		listed := f.indexByFooter()
		distrust = disagreement(listed, framed)
		if distrust == nil {
			return f.salvager(leading, listed, nil), nil
		}
	}

	if startErr != nil {
		return nil, explainNoSchema(distrust, startErr)
	}
	if err := f.recoverSchema(leading, framed, distrust); err != nil {
		return nil, err
	}
	f.footer.start = framed.end // by which a block must end
	if framed.failure != nil {
		return f.salvager(leading, framed, newError("the file has no usable footer: "+unprefixed(framed.failure), framed.failure)), nil
	}
	return f.salvager(leading, framed, distrust), nil
}

// recoverSchema takes the schema from the footer that closes the framed messages,
// which need not be the one at the end of the input, or else from the file's start.
func (f *File) recoverSchema(leading *Message, framed *fileIndex, distrust *Error) error {
	if framed.footerEnd > 0 {
		f.size = framed.footerEnd
		if f.readFooter() == nil {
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
	index := new(fileIndex)
	for i := range f.footer.dictionaries.Len() {
		index.entries = append(index.entries, indexEntry{kind: DictionaryMessage, block: f.footer.dictionaries.At(i)})
	}
	for i := range f.footer.batches.Len() {
		index.entries = append(index.entries, indexEntry{kind: BatchMessage, block: f.footer.batches.At(i)})
	}
	return index
}

func (f *File) indexByFraming(start int64) *fileIndex {
	index := new(fileIndex)
	walk := f.walkFrom(start)
	m, err := walk.nextData()
	for ; err == nil; m, err = walk.nextData() {
		head := walk.offset() - m.BodySize - m.Offset
		block := flatbuf.Block{Offset: m.Offset, MetadataLength: int32(head), BodyLength: m.BodySize}
		index.entries = append(index.entries, indexEntry{kind: m.Kind, block: block, zeroed: walk.zeroed})
	}
	index.end = walk.offset()
	index.endMarker = walk.endMarker
	if !eof.IsBare(err) {
		index.failure = err
	} else if index.endMarker > 0 {
		index.footerEnd = f.endOfFooterAt(index.end)
	}
	return index
}

// endOfFooterAt returns the end of the magic that closes a footer at start, or
// zero if none starts there.
func (f *File) endOfFooterAt(start int64) int64 {
	magic, err := f.search(fileMagic, start, min(f.size, start+f.decoder.cfg.Limits.MetadataSize))
	if err != nil || magic < start+4 {
		return 0
	}
	size, err := f.bytesAt(magic-4, 4)
	if err != nil || int64(le.Uint32(size)) != magic-4-start {
		return 0
	}
	return magic + int64(len(fileMagic))
}

// disagreement returns the reason to believe the framing and not the footer, if
// there is one.
func disagreement(listed, framed *fileIndex) *Error {
	lastBatch := int64(-1)
	markerIsListed := false
	for _, e := range listed.entries {
		if e.kind == BatchMessage {
			lastBatch = max(lastBatch, e.block.Offset)
		}
		markerIsListed = markerIsListed || e.block.Offset == framed.endMarker
	}

	// Damage to a message's length can forge an end marker, but no footer after it.
	unbroken := framed.footerEnd > 0 || framed.endMarker > 0 && !markerIsListed
	if unbroken && !sameMessages(listed.entries, framed.entries) {
		return invalid("the footer disagrees with the messages, which are whole up to their end marker at byte %d "+
			"and are believed instead; the file may have been written over a longer one", framed.endMarker)
	}
	for _, e := range framed.entries {
		if e.kind == BatchMessage && e.block.Offset > lastBatch {
			return invalid("the footer leaves out a batch").at(e.block.Offset, -1)
		}
	}
	return nil
}

// sameMessages lets a footer list the messages in any order.
func sameMessages(listed, framed []indexEntry) bool {
	sorted := slices.SortedFunc(slices.Values(listed), func(a, b indexEntry) int { return cmp.Compare(a.block.Offset, b.block.Offset) })
	return slices.EqualFunc(slices.Compact(sorted), framed, func(a, b indexEntry) bool { return a.kind == b.kind && a.block == b.block })
}

// salvager returns one that reads the index's messages, and then reports ending.
func (f *File) salvager(leading *Message, index *fileIndex, ending *Error) *Salvager {
	s := &Salvager{decoder: newSalvageDecoder(&f.decoder), schemaMessage: leading, footerMetadata: f.footer.metadata, endMarker: index.endMarker}
	r := &fileSalvage{file: f, decoder: s.decoder, entries: index.entries, replacedAt: math.MaxInt64, ending: ending.orNil()}
	s.salvageData = r.salvageAll
	return s
}

// fileSalvage reads a file's messages through an index.
type fileSalvage struct {
	file       *File
	decoder    *salvageDecoder
	entries    []indexEntry
	replacedAt int64 // the offset of the first dictionary that replaces another
	ending     error
}

func (r *fileSalvage) salvageAll(yield func(Salvaged) bool) error {
	dictionaries, err := r.loadDictionaries()
	if err != nil {
		return err
	}
	var counts [BatchMessage + 1]int
	for _, e := range r.entries {
		i := counts[e.kind]
		counts[e.kind]++
		result, err := r.read(e, i)
		switch {
		case err != nil || result.Lost != nil:
		case e.kind == DictionaryMessage:
			result.Lost = dictionaries[i].Lost
			result.Doubt = dictionaries[i].Doubt
		case e.block.Offset > r.replacedAt:
			result.Lost = invalid("a dictionary before it is replaced, which a file does not allow").at(e.block.Offset, i)
		default:
			result, err = r.decoder.salvage(result.Message, i, e.zeroed)
		}
		if err != nil || !yield(result) {
			return err
		}
	}
	return r.ending
}

// loadDictionaries is a pass of its own, as polars writes them after the batches.
// It returns what became of each.
func (r *fileSalvage) loadDictionaries() ([]Salvaged, error) {
	var results []Salvaged
	seen := map[int64]bool{}
	for _, e := range r.entries {
		if e.kind != DictionaryMessage {
			continue
		}
		result, err := r.read(e, len(results))
		switch m := result.Message; {
		case err != nil:
		case result.Lost != nil:
			r.decoder.addEveryDictionary(r.decoder.frozen) // it may have been a delta of any
		case seen[m.DictionaryID] && !m.Delta:
			result.Lost = invalid("a file cannot replace dictionary %d", m.DictionaryID).at(m.Offset, -1)
			r.replacedAt = min(r.replacedAt, m.Offset)
			r.decoder.frozen[m.DictionaryID] = true
		default:
			seen[m.DictionaryID] = true
			result, err = r.decoder.salvage(m, -1, e.zeroed)
		}
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	return results, nil
}

// read returns the ith message of its kind, not yet decoded.
func (r *fileSalvage) read(e indexEntry, i int) (Salvaged, error) {
	m, err := r.file.readBlock(&r.file.store, e.block, e.kind, i)
	if err == nil {
		return Salvaged{Message: m}, nil
	}
	if e.kind == DictionaryMessage {
		i = -1
	}
	err = err.at(e.block.Offset, i)
	if !isDamage(err) {
		return Salvaged{}, err
	}
	return Salvaged{Message: &Message{Kind: e.kind, Offset: e.block.Offset}, Lost: err}, nil
}

// unprefixed returns an error's text for use inside another's.
func unprefixed(err error) string { return strings.TrimPrefix(err.Error(), "arrowwire: ") }
