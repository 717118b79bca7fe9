// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"encoding"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/arrowwire/arrowwire/wire"
)

// form is the way in which a Go type is converted.
type form uint8

const (
	boolForm form = iota
	numberForm
	decimalForm
	timeForm
	durationForm
	stringForm
	bytesForm     // []byte
	byteArrayForm // [N]byte
	textForm      // by its own methods
	pointerForm
	sqlNullForm
	sliceForm
	arrayForm
	mapForm
	structForm
)

// shape is a Go type under the options of its tag.
type shape struct {
	typ     reflect.Type
	form    form
	options options

	stored  wire.Kind // the kind that a number or a decimal is in memory
	item    *shape    // what a pointer, sql.Null, slice or array holds, or a map's value
	key     *shape    // of a map
	members []member  // of a struct
}

// isOptional reports whether the type adds a null to another.
func (s *shape) isOptional() bool { return s.form == pointerForm || s.form == sqlNullForm }

// isNilable reports whether the type has a nil that is not its empty value.
func (s *shape) isNilable() bool {
	return s.form == sliceForm || s.form == bytesForm || s.form == mapForm
}

func (s *shape) isArray() bool { return s.form == arrayForm || s.form == byteArrayForm }

// isSequence reports whether the type converts to and from lists.
func (s *shape) isSequence() bool { return s.form == sliceForm || s.form == bytesForm || s.isArray() }

func (s *shape) isText() bool { return s.form == stringForm || s.form == textForm }

// converts reports whether the type converts to and from a field's values. It
// looks at no child of either, and s is not optional.
func (s *shape) converts(f *wire.Field) bool {
	switch familyOf(f.Kind) {
	case boolFamily:
		return s.form == boolForm
	case integerFamily:
		return s.form == numberForm || s.form == decimalForm
	case floatFamily:
		return s.form == numberForm && (f.Kind != wire.Float16 || familyOf(s.stored) == floatFamily)
	case decimalFamily:
		isExact := s.form == decimalForm || s.isText() || familyOf(s.stored) == integerFamily
		return isExact && -maxScale <= f.Scale && f.Scale <= maxScale
	case dateFamily, timestampFamily:
		return s.form == timeForm
	case timeOfDayFamily:
		return s.form == timeForm || s.form == durationForm
	case durationFamily:
		return s.form == durationForm
	case stringFamily:
		return s.isText() || s.form == bytesForm || s.form == byteArrayForm
	case listFamily:
		return s.isSequence() || s.form == mapForm && isMap(f)
	case structFamily:
		return s.form == structForm
	}
	return false
}

// isVerbatim reports whether a column of f stores its values just as Go does.
func (s *shape) isVerbatim(f *wire.Field) bool {
	return s.form == numberForm && s.stored == f.Kind && !hasDictionary(f)
}

var (
	timeType        = reflect.TypeFor[time.Time]()
	durationType    = reflect.TypeFor[time.Duration]()
	byteType        = reflect.TypeFor[byte]()
	marshalerType   = reflect.TypeFor[encoding.TextMarshaler]()
	unmarshalerType = reflect.TypeFor[encoding.TextUnmarshaler]()
)

// shaper finds the shapes of a row's type and all that it holds.
type shaper struct {
	textInterface reflect.Type   // that the option text needs
	path          []reflect.Type // the types that hold the one at hand
}

// rowShape returns the shape of a struct, or of a pointer to one.
func rowShape(t, textInterface reflect.Type) (*shape, *Error) {
	sh := shaper{textInterface: textInterface}
	s, err := sh.shapeOf(t, options{})
	if err != nil {
		return nil, err.under("", rowName(t))
	}
	if s.rowStruct().form != structForm {
		return nil, unsupported("a row must be a struct of columns, and %v is not", t)
	}
	return s, nil
}

// rowStruct looks through a row that is a pointer.
func (s *shape) rowStruct() *shape {
	if s.form == pointerForm {
		return s.item
	}
	return s
}

// rowName returns what starts the path of a field in an error.
func rowName(t reflect.Type) string {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t.Name()
}

func (sh *shaper) enter(t reflect.Type) *Error {
	if slices.Contains(sh.path, t) {
		return unsupported("%v contains itself", t)
	}
	sh.path = append(sh.path, t)
	return nil
}

func (sh *shaper) leave() { sh.path = sh.path[:len(sh.path)-1] }

func (sh *shaper) shapeOf(t reflect.Type, o options) (*shape, *Error) {
	if o.text && reflect.PointerTo(t).Implements(sh.textInterface) {
		s := &shape{typ: t, form: textForm, options: o}
		return s, sh.checkOptions(s)
	}
	if err := sh.enter(t); err != nil {
		return nil, err
	}
	defer sh.leave()

	s := &shape{typ: t, options: o}
	var err *Error
	if s.form, s.stored, err = formOf(t); err != nil {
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
	}
	if err := sh.checkOptions(s); err != nil {
		return nil, err
	}
	if s.form == structForm {
		s.members, err = sh.membersOf(t, o.layoutOnly())
	}
	return s, err
}

func (sh *shaper) addKeyAndValue(s *shape) (err *Error) {
	if s.key, err = sh.shapeOf(s.typ.Key(), s.options.layoutOnly()); err != nil {
		return err
	}
	if s.key.isOptional() {
		return unsupported("the key of %v can be null, and that of an Arrow map cannot", s.typ)
	}
	s.item, err = sh.shapeOf(s.typ.Elem(), s.options)
	return err
}

// checkOptions refuses those that mean nothing for the type which they have reached.
func (sh *shaper) checkOptions(s *shape) *Error {
	o := s.options
	switch {
	case o.text && s.form != textForm:
		return unsupported("the option text needs an %v, and %v is none", sh.textInterface, s.typ)
	case o.temporal != 0 && s.form != timeForm:
		return unsupported("the option %v does not suit %v", o.temporal, s.typ)
	case o.precision != 0 && s.form != decimalForm && !s.isText():
		return unsupported("the option decimal does not suit %v", s.typ)
	case o.precision > maxPrecision(decimalKind(s)):
		return unsupported("a %v cannot have precision %d", decimalKind(s), o.precision)
	case o.dict && (s.form == boolForm || s.form == structForm):
		return unsupported("the option dict does not suit %v", s.typ)
	}
	return nil
}

var numberKinds = map[reflect.Kind]wire.Kind{
	reflect.Int8: wire.Int8, reflect.Int16: wire.Int16, reflect.Int32: wire.Int32, reflect.Int64: wire.Int64,
	reflect.Uint8: wire.Uint8, reflect.Uint16: wire.Uint16, reflect.Uint32: wire.Uint32, reflect.Uint64: wire.Uint64,
	reflect.Float32: wire.Float32, reflect.Float64: wire.Float64,
	reflect.Int:     byWordSize(wire.Int32, wire.Int64),
	reflect.Uint:    byWordSize(wire.Uint32, wire.Uint64),
	reflect.Uintptr: byWordSize(wire.Uint32, wire.Uint64),
}

func byWordSize(narrow, wide wire.Kind) wire.Kind {
	if math.MaxInt == math.MaxInt32 {
		return narrow
	}
	return wide
}

// formOf goes by the types that we know, and then by the type's kind. The result
// for a type is a promise to those who have stored data with it.
func formOf(t reflect.Type) (form, wire.Kind, *Error) {
	if kind := arrowGoDecimal(t); kind != 0 {
		return decimalForm, kind, nil
	}
	switch {
	case t == durationType:
		return durationForm, 0, nil
	case t.Kind() == reflect.Struct && t.ConvertibleTo(timeType):
		return timeForm, 0, nil
	case isSQLNull(t):
		return sqlNullForm, 0, nil
	}
	if kind, ok := numberKinds[t.Kind()]; ok {
		return numberForm, kind, nil
	}
	switch t.Kind() {
	case reflect.Bool:
		return boolForm, 0, nil
	case reflect.String:
		return stringForm, 0, nil
	case reflect.Pointer:
		return pointerForm, 0, nil
	case reflect.Map:
		return mapForm, 0, nil
	case reflect.Struct:
		return structForm, 0, nil
	case reflect.Slice:
		if t.Elem() == byteType {
			return bytesForm, 0, nil
		}
		return sliceForm, 0, nil
	case reflect.Array:
		if t.Len() > math.MaxInt32 {
			break
		}
		if t.Elem() == byteType {
			return byteArrayForm, 0, nil
		}
		return arrayForm, 0, nil
	}
	return 0, 0, unsupported("Arrow has no type for %v", t)
}

// isSQLNull reports whether t is sql.Null[T] or one of its older kin: a value, and
// then whether that is valid.
func isSQLNull(t reflect.Type) bool {
	return t.PkgPath() == "database/sql" && strings.HasPrefix(t.Name(), "Null") &&
		t.Kind() == reflect.Struct && t.NumField() == 2 && t.Field(1).Type.Kind() == reflect.Bool
}

// validOffset returns where a sql.Null says whether it is valid.
func (s *shape) validOffset() uintptr { return s.typ.Field(1).Offset }

// arrowGoDecimal returns the kind of one of arrow-go's decimals, or zero. The wide
// ones are known by their private words, which must be little-endian as Arrow's
// are. If arrow-go changes those, the types stop mapping and none is misread.
func arrowGoDecimal(t reflect.Type) wire.Kind {
	hasWord := func(i int, pkg, name, typ string) bool {
		f := t.Field(i)
		return inArrowGo(f.PkgPath, pkg) && f.Name == name && f.Type.String() == typ
	}
	switch {
	case t.Kind() == reflect.Int32 && t.Name() == "Decimal32" && inArrowGo(t.PkgPath(), "decimal"):
		return wire.Decimal32
	case t.Kind() == reflect.Int64 && t.Name() == "Decimal64" && inArrowGo(t.PkgPath(), "decimal"):
		return wire.Decimal64
	case t.Kind() != reflect.Struct:
		return 0
	case t.NumField() == 2 && hasWord(0, "decimal128", "lo", "uint64") && hasWord(1, "decimal128", "hi", "int64"):
		return wire.Decimal128
	case t.NumField() == 1 && hasWord(0, "decimal256", "arr", "[4]uint64"):
		return wire.Decimal256
	}
	return 0
}

// inArrowGo reports whether path is that of a package of any major version of arrow-go.
func inArrowGo(path, pkg string) bool {
	return strings.HasPrefix(path, "github.com/apache/arrow") && strings.HasSuffix(path, "/arrow/"+pkg)
}

// checkFixedSize refuses an array whose length no value of the field can have.
func checkFixedSize(s *shape, f *wire.Field) *Error {
	isFixed := f.Kind == wire.FixedSizeList || f.Kind == wire.FixedSizeBinary
	if s.isArray() && isFixed && int(f.Size) != s.typ.Len() {
		return unsupported("%s and %v differ in length", describe(f), s.typ)
	}
	return nil
}
