// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/arrowwire/arrowwire/internal/cache"
	"github.com/arrowwire/arrowwire/wire"
)

// This file finds the shape of a row's type, and of all that it holds.

// rules are the settings that decide a type's shape.
type rules struct {
	encoding      bool // rather than decoding, which looks for other methods
	tag           string
	sqlTypes      bool
	timePrecision time.Duration
}

// rowType is what a row's type compiles to before any data is seen.
type rowType struct {
	rules rules
	shape *shape
	// inferred returns the schema that the type is written with by default. Its error is shared.
	inferred func() (*wire.Schema, *Error)
}

type rowTypeKey struct {
	typ   reflect.Type
	rules rules
}

// rowTypes is shared by the process. That is sound because an entry never changes, and
// holds only what comes from the program's types, and a copy of the tag's name.
var rowTypes cache.Cache[rowTypeKey, *rowType]

// bytesPerShape is at least what a shape keeps alive, with its member and its field of a schema.
const bytesPerShape = 1 << 10

// rowTypeOf takes a struct, a pointer to one, a []any or a map[string]any.
func rowTypeOf(t reflect.Type, r rules) (*rowType, *Error) {
	if known, ok := rowTypes.Get(rowTypeKey{typ: t, rules: r}); ok {
		return known, nil
	}
	r.tag = strings.Clone(r.tag)
	sh := shaper{rules: r}
	s, err := sh.rowShape(t)
	if err != nil {
		return nil, err.under("", rowName(t))
	}
	if !s.isRow() {
		return nil, unsupported("a row must be a struct of columns, a []any or a map[string]any, and %v is not", t)
	}
	row := &rowType{rules: r, shape: s, inferred: sync.OnceValues(s.inferSchema)}
	rowTypes.Put(rowTypeKey{typ: t, rules: r}, row, len(r.tag)+s.count()*bytesPerShape)
	return row, nil
}

// count returns how many shapes s is, with those within it.
func (s *shape) count() (n int) {
	s.holds(func(*shape) bool {
		n++
		return false
	})
	return n
}

// rowName returns what starts the path of a field in an error.
func rowName(t reflect.Type) string {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t.Name()
}

type shaper struct {
	rules
	// plainOnly refuses a type that only its methods, or an any, would make possible.
	plainOnly bool
	path      []reflect.Type // the types that hold the one at hand
}

// rowShape passes over the methods of the row itself, which is never one value.
func (sh *shaper) rowShape(t reflect.Type) (*shape, *Error) {
	if t.Kind() != reflect.Pointer {
		return sh.shapeByForm(t, options{})
	}
	item, err := sh.shapeByForm(t.Elem(), options{})
	return &shape{typ: t, form: pointerForm, item: item}, err
}

func (sh *shaper) enter(t reflect.Type) *Error {
	if slices.Contains(sh.path, t) {
		return unsupported("%v contains itself", t)
	}
	sh.path = append(sh.path, t)
	return nil
}

func (sh *shaper) leave() { sh.path = sh.path[:len(sh.path)-1] }

// shapeOf goes by a type's methods where a tag or a setting says so, or where nothing
// else would do. So a type that gains a method keeps its columns.
func (sh *shaper) shapeOf(t reflect.Type, o options) (*shape, *Error) {
	var s *shape
	var err *Error
	switch {
	case o.text && implements(t, sh.textInterface()):
		s = &shape{typ: t, form: textForm, options: o}
		return s, sh.checkOptions(s)
	case sh.plainOnly:
		return sh.shapeByForm(t, o)
	case sh.sqlTypes && isValuer(t):
		return sh.valuerShape(t, o)
	case ownsMethods(t, sh.textInterface()) && !sh.isPlain(t):
		s = &shape{typ: t, form: textForm, options: o}
		err = sh.checkOptions(s)
	default:
		s, err = sh.shapeByForm(t, o)
	}
	if sh.encoding || !ownsMethods(t, scannerType) {
		return s, err
	}
	switch {
	case err == nil:
		s.isScanner = true
		return s, nil
	case t.Kind() == reflect.Struct, !sh.isPlain(t):
		// Only Scan can read it, or its options are for the value that SQLTypes writes of it.
		return &shape{typ: t, form: scannerForm, isScanner: true}, nil
	}
	return nil, err
}

// isPlain reports whether t maps by its fields or items alone.
func (sh *shaper) isPlain(t reflect.Type) bool {
	plain := shaper{rules: sh.rules, plainOnly: true}
	_, err := plain.shapeByForm(t, options{})
	return err == nil
}

func (sh *shaper) shapeByForm(t reflect.Type, o options) (*shape, *Error) {
	if err := sh.enter(t); err != nil {
		return nil, err
	}
	defer sh.leave()

	s := &shape{typ: t, options: o}
	var err *Error
	s.form, s.stored, err = formOf(t)
	if err != nil {
		return nil, err
	}
	switch s.form {
	case pointerForm, sliceForm, arrayForm:
		s.item, err = sh.shapeOf(t.Elem(), o)
		return s, err
	case sqlNullForm:
		s.item, err = sh.shapeOf(t.Field(0).Type, o)
		return s, err
	case mapForm:
		return s, sh.addKeyAndValue(s)
	case bytesForm, byteArrayForm:
		s.item = &shape{typ: byteType, form: numberForm, stored: wire.Uint8}
		s.hasText = implements(t, sh.textInterface())
	case timeForm:
		s.options.setDefaultPrecision(sh.timePrecision)
	case anyForm:
		if sh.plainOnly {
			return nil, unsupported("Arrow has no type for %v", t)
		}
	}
	if err := sh.checkOptions(s); err != nil {
		return nil, err
	}
	if s.form == structForm {
		s.members, err = sh.membersOf(t, o.inherited())
	}
	return s, err
}

func (sh *shaper) addKeyAndValue(s *shape) (err *Error) {
	keyOptions := s.options.inherited()
	keyOptions.unshared = true
	s.key, err = sh.shapeOf(s.typ.Key(), keyOptions)
	switch {
	case err != nil:
		return err
	case s.key.isOptional():
		return unsupported("the key of %v can be null, and that of an Arrow map cannot", s.typ)
	case s.key.holds((*shape).isAny):
		return unsupported("the key of %v cannot hold every Arrow value; use []any, which holds a map as pairs", s.typ)
	}
	s.item, err = sh.shapeOf(s.typ.Elem(), s.options)
	return err
}

// checkOptions refuses those that mean nothing for the type which they have reached.
func (sh *shaper) checkOptions(s *shape) *Error {
	o := s.options
	isFloat := s.form == numberForm && familyOf(s.stored) == floatFamily
	holdsUUID := s.isText() || s.form == bytesForm || s.form == byteArrayForm && s.typ.Len() == uuidSize
	switch {
	case o.text && s.form != textForm:
		return unsupported("the option text needs an %v, and %v is none", sh.textInterface(), s.typ)
	case o.temporal != 0 && s.form != timeForm:
		return sh.errUnsuited(o.temporal.String(), s)
	case o.precision != 0 && s.form != decimalForm && !s.isText() && !isFloat:
		return sh.errUnsuited("decimal", s)
	case o.precision > maxPrecision(decimalKind(s)):
		return unsupported("a %v cannot have precision %d", decimalKind(s), o.precision)
	case o.dict && (s.form == boolForm || s.form == structForm):
		return sh.errUnsuited("dict", s)
	case o.uuid && !holdsUUID:
		return sh.errUnsuited("uuid", s)
	}
	return nil
}

func (sh *shaper) errUnsuited(option string, s *shape) *Error {
	return unsupported("the option %s does not suit %v%s", option, s.typ, sh.advice(s.typ))
}
