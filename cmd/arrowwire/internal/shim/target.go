// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package shim

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// target is a module, and a directory that we may fill or remove for it.
type target struct {
	root string // the module's directory
	mod  goMod
	dir  string // absolute
	// replacement is dir as go.mod names it.
	replacement string
	// marker is that of an earlier copy in dir, or zero.
	marker marker
}

// findTarget makes every refusal that needs no download.
func findTarget(ctx context.Context, dir string) (t target, err error) {
	t.root, err = findModule(ctx)
	if err != nil {
		return t, err
	}
	t.mod, err = readGoMod(ctx, filepath.Join(t.root, "go.mod"))
	if err != nil {
		return t, err
	}
	if err := t.place(dir); err != nil {
		return t, err
	}
	t.marker, err = claim(dir)
	if err != nil {
		return t, err
	}
	return t, t.checkReplacements()
}

func (t *target) requiresArrowwire() bool { return t.mod.requirement(arrowwireModule).Version != "" }

// findModule returns the directory of the current module.
func findModule(ctx context.Context) (string, error) {
	out, err := runGo(ctx, "", "env", "-json", "GOMOD", "GOWORK")
	if err != nil {
		return "", err
	}
	var env struct{ GOMOD, GOWORK string }
	if err := json.Unmarshal(out, &env); err != nil {
		return "", err
	}
	if env.GOWORK != "" && env.GOWORK != "off" {
		return "", fmt.Errorf("this is the workspace of %s, where a replace would reach its other modules; "+
			"to shim one module for builds outside the workspace, set GOWORK=off", env.GOWORK)
	}
	if env.GOMOD == "" || env.GOMOD == os.DevNull {
		return "", errors.New("there is no go.mod here or above: run this in the module to be shimmed")
	}
	root := filepath.Dir(env.GOMOD)
	if info, err := os.Stat(filepath.Join(root, "vendor")); err == nil && info.IsDir() {
		return "", errors.New("this module is vendored, and Go would not build it until vendor matched go.mod again: " +
			"remove vendor, run this again, and then run 'go mod vendor'")
	}
	return root, nil
}

// place sets where the copy goes. go.mod names it by a relative path, which holds in
// any clone of the module, unless it was given as an absolute one outside the module.
func (t *target) place(dir string) (err error) {
	t.dir, err = filepath.Abs(dir)
	if err != nil {
		return err
	}
	if up, err := filepath.Rel(t.dir, t.root); err == nil && filepath.IsLocal(up) {
		return fmt.Errorf("%s holds the module itself: name a new directory, such as third_party/arrow-go", dir)
	}
	relative, err := filepath.Rel(t.root, t.dir)
	switch {
	case err == nil && filepath.IsLocal(relative):
		t.replacement = "./" + filepath.ToSlash(relative)
	case err == nil && !filepath.IsAbs(dir):
		t.replacement = filepath.ToSlash(relative)
	default:
		t.replacement = t.dir
	}
	if strings.HasPrefix(t.replacement+"/", "./vendor/") {
		return fmt.Errorf("%s would make Go take the module for a vendored one: name another directory", dir)
	}
	return nil
}

// checkReplacements refuses a replace of arrow-go by anything but our directory. That may
// be missing, as it is in a new clone of a repository that ignores it.
func (t *target) checkReplacements() error {
	for _, r := range t.mod.replacementsOf(arrowGoModule) {
		dir := filepath.Clean(r.New.Path)
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(t.root, dir)
		}
		if r.New.Version == "" && dir == t.dir {
			continue
		}
		if _, err := readMarker(dir); err == nil {
			return fmt.Errorf("arrow-go is already replaced by the shim in %s: name that directory, to refresh it or to undo it", r.New.Path)
		}
		return fmt.Errorf("arrow-go is already replaced by %s, whose changes a shim would lose: remove that from go.mod first",
			strings.TrimSpace(r.New.Path+" "+r.New.Version))
	}
	return nil
}
