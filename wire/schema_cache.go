// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"github.com/arrowwire/arrowwire/internal/cache"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// schemas is shared by every reader of the process. That is sound because a schema
// never changes, and because it and its key own all of their bytes. Each entry is
// charged its whole [Schema.Footprint].
var schemas cache.Cache[schemaKey, *Schema]

// schemaKey is the bytes that a schema was parsed from, or else a projection's
// whole schema and what was selected of it.
type schemaKey struct {
	encoding  string
	whole     *Schema
	selection selection
}

// loadSchema returns the schema whose table starts at encoding[root]. It tries
// last, which may be nil, and then the cache.
func loadSchema(encoding []byte, root int, last *Schema, limits *Limits) (*Schema, *Error) {
	s := last
	if s == nil || s.encoding != string(encoding) {
		s, _ = schemas.Get(schemaKey{encoding: mem.String(encoding)})
	}
	if s != nil && s.root == root {
		return s, limits.checkSchema(s.depth, s.fieldCount)
	}
	s, err := parseSchema(encoding, root, limits)
	if err != nil {
		return nil, err
	}
	schemas.Put(schemaKey{encoding: s.encoding}, s, s.Footprint())
	return s, nil
}

// loadProjection returns whole as a selection presents it, so that a new reader for
// each request compiles nothing. It tries last, which may be nil, and then the cache.
func loadProjection(whole *Schema, sel selection, last *Schema) (*Schema, *Error) {
	sel.keepByteOrder = sel.keepByteOrder && whole.swap
	switch {
	case sel == selection{}:
		return whole, whole.refuseUnknownTypes()
	case last != nil && last.whole == whole && last.selection == sel:
		return last, nil
	}
	if s, found := schemas.Get(schemaKey{whole: whole, selection: sel}); found {
		return s, nil
	}
	s, err := whole.project(sel)
	if err != nil {
		return nil, err
	}
	schemas.Put(schemaKey{whole: whole, selection: s.selection}, s, s.Footprint())
	return s, nil
}

// What the parts of a schema take at most on a 64-bit host, with what the runtime
// rounds up. A test holds them against the heap.
const (
	bytesPerSchema     = 1024
	bytesPerField      = 400 // its Field, its step, and its table in the message
	bytesPerUnion      = 288 // for the child of each tag
	bytesPerDictionary = 416 // for its plan, and its tables in the message
	bytesPerKeyValue   = 104
	bytesPerError      = 256
)

// Footprint is for adapters, such as package ipc, that bound a cache of schemas. It
// returns about the most bytes that the schema can come to keep alive, with all that
// it compiles only on first use, and with any schema that it is a projection of.
func (s *Schema) Footprint() int {
	// Text is held once to be read, and again in the message that writers send.
	parts, text := footprint(s.fields, s.metadata)
	size := bytesPerSchema + parts + text
	switch {
	case s.whole != nil:
		size += len(s.selection.names) + s.whole.Footprint()
	case s.encoding != "":
		size += len(s.encoding)
	default:
		size += text
	}
	for i := range s.unknownTypes {
		size += bytesPerError + len(s.unknownTypes[i].refusal.Column)
	}
	return size + size/8
}

func footprint(fields []Field, metadata []KeyValue) (parts, text int) {
	for _, kv := range metadata {
		parts += bytesPerKeyValue
		text += len(kv.Key) + len(kv.Value)
	}
	for i := range fields {
		f := &fields[i]
		nestedParts, nestedText := footprint(f.Children, f.Metadata)
		parts += bytesPerField + nestedParts
		text += len(f.Name) + len(f.TimeZone) + nestedText
		if f.Kind.isUnion() {
			parts += bytesPerUnion
		}
		if f.encoded() {
			parts += bytesPerDictionary
		}
	}
	return parts, text
}
