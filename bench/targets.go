// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build unix

package main

import (
	"cmp"
	"fmt"
	"log"
	"math"
	"os"
	"strings"
)

// target holds when op is speedup times as fast as the fastest of versus,
// allocates at most maxAllocs times, and writes at most maxSize times its bytes.
type target struct {
	op, workload       string
	versus             []string
	speedup, maxAllocs float64
	maxSize            float64 // zero if op writes nothing
	// goal is set for a speed that we set out to reach. The other rows are floors, which
	// only guard against getting slower.
	goal bool
}

func readTargets(path string) []target {
	text, err := os.ReadFile(path)
	must(err)
	var rows []target
	for _, line := range strings.Split(strings.TrimRight(string(text), "\n"), "\n")[1:] {
		cells := strings.Split(line, "\t")
		if len(cells) != 7 {
			log.Fatalf("%s: %q is not seven cells", path, line)
		}
		t := target{op: cells[0], workload: cells[1], versus: strings.Fields(cells[2]), goal: cells[6] == "goal"}
		if _, err := fmt.Sscan(cells[3]+" "+cells[4]+" "+cmp.Or(cells[5], "0"), &t.speedup, &t.maxAllocs, &t.maxSize); err != nil {
			log.Fatalf("%s: %q: %v", path, line, err)
		}
		rows = append(rows, t)
	}
	return rows
}

// threadTargets set two threads against one, in wall time. They bound no allocations,
// as the runtime makes a few for new goroutines.
func threadTargets() (rows []target) {
	for _, verb := range []string{"read", "write"} {
		for _, workload := range []string{"bulk.lz4", "bulk.zstd"} {
			rows = append(rows, target{
				op: "wire." + verb + "-threads", workload: workload, versus: []string{"wire." + verb + "-wall"},
				speedup: 1.6, maxAllocs: math.Inf(1), maxSize: 1,
			})
		}
	}
	return rows
}

func (t target) kind() string {
	if t.goal {
		return "goal"
	}
	return "floor"
}

func (t target) threaded() bool { return strings.HasSuffix(t.op, "-threads") }

// copySubject is the physical limit: one copy of the workload's uncompressed bytes.
func (t target) copySubject() subject {
	name, _, _ := strings.Cut(t.workload, ".")
	return subject{op: "cpp.memcpy", workload: name + ".plain"}
}

// inCpp is a threaded row's subject as Arrow C++ does it.
func (t target) inCpp(op string) subject {
	return subject{op: strings.Replace(op, "wire.", "cpp.", 1), workload: t.workload}
}

func (t target) subjects() []subject {
	all := []subject{{op: t.op, workload: t.workload}}
	for _, op := range t.versus {
		all = append(all, subject{op: op, workload: t.workload})
	}
	if t.threaded() {
		return append(all, t.inCpp(t.op), t.inCpp(t.versus[0]))
	}
	return append(all, t.copySubject())
}

// results keeps the fastest time of each subject, and its most allocations.
type results map[subject]measurement

func (r results) add(s subject, m measurement) {
	if old, ok := r[s]; ok {
		m.ns, m.allocs = min(m.ns, old.ns), max(m.allocs, old.allocs)
	}
	r[s] = m
}

// verdict is how one target came out.
type verdict struct {
	ours, peer measurement
	peerOp     string
	ratio      float64
	misses     []string
}

func (r results) judge(t target) verdict {
	v := verdict{ours: r[subject{op: t.op, workload: t.workload}]}
	for _, op := range t.versus {
		if m := r[subject{op: op, workload: t.workload}]; v.peerOp == "" || m.ns < v.peer.ns {
			v.peer, v.peerOp = m, op
		}
	}
	v.ratio = v.peer.ns / v.ours.ns
	miss := func(missed bool, what string) {
		if missed {
			v.misses = append(v.misses, what)
		}
	}
	miss(v.ratio < t.speedup, "speed")
	miss(v.ours.allocs > t.maxAllocs, "allocations")
	miss(v.ours.outBytes > t.maxSize*v.peer.outBytes, "size")
	miss(v.ours.rows != v.peer.rows, "rows")
	return v
}
