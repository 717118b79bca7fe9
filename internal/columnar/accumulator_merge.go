// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import "slices"

// merger holds the dictionaries of an accumulator. Rows are appended with the indexes that
// they came with. The merger then takes in their values, and rewrites those indexes in place.
// The values of one dictionary may be indexes into another, and are treated in the same way.
type merger struct {
	all      []*mergedDictionary // each after those nested in it
	versions Versions
	take     valueChoice // in the call at hand
}

// valueChoice says which values of a source's dictionary are merged.
type valueChoice uint8

const (
	allValues valueChoice = iota
	usedValues
)

// use starts an empty dictionary for each plan, and frees any others.
func (m *merger) use(plans []*Plan) {
	n := len(plans)
	for _, d := range m.all[min(n, len(m.all)):] {
		d.free()
	}
	m.all = slices.Grow(m.all[:0], n)[:n]
	for i, p := range plans {
		if m.all[i] == nil {
			m.all[i] = new(mergedDictionary)
		}
		m.restart(m.all[i], p)
	}
}

func (m *merger) restart(d *mergedDictionary, p *Plan) {
	d.clearLookups()
	m.start(&d.joinedTable, p)
	m.versions.Replaced(&d.table)
}

// start makes j empty, with our dictionaries.
func (m *merger) start(j *joinedTable, p *Plan) {
	j.use(p)
	for _, i := range p.Encoded {
		j.table.Arrays[i].Dictionary = &m.all[p.Steps[i].Dictionary].table
	}
}

// restartReplaced empties each dictionary that is not the start of its match in next.
func (m *merger) restartReplaced(p *Plan, next *Table) {
	m.restartUnlike(p, next)
	for _, d := range m.all {
		innerRestarted := func(i int32) bool { return d.table.Arrays[i].Dictionary.Lineage > d.table.Lineage }
		if slices.ContainsFunc(d.plan.Encoded, innerRestarted) {
			m.restart(d, d.plan)
		}
	}
}

func (m *merger) restartUnlike(p *Plan, next *Table) {
	for _, i := range p.Encoded {
		d, source := m.all[p.Steps[i].Dictionary], next.Arrays[i].Dictionary
		m.restartUnlike(d.plan, source)
		if !d.isStartOf(source) {
			m.restart(d, d.plan)
		}
	}
}

func (m *merger) size() (size int) {
	for _, d := range m.all {
		size += d.size()
	}
	return size
}

func (m *merger) commit() {
	for _, d := range m.all {
		if d.grew {
			d.grew = false
			d.commit()
			m.versions.Grown(&d.table)
		}
		d.searched = false
		m.versions.FollowNested(&d.table)
	}
}

func (m *merger) rollback() {
	for _, d := range m.all {
		d.rollback()
		if d.searched {
			d.clearLookups()
		}
	}
}

// translate points the indexes that g has gained from source into our dictionaries.
func (m *merger) translate(g *joinedTable, source *Table) *Error {
	if m.take == usedValues {
		if err := g.blankHidden(false); err != nil {
			return err
		}
	}
	return m.translateIndexes(g, source)
}

func (m *merger) translateIndexes(g *joinedTable, source *Table) *Error {
	for _, i := range g.plan.Encoded {
		s, to, values := &g.plan.Steps[i], &g.arrays[i], source.Arrays[i].Dictionary
		d, merge := m.all[s.Dictionary], (*mergedDictionary).mergeAll
		if m.take == usedValues && !s.Ordered {
			merge = (*mergedDictionary).mergeUsed
		}
		g.publishArray(&g.table, int(i))
		added := g.table.Arrays[i].Column().Slice(to.translated, to.length)
		to.translated = to.length
		err := merge(d, m, values, added)
		if err == nil && !s.Nullable && to.nulled.rows > 0 {
			err = d.liftNulls(m, to, values)
		}
		if err != nil {
			return err
		}
		to.nulled.clear()
	}
	return nil
}
