// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

// ColumnSize is what one column takes in message bodies, without padding.
type ColumnSize struct {
	Stored, Uncompressed int64
}

// AddSizes adds what each column takes in m to sizes, which has an entry for
// every field of s. A dictionary counts for the first column that uses it.
// Nothing is decompressed: uncompressed sizes are those that m declares.
func (s *Schema) AddSizes(sizes []ColumnSize, m *Message) error {
	p := s.planOf(m)
	if p == nil {
		return nil
	}
	if err := p.addSizes(sizes, m); err != nil {
		return err.at(m.Offset, -1)
	}
	return nil
}

// planOf returns the plan for m's body, or nil if s has no use for m.
func (s *Schema) planOf(m *Message) *plan {
	s.needPlan()
	switch m.Kind {
	case BatchMessage:
		return &s.plan
	case DictionaryMessage:
		if i, ok := s.dictionaryIndex(m.DictionaryID); ok {
			return &s.dictionaries[i].plan
		}
	}
	return nil
}

func (p *plan) addSizes(sizes []ColumnSize, m *Message) *Error {
	if err := checkVersion(m.Version); err != nil {
		return err
	}
	var l loader
	if err := l.count(p, m); err != nil {
		return err
	}
	for i := range p.steps {
		s := &p.steps[i]
		if err := l.addSizes(&sizes[s.column], s, m); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) addSizes(size *ColumnSize, s *step, m *Message) *Error {
	for k, end := l.span(s); k < end; k++ {
		_, n, _, err := m.buffer(k)
		if err != nil {
			return err.in(s)
		}
		size.Stored += m.buffers.At(k).Length
		size.Uncompressed += n
	}
	return nil
}
