// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package shim

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// runGo runs the go command in dir, and returns its output.
func runGo(ctx context.Context, dir string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = dir
	cmd.Stderr = &stderr
	cmd.WaitDelay = time.Second // once it is killed, a git that it started may still hold its output
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %s", args[0], cmp.Or(complaint(stderr.String()), err.Error()))
	}
	return out, nil
}

// decoded returns the JSON that a go command has printed, unless it failed.
func decoded[T any](out []byte, err error) (value T, _ error) {
	if err == nil {
		err = json.Unmarshal(out, &value)
	}
	return value, err
}

// complaint returns what the go command printed, on one line and without its progress.
func complaint(stderr string) string {
	var words []string
	for line := range strings.Lines(stderr) {
		if !strings.HasPrefix(line, "go: downloading ") {
			words = append(words, strings.Fields(strings.TrimPrefix(line, "go: "))...)
		}
	}
	return strings.Join(words, " ")
}

// goMod is a go.mod file, as "go mod edit -json" gives it.
type goMod struct {
	Go      string
	Require []requirement
	Replace []replacement
}

type requirement struct {
	Path, Version string
	Indirect      bool
}

// replacement is a replace directive. A directory has no version.
type replacement struct {
	Old, New struct{ Path, Version string }
}

func readGoMod(ctx context.Context, file string) (goMod, error) {
	return decoded[goMod](runGo(ctx, "", "mod", "edit", "-json", file))
}

// requirement returns that of a module, or zero.
func (m goMod) requirement(module string) requirement {
	for _, r := range m.Require {
		if r.Path == module {
			return r
		}
	}
	return requirement{}
}

func (m goMod) replacementsOf(module string) (found []replacement) {
	for _, r := range m.Replace {
		if r.Old.Path == module {
			found = append(found, r)
		}
	}
	return found
}

// changesFrom describes how the requirements differ from earlier ones.
func (m goMod) changesFrom(before goMod) (changes []string) {
	if m.Go != before.Go {
		changes = append(changes, "raised the Go version to "+m.Go)
	}
	for _, r := range m.Require {
		switch old := before.requirement(r.Path); {
		case old.Version == "":
			changes = append(changes, fmt.Sprintf("added %s %s", r.Path, r.Version))
		case old.Version != r.Version:
			changes = append(changes, fmt.Sprintf("raised %s from %s to %s", r.Path, old.Version, r.Version))
		}
	}
	for _, old := range before.Require {
		if m.requirement(old.Path).Version == "" {
			changes = append(changes, "removed "+old.Path)
		}
	}
	return changes
}
