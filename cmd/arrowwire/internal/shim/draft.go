// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package shim

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// draft is the next state of a module: go.mod, go.sum and the copy of arrow-go, in a
// directory of their own. The go command works on them through -modfile.
type draft struct {
	target target
	dir    string
	// original is the module's go.mod and go.sum by name, as the draft began with them.
	// A go.sum that is missing has no entry.
	original map[string][]byte
}

// newDraft starts from the module without any replace of arrow-go, so that Go sees the
// real one.
func newDraft(ctx context.Context, t target) (*draft, error) {
	// Beside the copy's place, it can be renamed into it. Go passes over a name with a dot.
	dir, err := os.MkdirTemp(existingAncestor(t.dir), ".arrowwire-shim-")
	if err != nil {
		return nil, err
	}
	d := &draft{target: t, dir: dir, original: map[string][]byte{}}
	if err := d.fill(ctx); err != nil {
		d.discard()
		return nil, err
	}
	return d, nil
}

func existingAncestor(path string) string {
	parent := filepath.Dir(path)
	if _, err := os.Stat(parent); err != nil && parent != path {
		return existingAncestor(parent)
	}
	return parent
}

func (d *draft) fill(ctx context.Context) error {
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(filepath.Join(d.target.root, name))
		if err == nil {
			d.original[name] = data
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err := os.WriteFile(filepath.Join(d.dir, name), data, 0o666); err != nil {
			return err
		}
	}
	for _, r := range d.target.mod.replacementsOf(arrowGoModule) {
		old := strings.TrimSuffix(r.Old.Path+"@"+r.Old.Version, "@")
		if err := d.edit(ctx, "-dropreplace="+old); err != nil {
			return err
		}
	}
	return nil
}

func (d *draft) discard() { _ = os.RemoveAll(d.dir) }

func (d *draft) goMod() string { return filepath.Join(d.dir, "go.mod") }

// stagedCopy is where the copy of arrow-go waits. If none is made there, commit
// removes the module's.
func (d *draft) stagedCopy() string { return filepath.Join(d.dir, "new") }

// run runs a go command in the module, as if the draft's files were the module's.
func (d *draft) run(ctx context.Context, command string, args ...string) ([]byte, error) {
	return runGo(ctx, d.target.root, append([]string{command, "-modfile=" + d.goMod()}, args...)...)
}

func (d *draft) edit(ctx context.Context, flag string) error {
	_, err := runGo(ctx, d.target.root, "mod", "edit", flag, d.goMod())
	return err
}

// loadImports has Go add the requirements and checksums that the module's packages now
// lack, and returns all that they import. Unlike tidying, it removes nothing. A
// mistake in the user's code is no error here.
func (d *draft) loadImports(ctx context.Context) ([]string, error) {
	out, err := d.run(ctx, "list", "-mod=mod", "-e", "-deps", "-test", "./...")
	return strings.Fields(string(out)), err
}

// goPackage is a package, as "go list -json" gives it.
type goPackage struct {
	Dir     string
	GoFiles []string
	Module  struct{ Dir, Version string }
}

func (d *draft) findPackage(ctx context.Context, path string) (goPackage, error) {
	return decoded[goPackage](d.run(ctx, "list", "-mod=mod", "-json=Dir,GoFiles,Module", path))
}
