// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// This file maps the fields of a struct. Embedded ones follow encoding/json's rules, but
// what that would drop without a word is refused.

// member is a field of a struct that has a column, or an embedded pointer to more.
// The fields of a struct that is embedded by value are members of the outer one.
type member struct {
	column   string
	field    string // its Go name, after those of the structs that embed it by value
	offset   uintptr
	shape    *shape
	embedded bool
}

// candidate is a field of a struct, before names are settled among embedded ones.
type candidate struct {
	holder   reflect.Type
	field    reflect.StructField
	column   string
	named    bool // by its tag
	options  options
	depth    int
	embedded reflect.Type // the struct whose fields stand in for this one, or nil
	children []*candidate // those fields
	chosen   bool
}

// membersOf maps a struct's fields. inherited are the options of the field that holds it.
func (sh *shaper) membersOf(t reflect.Type, inherited options) ([]member, *Error) {
	rivals := map[string][]*candidate{}
	candidates, err := sh.candidatesOf(t, 0, rivals)
	if err != nil {
		return nil, err
	}
	for _, column := range slices.Sorted(maps.Keys(rivals)) {
		if err := chooseDominant(rivals[column]); err != nil {
			return nil, err
		}
	}
	members, err := sh.chosenMembers(candidates, inherited)
	if err == nil && len(members) == 0 {
		err = unsupported("%v has no field to map%s", t, sh.advice(t))
	}
	return members, err
}

// tagOf returns a field's arrow tag, or else the name in the tag that the rules choose.
// skipped says that the field has no column.
func (sh *shaper) tagOf(f reflect.StructField) (tag string, skipped bool) {
	tag, ok := f.Tag.Lookup("arrow")
	if ok || sh.tag == "" {
		return tag, tag == "-"
	}
	tag = f.Tag.Get(sh.tag)
	name, _, _ := strings.Cut(tag, ",")
	return name, tag == "-"
}

// candidatesOf lists the fields that t shows, and adds each to the rivals for its name.
func (sh *shaper) candidatesOf(t reflect.Type, depth int, rivals map[string][]*candidate) ([]*candidate, *Error) {
	var candidates []*candidate
	for f := range t.Fields() {
		tag, skipped := sh.tagOf(f)
		embedded := embeddedStruct(f)
		if skipped || !f.IsExported() && embedded == nil {
			continue
		}
		name, o, err := parseTag(tag)
		c := &candidate{holder: t, field: f, column: cmp.Or(name, f.Name), named: name != "", options: o, depth: depth}
		if err != nil {
			return nil, err.under(c.column, f.Name)
		}
		candidates = append(candidates, c)
		if embedded == nil || tag != "" {
			rivals[c.column] = append(rivals[c.column], c)
			continue
		}
		c.embedded = embedded
		if err := sh.addEmbedded(c, rivals); err != nil {
			return nil, err.under("", f.Name)
		}
	}
	return candidates, nil
}

// isOpaque reports whether a struct holds data, and shows no field. A lock holds none.
func isOpaque(t reflect.Type) bool {
	for f := range t.Fields() {
		if f.IsExported() || embeddedStruct(f) != nil {
			return false
		}
	}
	return t.Size() > 0 && t.PkgPath() != "sync"
}

func (sh *shaper) addEmbedded(c *candidate, rivals map[string][]*candidate) *Error {
	if isOpaque(c.embedded) {
		return unsupported(`the embedded %v has no exported field; name its column in an arrow tag, or skip it with arrow:"-"`, c.embedded)
	}
	if err := sh.enter(c.embedded); err != nil {
		return err
	}
	defer sh.leave()
	var err *Error
	c.children, err = sh.candidatesOf(c.embedded, c.depth+1, rivals)
	return err
}

// embeddedStruct returns the struct that f embeds, by value or by pointer, or nil.
// One that is a single value, such as a time.Time, is a field like any other.
func embeddedStruct(f reflect.StructField) reflect.Type {
	t := f.Type
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if !f.Anonymous || t.Kind() != reflect.Struct {
		return nil
	}
	if form, _, _ := formOf(t); form != structForm {
		return nil
	}
	return t
}

// chooseDominant gives a name to the shallowest field, and to a tagged one before others.
func chooseDominant(rivals []*candidate) *Error {
	rank := func(c *candidate) int { return 2*c.depth + oneIf(!c.named) }
	slices.SortStableFunc(rivals, func(a, b *candidate) int { return rank(a) - rank(b) })
	best := rivals[0]
	if len(rivals) > 1 && rank(rivals[1]) == rank(best) {
		const text = `the fields %v and %v have the same column; rename one in its tag, or skip it with arrow:"-"`
		return unsupported(text, best, rivals[1]).under(best.column, "")
	}
	best.chosen = true
	return nil
}

func (c *candidate) String() string { return joinPath(c.holder.Name(), c.field.Name) }

func (sh *shaper) chosenMembers(candidates []*candidate, inherited options) ([]member, *Error) {
	var members []member
	for _, c := range candidates {
		f := c.field
		if c.chosen {
			s, err := sh.memberShape(c, inherited)
			if err != nil {
				return nil, err.under(c.column, f.Name)
			}
			members = append(members, member{column: c.column, field: f.Name, offset: f.Offset, shape: s})
			continue
		}
		inner, err := sh.chosenMembers(c.children, inherited)
		if err != nil {
			return nil, err.under("", f.Name)
		}
		if len(inner) > 0 && f.Type.Kind() == reflect.Pointer {
			target := &shape{typ: c.embedded, form: structForm, members: inner}
			pointer := &shape{typ: f.Type, form: pointerForm, item: target}
			members = append(members, member{field: f.Name, offset: f.Offset, shape: pointer, embedded: true})
			continue
		}
		for _, m := range inner {
			m.field = joinPath(f.Name, m.field)
			m.offset += f.Offset
			members = append(members, m)
		}
	}
	return members, nil
}

func (sh *shaper) memberShape(c *candidate, inherited options) (*shape, *Error) {
	o := c.options
	o.unshared = inherited.unshared
	if !o.dict {
		o.view = o.view || inherited.view
		o.large = o.large || inherited.large
	}
	s, err := sh.shapeOf(c.field.Type, o)
	if err == nil && (c.options.view || c.options.large) && !s.holds((*shape).hasVariableSize) && !s.isScanner {
		err = unsupported("the options view and large do not suit %v%s", s.typ, sh.advice(s.typ))
	}
	return s, err
}
