// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"io"
	"strings"
)

const fileMagic = "ARROW1"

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
	if len(head) == 0 || head[0] == 0xFF {
		return nil
	}
	for _, b := range head {
		if b < ' ' && b != '\t' && b != '\n' && b != '\r' {
			return nil
		}
	}
	return invalid("not Arrow IPC: the input is text")
}

func nameWrongStream(head []byte) *Error {
	if string(head) == fileMagic[:4] {
		return invalid("the input is an Arrow file, not a stream; open it with a file reader")
	}
	return nameForeign(head)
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
	if string(head) == endMarker[:4] {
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
