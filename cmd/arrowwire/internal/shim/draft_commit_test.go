// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package shim

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
)

func writeFile(t *testing.T, path, content string) {
	fixture.Must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	fixture.Must(t, os.WriteFile(path, []byte(content), 0o666))
}

func wantFile(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q, %v; want %q", path, got, err, want)
	}
}

// failLastStep drafts a change to everything, and commits it after an edit to go.mod.
func failLastStep(t *testing.T, root, dir string) {
	const edited = "module edited\n"
	writeFile(t, filepath.Join(root, "go.mod"), "module before\n")
	d, err := newDraft(t.Context(), target{root: root, dir: dir})
	fixture.Must(t, err)
	defer d.discard()
	writeFile(t, d.goMod(), "module after\n")
	writeFile(t, filepath.Join(d.dir, "go.sum"), "new sums")
	writeFile(t, filepath.Join(d.stagedCopy(), "file"), "new copy")

	writeFile(t, filepath.Join(root, "go.mod"), edited)
	if _, err := d.commit(t.Context()); err == nil || !strings.Contains(err.Error(), "changed go.mod meanwhile") {
		t.Errorf("got %v", err)
	}
	wantFile(t, filepath.Join(root, "go.mod"), edited)
}

func TestAFailedCommitRestoresWhatWasThere(t *testing.T) {
	root := t.TempDir()
	writeFile(t, filepath.Join(root, "go.sum"), "old sums")
	writeFile(t, filepath.Join(root, "copy", "file"), "old copy")
	failLastStep(t, root, filepath.Join(root, "copy"))
	wantFile(t, filepath.Join(root, "go.sum"), "old sums")
	wantFile(t, filepath.Join(root, "copy", "file"), "old copy")
}

func TestAFailedCommitRemovesWhatWasNot(t *testing.T) {
	root := t.TempDir()
	failLastStep(t, root, filepath.Join(root, "new", "parents", "copy"))
	if entries, err := os.ReadDir(root); err != nil || len(entries) != 1 {
		t.Errorf("want only go.mod, got %v, %v", entries, err)
	}
}
