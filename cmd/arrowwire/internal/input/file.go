// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package input

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"iter"

	"github.com/arrowwire/arrowwire/internal/flatbuf"
	"github.com/arrowwire/arrowwire/wire"
)

// trailerSize covers the footer's size and the closing magic.
const trailerSize = int64(4 + len(fileMagic))

// file reads a file through its footer.
type file struct {
	in   *Input
	file *wire.File
	part *Part
}

func (in *Input) fileParts(yield func(*Part, error) bool) {
	in.Bar.Restart(in.file.Size())
	opened, err := wire.OpenFile(countingReaderAt{in.file, in.Bar}, in.file.Size(), in.Read)
	var footer *Footer
	if err == nil {
		footer, err = in.locateFooter()
	}
	if err != nil {
		if in.Salvage && IsDamage(err) {
			yield(in.salvage(err))
		} else {
			yield(nil, err)
		}
		return
	}
	footer.Metadata = opened.FooterMetadata()
	f := &file{in: in, file: opened}
	f.part = &Part{Number: 1, IsFile: true, Schema: opened.Schema(), Footer: footer, Batches: f.batches, Messages: f.messages}
	yield(f.part, nil)
}

// locateFooter needs a footer that package wire has accepted.
func (in *Input) locateFooter() (*Footer, error) {
	var word [4]byte
	end := in.file.Size() - trailerSize
	if _, err := in.file.ReadAt(word[:], end); err != nil {
		return nil, err
	}
	data := make([]byte, min(int64(binary.LittleEndian.Uint32(word[:])), end))
	footer := &Footer{Offset: end - int64(len(data)), Size: int64(len(data))}
	if _, err := in.file.ReadAt(data, footer.Offset); err != nil {
		return nil, err
	}

	src := flatbuf.NewSource(data)
	root := flatbuf.Footer(src.Root())
	listed := endOf(root.Batches())
	if err := in.refuseJoined(max(listed, endOf(root.Dictionaries())), footer.Offset); err != nil || !in.Salvage {
		return footer, err
	}
	return footer, in.refuseUnlisted(listed)
}

func endOf(blocks flatbuf.BlockVector) (end int64) {
	for i := range blocks.Len() {
		b := blocks.At(i)
		end = max(end, b.Offset+int64(b.MetadataLength)+b.BodyLength)
	}
	return end
}

// refuseUnlisted looks for a batch after the last that the footer lists, which a
// salvage would otherwise lose.
func (in *Input) refuseUnlisted(listed int64) error {
	if listed == 0 {
		_, listed, _ = in.leadingSchema() // without one, nothing is found below
	}
	f := in.frame(listed)
	for m, end := f.Next(); end == nil; m, end = f.Next() {
		if m.Kind == wire.BatchMessage {
			return invalid(m.Offset, "the footer leaves out a batch")
		}
	}
	return nil
}

// refuseJoined looks for the seam of two files in bytes that no block covers. The
// last footer of such an input points into the first file, and may well fit it.
func (in *Input) refuseJoined(from, to int64) error {
	seam, chunk := []byte(fileMagic+fileMagic+"\x00\x00"), make([]byte, bufferSize)
	for ; from < to; from += int64(len(chunk) - len(seam)) {
		n, err := in.file.ReadAt(chunk[:min(int64(len(chunk)), to-from)], from)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if at := bytes.Index(chunk[:n], seam); at >= 0 {
			return joinedFile(from + int64(at+len(fileMagic)))
		}
	}
	return nil
}

func joinedFile(offset int64) error {
	return invalid(offset, "a file starts here, and only streams can be joined end to end")
}

func (f *file) batches(yield func(*wire.Batch, error) bool) {
	for m, err := range f.file.Messages() {
		// The loop below meets any error again.
		if err == nil && m.Kind == wire.BatchMessage {
			f.part.Codec = m.Codec
			break
		}
	}
	f.in.Bar.Restart(f.in.file.Size())
	var b wire.Batch
	for i := range f.file.NumBatches() {
		if err := f.file.ReadBatch(i, &b); err != nil {
			if !yield(nil, err) || !f.in.Salvage {
				return
			}
		} else if !yield(&b, nil) {
			return
		}
	}
}

func (f *file) messages(decode bool) iter.Seq2[*wire.Message, error] {
	return func(yield func(*wire.Message, error) bool) {
		// Readers ignore the leading schema, so one that is missing is no damage.
		if m, _, err := f.in.leadingSchema(); err == nil && !yield(m, nil) {
			return
		}
		var b wire.Batch
		batches := 0
		for m, err := range f.file.Messages() {
			if !yield(m, err) || err != nil {
				return
			}
			if !decode || m.Kind != wire.BatchMessage {
				continue
			}
			f.in.Bar.Add(-int(m.BodySize)) // it is about to be read again
			if err := f.file.ReadBatch(batches, &b); err != nil {
				yield(nil, err)
				return
			}
			batches++
		}
	}
}
