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
	"fmt"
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
	if err := run(os.Args[1], os.Args[2]); err != nil {
		log.Fatal("fbgen: ", err)
	}
}

func run(input, output string) error {
	schema, err := compile(input)
	if err != nil {
		return err
	}
	code, err := generate(schema)
	if err != nil {
		return err
	}
	return os.WriteFile(output, code, 0o644)
}

// compile has flatc turn a .fbs file into its binary schema, and that into JSON.
func compile(input string) (*reflection, error) {
	dir, err := os.MkdirTemp("", "fbgen")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()

	module, err := command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/google/flatbuffers")
	if err != nil {
		return nil, err
	}
	stem := filepath.Join(dir, strings.TrimSuffix(filepath.Base(input), ".fbs"))
	if _, err := command("flatc", "-b", "--schema", "-o", dir, input); err != nil {
		return nil, err
	}
	grammar := filepath.Join(module, "reflection", "reflection.fbs")
	if _, err := command("flatc", "--json", "--strict-json", "--defaults-json", "-o", dir, grammar, "--", stem+".bfbs"); err != nil {
		return nil, err
	}
	text, err := os.ReadFile(stem + ".json")
	if err != nil {
		return nil, err
	}
	schema := new(reflection)
	return schema, json.Unmarshal(text, schema)
}

func command(name string, args ...string) (string, error) {
	cmd := exec.Command(name, args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	return strings.TrimSpace(string(out)), nil
}

func generate(schema *reflection) ([]byte, error) {
	file, err := schema.model()
	if err != nil {
		return nil, err
	}
	var code bytes.Buffer
	if err := template.Must(template.New("").Parse(accessors)).Execute(&code, file); err != nil {
		return nil, err
	}
	return format.Source(code.Bytes())
}
