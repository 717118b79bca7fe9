// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"cmp"
	"reflect"
)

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
	for _, sameName := range rivals {
		if winner := dominant(sameName); winner != nil {
			winner.chosen = true
		}
	}
	members, err := sh.chosenMembers(candidates, inherited)
	if err == nil && len(members) == 0 {
		err = unsupported("%v has no field to map; if it converts itself, give it the option text", t)
	}
	return members, err
}

// candidatesOf lists the fields that t shows, and adds each to the rivals for its name.
func (sh *shaper) candidatesOf(t reflect.Type, depth int, rivals map[string][]*candidate) ([]*candidate, *Error) {
	var candidates []*candidate
	for f := range t.Fields() {
		tag := f.Tag.Get("arrow")
		embedded := embeddedStruct(f)
		if tag == "-" || !f.IsExported() && embedded == nil {
			continue
		}
		name, o, err := parseTag(tag)
		c := &candidate{field: f, column: cmp.Or(name, f.Name), named: name != "", options: o, depth: depth}
		if err != nil {
			return nil, err.under(c.column, f.Name)
		}
		candidates = append(candidates, c)
		if embedded != nil && tag == "" {
			c.embedded = embedded
			if err := sh.addEmbedded(c, rivals); err != nil {
				return nil, err.under("", f.Name)
			}
			continue
		}
		for _, rival := range rivals[c.column] {
			if depth == 0 && rival.depth == 0 && rival.named && c.named {
				return nil, unsupported("the field %s has the same column", rival.field.Name).under(c.column, f.Name)
			}
		}
		rivals[c.column] = append(rivals[c.column], c)
	}
	return candidates, nil
}

func (sh *shaper) addEmbedded(c *candidate, rivals map[string][]*candidate) *Error {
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

// dominant applies encoding/json's rule: the shallowest field has the name, a
// tagged one before others, and none has it if that leaves a tie.
func dominant(rivals []*candidate) *candidate {
	rank := func(c *candidate) int {
		if c.named {
			return 2 * c.depth
		}
		return 2*c.depth + 1
	}
	best, tied := rivals[0], false
	for _, c := range rivals[1:] {
		switch {
		case rank(c) < rank(best):
			best = c
			tied = false
		case rank(c) == rank(best):
			tied = true
		}
	}
	if tied {
		return nil
	}
	return best
}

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
	if !o.dict {
		o.view = o.view || inherited.view
		o.large = o.large || inherited.large
	}
	s, err := sh.shapeOf(c.field.Type, o)
	if err == nil && (c.options.view || c.options.large) && !s.hasVariableSize() {
		err = unsupported("the options view and large do not suit %v", s.typ)
	}
	return s, err
}

// hasVariableSize reports whether the type is, or holds, a string or a list.
func (s *shape) hasVariableSize() bool {
	for _, m := range s.members {
		if m.shape.hasVariableSize() {
			return true
		}
	}
	return s.isText() && s.options.precision == 0 || s.form == bytesForm || s.form == sliceForm ||
		s.key != nil && s.key.hasVariableSize() || s.item != nil && s.item.hasVariableSize()
}
