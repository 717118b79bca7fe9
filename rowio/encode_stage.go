// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import "encoding/binary"

// This file lets dictionaries and runs compare values as they will be stored, and not as
// they are in Go.

// stage converts rows into a column of its own.
type stage struct {
	column *column
	values writer
	// isCopied says that each row gets its own copy of a value when it is read.
	isCopied bool
	key      []byte
}

func (p *encodePlan) newStage(s *shape, c *column) (stage, *Error) {
	values, err := p.wrappedWriter(s, c)
	return stage{column: c, values: values, isCopied: !s.sharesText()}, err
}

// fill stages rows that are meant for dst.
func (s *stage) fill(dst *column, rows []address, offset uintptr) *Error {
	s.column.clear()
	err := s.values.write(s.column, rows, offset)
	if s.isCopied {
		stored, decoded := s.column.size()
		dst.repeated += stored + decoded
	}
	return err
}

// keyOf stages one row, and returns bytes that only an equal row gives, until the next
// call. They are never empty.
func (s *stage) keyOf(dst *column, row []address, offset uintptr) ([]byte, *Error) {
	err := s.fill(dst, row, offset)
	s.key = s.column.appendBuffers(s.key[:0])
	return s.key, err
}

// appendBuffers appends all that the column and those beneath it hold.
func (c *column) appendBuffers(dst []byte) []byte {
	for _, b := range [...]buffer{c.validity, c.values, c.data} {
		dst = binary.AppendUvarint(dst, uint64(len(b)))
		dst = append(dst, b...)
	}
	for _, child := range c.children {
		dst = child.appendBuffers(dst)
	}
	return dst
}
