// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build unix

package main

import (
	"log"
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
func buildPeers() {
	steps := []struct{ product, script string }{
		{buildDir + "/venv/ready", "python3 -m venv " + buildDir + "/venv && " + python + " -m pip install -q -r bench/requirements.txt && touch " + buildDir + "/venv/ready"},
		{dataDir + "/retail.zstd.arrows", python + " bench/workloads.py " + dataDir},
		{peerCpp, "PYTHON=" + python + " sh bench/peer-cpp/build.sh " + peerCpp},
		{peerRust, "cargo build --release --manifest-path bench/peer-rust/Cargo.toml --target-dir " + buildDir + "/rust"},
	}
	for _, step := range steps {
		if _, err := os.Stat(step.product); err != nil {
			run("sh", "-c", step.script)
		}
	}
	run("go", "build", "-tags", "purego", "-o", portable, "./bench") // always, as our code may have changed
}

// run returns what a program prints, and shows its errors.
func run(program string, args ...string) string {
	cmd := exec.Command(program, args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		log.Fatalf("%s%v: %v", out, cmd, err)
	}
	return string(out)
}

// subject is one operation on one workload.
type subject struct{ op, workload string }

// measurement is what a contender printed. What it did not print is zero.
type measurement struct {
	ns, allocs, rows, outBytes float64
}

// measure runs the subject in a process of its own.
func (s subject) measure() (m measurement) {
	self, err := os.Executable()
	must(err)
	file := dataDir + "/" + s.workload + ".arrows"
	var out string
	switch library, mode, _ := strings.Cut(s.op, "."); {
	case s.op == "ipc.read-portable":
		out = run(portable, "-op", "ipc.read", file)
	case library == "cpp":
		out = run(peerCpp, mode, file)
	case library == "rust":
		out = run(peerRust, mode, file)
	default:
		out = run(self, "-op", s.op, file)
	}
	fields := map[string]*float64{"ns_per_op": &m.ns, "allocs": &m.allocs, "rows": &m.rows, "out_bytes": &m.outBytes}
	for pair := range strings.FieldsSeq(out) {
		name, value, _ := strings.Cut(pair, "=")
		if field, ok := fields[name]; ok {
			*field, err = strconv.ParseFloat(value, 64)
			must(err)
		}
	}
	return m
}
