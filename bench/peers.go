// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

const (
	buildDir = "bench/build"
	python   = buildDir + "/venv/bin/python"
	peerCpp  = buildDir + "/peer-cpp"
	peerRust = buildDir + "/rust/release/peer-rust"
	// portable is this program without our kernels, as arm64 runs it.
	portable = buildDir + "/portable"
	dataDir  = buildDir + "/data"
)

// buildPeers makes whatever is missing. Delete bench/build to make it all again.
func buildPeers() error {
	steps := []struct{ product, script string }{
		{buildDir + "/venv/ready", "python3 -m venv " + buildDir + "/venv && " + python + " -m pip install -q -r bench/requirements.txt && touch " + buildDir + "/venv/ready"},
		{dataDir + "/retail.zstd.arrows", python + " bench/workloads.py " + dataDir},
		{peerCpp, "PYTHON=" + python + " sh bench/peer-cpp/build.sh " + peerCpp},
		{peerRust, "cargo build --release --manifest-path bench/peer-rust/Cargo.toml --target-dir " + buildDir + "/rust"},
	}
	for _, step := range steps {
		if _, err := os.Stat(step.product); err == nil {
			continue
		}
		if err := shell(step.script); err != nil {
			return err
		}
	}
	return shell("go build -tags purego -o " + portable + " ./bench") // always, as our code may have changed
}

func shell(script string) error {
	cmd := exec.Command("sh", "-c", script)
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", script, err)
	}
	return nil
}

// subject is one operation on one workload.
type subject struct{ op, workload string }

// measurement is what a contender printed. What it did not print is zero.
type measurement struct {
	ns, allocs, rows, outBytes float64
}

// measure runs the subject in a process of its own.
func (s subject) measure() (m measurement, err error) {
	file := dataDir + "/" + s.workload + ".arrows"
	var cmd *exec.Cmd
	switch library, mode, _ := strings.Cut(s.op, "."); {
	case s.op == "ipc.read-portable":
		cmd = exec.Command(portable, "-op", "ipc.read", file)
	case library == "cpp":
		cmd = exec.Command(peerCpp, mode, file)
	case library == "rust":
		cmd = exec.Command(peerRust, mode, file)
	default:
		self, err := os.Executable()
		if err != nil {
			return m, err
		}
		cmd = exec.Command(self, "-op", s.op, file)
	}
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return m, fmt.Errorf("%s on %s: %w", s.op, s.workload, err)
	}
	fields := map[string]*float64{"ns_per_op": &m.ns, "allocs": &m.allocs, "rows": &m.rows, "out_bytes": &m.outBytes}
	for pair := range strings.FieldsSeq(string(out)) {
		name, value, _ := strings.Cut(pair, "=")
		if field, ok := fields[name]; ok && err == nil {
			*field, err = strconv.ParseFloat(value, 64)
		}
	}
	return m, err
}
