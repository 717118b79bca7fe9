// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package input opens a path or standard input, and finds the Arrow streams or
// the Arrow file in it.
package input

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/progress"
	"github.com/arrowwire/arrowwire/wire"
)

const (
	fileMagic  = "ARROW1"
	bufferSize = 64 << 10
)

// Options say how to read an input.
type Options struct {
	Read wire.ReadConfig
	// Salvage reads a file whose footer is unusable from its start instead.
	Salvage bool
	Bar     *progress.Bar
}

// Input is an open source of Arrow data.
type Input struct {
	Options
	source, spool *os.File
	stream        *bufio.Reader
	file          *io.SectionReader // nil unless the input is in the file format
}

// Name returns what to call the input at path in a message.
func Name(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

// Wrap puts context before err, in place of the library's own name.
func Wrap(context string, err error) error {
	if err == nil {
		return nil
	}
	return &wrapped{context, err}
}

type wrapped struct {
	context string
	err     error
}

func (w *wrapped) Unwrap() error { return w.err }
func (w *wrapped) Error() string {
	return w.context + ": " + strings.TrimPrefix(w.err.Error(), "arrowwire: ")
}

// Open opens path, or standard input for "-", and tells its format by its first bytes.
func Open(path string, options Options) (*Input, error) {
	in := &Input{Options: options, source: os.Stdin}
	var err error
	if path != "-" {
		if in.source, err = os.Open(path); err != nil {
			return nil, err
		}
	}
	if err := in.sniff(); err != nil {
		in.Close()
		return nil, err
	}
	return in, nil
}

// FromBytes returns an input that is already in memory, and needs no Close.
func FromBytes(data []byte, options Options) *Input {
	in := &Input{Options: options, stream: bufio.NewReader(bytes.NewReader(data))}
	if bytes.HasPrefix(data, []byte(fileMagic)) {
		in.file = io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
	}
	return in
}

func (in *Input) sniff() error {
	info, err := in.source.Stat()
	if err != nil {
		return err
	}
	var whole *io.SectionReader
	if info.Mode().IsRegular() && info.Size() > 0 {
		// Standard input may be a file of which the shell has read some.
		start, err := in.source.Seek(0, io.SeekCurrent)
		if err != nil {
			return err
		}
		whole = io.NewSectionReader(in.source, start, info.Size()-start)
		in.Bar.Restart(whole.Size())
	}
	in.stream = bufio.NewReaderSize(countingReader{in.source, in.Bar}, bufferSize)
	head, err := in.stream.Peek(len(fileMagic))
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if string(head) != fileMagic {
		return nil
	}
	if in.file = whole; whole == nil {
		return Wrap("copying the file to a temporary one", in.spoolFile())
	}
	return nil
}

// spoolFile gives random access to a file that comes through a pipe.
func (in *Input) spoolFile() (err error) {
	if in.spool, err = os.CreateTemp("", "arrowwire-*"); err != nil {
		return err
	}
	// Without a name it vanishes however the process ends. Windows waits for Close.
	_ = os.Remove(in.spool.Name())
	size, err := io.Copy(in.spool, in.stream)
	in.file = io.NewSectionReader(in.spool, 0, size)
	return err
}

// Close frees the input, and wipes its bar. Calling it again does no harm.
func (in *Input) Close() {
	in.Bar.Clear()
	_ = in.source.Close()
	if in.spool != nil {
		_ = in.spool.Close()
		_ = os.Remove(in.spool.Name())
	}
}

type countingReader struct {
	io.Reader
	bar *progress.Bar
}

func (r countingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.bar.Add(n)
	return n, err
}

type countingReaderAt struct {
	io.ReaderAt
	bar *progress.Bar
}

func (r countingReaderAt) ReadAt(p []byte, offset int64) (int, error) {
	n, err := r.ReaderAt.ReadAt(p, offset)
	r.bar.Add(n)
	return n, err
}

// damage is what this package finds wrong, and package wire cannot see.
type damage string

func (d damage) Error() string { return string(d) }
func (d damage) Unwrap() error { return wire.ErrInvalid }

func invalid(offset int64, text string) error {
	return &wire.Error{Offset: offset, Batch: -1, Err: damage(text)}
}
