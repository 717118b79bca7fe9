// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"github.com/arrowwire/arrowwire/internal/flatbuf"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// A file:
//
//	ARROW1 00 00   a stream   footer   footer size (int32)   ARROW1
//
// Writers differ in how the stream starts, so a reader trusts only the footer.

const trailerSize = 4 + len(fileMagic)

// footer is a file's index. It aliases the bytes that it was parsed from.
type footer struct {
	start                 int64 // in the file; every block ends by here
	version               int
	dictionaries, batches flatbuf.BlockVector
	metadata              []KeyValue
}

// readFooter finds the footer, and decodes the schema in it.
func (f *File) readFooter() *Error {
	if f.size < int64(len(fileMagic)+trailerSize) {
		return f.explainNoFooter()
	}
	trailer, err := f.read("footer", f.size-int64(trailerSize), trailerSize, &f.footerBytes)
	if err != nil {
		return err
	}
	if string(trailer[4:]) != fileMagic {
		return f.explainNoFooter()
	}
	size := int64(int32(le.Uint32(trailer)))
	f.footer.start = f.size - int64(trailerSize) - size
	if size <= 0 || f.footer.start < int64(len(fileMagic)) {
		return invalid("corrupt footer: it declares %d bytes, in a file of %d", size, f.size)
	}
	if err := f.decoder.cfg.Limits.checkMetadata(size); err != nil {
		return err.about("footer")
	}
	data, err := f.read("footer", f.footer.start, int(size), &f.footerBytes)
	if err == nil {
		err = f.parseFooter(data)
	}
	if err != nil {
		return err.at(f.footer.start, -1)
	}
	return nil
}

func (f *File) explainNoFooter() *Error {
	head, err := f.read("header", 0, int(min(max(f.size, 0), int64(len(fileHead)))), &f.footerBytes)
	if err != nil {
		return err
	}
	return nameWrongFile(head)
}

func (f *File) parseFooter(data []byte) *Error {
	src := flatbuf.NewSource(data)
	allowed := allowanceFor(len(data))
	root := flatbuf.Footer(src.Root())
	ft := &f.footer
	ft.version = int(root.Version()) + 1
	ft.dictionaries = root.Dictionaries()
	ft.batches = root.Batches()
	ft.metadata = allowed.appendKeyValues(ft.metadata[:0], root.Metadata())
	schema, ok := root.Schema()
	if err := allowed.check(&src, "footer"); err != nil {
		return err
	}
	if mem.Scrambling {
		ft.metadata = f.decoder.lender.newLoan().copyMetadata(ft.metadata)
	}
	if !ok {
		return invalid("corrupt footer: it has no schema")
	}
	// Some old writers leave the version out, and each message has its own.
	if ft.version != 1 {
		if err := checkVersion(ft.version); err != nil {
			return err
		}
	}
	if err := ft.checkOverlap(); err != nil {
		return err
	}
	return f.decoder.decodeSchemaWithin(data, schema)
}

// holds reports whether a block lies before the footer.
func (ft *footer) holds(b flatbuf.Block) bool {
	return b.Offset >= 0 && b.MetadataLength >= prefixSize && b.BodyLength >= 0 &&
		b.Offset <= ft.start && b.BodyLength <= ft.start-b.Offset-int64(b.MetadataLength)
}

// checkOverlap stops a footer from multiplying the work by listing the same
// bytes again and again. One damaged block does not trip it.
func (ft *footer) checkOverlap() *Error {
	var total int64
	for _, blocks := range [...]flatbuf.BlockVector{ft.dictionaries, ft.batches} {
		for i := range blocks.Len() {
			if b := blocks.At(i); ft.holds(b) {
				total += int64(b.MetadataLength) + b.BodyLength
			}
			if total/2 > ft.start {
				return invalid("corrupt footer: its blocks overlap")
			}
		}
	}
	return nil
}

// footer finishes a file's footer, whose blocks are in the order written.
func (m *metadataBuilder) footer(s *Schema, dictionaries, batches []flatbuf.Block, metadata []KeyValue) []byte {
	m.reset()
	schema := m.schema(s)
	dictionaryBlocks := m.zeros(flatbuf.BlockSize, len(dictionaries))
	batchBlocks := m.zeros(flatbuf.BlockSize, len(batches))
	custom := m.keyValues(metadata)
	m.b.Finish(flatbuf.BuildFooter(m.b).Version(flatbuf.VersionV5).Schema(schema).
		Dictionaries(dictionaryBlocks).Batches(batchBlocks).Metadata(custom).End())

	finished := m.b.FinishedBytes()
	fill := func(vector ref, blocks []flatbuf.Block) {
		dst := flatbuf.BlockVector(elements(finished, vector, len(blocks)*flatbuf.BlockSize))
		for i, b := range blocks {
			dst.Set(i, b)
		}
	}
	fill(dictionaryBlocks, dictionaries)
	fill(batchBlocks, batches)
	return finished
}
