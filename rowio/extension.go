// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"encoding/hex"
	"strings"

	"github.com/arrowwire/arrowwire/wire"
)

// This file has the two of Arrow's canonical extensions whose values mean more than
// their storage: arrow.uuid and arrow.bool8.

const (
	extensionNameKey     = "ARROW:extension:name"
	extensionMetadataKey = "ARROW:extension:metadata"
	uuidExtension        = "arrow.uuid"
	bool8Extension       = "arrow.bool8"

	uuidSize     = 16
	uuidTextSize = 36
)

// uuidGroups are the bytes between the dashes of a UUID's text.
var uuidGroups = [...]int{4, 2, 2, 2, 6}

func hasExtension(f *wire.Field, name string) bool {
	for _, entry := range f.Metadata {
		if entry.Key == extensionNameKey {
			return entry.Value == name
		}
	}
	return false
}

func hasUUIDSize(f *wire.Field) bool { return f.Kind == wire.FixedSizeBinary && f.Size == uuidSize }

func isUUID(f *wire.Field) bool { return hasUUIDSize(f) && hasExtension(f, uuidExtension) }

func isBool8(f *wire.Field) bool { return f.Kind == wire.Int8 && hasExtension(f, bool8Extension) }

func uuidField() wire.Field {
	metadata := []wire.KeyValue{{Key: extensionNameKey, Value: uuidExtension}, {Key: extensionMetadataKey}}
	return wire.Field{Kind: wire.FixedSizeBinary, Size: uuidSize, Metadata: metadata}
}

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

// uuidParser writes strings as UUIDs.
type uuidParser struct{}

func (uuidParser) write(c *column, rows []address, offset uintptr) *Error {
	out := c.values.extendZero(len(rows) * uuidSize)
	for i, row := range rows {
		if row.isNil() {
			continue
		}
		text := *fieldAt[string](row, offset)
		uuid, ok := parseUUID(text)
		if !ok {
			return invalid(i, "%s is not a UUID", quote(text))
		}
		copy(out[i*uuidSize:], uuid[:])
	}
	return nil
}

// byteBools converts between a bool and arrow.bool8, in which any byte but zero is true.
type byteBools struct{}

func (byteBools) read(c wire.Column, rows []int, dst strided) *Error {
	values := wire.Values[int8](c)
	for i, row := range rows {
		if row != absent {
			*valueAt[bool](dst, i) = values[row] != 0
		}
	}
	return nil
}

func (byteBools) write(c *column, rows []address, offset uintptr) *Error {
	out := c.values.extend(len(rows))
	for i, row := range rows {
		out[i] = byte(oneIf(!row.isNil() && *fieldAt[bool](row, offset)))
	}
	return nil
}
