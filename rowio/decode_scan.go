// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"reflect"

	"github.com/arrowwire/arrowwire/wire"
)

// This file reads into a sql.Scanner, and gives it the types that a SQL driver would.

// scans reports whether the type reads a field by its Scan method. It does where its own
// form has no conversion, or one that would take text for raw bytes.
func (s *shape) scans(f *wire.Field) bool {
	if !s.isScanner || isNested(f.Kind) {
		return false
	}
	switch {
	case s.form == sqlNullForm:
		value := s.item
		for value.isOptional() {
			value = value.item
		}
		return !value.isAny() && !value.converts(f) && !value.scans(f)
	case s.form == textForm, s.form == byteArrayForm && isUTF8(f.Kind):
		return true
	}
	return !s.converts(f)
}

// scanTarget is a type that scans the values of a field, as an any would hold them.
type scanTarget struct {
	typ   reflect.Type
	field *wire.Field
	// unmarshal comes first, unless nil: a type that we write as text may scan other text.
	unmarshal func(string, address) *Error
	// mayBeUUID says that 16 bytes are no text to the type, and would pass whatever they are.
	mayBeUUID bool
}

func (p *decodePlan) scanReader(s *shape, f *wire.Field, at position) (reader, *Error) {
	values, err := p.anyReader(options{unshared: true}, f, at)
	r := &scanTarget{typ: s.typ, field: f, mayBeUUID: holdsUUIDBytes(s.typ)}
	if s.form == textForm && isUTF8(f.Kind) {
		r.unmarshal = unmarshalTo(s.typ)
	}
	return &convertingReader[any]{reader: values, convert: r.scan}, err
}

// holdsUUIDBytes reports whether t is a [16]byte, or a struct that has one.
func holdsUUIDBytes(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return t.Kind() == reflect.Array && t.Len() == uuidSize && t.Elem() == byteType
	}
	for f := range t.Fields() {
		if holdsUUIDBytes(f.Type) {
			return true
		}
	}
	return false
}

// scan tries a value's own type, and then another that drivers send for it. Many scanners
// take only one.
func (r *scanTarget) scan(value any, dst address) *Error {
	if text, ok := value.(string); ok && r.unmarshal != nil && r.unmarshal(text, dst) == nil {
		return nil
	}
	first, err := driverValue(value)
	if err != nil {
		return failed("Scan", err)
	}
	err = scanAfresh(r.typ, dst, first)
	if err == nil {
		return nil
	}
	if other, ok := r.otherForm(value); ok && scanAfresh(r.typ, dst, other) == nil {
		return nil
	}
	return failed("Scan", err)
}

// otherForm returns a value as text, or text as bytes, which is how scanners of JSON expect it.
func (r *scanTarget) otherForm(value any) (other any, ok bool) {
	switch value := value.(type) {
	case string:
		return []byte(value), !r.mayBeUUID
	case []byte:
		text, err := spellUUID(nil, value)
		return string(text), err == nil && (r.mayBeUUID || hasUUIDSize(r.field))
	}
	return textOf(value, r.field)
}

// scanAfresh leaves nothing of an earlier attempt, or of one that fails.
func scanAfresh(t reflect.Type, dst address, value any) error {
	pointer := pointerTo(t, dst)
	pointer.Elem().SetZero()
	target, _ := reflect.TypeAssert[scanner](pointer)
	err := target.Scan(value)
	if err != nil {
		pointer.Elem().SetZero()
	}
	return err
}

func nullScanner(t reflect.Type, lenient bool) func(dst address) *Error {
	return func(dst address) *Error {
		err := scanAfresh(t, dst, nil)
		if err == nil || lenient {
			return nil
		}
		text := "the value is null, which Scan refuses with " + quote(err.Error()) + "; use a pointer, or set DecodeConfig.Lenient"
		return newError(noRow, text, wire.ErrInvalid, err)
	}
}
