// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
)

const modulePath = "github.com/arrowwire/arrowwire"

const caller = `package caller

import "` + modulePath + `/wire"

func Sum(r *wire.Reader) (sum int) {
	for batch := range r.All() {
		c := batch.Slice(0, batch.Len()).Column(0)
		sum += c.NullCount() + c.Offset() + c.NumChildren() + c.NumBuffers() + batch.NumColumns()
		sum += len(c.Buffer(1)) + len(c.Field().Name) + c.Slice(0, 1).Len() + c.Child(0).Len() + c.Whole().Len()
		if c.Lasting() && c.Owner() != nil {
			sum += int(c.Generation())
		}
		for i := range c.Len() {
			if !c.IsNull(i) && c.Bool(i) {
				sum += len(c.String(i))
			}
		}
	}
	return sum
}
`

// wantInlined builds a package, and wants calls of the named functions inlined in a file.
func wantInlined(t *testing.T, dir, file string, names ...string) {
	t.Helper()
	if runtime.GOARCH != "amd64" {
		t.Skip("inlining costs differ by architecture")
	}
	build := exec.Command("go", "build", "-gcflags=-m", ".")
	build.Dir = dir
	out, err := build.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	inlined := map[string]bool{}
	for line := range strings.Lines(string(out)) {
		if place, name, ok := strings.Cut(line, ": inlining call to "); ok && strings.Contains(place, file+":") {
			inlined[strings.TrimSpace(name)] = true
		}
	}
	for _, name := range names {
		if !inlined[name] {
			t.Errorf("%s calls %s", file, name)
		}
	}
}

func TestAccessorsAreInlinedInAnotherModule(t *testing.T) {
	root, err := filepath.Abs("..")
	fixture.Must(t, err)
	read := func(name string) string {
		text, err := os.ReadFile(filepath.Join(root, name))
		fixture.Must(t, err)
		return string(text)
	}
	// With our own requirements, it needs nothing that is not here already.
	goMod := strings.Replace(read("go.mod"), "module "+modulePath, "module caller", 1) +
		fmt.Sprintf("require %s v0.0.0\nreplace %[1]s => %q\n", modulePath, root)
	dir := t.TempDir()
	for name, text := range map[string]string{"go.mod": goMod, "go.sum": read("go.sum"), "caller.go": caller} {
		fixture.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	wantInlined(t, dir, "caller.go",
		"wire.(*Reader).All", "wire.(*Batch).Len", "wire.(*Batch).Slice", "wire.(*Batch).Column",
		"wire.Column.Len", "wire.Column.NullCount", "wire.Column.IsNull", "wire.Column.Bool", "wire.Column.String",
		"wire.(*Batch).NumColumns", "wire.Column.Offset", "wire.Column.NumChildren", "wire.Column.NumBuffers",
		"wire.Column.Buffer", "wire.Column.Field", "wire.Column.Slice", "wire.Column.Child", "wire.Column.Whole",
		"wire.Column.Lasting", "wire.Column.Owner", "wire.Column.Generation")
}

func TestTheHotLoopsCallNothing(t *testing.T) {
	wantInlined(t, ".", "decoder_bind.go", "flatbuf.FieldNodeVector.At", "flatbuf.BufferVector.At", "flatbuf.Int64Vector.At", "window", "columnar.(*Array).Fits")
	wantInlined(t, ".", "encoder_header.go", "flatbuf.BufferVector.Set")
	wantInlined(t, "../rowio", "scalar.go", "isExact[go.shape.int64,go.shape.int64]")
	wantInlined(t, ".", "memory.go", "mem.Aligned")
}
