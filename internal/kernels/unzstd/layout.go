// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"

	. "github.com/mmcloughlin/avo/operand" //nolint:revive // so that it reads as assembly
	"github.com/mmcloughlin/avo/reg"

	"github.com/arrowwire/arrowwire/internal/kernels/emit"
)

// What the kernels share with the Go code comes from one file, so that the two
// cannot disagree.
const layoutFile = "../../codec/unzstd/workspace.go"

var layout = readLayout()

// The constants of that file, which explains them.
var (
	vector        = shared("vector")
	wideVector    = shared("wideVector")
	chunk         = shared("chunk")
	farOffset     = shared("farOffset")
	maxCodeLength = shared("maxCodeLength")
	maxWeights    = shared("maxWeights")
	roundLookups  = shared("roundLookups")
	laneCount     = shared("laneCount")
	weightCells   = shared("weightCells")
	cellStateBits = shared("cellStateBits")
	cellValue     = shared("cellValue")
	cellNext      = shared("cellNext")
	newOffset     = shared("newOffset")
)

func readLayout() *types.Package {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, layoutFile, nil, 0)
	emit.Must(err)
	pkg, err := new(types.Config).Check("unzstd", files, []*ast.File{file}, nil)
	emit.Must(err)
	return pkg
}

func shared(name string) int {
	value, _ := constant.Int64Val(layout.Scope().Lookup(name).(*types.Const).Val())
	return int(value)
}

func sizeOf(name string) int {
	return int(types.SizesFor("gc", "amd64").Sizeof(layout.Scope().Lookup(name).Type()))
}

// member addresses a field, which go_asm.h names as type_field.
func member(base reg.Register, name string) Mem { return Mem{Symbol: Symbol{Name: name}, Base: base} }

// workspace is the register that points to the workspace.
type workspace struct{ base reg.Register }

func loadWorkspace() workspace { return workspace{base: load(arg("w"))} }

func (w workspace) field(name string) Mem { return member(w.base, "workspace_"+name) }

func (w workspace) shuffle(name string) Mem {
	return member(w.base, "workspace_shuffles+shuffles_"+name)
}

// within addresses a field of a struct that is itself a field.
func (w workspace) within(field, inner string) Mem { return w.field(field + "+" + inner) }
