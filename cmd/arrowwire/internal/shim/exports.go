// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package shim

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
)

// source is a parsed package.
type source struct {
	files []*ast.File
	scope *types.Scope
}

// parse reads a package's declarations. It does not follow imports: their compiled form
// is that of the user's Go, which may be newer than the one that built this command.
// Types from other packages therefore stay unknown, and the errors about them are ignored.
func parse(pkg goPackage) (source, error) {
	var s source
	fset := token.NewFileSet()
	for _, name := range pkg.GoFiles {
		file, err := parser.ParseFile(fset, filepath.Join(pkg.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return s, err
		}
		s.files = append(s.files, file)
	}
	lenient := types.Config{IgnoreFuncBodies: true, Error: func(error) {}}
	checked, _ := lenient.Check("ipc", fset, s.files, nil)
	s.scope = checked.Scope()
	return s, nil
}

// lacking returns the names that other exports and s does not, in order. Those of a
// type's fields and methods are spelled as in "Reader.Next".
func (s source) lacking(other source) (names []string) {
	for _, name := range other.scope.Names() {
		wanted := other.scope.Lookup(name)
		if !wanted.Exported() {
			continue
		}
		have := s.scope.Lookup(name)
		if have == nil {
			names = append(names, name)
			continue
		}
		if _, isType := wanted.(*types.TypeName); !isType {
			continue
		}
		for _, member := range members(wanted.Type()) {
			found, _, _ := types.LookupFieldOrMethod(have.Type(), true, nil, member.Name())
			if member.Exported() && found == nil {
				names = append(names, name+"."+member.Name())
			}
		}
	}
	return names
}

// members returns a type's own fields, and all of its methods.
func members(t types.Type) (all []types.Object) {
	if fields, isStruct := t.Underlying().(*types.Struct); isStruct {
		for field := range fields.Fields() {
			all = append(all, field)
		}
	}
	if !types.IsInterface(t) {
		t = types.NewPointer(t) // which has the methods of both
	}
	for method := range types.NewMethodSet(t).Methods() {
		all = append(all, method.Obj())
	}
	return all
}
