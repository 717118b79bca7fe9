// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"io"

	"github.com/arrowwire/arrowwire/internal/columnar"
)

// A message's metadata says what each column takes and how many nulls it has, so tools can tell both
// without decoding it.

// ColumnSize is what one column takes in message bodies, without padding.
type ColumnSize struct {
	Stored, Uncompressed int64
}

// AddSizes adds what each column takes in m to sizes, which has an entry for
// every field of s. A dictionary counts for the first column that uses it.
// Nothing is decompressed: uncompressed sizes are those that m declares.
//
// If m lacks its body, input is that in which m has its offset. Only the 8 bytes that
// start each compressed buffer are read from it. Otherwise it may be nil.
func (s *Schema) AddSizes(sizes []ColumnSize, m *Message, input io.ReaderAt) error {
	p := s.planOf(m)
	if p == nil {
		return nil
	}
	if err := p.addSizes(sizes, m, input); err != nil {
		return err.at(m.Offset, -1)
	}
	return nil
}

// AddNulls adds the nulls that a batch's metadata declares to counts, which has an entry
// for every field of s. They are those of [Column.NullCount].
func (s *Schema) AddNulls(counts []int64, m *Message) error {
	if m.Kind != BatchMessage {
		return nil
	}
	p := s.planOf(m)
	if err := new(loader).count(p, m); err != nil {
		return err.at(m.Offset, -1)
	}
	for i := range counts {
		step := &p.Steps[i]
		switch node := m.nodes.At(int(p.positions[i].node)); {
		case node.NullCount < 0 || node.NullCount > node.Length:
			return invalid("impossible length %d or null count %d", node.Length, node.NullCount).in(step).at(m.Offset, -1)
		case step.Layout == columnar.LayoutNull:
			counts[i] += node.Length
		case step.HasValidity:
			counts[i] += node.NullCount
		}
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

func (p *plan) addSizes(sizes []ColumnSize, m *Message, input io.ReaderAt) *Error {
	if err := checkVersion(m.Version); err != nil {
		return err
	}
	var l loader
	if err := l.count(p, m); err != nil {
		return err
	}
	body := unreadBody{message: m, input: input}
	for i := range p.Steps {
		s := &p.Steps[i]
		for k, end := l.span(s); k < end; k++ {
			size, err := body.sizeOf(k)
			if err != nil {
				return err.in(s)
			}
			sizes[p.positions[i].column].Stored += m.buffers.At(k).Length
			sizes[p.positions[i].column].Uncompressed += size
		}
	}
	return nil
}

// unreadBody tells the sizes of a message's buffers, and reads no more than it must.
type unreadBody struct {
	message *Message
	input   io.ReaderAt // or nil
	start   int64       // of the body in the input, once it is known
}

// sizeOf returns the size of buffer k once it is decompressed.
func (u *unreadBody) sizeOf(k int) (int64, *Error) {
	m, b := u.message, u.message.buffers.At(k)
	if m.Body != nil || u.input == nil {
		_, size, _, err := m.buffer(k)
		return size, err
	}
	switch {
	case b.Length != 0 && (b.Offset < 0 || b.Length < 0 || b.Length > m.BodySize-b.Offset):
		return 0, errOutside(b, int(m.BodySize), nil)
	case m.Codec == Uncompressed || b.Length == 0:
		return b.Length, nil
	}
	var room [sizePrefix]byte
	if u.start == 0 {
		if got, err := u.input.ReadAt(room[:], m.Offset); got < len(room) {
			return 0, readError("message prefix", got, len(room), err)
		}
		prefix, _ := parsePrefix(room[:])
		u.start = m.Offset + int64(prefix+len(m.Metadata))
	}
	head := room[:min(b.Length, sizePrefix)]
	if got, err := u.input.ReadAt(head, u.start+b.Offset); got < len(head) {
		return 0, readError("buffer", got, len(head), err)
	}
	switch {
	case len(head) == sizePrefix && int64(le.Uint64(head)) == storedSize:
		return b.Length - sizePrefix, nil
	case len(head) < sizePrefix || int64(le.Uint64(head)) < 0:
		return 0, invalid("compressed buffer of %d bytes does not start with a possible length", b.Length)
	}
	return int64(le.Uint64(head)), nil
}
