// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"slices"

	"github.com/arrowwire/arrowwire/wire"
)

// This file has the two of Arrow's canonical extensions whose values mean more than
// their storage: arrow.uuid and arrow.bool8.

const (
	extensionNameKey     = "ARROW:extension:name"
	extensionMetadataKey = "ARROW:extension:metadata"
	uuidExtension        = "arrow.uuid"
	bool8Extension       = "arrow.bool8"
)

func hasExtension(f *wire.Field, name string) bool {
	i := slices.IndexFunc(f.Metadata, func(entry wire.KeyValue) bool { return entry.Key == extensionNameKey })
	return i >= 0 && f.Metadata[i].Value == name
}

func hasUUIDSize(f *wire.Field) bool { return f.Kind == wire.FixedSizeBinary && f.Size == uuidSize }

func isUUID(f *wire.Field) bool { return hasUUIDSize(f) && hasExtension(f, uuidExtension) }

func isBool8(f *wire.Field) bool { return f.Kind == wire.Int8 && hasExtension(f, bool8Extension) }

func uuidField() wire.Field {
	metadata := []wire.KeyValue{{Key: extensionNameKey, Value: uuidExtension}, {Key: extensionMetadataKey}}
	return wire.Field{Kind: wire.FixedSizeBinary, Size: uuidSize, Metadata: metadata}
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
