// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package docs_test compiles the Go code in the manual, and follows its links.
package docs_test

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
)

const (
	ours    = "github.com/arrowwire/arrowwire/"
	arrowGo = "github.com/apache/arrow-go/v18/arrow"
)

// imports are those that a block of code may leave out.
var imports = []string{"cmp", "context", "database/sql", "errors", "fmt", "io", "log", "net/http", "strings", "time", ours + "wire", ours + "rowio", ours + "flightio/sqlio", ours + "ipc", ours + "flightio", arrowGo, arrowGo + "/flight", arrowGo + "/flight/flightsql"}

var (
	goBlock = regexp.MustCompile("(?s)```go\n(.*?)```")
	link    = regexp.MustCompile(`\]\(([^)#:]+)[)#]`)
)

func read(t *testing.T, name string) string {
	text, err := os.ReadFile(name)
	fixture.Must(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func pages(t *testing.T) []string {
	names, err := filepath.Glob("*.md")
	fixture.Must(t, err)
	return append(names, "../README.md")
}

func TestGoCodeCompiles(t *testing.T) {
	dir := t.TempDir()
	var files []string
	for _, page := range pages(t) {
		for i, block := range goBlock.FindAllStringSubmatch(read(t, page), -1) {
			source := "package manual\n"
			for _, pkg := range imports {
				if regexp.MustCompile(`\b` + path.Base(pkg) + `\.[A-Z]`).MatchString(block[1]) {
					source = fmt.Sprintf("%simport %q\n", source, pkg)
				}
			}
			files = append(files, filepath.Join(dir, fmt.Sprint(filepath.Base(page), i, ".go")))
			fixture.Must(t, os.WriteFile(files[len(files)-1], []byte(source+block[1]), 0o600))
		}
	}
	if out, err := exec.Command("go", append([]string{"build"}, files...)...).CombinedOutput(); err != nil || len(files) == 0 {
		t.Errorf("%d blocks: %v\n%s", len(files), err, out)
	}
}

func TestTheReadmesLoopIsTheExampleAndAddsUp(t *testing.T) {
	blocks := goBlock.FindAllStringSubmatch(read(t, "../README.md"), -1)
	if loop := blocks[len(blocks)-1][1]; !strings.Contains(read(t, "../examples/revenue/main.go"), loop) {
		t.Error("examples/revenue differs from the README")
	}
	cmd := exec.Command("go", "run", "../examples/revenue")
	cmd.Stdin = strings.NewReader(string(fixture.Read(t, "valid/everyday_pyarrow.arrows")))
	if out, err := cmd.CombinedOutput(); string(out) != "821.25\n" { // pyarrow's sum
		t.Errorf("got %q, %v", out, err)
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	for _, page := range pages(t) {
		for _, target := range link.FindAllStringSubmatch(goBlock.ReplaceAllString(read(t, page), ""), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), target[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}
