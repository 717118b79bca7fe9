// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// sample is an array of some type, with its children or its dictionary.
type sample struct {
	Type
	rows, nulls            int
	validity, values, data []byte
	variadic               [][]byte
	children               []sample
	dictionary             *sample
}

func bytesOf[T mem.Scalar](values ...T) []byte { return mem.Bytes(values) }

func letters(text string) sample {
	return sample{Type: Type{Layout: LayoutFixed, Width: 1}, rows: len(text), values: []byte(text)}
}

func viewsOf(data string, values ...string) []byte {
	views := mem.Aligned(len(values) * ViewSize)
	for i, value := range values {
		PutView(ViewAt(views, i), value, strings.Index(data, value))
	}
	return views
}

// layoutCase has three rows. spoil breaks one rule, which the checks report as fault.
type layoutCase struct {
	sample
	want  string
	spoil func(*Array)
	fault string
}

// layoutCases returns one for each layout, much as its diagram shows it.
func layoutCases() []layoutCase {
	const text = "...the first long value, and a second one"
	middleNull := []byte{0b101}
	union := func(l Layout) Type { return Type{Layout: l, Width: 1, TypeIDs: []int8{0, 5}} }
	runEnds := sample{Type: Type{Layout: LayoutFixed, Width: 2, Storage: Signed}, rows: 2, values: bytesOf[int16](2, 3)}
	ab := letters("ab")
	return []layoutCase{
		{sample: sample{Type: Type{Layout: LayoutNull}, nulls: 3}, want: "- - -"},
		{sample: sample{Type: Type{Layout: LayoutBool}, nulls: 1, validity: middleNull, values: []byte{0b011}}, want: "true - false"},
		{sample: letters("abc"), want: "a b c"},
		{
			sample: sample{Type: Type{Layout: LayoutDictionary, Width: 1, Storage: Signed}, nulls: 1, validity: middleNull, values: []byte{1, 99, 0}, dictionary: &ab},
			want:   "b - a", spoil: func(a *Array) { a.Values[2] = 2 }, fault: "dictionary index out of range",
		},
		{
			sample: sample{Type: Type{Layout: LayoutBinary, Width: 4, Text: true}, values: bytesOf[int32](1, 3, 4, 7), data: []byte(".abcdef")},
			want:   "ab c def", spoil: func(a *Array) { a.Values[12] = 8 }, fault: "beyond the data's length",
		},
		{
			sample: sample{
				Type:   Type{Layout: LayoutView, Width: ViewSize, Text: true},
				values: viewsOf(text, text[25:], "short", text[3:23]), variadic: [][]byte{[]byte(text)},
			},
			want: "and_a_second_one short the_first_long_value", spoil: func(a *Array) { a.Values[8] = 1 }, fault: "view 0 points outside",
		},
		{
			sample: sample{Type: Type{Layout: LayoutList, Width: 8}, values: bytesOf[int64](1, 3, 3, 4), children: []sample{letters(".abc")}},
			want:   "[a,b] [] [c]", spoil: func(a *Array) { a.Values[16] = 2 }, fault: "offset 2 decreases",
		},
		{
			sample: sample{Type: Type{Layout: LayoutListView, Width: 4}, values: bytesOf[int32](2, 1, 0), data: bytesOf[int32](2, 0, 3), children: []sample{letters("abcd")}},
			want:   "[c,d] [] [a,b,c]", spoil: func(a *Array) { a.Values[0] = 3 }, fault: "list view 0 is beyond",
		},
		{
			sample: sample{Type: Type{Layout: LayoutFixedList, Size: 2}, nulls: 1, validity: middleNull, children: []sample{letters("ab..ef")}},
			want:   "[a,b] - [e,f]", spoil: func(a *Array) { a.Children[0].Length = 5 }, fault: "too few for 3 lists",
		},
		{
			sample: sample{Type: Type{Layout: LayoutStruct}, nulls: 1, validity: middleNull, children: []sample{letters("1.3"), letters("a.c")}},
			want:   "{1,a} - {3,c}", spoil: func(a *Array) { a.Children[1].Length = 2 }, fault: "child has 2 rows",
		},
		{
			sample: sample{Type: union(LayoutSparseUnion), values: []byte{0, 5, 0}, children: []sample{letters("1.2"), letters(".a.")}},
			want:   "1 a 2", spoil: func(a *Array) { a.Values[1] = 1 }, fault: "names no child",
		},
		{
			sample: sample{Type: union(LayoutDenseUnion), values: []byte{0, 5, 0}, data: bytesOf[int32](0, 0, 2), children: []sample{letters("1.2"), letters("a")}},
			want:   "1 a 2", spoil: func(a *Array) { a.Values[2] = 5 }, fault: "beyond its child's length",
		},
		{
			sample: sample{Type: Type{Layout: LayoutRunEnd}, children: []sample{runEnds, ab}},
			want:   "a a b", spoil: func(a *Array) { a.Children[0].Values[2] = 2 }, fault: "does not ascend",
		},
	}
}

// tableOf returns a table whose one column is s. Only s itself may have children or a dictionary.
func tableOf(s sample) *Table {
	s.Children = len(s.children)
	p, t := NewPlan(1, 1+s.Children), new(Table)
	parent := p.Set(0, s.Type, nil)
	for k, child := range s.children {
		p.Set(parent.FirstChild+k, child.Type, parent)
	}
	t.Use(&p)
	for i, from := range append([]sample{s}, s.children...) {
		a := &t.Arrays[i]
		a.Length, a.Nulls = from.rows, from.nulls
		a.Validity, a.Values, a.Data, a.Variadic = from.validity, from.values, from.data, from.variadic
	}
	if s.dictionary != nil {
		t.Arrays[0].Dictionary = tableOf(*s.dictionary)
		p.Dictionaries = []*Plan{t.Arrays[0].Dictionary.Plan}
	}
	return t
}

func eachLayout(t *testing.T, test func(t *testing.T, c layoutCase, table *Table)) {
	cases := layoutCases()
	for i := range layoutCount {
		if int(i) == len(cases) || cases[i].Layout != i {
			t.Fatalf("layout %d has no case", i)
		}
		c := cases[i]
		c.rows = 3
		t.Run(fmt.Sprint(i), func(t *testing.T) { test(t, c, tableOf(c.sample)) })
	}
}

// rowsOf spells out each row of c.
func rowsOf(c Column) (rows []string) {
	for i := range c.Len() {
		c, i := c.Resolve(i)
		var text string
		switch layout := c.a.Step.Layout; {
		case c.IsNull(i):
			text = "-"
		case layout == LayoutBool:
			text = fmt.Sprint(c.Bool(i))
		case layout.HoldsBytes():
			text = strings.ReplaceAll(string(c.Bytes(i)), " ", "_")
		case layout == LayoutStruct:
			text = fmt.Sprintf("{%s,%s}", rowsOf(c.Child(0))[i], rowsOf(c.Child(1))[i])
		default:
			text = "[" + strings.Join(rowsOf(c.List(i)), ",") + "]"
		}
		rows = append(rows, text)
	}
	return rows
}

// faultOf returns what the checks find, in their order.
func faultOf(t *Table) string {
	err := t.CheckShape(int64(t.Values().Len()))
	if err == nil {
		err = t.checkComparable()
	}
	if err == nil {
		err = t.CheckFull()
	}
	if err == nil {
		return ""
	}
	return err.Text
}

// wantRows wants a sound table with the given ones of c's rows.
func (c layoutCase) wantRows(t *testing.T, table *Table, rows ...int) {
	t.Helper()
	var want []string
	for _, row := range rows {
		want = append(want, strings.Fields(c.want)[row])
	}
	if fault := faultOf(table); fault != "" {
		t.Fatal(fault)
	}
	if got := rowsOf(table.Values()); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func must(t *testing.T, err *Error) {
	t.Helper()
	if err != nil {
		t.Fatal(err.Text)
	}
}

func TestEachLayoutIsReadAndChecked(t *testing.T) {
	eachLayout(t, func(t *testing.T, c layoutCase, table *Table) {
		c.wantRows(t, table, 0, 1, 2)
		a := &table.Arrays[0]
		if a.Step.Buffers > 0 && (!a.Fits(a.Step, 3) || a.Fits(a.Step, 9)) {
			t.Error("the buffers should hold 3 rows, and not 9")
		}
		if c.spoil != nil {
			c.spoil(a)
			if got := faultOf(table); !strings.Contains(got, c.fault) {
				t.Errorf("got %q, want %q", got, c.fault)
			}
		}
	})
}

func TestEachLayoutIsAppendedAndCloned(t *testing.T) {
	eachLayout(t, func(t *testing.T, c layoutCase, table *Table) {
		var a Accumulator
		a.Reset(table.Plan)
		defer a.Free()
		must(t, a.AddChosen(Rows{Table: table, Len: 3}, []int{2, 0, 0}))
		must(t, a.Add(Rows{Table: table, Start: 1, Len: 2}))
		c.wantRows(t, a.Table(), 2, 0, 0, 1, 2)
		clone := Rows{Table: a.Table(), Start: 2, Len: 2}.Clone()
		a.Reset(table.Plan)
		must(t, a.Add(Rows{Table: table, Start: 2, Len: 1}))
		c.wantRows(t, clone.Table, 0, 1)
	})
}

func TestEachLayoutGrowsAndIsCompared(t *testing.T) {
	eachLayout(t, func(t *testing.T, c layoutCase, table *Table) {
		var kept Snapshot
		wantChange := func(source *Table, want Change) {
			t.Helper()
			got, err := kept.Compare(source, nil, false)
			must(t, err)
			if got != want {
				t.Errorf("change %d, not %d", got, want)
			}
		}
		wantChange(table, Replaced)
		kept.Keep(table)
		wantChange(tableOf(c.sample), Same)

		var d Growing
		defer d.Free()
		d.CopyFrom(table, mem.Aligned)
		d.Arrays[0].Dictionary = table.Arrays[0].Dictionary
		must(t, d.Extend(table.Values().Slice(0, 2), Growth{}))
		c.wantRows(t, &d.Table, 0, 1, 2, 0, 1)
		wantChange(&d.Table, Grown)
		if c.Layout != LayoutNull {
			wantChange(Rows{Table: &d.Table, Start: 2, Len: 3}.Clone().Table, Replaced)
		}
	})
}

func TestEachLayoutsSliceIsFlattenedToJustItsRows(t *testing.T) {
	eachLayout(t, func(t *testing.T, c layoutCase, table *Table) {
		var f Flattener
		var flat Flat
		defer f.Clear()
		must(t, f.Flatten(&flat, Rows{Table: table, Start: 1, Len: 2}))
		wantSpareSegmentsEmpty(t, &f)
		read := tableOf(c.sample)
		next := func() []byte {
			b := mem.Join(flat.Segments[0].Bytes)
			flat.Segments = flat.Segments[1:]
			return b
		}
		for i, node := range flat.Nodes {
			a := &read.Arrays[i]
			a.Length, a.Nulls = int(node.Length), int(node.NullCount)
			if a.Step.HasValidity {
				a.Validity = next()
			}
			for _, buffer := range []*[]byte{&a.Values, &a.Data}[:a.Step.Buffers] {
				*buffer = next()
			}
			if a.Step.Layout == LayoutView {
				a.Variadic = [][]byte{next()}
			}
		}
		c.wantRows(t, read, 1, 2)
		if len(flat.Segments) > 0 || c.Layout == LayoutView && len(read.Arrays[0].Variadic[0]) != len("the first long value") {
			t.Errorf("%d segments are left, or unused text", len(flat.Segments))
		}
		f.Clear()
		wantSpareSegmentsEmpty(t, &f)
	})
}

// addEmpty hands these out as they are, so one that is not empty would be written with a later batch.
func wantSpareSegmentsEmpty(t *testing.T, f *Flattener) {
	t.Helper()
	for _, s := range f.segments[len(f.segments):cap(f.segments)] {
		if !reflect.ValueOf(s).IsZero() {
			t.Errorf("a spare segment holds %+v", s)
		}
	}
}

// Only the members that rows use are copied, so no small input gets a child this far.
func TestADenseUnionsChildCannotOutgrowItsOffsets(t *testing.T) {
	nulls := sample{Type: Type{Layout: LayoutNull}, rows: 1, nulls: 1}
	union := Type{Layout: LayoutDenseUnion, Width: 1, TypeIDs: []int8{0}, Kind: "dense_union"}
	table := tableOf(sample{Type: union, rows: 1, values: []byte{0}, data: bytesOf[int32](0), children: []sample{nulls}})
	var g concatenation
	g.use(table.Plan)
	g.arrays[1].length = math.MaxInt32
	if err := g.appendColumn(0, table.Values()); err == nil || !strings.Contains(err.Text, "dense_union can address") {
		t.Errorf("got %v", err)
	}
}

func TestEachLayoutsUsedEntriesAreComparedWithoutChecks(t *testing.T) {
	indexes := func(values ...byte) Column {
		return tableOf(sample{Type: Type{Layout: LayoutFixed, Width: 1}, rows: len(values), values: values}).Values()
	}
	eachLayout(t, func(t *testing.T, c layoutCase, table *Table) {
		var a Accumulator
		a.Reset(table.Plan)
		defer a.Free()
		must(t, a.Add(Rows{Table: table, Len: 2}))
		must(t, a.Add(Rows{Table: table, Len: 1}))
		identical := func(known, other *Table, used Column) bool {
			work := newComparison(known)
			return work.identicalEntries(known, other, used)
		}
		if !identical(table, tableOf(c.sample), indexes(2, 0, 1, 2)) || identical(table, table, indexes(3)) {
			t.Error("a twin must pass, and an index beyond it must not")
		}
		underNull := indexes(99, 1)
		underNull.a.Nulls, underNull.a.Validity = 1, []byte{0b10}
		if !identical(table, tableOf(c.sample), underNull) {
			t.Error("the index under a null was followed")
		}
		if c.Layout != LayoutNull && identical(table, a.Table(), indexes(0, 2)) {
			t.Error("the last entry has changed")
		}
		if c.spoil != nil && c.Layout != LayoutDictionary {
			spoiled := new(Table)
			spoiled.CopyFrom(table, mem.Aligned)
			c.spoil(&spoiled.Arrays[0])
			if c.Layout != LayoutFixedList && c.Layout != LayoutStruct && identical(table, spoiled, indexes(0, 1, 2)) {
				t.Error("a spoiled table passes")
			}
		}
	})
}

// The first row is hidden, as if by a parent.
func TestEachLayoutsHiddenRowsAreFound(t *testing.T) {
	want := map[Layout]string{
		LayoutList: ". a b", LayoutListView: "d", LayoutFixedList: "a b . .", LayoutStruct: "1 . a .",
		LayoutSparseUnion: "1 . . .", LayoutDenseUnion: "1 .", LayoutRunEnd: "",
	}
	eachLayout(t, func(t *testing.T, c layoutCase, table *Table) {
		var hidden []string
		search := hiddenRows{first: func(*Array) int { return 0 }, visit: func(c Column) { hidden = append(hidden, rowsOf(c)...) }}
		search.in(&table.Arrays[0], []itemRange{{from: 1, to: 3}})
		wanted, hasChildren := want[c.Layout]
		if !hasChildren {
			wanted = strings.Fields(c.want)[0]
		}
		if got := strings.Join(hidden, " "); got != wanted {
			t.Errorf("got %q, want %q", got, wanted)
		}
	})
}

// Each list of rows is out of order, and has an absent one.
func TestEachLayoutsValuesAreLocated(t *testing.T) {
	eachLayout(t, func(t *testing.T, c layoutCase, table *Table) {
		rows := []int{1, Absent, 0, 1}
		values, located, err := table.Values().Slice(1, 3).Locate(rows, make([]int, len(rows)))
		must(t, err)
		for i, row := range located {
			want, got := "-", "-"
			if rows[i] != Absent {
				want = strings.Fields(c.want)[1+rows[i]]
			}
			if row != Absent {
				got = rowsOf(values)[row]
			}
			if got != want || (row == Absent) != (want == "-") {
				t.Errorf("row %d is at %d, which holds %q and not %q", rows[i], row, got, want)
			}
		}
	})
}

func TestEachLayoutsItemsMembersAndBytesAreFound(t *testing.T) {
	want := map[Layout]string{
		LayoutList: "[{3 4} {0 0} {3 3}]", LayoutListView: "[{0 3} {0 0} {1 1}]", LayoutFixedList: "[{4 6} {0 0} {2 4}]",
		LayoutSparseUnion: "0 1 true", LayoutDenseUnion: "0 2 true", LayoutFixed: "2", LayoutBinary: "4", LayoutView: "25",
	}
	eachLayout(t, func(t *testing.T, c layoutCase, table *Table) {
		var got string
		switch last := table.Values().Slice(1, 3); c.Layout {
		case LayoutList, LayoutListView, LayoutFixedList:
			items := make([]Extent, 3)
			must(t, last.Items([]int{1, Absent, 0}, items))
			got = fmt.Sprint(items)
		case LayoutSparseUnion, LayoutDenseUnion:
			got = fmt.Sprint(last.Member(1))
		case LayoutFixed, LayoutBinary, LayoutView:
			got = fmt.Sprint(last.ByteSize())
		}
		if got != want[c.Layout] {
			t.Errorf("got %q, want %q", got, want[c.Layout])
		}
	})
}

func TestLocatingBlamesTheRowThatLeadsNowhere(t *testing.T) {
	rows := []int{Absent, 0, 1, 2}
	want := map[Layout]int{LayoutDictionary: 3, LayoutRunEnd: 3, LayoutList: 2, LayoutListView: 1}
	eachLayout(t, func(t *testing.T, c layoutCase, table *Table) {
		blamed, follows := want[c.Layout]
		if !follows {
			return
		}
		c.spoil(&table.Arrays[0])
		_, _, err := table.Values().Locate(rows, make([]int, len(rows)))
		if err == nil {
			err = table.Values().Items(rows, make([]Extent, len(rows)))
		}
		if err == nil || err.Row != blamed {
			t.Errorf("got %+v, want an error for row %d", err, blamed)
		}
	})
}

func TestRunsAreLocatedInAnyOrder(t *testing.T) {
	ends := sample{Type: Type{Layout: LayoutFixed, Width: 4, Storage: Signed}, rows: 5, values: bytesOf[int32](1, 2, 5, 6, 9)}
	c := tableOf(sample{Type: Type{Layout: LayoutRunEnd}, rows: 9, children: []sample{ends, letters("abcde")}}).Values()
	runOf := []int{0, 1, 2, 2, 2, 3, 4, 4, 4}
	for first := range runOf {
		for second := range runOf {
			rows := []int{first, second}
			_, got, err := c.Locate(rows, rows)
			must(t, err)
			if want := []int{runOf[first], runOf[second]}; !slices.Equal(got, want) {
				t.Errorf("rows %d and %d are in runs %v, not %v", first, second, got, want)
			}
		}
	}
}
