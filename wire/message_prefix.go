// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"errors"
	"io"
	"strings"
)

// This file knows the bytes that frame messages, and names those that do not.
//
// A message in a stream or file:
//
//	FF FF FF FF   size (int32)   metadata, padded to 8   body
//
// Before Arrow 0.15 the first word was absent. A size of zero ends the stream.

const (
	continuation     = 0xFFFFFFFF
	continuationWord = "\xFF\xFF\xFF\xFF"
	prefixSize       = 8
	oldPrefixSize    = 4
	endMarker        = continuationWord + "\x00\x00\x00\x00"
	fileMagic        = "ARROW1"
	fileHead         = fileMagic + "\x00\x00"
)

// The format has no way to say that a writer failed, so [Writer.Abort] writes what no
// reader can accept. First comes a whole message of a kind that does not exist, which
// fails a reader at once, even if the connection stays open. Then comes a message that is
// cut short, for a reader that skips unknown kinds.
const (
	abortMarker   = continuationWord + "\x38\x00\x00\x00" + abortMetadata + continuationWord + "\x08\x00\x00\x00\x10\x00\x00\x00"
	abortMetadata = "\x10\x00\x00\x00" + // the root table is at byte 16
		"\x0A\x00\x0C\x00\x04\x00\x06\x00\x08\x00\x00\x00" + // its vtable
		"\x0C\x00\x00\x00\x04\x00\x7F\x00\x08\x00\x00\x00" + // version V5, kind 127, and a header
		"\x04\x00\x04\x00\x04\x00\x00\x00" + // which is an empty table
		"the writer gave up.\n"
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

// quotedSize is how much an error quotes of text that stands where a message belongs:
// about two lines.
const quotedSize = 240

var errText = errors.New("text")

// signatures are the first bytes of what users give us by mistake. Read as the
// size of an old-style message, none is both plausible and aligned.
var signatures = []struct{ prefix, name string }{
	{"PAR1", "Parquet"},
	{"FEA1", "Feather v1"},
	{"\x1F\x8B\x08", "gzip; decompress it first"},
	{"\x28\xB5\x2F\xFD", "a zstd archive; decompress it first"},
	{"\x04\x22\x4D\x18", "an LZ4 archive; decompress it first"},
	{"PK\x03\x04", "a zip archive; unpack it first"},
	{"\xEF\xBB\xBF", "text"},
	{"\xFF\xFE", "text"},
	{"\xFE\xFF", "text"},
}

// nameForeign returns an error if the first four bytes of an input, or all of a
// shorter one, are those of another format.
func nameForeign(head []byte) *Error {
	for _, s := range signatures {
		if strings.HasPrefix(string(head), s.prefix) {
			return invalid("not Arrow IPC: the input is %s", s.name)
		}
	}
	if isText(head) {
		return newError("not Arrow IPC: the input is text", ErrInvalid, errText)
	}
	return nil
}

// isText reports whether a few bytes could all be text. Four that are would declare
// over 150 MB of metadata.
func isText(head []byte) bool {
	for _, b := range head {
		isControl := b < ' ' && b != '\t' && b != '\n' && b != '\r'
		if isControl || b == 0xFF {
			return false
		}
	}
	return len(head) > 0
}

// nameWrongFile explains an input that does not end as a file must, by its first bytes.
func nameWrongFile(head []byte) *Error {
	if len(head) == 0 {
		return errEmpty()
	}
	if start := string(head[:min(len(head), len(fileMagic))]); strings.HasPrefix(fileMagic, start) {
		return truncated("the file has no footer: it is truncated, or its writer was not closed")
	}
	head = head[:min(len(head), 4)]
	if string(head) == continuationWord {
		return invalid("the input is an Arrow stream, not a file; open it with a stream reader")
	}
	if err := nameForeign(head); err != nil {
		return err
	}
	return invalid("not an Arrow file: it neither starts nor ends with %q", fileMagic)
}

// errEmpty matches io.EOF, as callers that read one stream after another expect.
func errEmpty() *Error {
	return newError("the input is empty: it ends before any schema", ErrInvalid, io.EOF)
}

func errZeros() *Error {
	return invalid("no message starts here: the bytes are zeros, as after a crash")
}

func errJoinedFile() *Error {
	return invalid("a file starts here, and only streams can be joined end to end")
}
