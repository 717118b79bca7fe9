// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package input opens a path or standard input, and finds the Arrow streams or
// the Arrow file in it.
package input

import (
	"bytes"
	"errors"
	"io"
	"os"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/progress"
	"github.com/arrowwire/arrowwire/wire"
)

const (
	fileMagic  = "ARROW1"
	bufferSize = 64 << 10
)

// Input is an open source of Arrow data.
type Input struct {
	// Name is what to call the input in a message.
	Name string
	// IsFile tells the file format from streams.
	IsFile bool
	// OnPause, unless nil, is called when a pipe has kept its reader waiting. That
	// reader is held meanwhile, so the call needs no lock.
	OnPause func()

	source, spool *os.File
	info          os.FileInfo // of source
	bar           *progress.Bar
	// One of these is set. Only whole can be read more than once.
	whole *io.SectionReader
	pipe  io.Reader
}

// Open opens path, or standard input for "-", and tells its format by its first
// bytes. Reading moves the bar, which may be nil.
func Open(path string, bar *progress.Bar) (*Input, error) {
	in := &Input{Name: Name(path), source: os.Stdin, bar: bar}
	if path != "-" {
		source, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		in.source = source
	}
	if err := in.sniff(); err != nil {
		in.Close()
		return nil, err
	}
	return in, nil
}

// FromBytes returns an input that is already in memory, and needs no Close.
func FromBytes(data []byte) *Input {
	return &Input{IsFile: bytes.HasPrefix(data, []byte(fileMagic)), whole: io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))}
}

// Name returns what to call the input at path in a message.
func Name(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

func (in *Input) sniff() (err error) {
	in.info, err = in.source.Stat()
	if err != nil {
		return err
	}
	if in.info.Mode().IsRegular() && in.info.Size() > 0 {
		// Standard input may be a file of which the shell has read some.
		start, err := in.source.Seek(0, io.SeekCurrent)
		if err != nil {
			return err
		}
		in.whole = io.NewSectionReader(in.source, start, max(0, in.info.Size()-start))
	} else {
		in.pipe = &pauseReader{src: in.source, onPause: &in.OnPause}
	}

	head := make([]byte, len(fileMagic))
	in.peek(func(src io.Reader) { _, err = io.ReadFull(src, head) })
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return err
	}
	in.IsFile = string(head) == fileMagic
	if in.IsFile {
		return in.Spool() // as its footer comes last
	}
	return nil
}

// peek lets look read from the start of the input, and uses up none of it.
func (in *Input) peek(look func(io.Reader)) {
	if in.whole != nil {
		look(io.NewSectionReader(in.whole, 0, in.whole.Size()))
		return
	}
	var seen bytes.Buffer
	look(io.TeeReader(in.pipe, &seen))
	in.pipe = io.MultiReader(&seen, in.pipe)
}

// StreamSchema returns the schema of the first stream, or nil if there is none. It
// comes before [Input.Parts], which then reports any error.
func (in *Input) StreamSchema(cfg wire.ReadConfig) (schema *wire.Schema) {
	in.peek(func(src io.Reader) { schema, _ = wire.NewReader(src, cfg).Schema() })
	return schema
}

// Spool lets the input be read more than once, by copying a pipe to a temporary
// file. It comes before [Input.Parts].
func (in *Input) Spool() error {
	if in.whole != nil {
		return nil
	}
	return Wrap("copying "+in.Name+" to a temporary file", in.spoolPipe())
}

func (in *Input) spoolPipe() (err error) {
	in.spool, err = os.CreateTemp("", "arrowwire-*")
	if err != nil {
		return err
	}
	// Without a name it vanishes however the process ends. Windows waits for Close.
	_ = os.Remove(in.spool.Name())
	size, err := io.Copy(in.spool, countingReader{src: in.pipe, bar: in.bar})
	in.whole = io.NewSectionReader(in.spool, 0, size)
	in.pipe = nil
	return err
}

// Is reports whether the input is the file at path, by any name.
func (in *Input) Is(path string) bool {
	other, err := os.Stat(path)
	return err == nil && os.SameFile(in.info, other)
}

// Close frees the input, and wipes its bar.
func (in *Input) Close() {
	in.bar.Clear()
	_ = in.source.Close()
	if in.spool != nil {
		_ = in.spool.Close()
		_ = os.Remove(in.spool.Name())
	}
}
