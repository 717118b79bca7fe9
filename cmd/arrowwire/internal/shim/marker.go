// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package shim

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// markerFile shows that a directory is a copy of ours, which we may replace or remove.
const markerFile = "arrowwire-shim.json"

// marker is what a later run must know of a copy.
type marker struct {
	// ArrowGo is the version that was copied.
	ArrowGo string `json:"arrow_go"`
	// AddedRequirement says that the module did not require arrowwire before.
	AddedRequirement bool `json:"added_requirement"`
}

func writeMarker(dir string, m marker) error {
	data, err := json.MarshalIndent(struct {
		Note string `json:"note"`
		marker
	}{
		Note:   "Made by 'arrowwire shim', which refuses to refresh or remove this directory once a file in it is added or changed.",
		marker: m,
	}, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, markerFile), append(data, '\n'), 0o666)
}

func readMarker(dir string) (marker, error) {
	var m marker
	data, err := os.ReadFile(filepath.Join(dir, markerFile))
	if err != nil {
		return m, err
	}
	if json.Unmarshal(data, &m) != nil || m.ArrowGo == "" {
		return m, fmt.Errorf("%s is damaged", filepath.Join(dir, markerFile))
	}
	return m, nil
}

// claim returns the marker of dir, which is zero if dir is missing or empty. It refuses
// anything else that we did not make. name is dir as the user gave it.
func claim(dir, name string) (marker, error) {
	info, err := os.Lstat(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return marker{}, nil
	}
	if err != nil {
		return marker{}, err
	}
	notOurs := fmt.Errorf("%s exists, and is not a directory that 'arrowwire shim' made: name a new one", name)
	if !info.IsDir() {
		return marker{}, notOurs
	}
	entries, err := os.ReadDir(dir)
	if err != nil || len(entries) == 0 {
		return marker{}, err
	}
	m, err := readMarker(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return marker{}, notOurs
	}
	return m, err
}
