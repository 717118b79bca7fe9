// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"reflect"
	"slices"

	"github.com/arrowwire/arrowwire/wire"
)

// A shape is what we know of a Go type. This file says which columns each one suits.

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
	anyForm
	valuerForm  // written by its Value method
	scannerForm // read by its Scan method, and in no other way
)

// isScalar reports whether the form is one of those up to byteArrayForm, which hold no other.
func (f form) isScalar() bool { return f <= byteArrayForm }

// shape is a Go type under the options of its tag.
type shape struct {
	typ     reflect.Type
	form    form
	options options

	stored  wire.Kind // the kind that a number or a decimal is in memory
	item    *shape    // what a pointer, sql.Null, slice, array or Valuer holds, or a map's value
	key     *shape    // of a map
	members []member  // of a struct

	isScanner bool // it has a Scan method, for the columns that its form does not convert from
	hasText   bool // it is bytes, and has the text method that a column of text calls for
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

func (s *shape) isBytes() bool { return s.form == bytesForm || s.form == byteArrayForm }

// against returns the shape by which the type converts a field. Bytes that have a text of
// their own, such as a net.IP, are that text in a column of text.
func (s *shape) against(f *wire.Field) *shape {
	if s.hasText && isUTF8(f.Kind) {
		return &shape{typ: s.typ, form: textForm, options: s.options, isScanner: s.isScanner}
	}
	return s
}

// isTuple reports whether the type is a []any, which can hold the members of any struct in order.
func (s *shape) isTuple() bool { return s.form == sliceForm && s.item.typ == anyType }

// isRecord reports whether the type is a map[string]any, which can hold them by name.
func (s *shape) isRecord() bool {
	return s.form == mapForm && s.key.typ == stringType && s.item.typ == anyType
}

// isRow reports whether the type can hold the columns of a batch.
func (s *shape) isRow() bool { return s.rowStruct().form == structForm || s.isTuple() || s.isRecord() }

// rowStruct looks through a row that is a pointer.
func (s *shape) rowStruct() *shape {
	if s.form == pointerForm {
		return s.item
	}
	return s
}

// holds reports whether the type, or any within it, passes a test.
func (s *shape) holds(test func(*shape) bool) bool {
	if s == nil {
		return false
	}
	memberHolds := func(m member) bool { return m.shape.holds(test) }
	return test(s) || s.key.holds(test) || s.item.holds(test) || slices.ContainsFunc(s.members, memberHolds)
}

func (s *shape) isAny() bool { return s.form == anyForm }

// hasVariableSize reports whether the type is, or may be, a string or a list.
func (s *shape) hasVariableSize() bool {
	isString := s.isText() && s.options.precision == 0 || s.form == bytesForm
	return isString || s.form == sliceForm || s.form == scannerForm
}

// converts reports whether the type converts to and from a field's values. It
// looks at no child of either, and s is not optional.
func (s *shape) converts(f *wire.Field) bool {
	switch familyOf(f.Kind) {
	case boolFamily:
		return s.form == boolForm
	case integerFamily:
		return s.form == numberForm || s.form == decimalForm || s.form == boolForm && isBool8(f)
	case floatFamily:
		return s.form == numberForm && (f.Kind != wire.Float16 || familyOf(s.stored) == floatFamily)
	case decimalFamily:
		holdsNumber := s.form == numberForm || s.form == decimalForm || s.isText()
		return holdsNumber && -maxScale <= f.Scale && f.Scale <= maxScale
	case dateFamily, timestampFamily:
		return s.form == timeForm
	case timeOfDayFamily:
		return s.form == timeForm || s.form == durationForm
	case durationFamily:
		return s.form == durationForm
	case intervalFamily:
		return s.isRecord()
	case stringFamily:
		return s.isText() || s.isBytes()
	case listFamily:
		return s.isSequence() || s.form == mapForm && isMap(f)
	case structFamily:
		return s.form == structForm || s.isTuple() || s.isRecord()
	}
	return false
}

// isVerbatim reports whether a column of f stores its values just as Go does.
func (s *shape) isVerbatim(f *wire.Field) bool {
	return s.form == numberForm && s.stored == f.Kind && !hasDictionary(f)
}

// checkParameters refuses a field that the type converts to, but whose size or scale
// would make every value wrong.
func (s *shape) checkParameters(f *wire.Field) *Error {
	isFixed := f.Kind == wire.FixedSizeList || f.Kind == wire.FixedSizeBinary
	switch {
	case s.isArray() && isFixed && int(f.Size) != s.typ.Len():
		return unsupported("%s and %v differ in length", describe(f), s.typ)
	case s.form == decimalForm && s.options.precision == 0 && f.Scale != 0:
		precision := min(f.Precision, maxPrecision(s.stored))
		return unsupported("%v has no scale, and %s has one; give the field the option decimal(%d,%d)", s.typ, describe(f), precision, f.Scale)
	}
	return nil
}
