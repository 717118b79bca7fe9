// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package layers pins the order in which the files of one package depend on each other.
package layers

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
)

// Order lists, from the lowest layer up, the words that its file names start with.
type Order [][]string

func (layers Order) of(file string) int {
	word, _, _ := strings.Cut(strings.TrimSuffix(file, ".go"), "_")
	return slices.IndexFunc(layers, func(words []string) bool { return slices.Contains(words, word) })
}

// compiledImports gives the type checker what the compiler has already made.
func compiledImports(t *testing.T, positions *token.FileSet) types.Importer {
	out, err := exec.Command("go", "list", "-deps", "-export", "-f", "{{.ImportPath}} {{.Export}}", ".").Output()
	fixture.Must(t, err)
	exports := map[string]string{}
	for line := range strings.Lines(string(out)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[path] = file
	}
	return importer.ForCompiler(positions, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
}

// Check fails the test if a file of the package under test belongs to no layer, or
// uses a name from a later one.
func (layers Order) Check(t *testing.T) {
	if testing.Short() {
		t.Skip("the layers are the same in every build")
	}
	names, err := filepath.Glob("*.go")
	fixture.Must(t, err)
	positions := token.NewFileSet()
	var files []*ast.File
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		if layers.of(name) < 0 {
			t.Fatalf("%s is named for no layer", name)
		}
		file, err := parser.ParseFile(positions, name, nil, 0)
		fixture.Must(t, err)
		files = append(files, file)
	}

	info := types.Info{Uses: map[*ast.Ident]types.Object{}}
	checker := types.Config{Importer: compiledImports(t, positions)}
	pkg, err := checker.Check(".", positions, files, &info)
	fixture.Must(t, err)
	for name, object := range info.Uses {
		used, declared := positions.Position(name.Pos()), positions.Position(object.Pos())
		if object.Pkg() == pkg && layers.of(declared.Filename) > layers.of(used.Filename) {
			t.Errorf("%v uses %s, from %s", used, name.Name, declared.Filename)
		}
	}
}
