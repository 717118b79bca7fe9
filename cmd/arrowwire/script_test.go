// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
)

// Under the race detector, a process otherwise waits a second as it exits.
const raceOptions = "atexit_sleep_ms=0"

// TestMain puts the test binary on the path as arrowwire.
func TestMain(m *testing.M) {
	if err := os.Setenv("GORACE", raceOptions); err != nil {
		panic(err)
	}
	testscript.Main(m, map[string]func(){"arrowwire": main})
}

func TestScripts(t *testing.T) {
	corpus, err := filepath.Abs(fixture.Path(t, "testdata/corpus"))
	fixture.Must(t, err)
	hostile := hostileStream(t)
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		UpdateScripts:       os.Getenv("UPDATE_SCRIPTS") != "", // rewrites the expected outputs
		Setup: func(env *testscript.Env) error {
			for name, folder := range map[string]string{"VALID": "valid", "INVALID": "invalid", "DISPUTED": "disputed", "LIMITS": "limits"} {
				env.Setenv(name, filepath.Join(corpus, folder))
			}
			env.Setenv("FAULTS", filepath.Join(corpus, "..", "faults"))
			return os.WriteFile(filepath.Join(env.WorkDir, "hostile.arrows"), hostile, 0o666)
		},
		Condition: condition,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exitsCommand, "join": joinCommand, "cut": cutCommand, "zero": zeroCommand, "json": jsonCommand, "tidy": tidyCommand,
		},
	})
}

// condition gives scripts [race].
func condition(name string) (bool, error) {
	if name != "race" {
		return false, fmt.Errorf("unknown condition %q", name)
	}
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}), nil
}

func number(ts *testscript.TestScript, text string) int {
	n, err := strconv.Atoi(text)
	ts.Check(err)
	return n
}

// exits STATUS PROGRAM ARG... is exec for a program that must fail in just that way.
func exitsCommand(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != number(ts, args[0]) {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

// join OUT IN... writes the inputs end to end.
func joinCommand(ts *testscript.TestScript, _ bool, args []string) {
	var data []byte
	for _, path := range args[1:] {
		data = append(data, ts.ReadFile(path)...)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), data, 0o666))
}

// cut FILE SIZE keeps the first bytes of a file.
func cutCommand(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.Truncate(ts.MkAbs(args[0]), int64(number(ts, args[1]))))
}

// zero FILE FROM TO clears a range of bytes.
func zeroCommand(ts *testscript.TestScript, _ bool, args []string) {
	data := []byte(ts.ReadFile(args[0]))
	clear(data[number(ts, args[1]):number(ts, args[2])])
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), data, 0o666))
}

// json checks that the last output is one JSON document.
func jsonCommand(ts *testscript.TestScript, _ bool, _ []string) {
	if !json.Valid([]byte(ts.ReadFile("stdout"))) {
		ts.Fatalf("the output is not JSON")
	}
}

// tidy checks that no temporary file is left.
func tidyCommand(ts *testscript.TestScript, _ bool, _ []string) {
	for _, pattern := range []string{ts.MkAbs(temporaries), filepath.Join(ts.Getenv("TMPDIR"), "arrowwire-*")} {
		if left, err := filepath.Glob(pattern); err != nil || len(left) > 0 {
			ts.Fatalf("left behind: %v, %v", left, err)
		}
	}
}

const temporaries = ".arrowwire-*"

// arrowwire runs the command on stdin, and returns its output. It must succeed.
func arrowwire(t *testing.T, stdin []byte, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "arrowwire", args...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("arrowwire %v: %v\n%s", args, err, &stderr)
	}
	return out
}
