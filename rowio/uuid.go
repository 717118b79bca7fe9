// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"encoding/hex"
	"slices"
	"strings"

	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/wire"
)

// This file converts between a UUID's bytes and its text. Either may be the column's.

const (
	uuidSize     = 16
	uuidTextSize = 36
)

// uuidGroups are the bytes between the dashes of a UUID's text.
var uuidGroups = [...]int{4, 2, 2, 2, 6}

// appendUUID appends the text of a UUID, such as 6ba7b810-9dad-11d1-80b4-00c04fd430c8.
func appendUUID(dst, uuid []byte) []byte {
	for i, size := range uuidGroups {
		if i > 0 {
			dst = append(dst, '-')
		}
		dst = hex.AppendEncode(dst, uuid[:size])
		uuid = uuid[size:]
	}
	return dst
}

// parseUUID undoes appendUUID, and takes capitals too.
func parseUUID(text string) (uuid [uuidSize]byte, ok bool) {
	if len(text) != uuidTextSize {
		return uuid, false
	}
	free := uuid[:]
	for _, size := range uuidGroups {
		var group string
		group, text, _ = strings.Cut(text, "-")
		if len(group) != 2*size {
			return uuid, false
		}
		if _, err := hex.Decode(free, asBytes(group)); err != nil {
			return uuid, false
		}
		free = free[size:]
	}
	return uuid, true
}

// uuidBytes is parseUUID with an error.
func uuidBytes(text string) ([uuidSize]byte, *Error) {
	uuid, ok := parseUUID(text)
	if !ok {
		return uuid, invalid(noRow, "%s is not a UUID", quote(text))
	}
	return uuid, nil
}

// spellUUID is appendUUID for bytes of any length.
func spellUUID(dst, uuid []byte) ([]byte, *Error) {
	if len(uuid) != uuidSize {
		return dst, invalid(noRow, "%d bytes are not a UUID", len(uuid))
	}
	return appendUUID(dst, uuid), nil
}

// isTextOfUUIDs reports whether the type is the text of a column of UUIDs' bytes. Its tag
// says so where the column does not: polars drops the extension.
func (s *shape) isTextOfUUIDs(f *wire.Field) bool {
	isBinary := familyOf(f.Kind) == stringFamily && !isUTF8(f.Kind)
	return s.isText() && (isUUID(f) || s.options.uuid && isBinary)
}

// isBytesOfUUIDs reports whether the type is the bytes of a column of UUIDs' text, which
// is what DuckDB sends by default.
func (s *shape) isBytesOfUUIDs(f *wire.Field) bool {
	return s.isBytes() && s.options.uuid && isUTF8(f.Kind)
}

// setUUID reads the text of a UUID into a [16]byte or a []byte.
func setUUID(s *shape) func(string, address) *Error {
	return func(text string, dst address) *Error {
		uuid, err := uuidBytes(text)
		if s.form == byteArrayForm {
			*fieldAt[[uuidSize]byte](dst, 0) = uuid
		} else {
			*fieldAt[[]byte](dst, 0) = slices.Clone(uuid[:])
		}
		return err
	}
}

// uuidParser returns what makes a UUID's bytes of its text. They last until its next call.
func uuidParser() func(address) (string, *Error) {
	var uuid [uuidSize]byte
	return func(text address) (_ string, err *Error) {
		uuid, err = uuidBytes(*fieldAt[string](text, 0))
		return mem.String(uuid[:]), err
	}
}

// uuidSpeller is uuidParser the other way.
func uuidSpeller() func(address) (string, *Error) {
	var text []byte
	return func(uuid address) (_ string, err *Error) {
		text, err = spellUUID(text[:0], asBytes(*fieldAt[string](uuid, 0)))
		return mem.String(text), err
	}
}
