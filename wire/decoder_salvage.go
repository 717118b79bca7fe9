// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"errors"
	"slices"
)

// This file judges one message of damaged input: it is sound, in doubt, or lost.

// Salvaged is what became of one message under a [Salvager]. It is valid for one
// turn of the loop.
type Salvaged struct {
	// Message has only its Kind and Offset if it could not be read.
	Message *Message
	// Batch holds the rows of a record batch, unless they are lost.
	Batch *Batch
	// Lost says why the message's content is left out, or is nil.
	Lost error
	// Doubt says what is wrong, or may be, with content that is kept.
	Doubt error
}

// isDamage reports whether err blames the data, and not the device or a limit. One
// changed bit is enough to make a version or a codec that nobody supports.
func isDamage(err error) bool {
	return errors.Is(err, ErrInvalid) || errors.Is(err, ErrTruncated) || errors.Is(err, ErrUnsupported) || errors.Is(err, errAbsurd)
}

// salvageDecoder decodes on past damage, and knows which dictionaries that spoils.
type salvageDecoder struct {
	*Decoder
	// The sets hold dictionary IDs. No batch can be read while one is lost. A frozen
	// one has missed a delta: the values that it has are right, but those of a later
	// delta would land on the wrong indexes. A doubted one puts every batch in doubt.
	// Sending a dictionary anew mends all three.
	lost, frozen, doubted map[int64]bool
}

func newSalvageDecoder(d *Decoder) *salvageDecoder {
	return &salvageDecoder{Decoder: d, lost: map[int64]bool{}, frozen: map[int64]bool{}, doubted: map[int64]bool{}}
}

// restart readies d for the stream that m starts, and reports whether its columns are ours.
func (d *salvageDecoder) restart(m *Message) bool {
	s, err := loadSchema(m.Metadata, m.header, d.last, &d.cfg.Limits)
	if err != nil || d.admit(m) != nil {
		return false
	}
	sameFields := slices.EqualFunc(s.fields, d.last.fields, func(f, g Field) bool { return f.Equal(&g) })
	if !sameFields || s.swap != d.last.swap || len(s.unknownTypes) != len(d.last.unknownTypes) {
		return false
	}
	d.resetDictionaries()
	return d.decodeSchema(m.Metadata, m.header) == nil
}

func (d *salvageDecoder) resetDictionaries() {
	schema := d.schema
	d.Reset()
	d.schema = schema
	d.begun = false
	clear(d.lost)
	clear(d.frozen)
	clear(d.doubted)
}

// salvage decodes a dictionary or a batch, before which the input has the given
// number of batches. zeroed counts the bytes at its end that a crash may have
// cleared. The error is one that damage does not explain.
func (d *salvageDecoder) salvage(m *Message, batch, zeroed int) (Salvaged, *Error) {
	if err := d.refuseUnsure(m); err != nil {
		return Salvaged{Message: m, Lost: err.at(m.Offset, batch)}, nil
	}
	var doubt *Error
	b, lost := d.attempt(m, batch, CheckFull)
	switch {
	case lost == nil && zeroed > 0:
		doubt = invalid("its last %d bytes are zeros that run on, as after a crash, so some values may be wrong", zeroed).at(m.Offset, batch)
	case lost == nil && !m.buffersAreInPlace():
		doubt = invalid("its buffers do not follow one another as writers lay them out, so a column may be shifted").at(m.Offset, batch)
	case lost == nil && m.Kind == BatchMessage && len(d.doubted) > 0:
		doubt = invalid("a dictionary that it uses is in doubt").at(m.Offset, batch)
	case lost != nil && isDamage(lost) && zeroed == 0:
		doubt = lost
		b, lost = d.attempt(m, batch, CheckBounds)
		if lost != nil && m.Codec == Zstd {
			if guessed, err := d.attemptAfterZeros(m, batch); err == nil {
				b, lost = guessed, nil
				doubt = doubt.about("zeros stand in for what a zstd frame copies from before its start")
			}
		}
	}
	if lost != nil && !isDamage(lost) {
		return Salvaged{}, lost
	}
	if m.Kind == DictionaryMessage {
		d.noteDictionary(m, lost == nil)
		if _, isRead := d.schema.dictionaryIndex(m.DictionaryID); isRead && lost == nil && doubt != nil {
			d.doubted[m.DictionaryID] = true
		}
	}
	if lost != nil {
		return Salvaged{Message: m, Lost: lost}, nil
	}
	return Salvaged{Message: m, Batch: b, Doubt: doubt.orNil()}, nil
}

// buffersAreInPlace reports whether each buffer starts where the last one's padding ends.
// Nothing else shows a changed offset that still lies in the body.
func (m *Message) buffersAreInPlace() bool {
	var offsets, end, widestGap int64
	for k := range m.buffers.Len() {
		b := m.buffers.At(k)
		if b.Length == 0 {
			continue
		}
		if b.Offset < end {
			return false
		}
		offsets |= b.Offset
		widestGap = max(widestGap, b.Offset-end)
		end = b.Offset + b.Length
	}
	alignment := offsets & -offsets
	return offsets == 0 || alignment >= 8 && widestGap < alignment
}

// attempt is Decode without the lasting failure. That is sound as a batch changes
// nothing, a delta is checked before it is added, and a dictionary that failed to
// replace another is lost until one succeeds.
func (d *salvageDecoder) attempt(m *Message, batch int, level Check) (*Batch, *Error) {
	d.cfg.Check = level
	d.batches = batch
	d.err = nil
	b, err := d.Decode(m)
	if err != nil {
		d.dictionaries.unsettled = true // so that the next batch checks them again
	}
	failure, _ := errors.AsType[*Error](err)
	return b, failure
}

// attemptAfterZeros is attempt for the frames that 769521f could write, in which a match
// starts before the buffer. They cannot prove a large size first, so some is granted.
func (d *salvageDecoder) attemptAfterZeros(m *Message, batch int) (*Batch, *Error) {
	const granted = 32 // times the body
	d.loader.proved = max(d.loader.proved, granted*min(len(m.Body), maxSize/granted))
	guess := *m
	guess.afterZeros = true
	return d.attempt(&guess, batch, CheckBounds)
}

// refuseUnsure refuses what could decode to wrong values for want of a dictionary.
func (d *salvageDecoder) refuseUnsure(m *Message) *Error {
	switch {
	case m.Kind == BatchMessage && len(d.lost) > 0:
		return invalid("a dictionary that it needs is lost")
	case m.Kind == DictionaryMessage && m.Delta && (d.lost[m.DictionaryID] || d.frozen[m.DictionaryID]):
		return invalid("dictionary id %d: the values before this delta are lost", m.DictionaryID)
	}
	return nil
}

func (d *salvageDecoder) noteDictionary(m *Message, kept bool) {
	_, idIsKnown := d.schema.dictionaryIndex(m.DictionaryID)
	spoiled := d.lost
	if m.Delta {
		spoiled = d.frozen
	}
	switch {
	case kept && !m.Delta:
		delete(d.lost, m.DictionaryID)
		delete(d.frozen, m.DictionaryID)
		delete(d.doubted, m.DictionaryID)
	case kept:
	case idIsKnown:
		spoiled[m.DictionaryID] = true
	default:
		d.addEveryDictionary(spoiled) // the damage may be in the ID
	}
}

func (d *salvageDecoder) addEveryDictionary(set map[int64]bool) {
	d.schema.needPlan()
	for _, dictionary := range d.schema.dictionaries {
		set[dictionary.id] = true
	}
}
