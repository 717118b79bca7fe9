// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package input opens a path or standard input, and finds the Arrow streams or
// the Arrow file in it.
package input

import (
	"bytes"
	"io"
	"iter"
	"os"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/progress"
	"github.com/arrowwire/arrowwire/internal/source"
	"github.com/arrowwire/arrowwire/wire"
)

// Input is an open source of Arrow data.
type Input struct {
	// Name is what to call the input in a message.
	Name string
	// IsFile tells the file format from streams.
	IsFile bool

	file, spool *os.File
	info        os.FileInfo // of file
	bar         *progress.Bar
	keptOpen    bool
	whole       *io.SectionReader // or nil, if the input can be read only in order
	pipe        io.Reader         // for such an input
}

// Open opens path, or standard input for "-", and tells its format by its first
// bytes. Reading moves the bar, which may be nil.
func Open(path string, bar *progress.Bar) (in *Input, err error) {
	in = &Input{Name: Name(path), file: os.Stdin, bar: bar}
	if path != "-" {
		if in.file, err = os.Open(path); err != nil {
			return nil, err
		}
	}
	if err := in.start(); err != nil {
		in.Close()
		return nil, Wrap(in.Name, err)
	}
	return in, nil
}

// OpenEach yields the input at each path, open for one turn of the loop.
func OpenEach(paths []string, bar *progress.Bar) iter.Seq2[*Input, error] {
	return func(yield func(*Input, error) bool) {
		for _, path := range paths {
			in, err := Open(path, bar)
			if err != nil {
				yield(nil, err)
				return
			}
			goesOn := yield(in, nil)
			in.Close()
			if !goesOn {
				return
			}
		}
	}
}

// FromSection returns an input that needs no Close. The bar may be nil.
func FromSection(data *io.SectionReader, bar *progress.Bar) *Input {
	var sniffer source.Source
	_ = sniffer.Reset(io.NewSectionReader(data, 0, data.Size())) // reading the parts meets any error again
	return &Input{IsFile: sniffer.IsFile(), whole: data, bar: bar}
}

// FromBytes is FromSection for data in memory.
func FromBytes(data []byte) *Input {
	return FromSection(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), nil)
}

// Name returns what to call the input at path in a message.
func Name(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

func (in *Input) start() (err error) {
	if in.info, err = in.file.Stat(); err != nil {
		return err
	}
	sniffer := new(source.Source)
	if err := sniffer.Reset(in.file); err != nil {
		return err
	}
	in.IsFile = sniffer.IsFile()
	if in.info.Mode().IsRegular() {
		in.whole = sniffer.Section()
	}
	in.pipe = sniffer.Reader()
	if in.whole == nil && in.IsFile { // whose footer comes last
		return Wrap("copying it to a temporary file", in.spoolPipe())
	}
	return nil
}

func (in *Input) spoolPipe() (err error) {
	in.spool, err = os.CreateTemp("", "arrowwire-*")
	if err != nil {
		return err
	}
	// Without a name it vanishes however the process ends. Windows waits for Close.
	_ = os.Remove(in.spool.Name())
	size, err := io.Copy(in.spool, &cursor{in: in})
	in.whole = io.NewSectionReader(in.spool, 0, size)
	return err
}

// Is reports whether the input is the file at path, by any name.
func (in *Input) Is(path string) bool {
	other, err := os.Stat(path)
	return err == nil && os.SameFile(in.info, other)
}

// Contents returns the input's bytes, or nil for a pipe.
func (in *Input) Contents() io.ReaderAt {
	if in.whole == nil {
		return nil
	}
	return in.whole
}

// Messages is [Part.Headers] that also checks the bodies where leaving them out would save
// nothing: a pipe must be read through, and a small input takes no longer than its metadata.
// A message that lacks its body has that in [Input.Contents].
func (in *Input) Messages(part *Part) iter.Seq2[*wire.Message, error] {
	switch {
	case in.whole != nil && in.whole.Size() > bufferSize:
		return part.Headers
	case part.Footer == nil:
		return part.Check
	}
	return func(yield func(*wire.Message, error) bool) {
		for m, err := range part.Headers {
			if !yield(m, err) || err != nil {
				return
			}
		}
		for _, err := range part.Check {
			if err != nil {
				yield(nil, err)
			}
		}
	}
}

// KeepOpen makes Close leave the input open, and returns what does close it.
func (in *Input) KeepOpen() (closeInput func()) {
	in.keptOpen = true
	return func() {
		in.keptOpen = false
		in.Close()
	}
}

// Close frees the input, and wipes its bar.
func (in *Input) Close() {
	in.bar.Clear()
	if in.keptOpen {
		return
	}
	_ = in.file.Close()
	if in.spool != nil {
		_ = in.spool.Close()
		_ = os.Remove(in.spool.Name())
	}
}
