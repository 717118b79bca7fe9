// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package shim

import (
	"bytes"
	"context"
	"fmt"
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A refresh or an undo removes the earlier copy, so all that is in it must be ours. To
// prove that, the copy is made once more from the same arrow-go, and the two are compared.

// mostNamed is how many of the user's files a refusal lists.
const mostNamed = 5

// checkEarlierCopy refuses a copy that holds a file which we did not write, or which has
// changed since. A file that is missing loses nobody anything.
func (d *draft) checkEarlierCopy(ctx context.Context) error {
	if d.target.marker == (marker{}) {
		return nil
	}
	pristine := filepath.Join(d.dir, "pristine")
	if err := d.remakeEarlierCopy(ctx, pristine); err != nil {
		return fmt.Errorf("cannot tell whether %s has changed: %w", d.target.name, err)
	}
	foreign, err := filesThatDiffer(d.target.dir, pristine)
	if err != nil || len(foreign) == 0 {
		return err
	}
	list := strings.Join(foreign[:min(len(foreign), mostNamed)], ", ")
	if len(foreign) > mostNamed {
		list += fmt.Sprintf(" and %d more", len(foreign)-mostNamed)
	}
	return fmt.Errorf("%s holds files that were added or changed since 'arrowwire shim' made it, and they would be lost: %s; "+
		"move them away or delete them, and run this again", d.target.name, list)
}

// remakeEarlierCopy fills dst as an earlier run filled the target.
func (d *draft) remakeEarlierCopy(ctx context.Context, dst string) error {
	version := d.target.marker.ArrowGo
	module, err := decoded[struct{ Dir string }](runGo(ctx, d.target.root, "mod", "download", "-modfile="+d.goMod(), "-json", arrowGoModule+"@"+version))
	if err != nil {
		return fmt.Errorf("cannot get arrow-go %s: %w", version, err)
	}
	found, err := build.ImportDir(filepath.Join(module.Dir, ipcDir), 0)
	if err != nil {
		return err
	}
	theirs, err := parse(goPackage{Dir: found.Dir, GoFiles: found.GoFiles})
	if err != nil {
		return err
	}
	forwarder, err := forwarderOf(theirs, version)
	if err != nil {
		return err
	}
	return copyArrowGo(dst, module.Dir, forwarder, requiredArrowwire(d.target.dir))
}

// requiredArrowwire returns the version that [copyArrowGo] put at the end of a copy's
// go.mod. If that file is missing or edited, any answer will do.
func requiredArrowwire(dir string) string {
	goMod, _ := os.ReadFile(filepath.Join(dir, "go.mod"))
	_, rest, _ := strings.Cut(string(goMod), "\nrequire "+arrowwireModule+" ")
	version, _, _ := strings.Cut(rest, "\n")
	version, _, _ = strings.Cut(version, " ")
	return version
}

// filesThatDiffer lists the files in dir that pristine does not have just so.
func filesThatDiffer(dir, pristine string) (names []string, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == markerFile {
			return err
		}
		if !entry.Type().IsRegular() || !sameContent(filepath.Join(pristine, name), filepath.Join(dir, name)) {
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

// sameContent is false too if either file cannot be read.
func sameContent(pristine, other string) bool {
	want, err := os.ReadFile(pristine)
	if err != nil {
		return false
	}
	got, err := os.ReadFile(other)
	return err == nil && bytes.Equal(got, want)
}
