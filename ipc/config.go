// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"slices"
	"strings"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/wire"
)

// Config holds what the options set, and makes readers and writers without
// their cost. The zero value is the defaults. Readers ignore the fields for
// writing, and writers those for reading.
type Config struct {
	// Schema is that of the batches to write, or the one that a reader must find.
	Schema *arrow.Schema

	// For reading.
	Allocator             memory.Allocator // [WithAllocator]
	Limits                wire.Limits      // in which zero is the default, and -1 no limit
	Columns               []string         // [WithColumns]
	FooterOffset          int64            // [WithFooterOffset]
	DecompressConcurrency int              // [WithDecompressConcurrency]
	ReadAhead             int              // [WithReadAhead]
	RequireEnd            bool             // [WithRequireEnd]
	Check                 wire.Check       // [WithCheck]
	Reuse                 bool             // [WithReuse]
	SharedSchema          bool             // the opposite of [WithPrivateSchema]
	DelayReadSchema       bool             // [WithDelayReadSchema]
	KeepByteOrder         bool             // the opposite of [WithEnsureNativeEndian]

	// For writing.
	Codec               wire.Codec     // [WithLZ4], [WithZstd]
	Checksums           wire.Checksums // [WithChecksums]
	DictionaryDeltas    bool           // [WithDictionaryDeltas]
	GrowingDictionaries bool           // [WithGrowingDictionaries]
	Compact             bool           // [WithCompaction]
	ZstdLevel           int            // [WithZstdLevel]
	CompressConcurrency int            // [WithCompressConcurrency]
	MinSpaceSavings     float64        // [WithMinSpaceSavings]
}

// Option sets a field of a [Config].
type Option func(*Config)

// configs spares configOf an allocation: an option makes its argument escape.
var configs = sync.Pool{New: func() any { return new(Config) }}

func configOf(opts []Option) Config {
	if len(opts) == 0 {
		return Config{}
	}
	scratch := configs.Get().(*Config)
	for _, set := range opts {
		set(scratch)
	}
	c := *scratch
	*scratch = Config{}
	configs.Put(scratch)
	return c
}

// owned returns c with its own copy of the column names, for a reader to keep.
func (c Config) owned() Config {
	c.Columns = cloneNames(c.Columns)
	return c
}

// cloneNames copies the bytes too, which may lie in a batch that will be recycled.
func cloneNames(names []string) []string {
	clones := slices.Clone(names)
	for i, name := range clones {
		clones[i] = strings.Clone(name)
	}
	return clones
}

func (c *Config) readConfig(a *allocator) wire.ReadConfig {
	return wire.ReadConfig{
		Check:         c.Check,
		Limits:        c.Limits,
		Columns:       c.Columns,
		Concurrency:   c.DecompressConcurrency,
		RequireEnd:    c.RequireEnd,
		ReadAhead:     c.ReadAhead,
		KeepByteOrder: c.KeepByteOrder,
		Allocator:     a.choose(c),
	}
}

func (c *Config) writeConfig() wire.WriteConfig {
	cfg := wire.WriteConfig{
		Codec:            c.Codec,
		Checksums:        c.Checksums,
		MinSpaceSavings:  c.MinSpaceSavings,
		Concurrency:      c.CompressConcurrency,
		DictionaryDeltas: c.DictionaryDeltas,
		Compact:          c.Compact,
	}
	if c.Codec == wire.Zstd {
		cfg.Level = c.ZstdLevel
	}
	return cfg
}

// WithSchema gives a writer its schema, or makes a reader refuse any other.
func WithSchema(schema *arrow.Schema) Option { return func(c *Config) { c.Schema = schema } }

// WithAllocator sets where a reader gets the memory of its batches. Writers use
// pooled memory of their own.
func WithAllocator(mem memory.Allocator) Option { return func(c *Config) { c.Allocator = mem } }

// WithCheck sets how much a reader verifies. The default is [wire.CheckBounds].
func WithCheck(level wire.Check) Option { return func(c *Config) { c.Check = level } }

// WithReuse lets a reader recycle a batch, bytes and all, once it and its columns
// are released. No slice or string taken from it may be used after that.
func WithReuse(v bool) Option { return func(c *Config) { c.Reuse = v } }

// WithColumns reads only the named columns, in that order, as
// [wire.ReadConfig.Columns] does. It keeps a copy of the names.
func WithColumns(names ...string) Option {
	if names == nil {
		names = []string{}
	}
	owned := cloneNames(names)
	return func(c *Config) { c.Columns = owned }
}

// WithPrivateSchema is true by default: each stream has a schema of its own, which the
// caller may edit. With false, readers of the same schema share one, which spares a few
// allocations. Then nothing in the process may edit it, its types or its metadata.
func WithPrivateSchema(v bool) Option { return func(c *Config) { c.SharedSchema = !v } }

// WithDelayReadSchema puts off reading the schema until it, or a batch, is asked for.
func WithDelayReadSchema(v bool) Option { return func(c *Config) { c.DelayReadSchema = v } }

// WithEnsureNativeEndian converts big-endian input, and is true by default. Without
// it, batches that hold offsets or dictionary indexes are refused.
func WithEnsureNativeEndian(v bool) Option { return func(c *Config) { c.KeepByteOrder = !v } }

// WithRequireEnd makes a stream without its end marker an error that matches
// [wire.ErrTruncated]. The format allows such a stream, but an upload that broke off between
// two batches is one too. Blobs and Flight have no markers, and ignore it.
func WithRequireEnd(v bool) Option { return func(c *Config) { c.RequireEnd = v } }

// WithReadAhead lets [FileReader.All] keep that many ReadAt calls in flight, for a source
// such as an object store, where each one waits. See [wire.ReadConfig.ReadAhead].
func WithReadAhead(calls int) Option { return func(c *Config) { c.ReadAhead = calls } }

// WithFooterOffset says where a file ends, if that is before the end of its source.
func WithFooterOffset(offset int64) Option { return func(c *Config) { c.FooterOffset = offset } }

// WithDecompressConcurrency sets the most goroutines that decompress one batch.
func WithDecompressConcurrency(n int) Option {
	return func(c *Config) { c.DecompressConcurrency = n }
}

// limit turns an option's way to lift a limit into that of [wire.Limits].
func limit[T int | int64](n T) T {
	if n <= 0 {
		return -1
	}
	return n
}

// WithMetadataSizeLimit bounds one message's metadata, 64 MiB by default. Zero
// or less lifts this limit, as it does each of the others.
func WithMetadataSizeLimit(size int64) Option {
	return func(c *Config) { c.Limits.MetadataSize = limit(size) }
}

// WithBodySizeLimit bounds one message's body, before and after decompression.
// The default is 2 GiB.
func WithBodySizeLimit(size int64) Option { return func(c *Config) { c.Limits.BodySize = limit(size) } }

// WithDictionarySizeLimit bounds all dictionaries held at once, 2 GiB by default.
func WithDictionarySizeLimit(size int64) Option {
	return func(c *Config) { c.Limits.DictionarySize = limit(size) }
}

// WithDepthLimit bounds how deep fields nest, 128 by default.
func WithDepthLimit(depth int) Option { return func(c *Config) { c.Limits.Depth = limit(depth) } }

// WithFieldsLimit bounds the fields of a schema, 1,000,000 by default.
func WithFieldsLimit(n int) Option { return func(c *Config) { c.Limits.Fields = limit(n) } }

// WithLZ4 compresses each buffer as an LZ4 frame.
func WithLZ4() Option { return func(c *Config) { c.Codec = wire.LZ4 } }

// WithZstd compresses each buffer as a zstd frame.
func WithZstd() Option { return func(c *Config) { c.Codec = wire.Zstd } }

// WithZstdLevel is [WithZstd] at a level from 1 to 22; zero or less selects 3.
// There are four steps, which start at levels 1, 3, 4 and 10: see [wire.WriteConfig].
func WithZstdLevel(level int) Option {
	return func(c *Config) {
		c.Codec = wire.Zstd
		c.ZstdLevel = level
	}
}

// WithChecksums says which compressed frames carry a checksum of their content. By
// default all zstd frames do, and the LZ4 frames of a file.
func WithChecksums(which wire.Checksums) Option { return func(c *Config) { c.Checksums = which } }

// WithCompressConcurrency sets the most goroutines that compress one batch. A
// small batch uses one regardless.
func WithCompressConcurrency(n int) Option { return func(c *Config) { c.CompressConcurrency = n } }

// WithMinSpaceSavings stores a buffer as it is unless compression takes this
// share off it, from 0 to 1. Readers older than Arrow 12 may fail on such buffers.
func WithMinSpaceSavings(savings float64) Option {
	return func(c *Config) { c.MinSpaceSavings = savings }
}

// WithDictionaryDeltas makes a stream carry only the new values of a dictionary
// that grew. A file always does.
func WithDictionaryDeltas(v bool) Option { return func(c *Config) { c.DictionaryDeltas = v } }

// WithGrowingDictionaries promises a writer that, until its stream ends, each
// column's dictionary stays as it is or gains values at its end. It then compares
// none, and copies only new values. If the promise is broken, rows decode to the
// values that were sent before.
func WithGrowingDictionaries(v bool) Option { return func(c *Config) { c.GrowingDictionaries = v } }

// WithCompaction makes a writer leave out all data of a view or list view column that
// its rows do not use, as after a filter. Otherwise only slices are compacted, so that
// the bytes are those that arrow-go writes.
func WithCompaction(v bool) Option { return func(c *Config) { c.Compact = v } }
