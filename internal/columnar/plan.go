// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import (
	"math"

	"github.com/arrowwire/arrowwire/internal/codec/content"
)

// A plan is a list of fields compiled into one flat list, so that no operation on a batch walks
// a tree of types. The columns come first, and each step's children lie side by side:
//
//	fields   a: int32, b: struct<x, y: list<item>>, c: string
//	steps    a b c x y item

// Layout is how a column's buffers and children hold its rows. All but null,
// the unions and run ends start with a validity bitmap.
type Layout uint8

// The layouts.
const (
	LayoutNull        Layout = iota // nothing
	LayoutBool                      // values: a bit each
	LayoutFixed                     // values: width bytes each
	LayoutDictionary                // values: an index each
	LayoutBinary                    // values: n+1 offsets into data
	LayoutView                      // values: 16-byte views into the variadic buffers
	LayoutList                      // values: n+1 offsets into the child
	LayoutListView                  // values: n offsets into the child; data: n sizes
	LayoutFixedList                 // Size rows of the child each
	LayoutStruct                    // one row of every child each
	LayoutSparseUnion               // values: a tag each, which picks the child
	LayoutDenseUnion                // values: a tag each; data: an offset into that child
	LayoutRunEnd                    // children: run ends, and a value for each run
	layoutCount                     // so that a test fails until a new layout has its case
)

// missingCase is what a switch over all layouts panics with, rather than treat a new one as another.
const missingCase = "columnar: an operation has no case for this layout"

// HasOffsets reports whether n rows have n+1 offsets for their values buffer.
func (l Layout) HasOffsets() bool { return l == LayoutBinary || l == LayoutList }

// DefersToChildren reports whether each row, null or not, is a row of some child.
func (l Layout) DefersToChildren() bool {
	return l == LayoutSparseUnion || l == LayoutDenseUnion || l == LayoutRunEnd
}

// HoldsBytes reports whether each value is some bytes of the array's own.
func (l Layout) HoldsBytes() bool { return l == LayoutFixed || l == LayoutBinary || l == LayoutView }

// HasValidity reports whether the layout starts with a validity bitmap.
func (l Layout) HasValidity() bool { return l != LayoutNull && !l.DefersToChildren() }

// Buffers returns how many of values and data the layout has.
func (l Layout) Buffers() uint8 {
	switch l {
	case LayoutNull, LayoutRunEnd, LayoutFixedList, LayoutStruct:
		return 0
	case LayoutBinary, LayoutListView, LayoutDenseUnion:
		return 2
	}
	return 1
}

// Storage is the family of Go types that can hold a fixed-width value.
type Storage uint8

// The families.
const (
	_ Storage = iota // not a number
	Signed
	Unsigned
	Float
)

// Type is all that this package needs to know of a field. For a dictionary-encoded one, it
// describes the indexes.
type Type struct {
	Layout  Layout
	Storage Storage
	Hint    content.Hint // of the values buffer, for a compressor

	Nullable bool
	Text     bool // the values must be UTF-8
	Map      bool // the list's entries and keys must not be null
	Ordered  bool // the dictionary's order has a meaning

	Width    int // of one entry of the values buffer
	Children int
	Size     int    // the items of a fixed-size list
	TypeIDs  []int8 // the tag of each child of a union

	Kind   string // for errors
	Origin Origin
}

// Origin is what a step was compiled from.
type Origin interface{ Label() string }

// Step is a field's type, and its place in a plan.
type Step struct {
	// n rows need (n*valueBits + extraBits) / 8 bytes of values and n*DataWidth
	// bytes of data, which cannot overflow for n up to MaxRows.
	valueBits, extraBits, DataWidth, MaxRows uint64

	HasValidity bool  // as its layout says; binding is faster for having these at hand
	Buffers     uint8 // likewise
	viewPlace   int32 // among the plan's views
	Type

	Place, FirstChild int        // among the plan's steps
	Dictionary        int        // its place in the Dictionaries of the batch's plan
	Parent            *Step      // for a dictionary's values, that of its first indexes
	childOfTag        *[256]int8 // of a union
}

// Plan is the steps of a batch or of a dictionary. Step i describes array i of a table.
type Plan struct {
	Steps   []Step
	Columns int
	// Dictionaries, in the plan of a batch, are all that it needs, each after those nested in it.
	Dictionaries []*Plan

	// The steps that need more than their buffers bound, depth first.
	Encoded []int32 // whose values are indexes into a dictionary
	parents []int32 // whose children's lengths or nulls have rules
	bounded []int32 // whose offsets, views, tags or run ends must be in range
	views   int32
}

// NewPlan reserves every step, so that pointers to them stay good.
func NewPlan(columns, steps int) Plan {
	return Plan{Steps: make([]Step, columns, steps), Columns: columns}
}

// Set fills in step i, and makes room for its children, which the caller sets next.
func (p *Plan) Set(i int, t Type, parent *Step) *Step {
	s := &p.Steps[i]
	*s = Step{Type: t, HasValidity: t.Layout.HasValidity(), Buffers: t.Layout.Buffers(), Place: i, FirstChild: len(p.Steps), Parent: parent}
	p.Steps = p.Steps[:len(p.Steps)+t.Children]
	s.valueBits = 8 * uint64(t.Width)
	switch t.Layout {
	case LayoutBool:
		s.valueBits = 1
		s.extraBits = 7
	case LayoutDictionary:
		p.Encoded = append(p.Encoded, int32(i))
	case LayoutBinary, LayoutList:
		s.extraBits = s.valueBits
	case LayoutView:
		s.viewPlace = p.views
		p.views++
	case LayoutListView:
		s.DataWidth = uint64(t.Width)
	case LayoutDenseUnion:
		s.DataWidth = 4
		fallthrough
	case LayoutSparseUnion:
		s.childOfTag = childrenByTag(t.TypeIDs)
	}
	s.MaxRows = min(math.MaxInt-8, 1<<62/max(1, s.valueBits))

	// Any other layout's children are bounded by what points into them.
	byPlace := t.Layout == LayoutStruct || t.Layout == LayoutFixedList || t.Layout == LayoutSparseUnion
	if byPlace || t.Map || t.Layout == LayoutRunEnd {
		p.parents = append(p.parents, int32(i))
	}
	switch t.Layout {
	case LayoutNull, LayoutBool, LayoutFixed, LayoutDictionary, LayoutFixedList, LayoutStruct:
	default: // so a new layout is checked unless it says otherwise
		p.bounded = append(p.bounded, int32(i))
	}
	return s
}
