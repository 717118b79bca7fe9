// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"testing"
	"testing/iotest"

	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/internal/workload"
	"github.com/arrowwire/arrowwire/wire"
)

var errDropped = &fs.PathError{Op: "fetching", Path: "part2", Err: io.EOF}

// wantDropped wants an error that shows errDropped, and that nobody can take for an end.
func wantDropped(t *testing.T, err error) {
	t.Helper()
	wantError(t, err, errDropped, "fetching part2: EOF")
	if cause, _ := errors.AsType[*fs.PathError](err); cause != errDropped || errors.Is(err, io.EOF) {
		t.Errorf("%v hides its cause, or matches io.EOF", err)
	}
}

// failingSource yields its messages, and then its error.
type failingSource struct {
	messages []wire.Message
	err      error
}

func (s *failingSource) Next() (*wire.Message, error) {
	if len(s.messages) == 0 {
		return nil, s.err
	}
	m := &s.messages[0]
	s.messages = s.messages[1:]
	return m, nil
}

func decodeToError(d *wire.Decoder, src wire.MessageSource) error {
	for {
		if _, err := d.Next(src); err != nil {
			return err
		}
	}
}

type dropping struct{}

func (dropping) ReadAt([]byte, int64) (int, error)        { return 0, errDropped }
func (dropping) Allocate(int) ([]byte, wire.Owner, error) { return nil, nil, errDropped }

func TestAFailureThatWrapsEOFIsNoEnd(t *testing.T) {
	data := workload.Tiny(wire.Uncompressed)
	for size := range data {
		r := wire.NewReader(io.MultiReader(bytes.NewReader(data[:size]), iotest.ErrReader(errDropped)), wire.ReadConfig{})
		for r.Next() {
			sink++
		}
		wantDropped(t, r.Err())
		wantError(t, r.Err(), wire.ErrTruncated, "truncated")
	}
	messages := messagesOf(data)
	for n := range len(messages) + 1 {
		var d wire.Decoder
		wantDropped(t, decodeToError(&d, &failingSource{messages: messages[:n], err: errDropped}))
		wantDropped(t, decodeToError(&d, &failingSource{err: io.EOF}))
	}
	_, err := wire.OpenFile(dropping{}, 1000, wire.ReadConfig{})
	wantDropped(t, err)
	_, err = readAll(data, wire.ReadConfig{Allocator: dropping{}})
	wantDropped(t, err)
}

func TestASourcesErrorIsLeftAsItWas(t *testing.T) {
	messages := messagesOf(workload.Tiny(wire.Uncompressed))
	shared := &wire.Error{Offset: 7, Batch: -1, Column: "c", Err: errors.New("refused")}
	err := decodeToError(new(wire.Decoder), &failingSource{messages: messages, err: shared})
	wantError(t, err, shared, `arrowwire: batch 1 at byte 7, column "c": refused`)
	if shared.Batch != -1 {
		t.Errorf("the source's error became %v", shared)
	}

	// Another reader's empty input is a failure of this one's source.
	_, empty := wire.NewReader(nil, wire.ReadConfig{}).Schema()
	err = decodeToError(new(wire.Decoder), &failingSource{messages: messages, err: empty})
	if !errors.Is(empty, io.EOF) || errors.Is(err, io.EOF) || !errors.Is(err, empty) {
		t.Errorf("%v became %v", empty, err)
	}
}

func TestErrorsOwnTheirStrings(t *testing.T) {
	name := []byte("mine")
	_, err := wire.NewSchema([]wire.Field{{Name: mem.String(name)}}, nil)
	copy(name, "XXXX")
	wantError(t, err, wire.ErrInvalid, `column "mine"`)
}
