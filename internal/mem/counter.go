// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package mem

import (
	"reflect"
	"sync/atomic"
)

// Counter reads an [atomic.Int64] that another package keeps in a private field of T.
// It never writes to it. The zero Counter has found no field.
type Counter[T any] struct {
	offset uintptr
	found  bool
}

// FindCounter looks for the named field in the struct T, and in the structs that it
// embeds by value.
func FindCounter[T any](name string) Counter[T] {
	t := reflect.TypeFor[T]()
	field, ok := t.FieldByName(name)
	if !ok || field.Type != reflect.TypeFor[atomic.Int64]() {
		return Counter[T]{}
	}
	var offset uintptr
	for _, i := range field.Index {
		if t.Kind() != reflect.Struct {
			return Counter[T]{} // the field lies behind a pointer
		}
		offset += t.Field(i).Offset
		t = t.Field(i).Type
	}
	return Counter[T]{offset: offset, found: true}
}

// Load returns the count in *p, or -1 if no field was found.
func (c Counter[T]) Load(p *T) int64 {
	if !c.found {
		return -1
	}
	return counterAt(p, c.offset).Load()
}
