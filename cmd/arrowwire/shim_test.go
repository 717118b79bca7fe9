// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/goproxytest"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
)

// TestShimScripts runs the real go command against a proxy of tiny stand-ins for
// arrow-go and arrowwire, in testdata/shim/proxy. .ci/shim uses the real ones.
func TestShimScripts(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the go command many times")
	}
	proxy, err := goproxytest.NewServer("testdata/shim/proxy", "127.0.0.1:0")
	fixture.Must(t, err)
	t.Cleanup(proxy.Close)
	buildCache, err := exec.Command("go", "env", "GOCACHE").Output()
	fixture.Must(t, err)
	moduleCache := t.TempDir()

	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/shim",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars,
				"GOPROXY="+proxy.URL, "GOSUMDB=off", "GOENV=off", "GOTOOLCHAIN=local", "GOFLAGS=-modcacherw -buildvcs=false",
				"GOCACHE="+strings.TrimSpace(string(buildCache)), "GOMODCACHE="+moduleCache,
				"ARROWGO=github.com/apache/arrow-go/v18", "ARROWWIRE=github.com/arrowwire/arrowwire")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exitsCommand, "refused": refusedCommand},
	})
}

// refused ARG... runs arrowwire, which must fail and leave every file as it was.
func refusedCommand(ts *testscript.TestScript, _ bool, args []string) {
	before := readTree(ts)
	exitsCommand(ts, false, append([]string{"1", "arrowwire"}, args...))
	if after := readTree(ts); !maps.Equal(before, after) {
		ts.Fatalf("the files changed from\n%q\nto\n%q", before, after)
	}
}

// readTree returns the content of everything in the script's directory, by path.
func readTree(ts *testscript.TestScript) map[string]string {
	tree := map[string]string{}
	ts.Check(filepath.WalkDir(ts.Getenv("WORK"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			tree[path] = ""
			return err
		}
		content, err := os.ReadFile(path)
		tree[path] = string(content)
		return err
	}))
	return tree
}
