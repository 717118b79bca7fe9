// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build unix

package main

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"runtime/pprof"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/arrowwire/arrowwire/internal/contender"
)

func cpuTime() time.Duration {
	var t unix.Timespec
	must(unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &t))
	return time.Duration(t.Nano())
}

var must = contender.Must

// timeOp measures as the peers do: the best of five rounds of at least 40 ms.
// The time is that of the process on one thread, so it includes the collector's.
func timeOp(name, path, profile string) {
	data, err := os.ReadFile(path)
	must(err)
	start, threads := time.Now(), 1
	now := cpuTime
	if strings.HasSuffix(name, "-threads") || strings.HasSuffix(name, "-wall") {
		now, threads = func() time.Duration { return time.Since(start) }, 2
	}
	runtime.GOMAXPROCS(threads)
	op := newOp(name, path, data)
	runtime.GC()
	result := op() // which warms it
	rounds, limit := 5, now()+1700*time.Millisecond
	if profile != "" {
		out, err := os.Create(profile)
		must(err)
		must(pprof.StartCPUProfile(out))
		defer pprof.StopCPUProfile()
		rounds, limit = math.MaxInt, now()+3*time.Second
	}

	best, ops := math.Inf(1), 0
	var before, after runtime.MemStats
	for n, round := 1, 0; round < rounds; {
		if round == 0 {
			runtime.ReadMemStats(&before)
		}
		began := now()
		for range n {
			result = op()
		}
		spent := now() - began
		if round == 0 && spent < 40*time.Millisecond {
			n *= 2
			continue
		}
		best, ops, round = min(best, float64(spent)/float64(n)), ops+n, round+1
		if now()+spent > limit {
			break
		}
	}
	runtime.ReadMemStats(&after)
	label := "rows"
	if strings.HasSuffix(name, ".coalesce") || strings.HasSuffix(name, ".filter") || strings.Contains(name, "write") {
		label = "out_bytes"
	}
	fmt.Printf("ns_per_op=%.0f allocs=%d %s=%d\n", best, (after.Mallocs-before.Mallocs)/uint64(ops), label, result)
}
