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
	s.needPlan()
	p := &s.plan
	if m.Kind == DictionaryMessage {
		i, ok := s.dictionaryIndex(m.DictionaryID)
		if !ok {
			return nil
		}
		p = &s.dictionaries[i].plan
	} else if m.Kind != BatchMessage {
		return nil
	}
	var l loader
	err := checkVersion(m.Version)
	if err == nil {
		err = l.count(p, m)
	}
	for i := 0; err == nil && i < len(p.steps); i++ {
		err = l.addSizes(&sizes[p.steps[i].column], &p.steps[i], m)
	}
	if err != nil {
		return err.at(m.Offset, -1)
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
