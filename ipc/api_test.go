// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc_test

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
)

const (
	ourPackage   = "github.com/arrowwire/arrowwire/ipc"
	theirPackage = "github.com/apache/arrow-go/v18/arrow/ipc"
)

// surface maps each exported name and method of a package to its signature.
func surface(t *testing.T, path string) map[string]string {
	pkg, err := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		file, err := exec.Command("go", "list", "-export", "-f", "{{.Export}}", path).Output()
		if err != nil {
			return nil, err
		}
		return os.Open(strings.TrimSpace(string(file)))
	}).Import(path)
	fixture.Must(t, err)

	var spell func(types.Type) string
	list := func(tuple *types.Tuple) (s string) {
		for v := range tuple.Variables() {
			s += spell(v.Type()) + ", "
		}
		return s
	}
	spell = func(typ types.Type) string {
		if f, ok := typ.(*types.Signature); ok {
			return fmt.Sprint("func(", list(f.Params()), ") (", list(f.Results()), ") variadic: ", f.Variadic())
		}
		return types.TypeString(types.Unalias(typ), types.RelativeTo(pkg))
	}

	names := map[string]string{}
	for _, name := range pkg.Scope().Names() {
		switch object := pkg.Scope().Lookup(name); o := object.(type) {
		case *types.Const:
			names[name] = spell(o.Type()) + " = " + o.Val().ExactString()
		case *types.TypeName:
			names[name] = fmt.Sprintf("%T", o.Type().Underlying())
			if basic, ok := o.Type().Underlying().(*types.Basic); ok {
				names[name] = types.Typ[basic.Kind()].Name()
			} else if i, ok := o.Type().Underlying().(*types.Interface); ok {
				names[name] = fmt.Sprint("interface of ", i.NumMethods())
			}
			for prefix, receiver := range map[string]types.Type{name: o.Type(), "*" + name: types.NewPointer(o.Type())} {
				for m := range types.NewMethodSet(receiver).Methods() {
					if o.Exported() && m.Obj().Exported() {
						names[prefix+"."+m.Obj().Name()] = spell(m.Type())
					}
				}
			}
		default:
			names[name] = spell(object.Type())
		}
		if !token.IsExported(name) {
			delete(names, name)
		}
	}
	return names
}

func TestEveryNameOfArrowGoIsHere(t *testing.T) {
	ours, theirs := surface(t, ourPackage), surface(t, theirPackage)
	if len(theirs) < 80 {
		t.Fatalf("only %d names were found in arrow-go", len(theirs))
	}
	for name, want := range theirs {
		if ours[name] != want {
			t.Errorf("%s is %q, want %q", name, ours[name], want)
		}
	}
}
