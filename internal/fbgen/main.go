// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Command fbgen writes the value accessors of package flatbuf:
//
//	fbgen SCHEMA.fbs OUTPUT.go
//
// It parses nothing itself. flatc, which must be on PATH, compiles the schema
// and prints it as JSON.
package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"go/format"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"text/template"
)

//go:embed accessors.tmpl
var accessors string

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: fbgen SCHEMA.fbs OUTPUT.go")
	}
	file := compile(os.Args[1]).model()
	var code bytes.Buffer
	must(template.Must(template.New("").Parse(accessors)).Execute(&code, file))
	formatted, err := format.Source(code.Bytes())
	must(err)
	must(os.WriteFile(os.Args[2], formatted, 0o644))
}

// compile has flatc turn a .fbs file into its binary schema, and that into JSON.
func compile(input string) *reflection {
	dir, err := os.MkdirTemp("", "fbgen")
	must(err)
	defer func() { _ = os.RemoveAll(dir) }()

	module := command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/google/flatbuffers")
	grammar := filepath.Join(module, "reflection", "reflection.fbs")
	stem := filepath.Join(dir, strings.TrimSuffix(filepath.Base(input), ".fbs"))
	command("flatc", "-b", "--schema", "-o", dir, input)
	command("flatc", "--json", "--strict-json", "--defaults-json", "-o", dir, grammar, "--", stem+".bfbs")
	text, err := os.ReadFile(stem + ".json")
	must(err)
	schema := new(reflection)
	must(json.Unmarshal(text, schema))
	return schema
}

func command(name string, args ...string) string {
	cmd := exec.Command(name, args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		log.Fatalf("fbgen: %s: %v", name, err)
	}
	return strings.TrimSpace(string(out))
}

func must(err error) {
	if err != nil {
		log.Fatal("fbgen: ", err)
	}
}
