// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

// A message in a stream or file:
//
//	FF FF FF FF   size (int32)   metadata, padded to 8   body
//
// Before Arrow 0.15 the first word was absent. A size of zero ends the stream.

const (
	continuation  = 0xFFFFFFFF
	prefixSize    = 8
	oldPrefixSize = 4
	endMarker     = "\xFF\xFF\xFF\xFF\x00\x00\x00\x00"
)

// parsePrefix returns the length of the prefix that data starts with, and the size
// of metadata that it declares, which may be negative. If data is shorter than the
// length, the size is zero, and more bytes are needed to tell.
func parsePrefix(data []byte) (length, metadataSize int) {
	length = oldPrefixSize
	if len(data) >= oldPrefixSize && le.Uint32(data) == continuation {
		length = prefixSize
	}
	if len(data) < length {
		return length, 0
	}
	return length, int(int32(le.Uint32(data[length-4:])))
}
