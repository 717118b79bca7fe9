// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package shim

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// target is a module, and a directory that we may fill or remove for it.
type target struct {
	root string // the module's directory
	mod  goMod
	// name is the directory as the user gave it, and serves only for messages.
	name string
	// dir is where name leads. All that is checked, written or removed is reached by it.
	dir string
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
	t.marker, err = claim(t.dir, t.name)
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

// resolve returns the absolute path, free of links, that the kernel takes path for. Only
// the last element stays if it is a link, and any number at the end may be missing.
// [filepath.Abs] will not do, as it takes "link/.." for ".".
func resolve(path string) (string, error) {
	if runtime.GOOS == "windows" { // which does clean a path before it follows any link
		var err error
		if path, err = filepath.Abs(path); err != nil {
			return "", err
		}
	}
	if !filepath.IsAbs(path) {
		current, err := os.Getwd()
		if err != nil {
			return "", err
		}
		path = current + string(filepath.Separator) + path
	}
	parent, last := filepath.Split(strings.TrimRight(path, string(filepath.Separator)))
	if last == "" || last == "." || last == ".." {
		return filepath.EvalSymlinks(path)
	}
	resolved, err := filepath.EvalSymlinks(parent)
	if errors.Is(err, fs.ErrNotExist) {
		resolved, err = resolve(parent)
	}
	return filepath.Join(resolved, last), err
}

// place sets where the copy goes.
func (t *target) place(name string) (err error) {
	t.name = name
	t.dir, err = resolve(name)
	if err != nil {
		return err
	}
	realRoot, err := filepath.EvalSymlinks(t.root)
	if err != nil {
		return err
	}
	if holds(t.dir, realRoot) {
		return fmt.Errorf("%s holds the module itself: name a new directory, such as third_party/arrow-go", name)
	}
	if holds(filepath.Join(realRoot, "vendor"), t.dir) {
		return fmt.Errorf("%s would make Go take the module for a vendored one: name another directory", name)
	}
	asGiven, err := filepath.Abs(name)
	if err != nil {
		return err
	}
	t.replacement = cmp.Or(t.relativeName(t.root, asGiven), t.relativeName(realRoot, t.dir), t.dir)
	return nil
}

// holds reports whether path is dir, or lies in it.
func holds(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// relativeName returns the way from root to dir for go.mod, as that holds in any clone
// of the module. It returns "" if Go would not find the copy by it, or if the user gave
// an absolute path outside the module.
func (t *target) relativeName(root, dir string) string {
	relative, err := filepath.Rel(root, dir)
	switch {
	case err != nil || t.follow(relative) != t.dir:
		return ""
	case filepath.IsLocal(relative):
		return "./" + filepath.ToSlash(relative)
	case filepath.IsAbs(t.name):
		return ""
	}
	return filepath.ToSlash(relative)
}

// follow returns where Go takes a path in go.mod to lead, or "" if it leads nowhere.
// Unlike the kernel, Go cleans the path first.
func (t *target) follow(replacement string) string {
	if !filepath.IsAbs(replacement) {
		replacement = filepath.Join(t.root, replacement)
	}
	dir, err := resolve(filepath.Clean(replacement))
	if err != nil {
		return ""
	}
	return dir
}

// checkReplacements refuses a replace of arrow-go by anything but our directory. That may
// be missing, as it is in a new clone of a repository that ignores it.
func (t *target) checkReplacements() error {
	for _, r := range t.mod.replacementsOf(arrowGoModule) {
		dir := t.follow(r.New.Path)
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
