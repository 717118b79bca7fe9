// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// These give the operations tables that have had only their shape checked, or that stand for far
// more than their bytes.

func wantRefusal(t *testing.T, err *Error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Text, text) {
		t.Errorf("got %+v, want %q", err, text)
	}
}

func allRows(table *Table) Rows { return Rows{Table: table, Len: table.Len()} }

func accumulatorOf(t *testing.T, table *Table) *Accumulator {
	a := new(Accumulator)
	a.Reset(table.Plan)
	t.Cleanup(a.Free)
	return a
}

// encoded returns signed indexes of the given width into some values.
func encoded(width int, values sample, indexes ...int64) *Table {
	buffer := mem.Aligned(width * len(indexes))
	for i, index := range indexes {
		PutInteger(buffer, width, i, index)
	}
	return tableOf(sample{Type: Type{Layout: LayoutDictionary, Width: width, Storage: Signed}, rows: len(indexes), values: buffer, dictionary: &values})
}

// A negative index must not pass for a large one, so the dictionary has more than 128 values.
func TestAnIndexOfAnyWidthIsHeldAgainstItsDictionary(t *testing.T) {
	values := letters(strings.Repeat("ab", 150))
	for _, width := range []int{1, 2, 4, 8} {
		for _, bad := range []int64{-1, 300}[:min(width, 2)] {
			table := encoded(width, values, 1, bad)
			rows := []int{0, 1}
			_, _, err := table.Values().Locate(rows, make([]int, 2))
			wantRefusal(t, err, "outside a dictionary of 300")
			wantRefusal(t, table.Arrays[0].CheckIndexes(), "out of range")

			a := accumulatorOf(t, table)
			wantRefusal(t, a.Add(allRows(table)), "row 1 of those added")
			wantRefusal(t, a.AddChosen(allRows(table), rows), "row 1 of those added")
			must(t, a.AddChosen(allRows(table), rows[:1]))
			if got := rowsOf(a.Table().Values()); !slices.Equal(got, []string{"b"}) {
				t.Errorf("width %d: after two refusals the rows are %q", width, got)
			}
		}
	}
}

func TestAppendingFollowsNothingOutOfRange(t *testing.T) {
	eachLayout(t, func(t *testing.T, c layoutCase, table *Table) {
		isShape := c.Layout == LayoutFixedList || c.Layout == LayoutStruct
		if c.spoil == nil || isShape || c.Layout == LayoutSparseUnion { // whose tags are only copied
			return
		}
		a := accumulatorOf(t, table)
		must(t, a.Add(allRows(table)))
		c.spoil(&table.Arrays[0])
		if a.AddChosen(allRows(table), []int{2, 1, 0}) == nil {
			t.Error("the spoiled rows were added")
		}
		c.wantRows(t, a.Table(), 0, 1, 2)
	})
}

func TestNullsWhereTheFormatAllowsNone(t *testing.T) {
	runs := tableOf(sample{Type: Type{Layout: LayoutRunEnd}, rows: 1, children: []sample{letters("1"), letters("a")}})
	runs.Arrays[1].Nulls = 1
	wantRefusal(t, runs.CheckShape(1), "run ends hold nulls")

	p := NewPlan(1, 4)
	entries := p.Set(0, Type{Layout: LayoutList, Width: 4, Map: true, Children: 1}, nil).FirstChild
	key := p.Set(entries, Type{Layout: LayoutStruct, Children: 2}, nil).FirstChild
	for _, withNull := range []int{entries, key} {
		var table Table
		table.Use(&p)
		must(t, table.CheckShape(0))
		table.Arrays[withNull].Nulls = 1
		wantRefusal(t, table.CheckShape(0), "null entries or keys")
	}
}

func TestRowsWithoutBytesBuyNoMemory(t *testing.T) {
	const many = 1 << 30 // which a 32-bit host can still add to
	structs := sample{Type: Type{Layout: LayoutStruct}, rows: many}
	oneNull := sample{Type: structs.Type, rows: 1, nulls: 1, validity: []byte{0}}
	a := accumulatorOf(t, tableOf(structs))
	must(t, a.Add(allRows(tableOf(structs))))
	wantRefusal(t, a.Add(allRows(tableOf(oneNull))), "rows that have no data")

	a = accumulatorOf(t, encoded(4, oneNull, 0))
	must(t, a.Add(allRows(encoded(4, oneNull, 0))))
	wantRefusal(t, a.Add(allRows(encoded(4, structs, 0))), "cannot merge dictionaries")
}

// overlapping returns n views that each cover all but the start of one text.
func overlapping(n int, text []byte) sample {
	views := mem.Aligned(n * ViewSize)
	for i := range n {
		PutView(ViewAt(views, i), text[i+1:], i+1)
	}
	return sample{Type: Type{Layout: LayoutView, Width: ViewSize, Text: true}, rows: n, values: views, variadic: [][]byte{text}}
}

func TestOverlappingViewsBuyNoTime(t *testing.T) {
	text := bytes.Repeat([]byte("a"), 64<<10)
	must(t, tableOf(overlapping(2000, text)).CheckFull())
	text[0] = 0xFF // which no view covers, but each must now be read
	must(t, tableOf(overlapping(10, text)).CheckFull())
	wantRefusal(t, tableOf(overlapping(2000, text)).CheckFull(), "overlap too much to check")

	first := encoded(4, overlapping(1, bytes.Repeat([]byte("b"), 100)), 0)
	a := accumulatorOf(t, first)
	must(t, a.Add(allRows(first)))
	wantRefusal(t, a.Add(allRows(encoded(4, overlapping(2000, text), 0))), "overlap too much to merge")
}

// A caller's dictionary has no lineage, so each call brings new entries for the same values.
func TestUsedEntriesDoNotPileUp(t *testing.T) {
	table := encoded(1, letters("ab"), 1, 0)
	a := accumulatorOf(t, table)
	for range 3 * spareEntries {
		a.Clear()
		must(t, a.AddChosen(allRows(table), []int{0, 1}))
		if got := rowsOf(a.Table().Values()); !slices.Equal(got, []string{"b", "a"}) {
			t.Fatalf("got %q", got)
		}
	}
	if n := len(a.dictionaries.all[0].used.entries); n > 2*spareEntries {
		t.Errorf("%d entries are kept for 2 values", n)
	}
}
