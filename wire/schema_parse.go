// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"errors"
	"math"
	"slices"

	"github.com/arrowwire/arrowwire/internal/flatbuf"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// A schema is parsed from a FlatBuffer that nobody has verified. Its accessors note any offset that
// leads outside it, and return zeros, so the parser asks about damage once for each field.

func (l *Limits) checkSchema(depth, fields int) *Error {
	switch {
	case depth > l.Depth:
		return overLimit("schema nesting depth", int64(depth), int64(l.Depth), "Depth")
	case fields > l.Fields:
		return overLimit("schema field count", int64(fields), int64(l.Fields), "Fields")
	}
	return nil
}

type schemaParser struct {
	allowance
	src    flatbuf.Source
	limits *Limits
	schema *Schema

	nextID    int64
	mayRepeat bool // the dictionary IDs do not ascend

	dictionaryDepth int    // how many dictionary-encoded fields enclose the one being parsed
	unknown         *Error // about the first unknown type in the column being parsed
}

func parseSchema(encoding []byte, root int, limits *Limits) (*Schema, *Error) {
	// Every name points into this one copy, which nothing modifies.
	encoding = append([]byte(nil), encoding...)
	s := &Schema{encoding: mem.String(encoding), root: root}
	p := schemaParser{allowance: allowanceFor(len(encoding)), src: flatbuf.NewSource(encoding), limits: limits, schema: s}

	table := flatbuf.Schema(p.src.TableAt(root))
	order := table.Endianness()
	s.swap = order == flatbuf.EndiannessBig
	s.metadata = p.keyValues(table.Metadata())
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
	const trustedFields = 1024
	fields := make([]Field, 0, min(n, trustedFields))
	for i := range n {
		if err := p.check(&p.src, "schema"); err != nil {
			return nil, err
		}
		if len(fields) == cap(fields) {
			fields = append(make([]Field, 0, min(n, trustRatio*i)), fields...)
		}
		fields = fields[:i+1]
		earlier := p.unknown
		if err := p.field(&fields[i], tables.At(i), depth); err != nil {
			return nil, err.under(fields[i].Name)
		}
		if p.unknown != earlier {
			p.unknown = p.unknown.under(fields[i].Name)
		}
		if p.unknown != nil && depth == 1 {
			p.schema.unknownTypes = append(p.schema.unknownTypes, unknownType{column: i, refusal: *p.unknown})
			p.unknown = nil
		}
	}
	return fields, nil
}

func (p *schemaParser) keyValues(entries flatbuf.KeyValueVector) []KeyValue {
	return slices.Clip(p.appendKeyValues(nil, entries))
}

func (p *schemaParser) field(f *Field, table flatbuf.Field, depth int) *Error {
	f.Name = p.string(table.Name())
	f.Nullable = table.Nullable()
	f.Metadata = p.keyValues(table.Metadata())
	if encoding, ok := table.Dictionary(); ok {
		if err := p.dictionary(&f.Dictionary, encoding); err != nil {
			return err
		}
		p.dictionaryDepth++
		defer func() { p.dictionaryDepth-- }()
	}
	parameters, _ := table.Type()
	if err := p.parseType(f, table.TypeType(), parameters); err != nil {
		if !p.standIn(f, table.TypeType(), err) {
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

// standIn gives a field whose type failed to parse a kind that lets a projection
// pass over it, and reports whether there is one. That takes a type with a known
// layout, or one within a dictionary, of which a batch holds only indexes.
func (p *schemaParser) standIn(f *Field, tag flatbuf.Type, cause *Error) bool {
	switch {
	case !errors.Is(cause, ErrUnsupported):
		return false
	case hasFixedWidth(tag):
		f.Kind = FixedSizeBinary
	case p.dictionaryDepth > 0:
		f.Kind = Struct // which takes any children
	default:
		return false
	}
	if p.unknown == nil {
		p.unknown = unsupported("%v; columns without it can be read on their own", cause.Err)
	}
	return true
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
