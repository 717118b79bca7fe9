// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package shim points a Go module at a copy of arrow-go whose ipc package forwards
// to ours, so that the module's dependencies use ours too. Go allows no overlay of
// the module cache, which leaves a copy and a replace directive.
//
// All work is done on a draft of go.mod and go.sum, and on a copy in a temporary
// directory. Only the last step, which is rolled back if it fails, touches the module.
package shim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	arrowGoModule   = "github.com/apache/arrow-go/v18"
	arrowGoIPC      = arrowGoModule + "/arrow/ipc"
	arrowwireModule = "github.com/arrowwire/arrowwire"
	arrowwireIPC    = arrowwireModule + "/ipc"

	// unversioned is what Go itself requires of a module that it knows only by a replace.
	unversioned = "v0.0.0-00010101000000-000000000000"
)

// ErrUnresolved says that Go could not get arrowwire, or something that it requires.
var ErrUnresolved = errors.New("cannot make the module require " + arrowwireModule)

// Result says what [Apply] or [Undo] did.
type Result struct {
	// ArrowGo is the version that Apply copied.
	ArrowGo string
	// Changes are those to go.mod's requirements, such as "added MODULE VERSION".
	Changes []string
	// Unused says that no package of the module imports arrow-go's ipc, even indirectly.
	Unused bool
}

// Apply makes or refreshes the copy in dir, for the module that the working directory
// is in. After an error, the module and any earlier copy are as they were.
func Apply(ctx context.Context, dir string) (Result, error) {
	t, err := findTarget(ctx, dir)
	if err != nil {
		return Result{}, err
	}
	d, err := newDraft(ctx, t)
	if err != nil {
		return Result{}, err
	}
	defer d.discard()

	if err := checkUse(ctx, d); err != nil {
		return Result{}, err
	}
	if err := requireArrowwire(ctx, d); err != nil {
		return Result{}, fmt.Errorf("%w: %w", ErrUnresolved, err)
	}
	imports, err := d.loadImports(ctx)
	if err != nil {
		return Result{}, err
	}
	version, err := stageCopy(ctx, d, t)
	if err != nil {
		return Result{}, err
	}
	// Only this version is replaced. A replace of every version would go on serving
	// the copy after an upgrade, whatever go.mod seemed to require.
	replace := "-replace=" + arrowGoModule + "@" + version + "="
	if err := d.edit(ctx, replace+d.stagedCopy()); err != nil {
		return Result{}, err
	}
	if _, err := d.run(ctx, "build", "-mod=mod", arrowGoIPC); err != nil {
		return Result{}, fmt.Errorf("the ipc of arrow-go %s cannot be forwarded to arrowwire's: %w", version, err)
	}
	if err := d.edit(ctx, replace+t.replacement); err != nil {
		return Result{}, err
	}
	changes, err := d.commit(ctx)
	return Result{ArrowGo: version, Changes: changes, Unused: !slices.Contains(imports, arrowGoIPC)}, err
}

// checkUse refuses a module that builds without this major version of arrow-go, as it
// would only gain requirements.
func checkUse(ctx context.Context, d *draft) error {
	imports, err := d.loadImports(ctx)
	if err != nil {
		return err
	}
	text := "this module's build does not use " + arrowGoModule + ", so there is nothing to shim"
	other := ""
	for _, path := range imports {
		if strings.HasPrefix(path, arrowGoModule+"/") {
			return nil
		}
		if strings.HasPrefix(path, "github.com/apache/arrow") && strings.HasSuffix(path, "/arrow/ipc") {
			other = path
		}
	}
	if other != "" {
		text += "; it uses " + other + ", which is of another major version"
	}
	return errors.New(text)
}

// requireArrowwire makes the draft require arrowwire, and all that its ipc imports.
func requireArrowwire(ctx context.Context, d *draft) error {
	if err := chooseArrowwire(ctx, d); err != nil {
		return err
	}
	_, err := d.run(ctx, "list", "-mod=mod", "-deps", arrowwireIPC)
	return err
}

// chooseArrowwire keeps a version that the module has chosen, and otherwise takes the latest.
func chooseArrowwire(ctx context.Context, d *draft) error {
	if d.target.requiresArrowwire() {
		return nil
	}
	if replaced := d.target.mod.replacementsOf(arrowwireModule); len(replaced) > 0 {
		// "go get" would consult the network, even about a local clone.
		return d.edit(ctx, "-require="+arrowwireModule+"@"+cmp.Or(replaced[0].Old.Version, unversioned))
	}
	_, err := d.run(ctx, "get", arrowwireModule+"@latest")
	return err
}

// stageCopy makes the copy of the arrow-go that the draft selects, and returns its version.
func stageCopy(ctx context.Context, d *draft, t target) (string, error) {
	theirs, err := d.findPackage(ctx, arrowGoIPC)
	if err != nil {
		return "", err
	}
	ours, err := d.findPackage(ctx, arrowwireIPC)
	if err != nil {
		return "", err
	}
	forwarder, err := forwardingSource(theirs, ours)
	if err != nil {
		return "", err
	}
	if err := copyArrowGo(d.stagedCopy(), theirs.Module.Dir, forwarder, ours.Module.Version); err != nil {
		return "", err
	}
	return theirs.Module.Version, writeMarker(d.stagedCopy(), marker{
		ArrowGo:          theirs.Module.Version,
		AddedRequirement: t.marker.AddedRequirement || !t.requiresArrowwire(),
	})
}

// Undo removes the copy in dir and the replace directive. It also removes the
// requirement of arrowwire, if Apply added it and nothing has come to need it. Versions
// that Apply raised stay, as the module may have come to rely on them.
func Undo(ctx context.Context, dir string) (Result, error) {
	t, err := findTarget(ctx, dir)
	if err != nil {
		return Result{}, err
	}
	if t.marker == (marker{}) && len(t.mod.replacementsOf(arrowGoModule)) == 0 {
		return Result{}, fmt.Errorf("there is nothing to undo: %s is no shim, and go.mod does not replace arrow-go", dir)
	}
	d, err := newDraft(ctx, t)
	if err != nil {
		return Result{}, err
	}
	defer d.discard()

	// This also brings back arrow-go's checksums, which tidying drops while it is replaced.
	imports, err := d.loadImports(ctx)
	if err != nil {
		return Result{}, err
	}
	isOurs := func(path string) bool { return strings.HasPrefix(path, arrowwireModule+"/") }
	needed := slices.ContainsFunc(imports, isOurs) || !t.mod.requirement(arrowwireModule).Indirect
	if t.marker.AddedRequirement && !needed {
		if err := d.edit(ctx, "-droprequire="+arrowwireModule); err != nil {
			return Result{}, err
		}
	}
	changes, err := d.commit(ctx)
	return Result{Changes: changes}, err
}
