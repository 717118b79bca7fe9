// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import "sync"

// gatherer makes short-lived copies of columns that hold nothing but their rows.
type gatherer struct {
	joined concatenation
	table  table
}

// gatherers hold no bytes: those go back to the pools of mem.
var gatherers = sync.Pool{New: func() any { return new(gatherer) }}

func newGatherer(p *plan) *gatherer {
	g := gatherers.Get().(*gatherer)
	g.joined.use(p)
	g.table.use(p)
	return g
}

// gather returns a copy of c, which is valid until free. i is the place of c's array in
// the plan; each is gathered once at most. The copy has no dictionaries.
func (g *gatherer) gather(i int, c Column) (Column, *Error) {
	if err := g.joined.appendColumn(i, c); err != nil {
		return Column{}, err
	}
	g.joined.publishArray(&g.table, i)
	return g.table.arrays[i].column(), nil
}

func (g *gatherer) free() {
	g.table.empty()
	g.joined.free()
	gatherers.Put(g)
}
