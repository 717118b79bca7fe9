// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"math"
	"strings"

	"github.com/arrowwire/arrowwire/internal/cache"
	"github.com/arrowwire/arrowwire/internal/flatbuf"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// schemas holds compiled schemas under the bytes that they were parsed from.
var schemas cache.Cache[string, *Schema]

// loadSchema returns the schema whose table starts at encoding[root]. It tries
// last, which may be nil, and then the cache.
func loadSchema(encoding []byte, root int, last *Schema, limits *Limits) (*Schema, *Error) {
	s, found := last, last != nil && last.encoding == string(encoding)
	if !found {
		s, found = schemas.Get(mem.String(encoding))
	}
	if found && s.root == root {
		return s, limits.checkSchema(s.depth, s.fieldCount)
	}
	s, err := parseSchema(encoding, root, limits)
	if err != nil {
		return nil, err
	}
	schemas.Put(s.encoding, s, s.Footprint())
	return s, nil
}

func (l *Limits) checkSchema(depth, fields int) *Error {
	switch {
	case depth > l.Depth:
		return overLimit("schema nesting depth", int64(depth), int64(l.Depth), "Depth")
	case fields > l.Fields:
		return overLimit("schema field count", int64(fields), int64(l.Fields), "Fields")
	}
	return nil
}

func cloneMetadata(metadata []KeyValue) []KeyValue {
	var cloned []KeyValue
	for _, kv := range metadata {
		cloned = append(cloned, KeyValue{Key: strings.Clone(kv.Key), Value: strings.Clone(kv.Value)})
	}
	return cloned
}

type schemaParser struct {
	allowance
	src    flatbuf.Source
	limits *Limits
	schema *Schema

	nextID    int64
	mayRepeat bool // the dictionary IDs do not ascend
}

func parseSchema(encoding []byte, root int, limits *Limits) (*Schema, *Error) {
	// Every name points into this one copy, which nothing modifies.
	encoding = append([]byte(nil), encoding...)
	s := &Schema{encoding: mem.String(encoding), root: root}
	p := schemaParser{allowance: allowanceFor(len(encoding)), src: flatbuf.NewSource(encoding), limits: limits, schema: s}

	table := flatbuf.Schema(p.src.TableAt(root))
	order := table.Endianness()
	s.swap = order == flatbuf.EndiannessBig
	s.metadata = p.appendKeyValues(nil, table.Metadata())
	var err *Error
	s.fields, err = p.fields(table.Fields(), 1)
	if damage := p.check(&p.src, "schema"); damage != nil {
		return nil, damage // which is the reason for any other error
	}
	if err != nil {
		return nil, err
	}
	if !s.swap && order != flatbuf.EndiannessLittle {
		return nil, invalid("corrupt schema: unknown byte order %d", order)
	}
	// Only fields that share a dictionary can make compiling fail.
	s.deferred = !p.mayRepeat
	if s.deferred {
		return s, checkHost()
	}
	return s, s.compile(s.fields, nil)
}

func (p *schemaParser) fields(tables flatbuf.FieldVector, depth int) ([]Field, *Error) {
	n := tables.Len()
	if n == 0 {
		return nil, nil
	}
	p.tables -= int64(n)
	p.schema.fieldCount += n
	p.schema.depth = max(p.schema.depth, depth)
	if err := p.limits.checkSchema(depth, p.schema.fieldCount); err != nil {
		return nil, err
	}
	// The slice grows with the fields that prove real, not by their stated count.
	fields := make([]Field, 0, min(n, 1024))
	for i := range n {
		if err := p.check(&p.src, "schema"); err != nil {
			return nil, err
		}
		if len(fields) == cap(fields) {
			fields = append(make([]Field, 0, min(n, 4*i)), fields...)
		}
		fields = fields[:i+1]
		if err := p.field(&fields[i], tables.At(i), depth); err != nil {
			return nil, err.under(fields[i].Name)
		}
	}
	return fields, nil
}

func (p *schemaParser) field(f *Field, table flatbuf.Field, depth int) *Error {
	f.Name = p.string(table.Name())
	f.Nullable = table.Nullable()
	f.Metadata = p.appendKeyValues(nil, table.Metadata())
	parameters, _ := table.Type()
	if err := p.parseType(f, table.TypeType(), parameters); err != nil {
		return err
	}
	if encoding, ok := table.Dictionary(); ok {
		if err := p.dictionary(&f.Dictionary, encoding); err != nil {
			return err
		}
	}
	var err *Error
	f.Children, err = p.fields(table.Children(), depth+1)
	if err != nil {
		return err
	}
	return f.complete()
}

func (p *schemaParser) dictionary(d *Dictionary, encoding flatbuf.DictionaryEncoding) (err *Error) {
	*d = Dictionary{Index: Int32, Ordered: encoding.Ordered(), ID: encoding.ID()}
	if d.ID < p.nextID || d.ID == math.MaxInt64 {
		p.mayRepeat = true
	}
	p.nextID = d.ID + 1
	if encoding.Kind() != 0 {
		return unsupported("unknown dictionary kind %d", encoding.Kind())
	}
	if index, ok := encoding.Index(); ok {
		d.Index, err = integerKind(index)
	}
	return err
}
