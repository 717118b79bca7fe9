// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package unzstd

import (
	"bytes"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	klauspost "github.com/klauspost/compress/zstd"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/internal/testkit/guard"
)

const (
	largestTest = 1 << 20   // frame or content, unless a test asks for more
	largestCall = 256 << 10 // that may go into assembly
)

// rig runs one Decoder with its input, output and workspace between guard pages,
// and has klauspost/compress judge the result.
type rig struct {
	*Decoder
	input, output guard.Region
	memory        []byte   // the workspace
	fences        [][]byte // within it
	library       *klauspost.Decoder
	judged        []byte
	calls         map[string]int // by kernel
	largest       int            // that a call covered
}

func newRig(t testing.TB, size int) *rig {
	if !Supported {
		t.Skip("this host has no kernels")
	}
	library, err := klauspost.NewReader(nil, klauspost.WithDecoderConcurrency(1),
		klauspost.WithDecodeAllCapLimit(true), klauspost.WithDecoderMaxWindow(maxWindow))
	fixture.Must(t, err)
	t.Cleanup(library.Close)

	layout := reflect.TypeFor[workspace]()
	r := &rig{
		input:   guard.New(t, size),
		output:  guard.New(t, size+Slack),
		memory:  guard.New(t, int(layout.Size())).Slice(guard.Before, int(layout.Size())),
		library: library,
		judged:  make([]byte, size),
		calls:   map[string]int{},
	}
	for field := range layout.Fields() {
		if field.Type == reflect.TypeFor[fence]() {
			r.fences = append(r.fences, r.memory[field.Offset:][:field.Type.Size()])
		}
	}
	for i := range r.memory { // nothing may count on zeros
		r.memory[i] = dirt
	}
	r.Decoder = newDecoder((*workspace)(unsafe.Pointer(&r.memory[0])))
	r.watch = func(kernel string, size int) {
		r.calls[kernel]++
		r.largest = max(r.largest, size)
	}
	return r
}

// dirt is in memory that nothing has written.
const dirt = 0xA5

// judge returns what the library makes of a frame. It is valid until the next call.
func (r *rig) judge(frame []byte) ([]byte, error) { return r.library.DecodeAll(frame, r.judged[:0]) }

// try decodes a frame against each guard page, and reports whether it was accepted.
// If so, the library must accept it too, with the same bytes.
func (r *rig) try(t testing.TB, frame []byte, size int) bool {
	t.Helper()
	var verdicts []bool
	for _, side := range guard.Sides {
		dst := r.output.Slice(side, size+Slack)
		fill(dst, dirt)
		rest, ok := r.Decode(dst[:size], r.input.Copy(side, frame))
		verdicts = append(verdicts, ok)
		if !ok {
			continue
		}
		want, err := r.judge(frame[:len(frame)-len(rest)])
		if err != nil || !bytes.Equal(dst[:size], want) {
			t.Fatalf("accepted %d bytes that differ from the library's %d (%v): %.300x", size, len(want), err, frame)
		}
	}
	if verdicts[0] != verdicts[1] {
		t.Fatalf("the verdict depends on where the frame lies: %.300x", frame)
	}
	r.checkWorkspace(t)
	return verdicts[0]
}

// accept fails the test unless the fast path takes the frame.
func (r *rig) accept(t testing.TB, frame []byte, size int) {
	t.Helper()
	if !r.try(t, frame, size) {
		_, err := r.judge(frame)
		t.Fatalf("refused a valid frame of %d bytes (the library's error: %v): %.300x", size, err, frame)
	}
}

func (r *rig) checkWorkspace(t testing.TB) {
	t.Helper()
	for i, f := range r.fences {
		if bytes.Count(f, []byte{dirt}) != len(f) {
			t.Fatalf("fence %d was overwritten: %x", i, f)
		}
	}
	if r.w.shuffles != *constantShuffles() || !slices.Equal(r.w.cells[predefinedCells:], format().predefinedCells) {
		t.Fatal("a constant was overwritten")
	}
	if r.largest > largestCall {
		t.Fatalf("one call into assembly covered %d bytes", r.largest)
	}
}
