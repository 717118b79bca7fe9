// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"unicode/utf8"

	"github.com/arrowwire/arrowwire/internal/codec"
	"github.com/arrowwire/arrowwire/internal/columnar"
)

// Irregularity is a break of the format's rules that this package reads past, and
// that some other readers refuse.
type Irregularity struct {
	// Rule is the same text for every break of one rule.
	Rule string
	// Err says where and how it is broken.
	Err *Error
}

const (
	ruleName      = "a name must be UTF-8"
	ruleMap       = "a map's entries and keys must not be nullable"
	rulePrecision = "a decimal's precision must fit its width"
	ruleAlignment = "a buffer must be aligned to 8 bytes"
	ruleLZ4       = "an LZ4 buffer must be exactly one ordinary frame"
	ruleValues    = "a column with rows must have a values buffer"
)

// Irregularities returns those of the schema's fields.
func (s *Schema) Irregularities() []Irregularity {
	return appendIrregularFields(nil, s.Fields(), "")
}

func appendIrregularFields(found []Irregularity, fields []Field, parentPath string) []Irregularity {
	for i := range fields {
		f := &fields[i]
		path := joinPath(parentPath, f.Name)
		add := func(rule string, err *Error) {
			err.Column = path
			found = append(found, Irregularity{Rule: rule, Err: err})
		}
		if !utf8.ValidString(f.Name) {
			add(ruleName, invalid("the name is not UTF-8"))
		}
		if err := f.checkMapNullability(); err != nil {
			add(ruleMap, err)
		}
		if err := f.checkPrecision(); err != nil {
			add(rulePrecision, err)
		}
		found = appendIrregularFields(found, f.Children, path)
	}
	return found
}

// IrregularitiesIn returns those of a message's buffers. It passes over any fault
// that makes decoding fail.
func (s *Schema) IrregularitiesIn(m *Message) []Irregularity {
	var l loader
	p := s.planOf(m)
	if p == nil || l.count(p, m) != nil {
		return nil
	}
	var found []Irregularity
	for i := range p.Steps {
		found = l.appendIrregularBuffers(found, &p.Steps[i], m)
	}
	return found
}

func (l *loader) appendIrregularBuffers(found []Irregularity, s *columnar.Step, m *Message) []Irregularity {
	add := func(rule string, err *Error) {
		found = append(found, Irregularity{Rule: rule, Err: err.in(s).at(m.Offset, -1)})
	}
	first, end := l.span(s)
	for k := first; k < end; k++ {
		content, size, compressed, err := m.buffer(k)
		if err != nil {
			continue
		}
		if place := m.buffers.At(k); place.Length > 0 && place.Offset%8 != 0 {
			add(ruleAlignment, invalid("a buffer starts at byte %d of the body", place.Offset))
		}
		if compressed && m.Codec == LZ4 {
			if how := codec.LZ4Irregularity(content); how != "" {
				add(ruleLZ4, invalid("the LZ4 buffer %s", how))
			}
		}
		isValues := k == first+1
		if isValues && s.Layout == columnar.LayoutBool && size == 0 && m.nodes.At(int(l.plan.positions[s.Place].node)).Length > 0 {
			add(ruleValues, invalid("the values buffer is missing"))
		}
	}
	return found
}
