// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"cmp"
	"errors"
	"io"
	"iter"

	"github.com/arrowwire/arrowwire/internal/columnar"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// Survey is for tools that describe or check a file, such as the command. It starts with
// just the file's two ends, so that a question costs only the bytes that answer it. Unlike a
// [File], it also sees the messages that the footer does not list. It is not safe for
// concurrent use.
type Survey struct {
	file *File
	// leading is the schema message at the file's start, which not every writer has.
	leading    *Message
	leadingErr error // which only Check minds
	sections   []section
}

// SurveyFile reads the footer of a file of the given size, and the schema message at its
// start. It does not use an allocator.
func SurveyFile(src io.ReaderAt, size int64, cfg ReadConfig) (*Survey, error) {
	cfg.Allocator = nil
	s := &Survey{file: newFile(cfg)}
	if err := s.file.openIndex(src, nil, size); err != nil {
		return nil, err
	}
	s.sections = s.file.sections()
	leading, walk, err := s.file.leadingSchema()
	switch {
	case err == nil:
		s.leading = leading
		s.sections[0].gapStart = walk.offset
	case !blamesData(err):
		return nil, err
	case s.sections[0].block.Offset > maxHeadSize: // so something stands where that message belongs
		s.leadingErr = err
	}
	return s, nil
}

// blamesData counts a limit too, for the bytes that reading by the footer does not need.
func blamesData(err error) bool { return isDamage(err) || errors.Is(err, ErrLimit) }

// Schema is [File.Schema].
func (s *Survey) Schema() *Schema { return s.file.Schema() }

// FooterMetadata is [File.FooterMetadata].
func (s *Survey) FooterMetadata() []KeyValue { return s.file.FooterMetadata() }

// NumBatches is [File.NumBatches].
func (s *Survey) NumBatches() int { return s.file.NumBatches() }

// BatchLen is [File.BatchLen].
func (s *Survey) BatchLen(i int) (int, error) { return s.file.BatchLen(i) }

// Footer returns where the footer lies, without its length and magic.
func (s *Survey) Footer() (offset, size int64) {
	start := s.file.footer.start
	return start, s.file.size - int64(trailerSize) - start
}

// Headers yields any schema message at the file's start, and then those that the footer lists,
// without their bodies and in the order that they lie. Each is valid for one turn of the loop.
// If reading fails, the last pair is a nil message and the error.
func (s *Survey) Headers() iter.Seq2[*Message, error] {
	return func(yield func(*Message, error) bool) {
		var store batchStore
		var lender lender
		show := func(m Message) bool {
			if mem.Scrambling {
				m.inInput = false // or the schema message would not be lent
				lender.lendMessage(&m)
				defer lender.endLoans()
			}
			return yield(&m, nil)
		}
		if s.leading != nil && !show(*s.leading) {
			return
		}
		for _, sec := range s.sections[:len(s.sections)-1] {
			if err := s.file.readMetadata(&store, sec.block, sec.kind, sec.number); err != nil {
				yield(nil, err.at(sec.block.Offset, sec.batchesBefore))
				return
			}
			if !show(store.message) {
				return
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

// CheckFooter fails if the file holds batches that its footer leaves out, as it does once a
// writer has appended to it. It reads only the metadata of what is not listed.
func (s *Survey) CheckFooter() error {
	for _, sec := range s.sections {
		err := s.readGap(sec, nil)
		if err != nil && (errors.Is(err, errLeftOut) || !blamesData(err)) { // other damage there costs no row
			return err
		}
	}
	return nil
}

// Check reads each message once and checks it in full, up to the first that fails. What the footer
// does not list must agree with what it does, so that the file reads the same as a stream. Check
// shows visit each sound message, which is valid during that call. The dictionaries that the
// footer lists come before all batches.
func (s *Survey) Check(visit func(*Message)) error {
	f := s.file
	f.decoder.cfg.Check = CheckFull // as comparing values follows their offsets
	if err := s.checkLeadingSchema(visit); err != nil {
		return err
	}
	if err := f.readDictionaries(visit); err != nil {
		return err
	}
	pieces := dictionaryPieces{whole: &f.decoder, piece: Decoder{cfg: f.decoder.cfg, schema: f.Schema()}, seen: map[int64]int{}}
	var b Batch
	for _, sec := range s.sections {
		err := s.readGap(sec, func(m *Message) *Error {
			err := pieces.check(m)
			if err == nil {
				visit(m)
			}
			return err
		})
		if err != nil && isDamage(err) && !errors.Is(err, errLeftOut) {
			err = err.about("among the messages that the footer does not list")
		}
		if err != nil {
			return err
		}
		if sec.isBatch() {
			if err := f.ReadBatch(sec.number, &b); err != nil {
				return err
			}
			store := b.store.(*batchStore)
			if err := pieces.checkIndexes(&store.table); err != nil {
				return err.at(sec.block.Offset, sec.number)
			}
			visit(&store.message)
		}
	}
	return nil
}

func (s *Survey) checkLeadingSchema(visit func(*Message)) error {
	m, d := s.leading, &s.file.decoder
	if m == nil {
		return s.leadingErr
	}
	schema, err := loadSchema(m.Metadata, m.header, d.last, &d.cfg.Limits)
	if err == nil {
		err = cmp.Or(d.admit(m), firstDifference(d.last.fields, schema.fields, named))
	}
	if err != nil {
		return err.about("the schema at the start differs from the footer's").at(m.Offset, -1)
	}
	visit(m)
	return nil
}

// dictionaryPieces compares the dictionaries and deltas that a footer does not list with
// the whole dictionaries that it does.
type dictionaryPieces struct {
	whole *Decoder
	piece Decoder       // which takes each as a dictionary of its own, so that none piles up
	seen  map[int64]int // the values so far under each ID
}

func (p *dictionaryPieces) check(m *Message) *Error {
	alone := *m
	alone.Delta = false
	err := p.piece.decode(&alone)
	i, isRead := p.whole.schema.dictionaryIndex(m.DictionaryID)
	if err != nil || !isRead {
		return err
	}
	piece, whole := p.piece.dictionaries.all[i], p.whole.dictionaries.all[i]
	before, isStarted := p.seen[m.DictionaryID]
	if m.Delta != isStarted || !whole.loaded || !columnar.HoldsAt(&whole.Table, before, &piece.Table) {
		return invalid("dictionary id %d: its values differ from the whole dictionary's, so one of the two is damaged", m.DictionaryID)
	}
	p.seen[m.DictionaryID] = before + piece.Len()
	return nil
}

// checkIndexes refuses a batch that uses a value before its delta has come.
func (p *dictionaryPieces) checkIndexes(batch *columnar.Table) *Error {
	for _, i := range batch.Plan.Encoded {
		a := &batch.Arrays[i]
		if sent, inPieces := p.seen[fieldOf(a.Step).Dictionary.ID]; inPieces && a.ValuesNeeded(0) > uint64(sent) {
			return invalid("a dictionary index is beyond the %d values that come before the batch", sent).in(a.Step)
		}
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
