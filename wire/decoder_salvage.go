// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import "errors"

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
	return errors.Is(err, ErrInvalid) || errors.Is(err, ErrTruncated) || errors.Is(err, ErrUnsupported)
}

// salvageDecoder decodes on past damage, and knows which dictionaries that spoils.
type salvageDecoder struct {
	*Decoder
	// The sets hold dictionary IDs. No batch can be read while one is lost. A frozen
	// one has missed a delta: the values that it has are right, but those of a later
	// delta would land on the wrong indexes. Sending a dictionary anew mends both.
	lost, frozen map[int64]bool
}

func newSalvageDecoder(d *Decoder) *salvageDecoder {
	return &salvageDecoder{Decoder: d, lost: map[int64]bool{}, frozen: map[int64]bool{}}
}

// salvage decodes a dictionary or a batch, before which the input has the given
// number of batches. zeroed counts the bytes at its end that a crash may have
// cleared. The error is one that damage does not explain.
func (d *salvageDecoder) salvage(m *Message, batch, zeroed int) (Salvaged, error) {
	result := Salvaged{Message: m}
	if err := d.refuseUnsure(m); err != nil {
		result.Lost = err.at(m.Offset, batch)
		return result, nil
	}
	result.Batch, result.Lost = d.attempt(m, batch, CheckFull)
	switch {
	case result.Lost == nil && zeroed > 0:
		result.Doubt = invalid("its last %d bytes are zeros that run on, as after a crash, so some values may be wrong", zeroed).at(m.Offset, batch)
	case isDamage(result.Lost) && zeroed == 0:
		failedCheck := result.Lost
		result.Batch, result.Lost = d.attempt(m, batch, CheckBounds)
		if result.Lost == nil {
			result.Doubt = failedCheck
		}
	}
	if result.Lost != nil && !isDamage(result.Lost) {
		return Salvaged{}, result.Lost
	}
	if m.Kind == DictionaryMessage {
		d.noteDictionary(m, result.Lost == nil)
	}
	return result, nil
}

// attempt is Decode without the lasting failure. That is sound as a batch changes
// nothing, a delta is checked before it is added, and a dictionary that failed to
// replace another is lost until one succeeds.
func (d *salvageDecoder) attempt(m *Message, batch int, level Check) (*Batch, error) {
	d.cfg.Check = level
	d.batches = batch
	d.err = nil
	b, err := d.Decode(m)
	if err != nil {
		d.dictionaries.unsettled = true // so that the next batch checks them again
	}
	return b, err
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
