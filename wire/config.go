// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"fmt"
	"math"

	"github.com/arrowwire/arrowwire/internal/codec"
	"github.com/arrowwire/arrowwire/internal/columnar"
)

// Settings are plain structs, in which the zero value of each field is its default.

// Check says how much of the data is verified before a batch is handed out.
type Check uint8

const (
	// CheckBounds verifies that offsets, views, dictionary indexes, union tags
	// and run ends are in range, so that no accessor can panic on a row.
	CheckBounds Check = iota
	// CheckFull also verifies UTF-8, null counts, view prefixes and padding, and
	// the order of dense union offsets.
	CheckFull
	// CheckStructure verifies only that the metadata is sound, and that buffers
	// lie in the body and are long enough. It is for trusted data.
	CheckStructure
)

// Codec is the compression of a message's buffers.
type Codec uint8

// The codecs.
const (
	Uncompressed Codec = iota
	LZ4
	Zstd
)

// String returns "none", "lz4" or "zstd".
func (c Codec) String() string {
	if c > Zstd {
		return fmt.Sprintf("Codec(%d)", uint8(c))
	}
	return [...]string{"none", "lz4", "zstd"}[c]
}

func (c Codec) format() codec.Format { return codec.Format(c - LZ4) }

// Checksums says which compressed buffers are written with a checksum of their content.
// Both codecs have one as standard, and readers verify it wherever they find it. It covers
// neither metadata nor a buffer that is not compressed, for which Arrow has none.
type Checksums uint8

const (
	// ChecksumDefault writes one in every zstd frame, and in the LZ4 frames of a file.
	// An LZ4 stream has none, as LZ4 is chosen for speed and a transport has its own.
	ChecksumDefault Checksums = iota
	// ChecksumAll writes one in every frame. Choose it for an LZ4 stream that is stored.
	ChecksumAll
	// ChecksumNone writes none, so a damaged buffer may read as other values.
	ChecksumNone
)

// Limits bound what one input can cost. In each field, zero selects the default
// and a negative value lifts the limit.
type Limits struct {
	// MetadataSize bounds one message's metadata, and a file's footer. The
	// default is 64 MiB.
	MetadataSize int64
	// BodySize bounds one message's body, before and after decompression, and all of a
	// file that [ReadFile] holds in memory. The default is 2 GiB.
	BodySize int64
	// DictionarySize bounds all dictionaries held at once. The default is 2 GiB.
	DictionarySize int64
	// Depth bounds how deep fields nest; a flat schema is 1 deep. The default is
	// 128, and it is never more than 10,000.
	Depth int
	// Fields bounds the fields of a schema, nested ones included. The default is
	// 1,000,000.
	Fields int
}

const (
	// maxDepth keeps recursion over a schema far from the stack's limit.
	maxDepth = 10_000
	maxSize  = columnar.MaxSize
)

// resolved returns the limits as plain upper bounds.
func (l Limits) resolved() Limits {
	return Limits{
		MetadataSize:   resolve(l.MetadataSize, 64<<20, maxSize),
		BodySize:       resolve(l.BodySize, 2<<30, maxSize),
		DictionarySize: resolve(l.DictionarySize, 2<<30, maxSize),
		Depth:          resolve(l.Depth, 128, maxDepth),
		Fields:         resolve(l.Fields, 1_000_000, math.MaxInt32/4),
	}
}

func resolve[T int | int64](value, fallback, most T) T {
	switch {
	case value == 0:
		return min(fallback, most)
	case value < 0:
		return most
	}
	return min(value, most)
}

// ReadConfig configures reading. The zero value is the defaults.
type ReadConfig struct {
	Check  Check
	Limits Limits

	// Columns, unless nil, names the columns to read, in the order wanted. The
	// others are neither checked nor decompressed. A name that several columns
	// share selects them all.
	Columns []string

	// Select, unless it is nil or Columns is set, picks the columns to read by their
	// names, for an input whose schema is not known in advance. They keep their order.
	// Its answers are remembered, so it must always give the same one for a name.
	Select func(column string) bool

	// RequireEnd makes a stream without its end marker an [ErrTruncated]. The format
	// allows such a stream, but an upload that broke off between two batches is one too.
	RequireEnd bool

	// ReadAhead is the most ReadAt calls that a [File] has in flight, for a source such
	// as an object store, where each one waits. A scan then holds up to as many batches
	// as stored, and calls the Allocator from other goroutines. Below 2, a File starts
	// no goroutine to read.
	ReadAhead int

	// Concurrency is the most goroutines that decompress one message, where it
	// is large enough to gain. The default is 1.
	Concurrency int

	// KeepByteOrder leaves the values of big-endian input as they are. Batches
	// are then refused if they hold offsets or indexes, which could not be used.
	KeepByteOrder bool

	// Allocator, unless nil, provides the memory that batches point into, which
	// can then outlive the next call: see [Column.Owner].
	Allocator Allocator
}

func (c *ReadConfig) selectsColumns() bool { return c.Columns != nil || c.Select != nil }

// WriteConfig configures writing. The zero value writes an uncompressed stream.
type WriteConfig struct {
	Codec Codec

	// Level trades speed for size. The numbers follow the reference libraries', but
	// fall into a few steps, and zero or less selects the default.
	//
	// For zstd, 1 and 2 are our encoder in a hurry, and 3, the default, is ours with
	// more care. Levels 4 to 9, and from 10 on, also run klauspost/compress at its
	// "better" and "best" speeds, and keep the smaller frame.
	//
	// For LZ4, up to 2 is our encoder. Levels 3 to 12 also run pierrec/lz4's deep
	// search at that level, and keep the smaller block.
	Level int

	// MinSpaceSavings is the share, from 0 to 1, that compression must take off a
	// buffer, or it is stored as it is, with no checksum. At zero, every buffer becomes
	// a frame, even one that does not shrink, which readers older than Arrow 12 need.
	MinSpaceSavings float64

	// Checksums says which frames carry a checksum. It has no effect without a Codec.
	Checksums Checksums

	// Concurrency is the most goroutines that compress one message, where it is
	// large enough to gain. The default is 1.
	Concurrency int

	// DictionaryDeltas sends only the new values of a dictionary that grew, and not
	// all of it again. Files always do, as they cannot replace a dictionary, and
	// repeat it whole once at their end.
	DictionaryDeltas bool

	// Compact leaves out all data of a view, list view or dense union column that its rows
	// do not use, such as that of the rows that a filter dropped. A slice is always written so.
	Compact bool

	// File selects the file format, whose footer gives random access.
	File bool
}

func (c *WriteConfig) validate() *Error {
	switch {
	case c.Codec > Zstd:
		return invalid("unknown %v", c.Codec)
	case c.Checksums > ChecksumNone:
		return invalid("unknown Checksums(%d)", c.Checksums)
	case c.Codec != Uncompressed && !(c.MinSpaceSavings >= 0 && c.MinSpaceSavings <= 1):
		return invalid("minSpaceSavings not in range [0,1]: %v", c.MinSpaceSavings)
	}
	return nil
}
