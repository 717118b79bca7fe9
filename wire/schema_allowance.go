// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"github.com/arrowwire/arrowwire/internal/flatbuf"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// allowance stops FlatBuffers tables and strings that are referred to many
// times from multiplying the work. Unshared ones never exhaust it.
type allowance struct{ tables, text int64 }

func allowanceFor(size int) allowance {
	return allowance{tables: int64(size) / 8, text: 16*int64(size) + 1<<20}
}

func (a *allowance) exhausted() bool { return a.tables < 0 || a.text < 0 }

// appendKeyValues appends strings that alias the vector's buffer.
func (a *allowance) appendKeyValues(dst []KeyValue, entries flatbuf.KeyValueVector) []KeyValue {
	a.tables -= int64(entries.Len())
	for i := 0; i < entries.Len() && !a.exhausted(); i++ {
		entry := entries.At(i)
		dst = append(dst, KeyValue{Key: a.string(entry.Key()), Value: a.string(entry.Value())})
	}
	return dst
}

// string charges for b, and returns a string that aliases it.
func (a *allowance) string(b []byte) string {
	a.text -= int64(len(b))
	return mem.String(b)
}

func (a *allowance) check(src *flatbuf.Source, what string) *Error {
	switch {
	case src.Damaged():
		return invalid("corrupt %s: an offset leads outside it", what)
	case a.exhausted():
		return invalid("corrupt %s: shared tables or strings expand far beyond its size", what)
	}
	return nil
}
