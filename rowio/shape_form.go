// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"math"
	"reflect"
	"strings"
	"time"

	"github.com/arrowwire/arrowwire/wire"
)

// This file tells a type's form from the type alone.

var (
	anyType      = reflect.TypeFor[any]()
	byteType     = reflect.TypeFor[byte]()
	stringType   = reflect.TypeFor[string]()
	timeType     = reflect.TypeFor[time.Time]()
	durationType = reflect.TypeFor[time.Duration]()
)

var numberKinds = map[reflect.Kind]wire.Kind{
	reflect.Int8: wire.Int8, reflect.Int16: wire.Int16, reflect.Int32: wire.Int32, reflect.Int64: wire.Int64,
	reflect.Uint8: wire.Uint8, reflect.Uint16: wire.Uint16, reflect.Uint32: wire.Uint32, reflect.Uint64: wire.Uint64,
	reflect.Float32: wire.Float32, reflect.Float64: wire.Float64,
	reflect.Int:     byWordSize(wire.Int32, wire.Int64),
	reflect.Uint:    byWordSize(wire.Uint32, wire.Uint64),
	reflect.Uintptr: byWordSize(wire.Uint32, wire.Uint64),
}

var formOfKind = map[reflect.Kind]form{
	reflect.Bool: boolForm, reflect.String: stringForm, reflect.Pointer: pointerForm, reflect.Interface: anyForm,
	reflect.Slice: sliceForm, reflect.Array: arrayForm, reflect.Map: mapForm, reflect.Struct: structForm,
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
	f, ok := formOfKind[t.Kind()]
	switch {
	case !ok, f == anyForm && t.NumMethod() > 0, f == arrayForm && t.Len() > math.MaxInt32:
		return 0, 0, unsupported(`Arrow has no type for %v; give the field the tag arrow:"-" to skip it`, t)
	case f == sliceForm && t.Elem() == byteType:
		f = bytesForm
	case f == arrayForm && t.Elem() == byteType:
		f = byteArrayForm
	}
	return f, 0, nil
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
