// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import "github.com/arrowwire/arrowwire/internal/columnar"

// A row must decode to the value that it had when it was written, and yet a write must not cost what
// its dictionaries hold. So the encoder keeps a snapshot of each, and asks that how it has changed.

// sentDictionary is what a reader of the stream holds under one ID.
type sentDictionary struct {
	columnar.Snapshot
	header header

	// These describe the batch being encoded, if round is the encoder's.
	round       uint64
	source      *columnar.Table
	comparedAll bool // all of source has been compared, not just the entries that a column uses
	replaced    bool
}

// dictionaries encodes those that t uses and the stream lacks, each after any that are
// nested in it, and reports whether one was replaced. p is our plan for t. indexes has the
// rows of each of its encoded arrays that will be written, or is nil to compare every value.
func (e *Encoder) dictionaries(p *plan, t *columnar.Table, indexes []columnar.Column) (replaced bool, err *Error) {
	for k, i := range p.Encoded {
		s, source := &p.Steps[i], t.Arrays[i].Dictionary
		d := e.sent[s.Dictionary]
		if d.round != e.round {
			d.round = e.round
			d.source = source
			d.comparedAll = false
			d.replaced = false
		} else if d.source != source && !columnar.Identical(d.source, source) {
			return false, invalid("columns share dictionary id %d, and have different dictionaries", fieldOf(s).Dictionary.ID).in(s)
		}
		var used *columnar.Column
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
func (e *Encoder) dictionary(d *sentDictionary, s *columnar.Step, used *columnar.Column) *Error {
	if d.comparedAll {
		return nil
	}
	p := e.schema.dictionaries[s.Dictionary]
	// Some readers bind a nested dictionary at once, and need the outer again.
	stale, err := e.dictionaries(&p.plan, d.source, nil)
	if err != nil {
		return err
	}
	change := columnar.Replaced
	if !stale {
		// Growth is judged by one column's entries only if no other column needs theirs compared.
		lazyGrowth := !p.shared && len(p.Encoded) == 0 && d.Kept != nil && e.sendsDelta(d, p)
		var cause *columnar.Error
		if change, cause = d.Compare(d.source, used, lazyGrowth); cause != nil {
			return inColumn(cause)
		}
	}
	d.comparedAll = change != columnar.SameWhereUsed
	if change == columnar.Same || change == columnar.SameWhereUsed {
		return nil
	}

	values, sent, grew := d.source.Values().Len(), d.Kept != nil, change == columnar.Grown
	e.changed = append(e.changed, d)
	switch {
	case grew && d.Len() == values: // the same values, laid out otherwise
		return nil
	case grew && e.sendsDelta(d, p):
		return e.dictionaryMessage(d, p, d.source, d.Len(), true)
	case sent && e.cfg.File:
		return invalid("a file cannot replace a dictionary: keep its old values first and add new ones after them, or write a stream").in(s)
	}
	d.replaced = sent
	return e.dictionaryMessage(d, p, d.source, 0, false)
}

func (e *Encoder) sendsDelta(d *sentDictionary, p *dictionaryPlan) bool {
	// Arrow C++ cannot read a delta that has a dictionary in it.
	return e.cfg.File || e.cfg.DictionaryDeltas && d.Len() > 0 && len(p.Encoded) == 0
}

// dictionaryMessage encodes the values of source from the given one on.
func (e *Encoder) dictionaryMessage(d *sentDictionary, p *dictionaryPlan, source *columnar.Table, from int, delta bool) *Error {
	values := columnar.Rows{Table: source, Start: from, Len: source.Values().Len() - from}
	message := flatMessage{shape: headerShape{kind: DictionaryMessage, dictionaryID: p.id, delta: delta}, rows: values.Len}
	if err := e.flat.Flatten(&message.Flat, values); err != nil {
		return inColumn(err)
	}
	e.finish(&d.header, &message)
	return nil
}
