// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import (
	"slices"
	"testing"
)

func TestAVersionFollowsThoseNestedInIt(t *testing.T) {
	var v Versions
	outer := encoded(1, letters("ab"), 0)
	inner := outer.Arrays[0].Dictionary
	v.Replaced(inner)
	v.Replaced(outer)
	for _, c := range []struct {
		name            string
		change          func(*Table)
		same, continues bool
	}{
		{name: "stays", change: func(*Table) {}, same: true, continues: true},
		{name: "grows", change: v.Grown, continues: true},
		{name: "is replaced", change: v.Replaced},
		{name: "becomes a caller's", change: (*Table).ClearVersion},
	} {
		before := outer.Version
		c.change(inner)
		v.FollowNested(outer)
		if (outer.Generation == before.Generation) != c.same || outer.continues(before) != c.continues {
			t.Errorf("the inner one %s, and %+v becomes %+v", c.name, before, outer.Version)
		}
	}
}

func TestClonesShareACallersDictionaryUntilItChanges(t *testing.T) {
	table := encoded(1, letters("ab"), 1)
	cloned := func() *Table { return allRows(table).Clone().Table.Arrays[0].Dictionary }
	first, second := cloned(), cloned()
	table.Arrays[0].Dictionary.Arrays[0].Values[1] = 'c'
	third := cloned()
	got := slices.Concat(rowsOf(first.Values()), rowsOf(third.Values()))
	if first != second || !slices.Equal(got, []string{"a", "b", "a", "c"}) {
		t.Errorf("shared: %v, values: %q", first == second, got)
	}
}

// A writer may fail between Compare and Keep, and its stream then lacks the new values.
func TestGrowthThatIsNotKeptIsTakenBack(t *testing.T) {
	const old = 2 * smallDictionary
	source := tableOf(sample{Type: Type{Layout: LayoutFixed, Width: 1}, rows: old + 1, values: make([]byte, old+1)})
	values, used := &source.Arrays[0], encoded(1, letters("a"), 0).Values()
	var s Snapshot
	defer s.Trim()
	values.Length = old
	s.Keep(source)
	values.Length = old + 1
	for _, last := range []byte("ab") {
		values.Values[old] = last
		change, err := s.Compare(source, &used, true)
		must(t, err)
		if change != Grown || !s.staged || s.Len() != old {
			t.Fatalf("change %d, with %d values kept", change, s.Len())
		}
	}
	s.Keep(source)
	if got := rowsOf(s.Kept.Values().Slice(old, s.Len())); !slices.Equal(got, []string{"b"}) {
		t.Errorf("the new values are %q", got)
	}
}
