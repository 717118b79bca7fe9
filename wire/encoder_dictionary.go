// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

// sentDictionary is what a reader of the stream holds under one ID.
type sentDictionary struct {
	snapshot
	header header

	// These describe the batch being encoded, if round is the encoder's.
	round       uint64
	source      *table
	comparedAll bool // all of source has been compared, not just the entries that a column uses
	grewInPlace bool // source's new values are staged, and only the used ones of the others were compared
	replaced    bool
}

// commit counts what was encoded of the source as sent.
func (d *sentDictionary) commit() {
	if d.grewInPlace {
		d.keepStaged(d.source)
	} else {
		d.keep(d.source)
	}
}

// dictionaries encodes those that t uses and the stream lacks, each after any that are
// nested in it, and reports whether one was replaced. p is our plan for t. indexes has the
// rows of each of its encoded arrays that will be written, or is nil to compare every value.
func (e *Encoder) dictionaries(p *plan, t *table, indexes []Column) (replaced bool, err *Error) {
	for k, i := range p.encoded {
		s, source := &p.steps[i], t.arrays[i].dictionary
		d := e.sent[s.dictionary]
		if d.round != e.round {
			d.round = e.round
			d.source = source
			d.comparedAll = false
			d.grewInPlace = false
			d.replaced = false
		} else if d.source != source && !identical(d.source, source) {
			return false, invalid("columns share dictionary id %d, and have different dictionaries", s.field.Dictionary.ID).in(s)
		}
		var used *Column
		if indexes != nil {
			used = &indexes[k]
		}
		if err := e.dictionary(d, s, used); err != nil {
			return false, err
		}
		replaced = replaced || d.replaced
	}
	return replaced, nil
}

// dictionary encodes what the stream lacks of d.source, for the indexes in used or, if that
// is nil, for any.
func (e *Encoder) dictionary(d *sentDictionary, s *step, used *Column) *Error {
	if d.comparedAll {
		return nil
	}
	p := e.schema.dictionaries[s.dictionary]
	// Some readers bind a nested dictionary at once, and need the outer again.
	stale, err := e.dictionaries(&p.plan, d.source, nil)
	if err != nil {
		return err
	}
	if !stale && used != nil && d.holdsUsed(d.source, *used) {
		return nil
	}
	d.comparedAll = true
	values, sent := d.source.arrays[0].column(), d.values != nil
	grew := false
	switch {
	case stale || !sent:
	case d.holds(d.source):
		return nil
	case values.n < d.rows() && d.source.cloned: // which may be of an earlier state
		if alike, err := d.startsAlike(d.source); alike || err != nil {
			return err
		}
	case values.n > d.rows() && used != nil && !p.shared && e.sendsDelta(d, p) &&
		d.agreesWhereUsed(d.source, *used) && d.stage(d.source):
		d.grewInPlace = true
		grew = true
	default:
		if grew, err = d.startOf(d.source); err != nil {
			return err
		}
	}

	e.changed = append(e.changed, d)
	switch {
	case grew && d.rows() == values.n: // the same values, laid out otherwise
		return nil
	case grew && e.sendsDelta(d, p):
		return e.dictionaryMessage(d, p, values.Slice(d.rows(), values.n), true)
	case sent && e.cfg.File:
		return invalid("a file cannot replace a dictionary: keep its old values first and add new ones after them, or write a stream").in(s)
	}
	d.replaced = sent
	return e.dictionaryMessage(d, p, values, false)
}

func (e *Encoder) sendsDelta(d *sentDictionary, p *dictionaryPlan) bool {
	// Arrow C++ cannot read a delta that has a dictionary in it.
	return e.cfg.File || e.cfg.DictionaryDeltas && d.rows() > 0 && len(p.encoded) == 0
}

func (e *Encoder) dictionaryMessage(d *sentDictionary, p *dictionaryPlan, values Column, delta bool) *Error {
	start := e.flat.startMessage()
	if err := e.flat.column(values); err != nil {
		return err
	}
	message := flatMessage{shape: headerShape{kind: DictionaryMessage, dictionaryID: p.id, delta: delta}, rows: values.n}
	e.flat.endMessage(&message, start)
	e.finish(&d.header, &message)
	return nil
}
