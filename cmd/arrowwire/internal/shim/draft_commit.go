// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package shim

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// step is one change to the module, with what takes it back.
type step struct{ do, undo func() error }

// commit puts the draft in the module's place, all of it or none, and returns the
// changes to the requirements. go.mod comes last, when what it names is there.
func (d *draft) commit(ctx context.Context) ([]string, error) {
	mod, err := readGoMod(ctx, d.goMod())
	if err != nil {
		return nil, err
	}
	if err := d.checkEarlierCopy(ctx); err != nil {
		return nil, err
	}
	var steps []step
	if exists(d.target.dir) {
		steps = append(steps, move(d.target.dir, filepath.Join(d.dir, "old")))
	}
	if exists(d.stagedCopy()) {
		steps = append(steps, makeDirs(filepath.Dir(d.target.dir))...)
		steps = append(steps, move(d.stagedCopy(), d.target.dir))
	}
	for _, name := range []string{"go.sum", "go.mod"} {
		drafted, err := os.ReadFile(filepath.Join(d.dir, name))
		if err != nil {
			return nil, err
		}
		if !bytes.Equal(drafted, d.original[name]) {
			steps = append(steps, d.rewrite(name, drafted))
		}
	}
	return mod.changesFrom(d.target.mod), doAll(steps)
}

// doAll takes the steps in order. If one fails, it takes back those before it.
func doAll(steps []step) error {
	for i, s := range steps {
		if err := s.do(); err != nil {
			for _, done := range slices.Backward(steps[:i]) {
				err = errors.Join(err, done.undo())
			}
			return err
		}
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func move(from, to string) step {
	return step{
		do:   func() error { return os.Rename(from, to) },
		undo: func() error { return os.Rename(to, from) },
	}
}

// makeDirs returns the steps that make dir and its missing parents.
func makeDirs(dir string) []step {
	if exists(dir) || dir == filepath.Dir(dir) {
		return nil
	}
	return append(makeDirs(filepath.Dir(dir)), step{
		do:   func() error { return os.Mkdir(dir, 0o777) },
		undo: func() error { return os.Remove(dir) },
	})
}

// rewrite returns the step that changes one of the module's files. It takes the lock
// that the go command takes, and refuses to lose an edit that was made meanwhile.
func (d *draft) rewrite(name string, drafted []byte) step {
	path := filepath.Join(d.target.root, name)
	original, existed := d.original[name]
	swap := func(from, to []byte) error {
		return lockedfile.Transform(path, func(current []byte) ([]byte, error) {
			if !bytes.Equal(current, from) {
				return nil, fmt.Errorf("something else changed %s meanwhile: run this again", name)
			}
			return to, nil
		})
	}
	return step{
		do: func() error { return swap(original, drafted) },
		undo: func() error {
			if !existed {
				return os.Remove(path)
			}
			return swap(drafted, original)
		},
	}
}
