// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"database/sql/driver"
	"encoding"
	"reflect"
	"time"

	"github.com/arrowwire/arrowwire/wire"
)

// This file is about the types that convert themselves: to and from text, or as they do
// for database/sql.

var (
	marshalerType   = reflect.TypeFor[encoding.TextMarshaler]()
	unmarshalerType = reflect.TypeFor[encoding.TextUnmarshaler]()
	valuerType      = reflect.TypeFor[driver.Valuer]()
	// scannerType and jsonMarshalerType spare a program the packages that name them.
	scannerType       = reflect.TypeFor[scanner]()
	jsonMarshalerType = reflect.TypeFor[interface{ MarshalJSON() ([]byte, error) }]()
)

// scanner is database/sql's Scanner.
type scanner interface{ Scan(value any) error }

func (r *rules) textInterface() reflect.Type {
	if r.encoding {
		return marshalerType
	}
	return unmarshalerType
}

// advice names the tag or setting by which a refused type would convert itself, if any.
func (r *rules) advice(t reflect.Type) string {
	switch {
	case r.encoding && !r.sqlTypes && isValuer(t):
		return "; set EncodeConfig.SQLTypes to write it by its Value method"
	case ownsMethods(t, r.textInterface()):
		return "; the option text converts it by its own methods, as a string"
	}
	return ""
}

func implements(t, methods reflect.Type) bool { return reflect.PointerTo(t).Implements(methods) }

// ownsMethods is implements, unless the methods may come from an embedded field, and
// so know nothing of the fields beside it.
func ownsMethods(t, methods reflect.Type) bool {
	if !implements(t, methods) {
		return false
	}
	if t.Kind() != reflect.Struct || t.NumField() == 1 {
		return true
	}
	for f := range t.Fields() {
		if f.Anonymous && (f.Type.Implements(methods) || implements(f.Type, methods)) {
			return false
		}
	}
	return true
}

// isValuer reports whether SQLTypes applies to t.
func isValuer(t reflect.Type) bool {
	form, _, _ := formOf(t)
	return form == structForm && ownsMethods(t, valuerType)
}

// valuerShape returns a shape whose item is the type that the column is inferred from.
func (sh *shaper) valuerShape(t reflect.Type, o options) (*shape, *Error) {
	item, err := sh.shapeByForm(valueTypeOf(t), o)
	return &shape{typ: t, form: valuerForm, options: o, item: item}, err
}

// valueTypeOf returns the type of the value beside a Valuer's Valid field, or string.
// A sample settles what the fields cannot: pgx's Time and Interval start with an int64,
// and their values are text.
func valueTypeOf(t reflect.Type) reflect.Type {
	valid, ok := t.FieldByName("Valid")
	if !ok || valid.Type.Kind() != reflect.Bool {
		return stringType
	}
	holder := t
	if len(valid.Index) > 1 {
		holder = t.FieldByIndex(valid.Index[:len(valid.Index)-1]).Type
	}
	if holder.Kind() != reflect.Struct || holder.NumField() == 1 {
		return stringType
	}
	// The value is the first other field, as pgx's times have a modifier between the two.
	beside := holder.Field(0).Type
	if holder.Field(0).Name == valid.Name {
		beside = holder.Field(1).Type
	}
	form, stored, err := formOf(beside)
	if err != nil {
		return stringType
	}
	var agrees bool
	switch sample := sampleValue(t, valid.Index).(type) {
	case nil:
		agrees = holder.NumField() == 2 && form.isScalar()
	case bool:
		agrees = form == boolForm
	case int64, uint64:
		agrees = form == numberForm
	case float64:
		agrees = form == numberForm && familyOf(stored) == floatFamily
	case time.Time:
		agrees = form == timeForm
	case []byte:
		agrees = form == bytesForm || form == byteArrayForm
	case string:
		_, isUUID := parseUUID(sample)
		agrees = isUUID && form == byteArrayForm && beside.Len() == uuidSize
	}
	if !agrees {
		return stringType
	}
	return beside
}

// sampleValue returns the Value of a t that is valid and otherwise zero, or nil if its
// method will not take one.
func sampleValue(t reflect.Type, valid []int) (sample driver.Value) {
	defer func() { _ = recover() }() // the program itself may never make such a value
	zero := reflect.New(t)
	zero.Elem().FieldByIndex(valid).SetBool(true)
	valuer, _ := reflect.TypeAssert[driver.Valuer](zero)
	if sample, err := valuer.Value(); err == nil {
		return sample
	}
	return nil
}

// adviceFor is advice on a type that does not convert to a field, if methods could.
func adviceFor(s *shape, f *wire.Field, r rules) string {
	suitsValuer := r.encoding && isValuer(s.typ) && !isNested(f.Kind)
	suitsText := s.form != textForm && (isUTF8(f.Kind) || familyOf(f.Kind) == decimalFamily)
	if suitsValuer || suitsText {
		return r.advice(s.typ)
	}
	return ""
}
