// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"slices"

	"github.com/arrowwire/arrowwire/internal/bitmap"
)

// merger holds the dictionaries of an accumulator. Rows are appended with the indexes that
// they came with. The merger then takes in their values, and rewrites those indexes in place.
// The values of one dictionary may be indexes into another, and are treated in the same way.
type merger struct {
	all      []*mergedDictionary // each after those nested in it
	versions versions
	take     valueChoice // in the call at hand
}

// valueChoice says which values of a source's dictionary are merged.
type valueChoice uint8

const (
	allValues valueChoice = iota
	usedValues
)

// use starts an empty dictionary for each plan, and frees any others.
func (m *merger) use(plans []*dictionaryPlan) {
	n := len(plans)
	for _, d := range m.all[min(n, len(m.all)):] {
		d.free()
	}
	m.all = slices.Grow(m.all[:0], n)[:n]
	for i, p := range plans {
		if m.all[i] == nil {
			m.all[i] = new(mergedDictionary)
		}
		m.restart(m.all[i], &p.plan)
	}
}

func (m *merger) restart(d *mergedDictionary, p *plan) {
	d.forget()
	m.start(&d.joined, &d.table, p)
	m.versions.replaced(&d.table)
}

// start makes g empty, and t its rows, with our dictionaries.
func (m *merger) start(g *concatenation, t *table, p *plan) {
	g.use(p)
	t.use(p)
	g.publish(t)
	for _, i := range p.encoded {
		t.arrays[i].dictionary = &m.all[p.steps[i].dictionary].table
	}
}

// restartReplaced empties each dictionary that is not the start of its match in next.
func (m *merger) restartReplaced(p *plan, next *table) {
	m.restartUnlike(p, next)
	for _, d := range m.all {
		innerRestarted := func(i int32) bool { return d.table.arrays[i].dictionary.lineage > d.table.lineage }
		if slices.ContainsFunc(d.table.plan.encoded, innerRestarted) {
			m.restart(d, d.table.plan)
		}
	}
}

func (m *merger) restartUnlike(p *plan, next *table) {
	for _, i := range p.encoded {
		d, source := m.all[p.steps[i].dictionary], next.arrays[i].dictionary
		m.restartUnlike(d.table.plan, source)
		if !d.isStartOf(source) {
			m.restart(d, d.table.plan)
		}
	}
}

func (m *merger) size() (size int) {
	for _, d := range m.all {
		size += d.joined.size()
	}
	return size
}

func (m *merger) commit() {
	for _, d := range m.all {
		if d.grew {
			d.grew = false
			d.joined.commit()
			m.versions.grown(&d.table)
		}
		m.versions.followNested(&d.table)
	}
}

func (m *merger) rollback() {
	for _, d := range m.all {
		d.joined.rollback()
		d.joined.publish(&d.table)
		d.forget()
	}
}

// translate points the indexes that g has gained from source into our dictionaries. t shows
// g's rows.
func (m *merger) translate(g *concatenation, t, source *table) *Error {
	for _, i := range g.plan.encoded {
		s, to := &g.plan.steps[i], &g.arrays[i]
		d, merge := m.all[s.dictionary], (*mergedDictionary).mergeAll
		if m.take == usedValues && !s.field.Dictionary.Ordered {
			merge = (*mergedDictionary).mergeUsed
			if err := g.nullHiddenRows(s, to.translated); err != nil {
				return err
			}
		}
		g.publishArray(t, int(i))
		added := t.arrays[i].column().Slice(to.translated, to.length)
		to.translated = to.length
		if err := merge(d, m, source.arrays[i].dictionary, added); err != nil {
			return err
		}
	}
	return nil
}

// nullHiddenRows makes null the rows of an array, from first on, that their parents hide.
// Builders give those any index, which would bring in the value of some other row.
func (g *concatenation) nullHiddenRows(s *step, first int) *Error {
	a := &g.arrays[s.place]
	for row := first; row < a.length && s.place >= g.plan.columns; row++ {
		if !g.isHidden(s, row) || a.isNull(row) {
			continue
		}
		if _, err := g.appendBits(&a.validity, a.length, nil, 0, rowSet{}); err != nil { // for a bitmap
			return err
		}
		bitmap.Set(a.validity.bytes, row, false)
		a.nulls++
	}
	return nil
}

// isHidden reports whether a row lies under a null, or in a member that its union does not
// choose. A field that is not nullable may have nulls only under those of its own parent.
func (g *concatenation) isHidden(s *step, row int) bool {
	nullable := s.field.Nullable
	for ; s.place >= g.plan.columns; s = s.parent {
		p, parent := s.parent, &g.arrays[s.parent.place]
		switch p.layout {
		case layoutStruct:
		case layoutFixedList:
			row /= int(p.field.Size)
		case layoutSparseUnion:
			if chosen := int(p.childOfTag[parent.values.bytes[row]]); p.firstChild+chosen != s.place {
				return true
			}
		default:
			return false
		}
		if parent.isNull(row) || !nullable {
			return parent.isNull(row)
		}
	}
	return false
}

func (a *growingArray) isNull(row int) bool { return a.nulls > 0 && !bitmap.Get(a.validity.bytes, row) }
