// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package bench

import (
	"runtime"
	"time"
)

// maxCounted is the most passes whose allocations are counted.
const maxCounted = 100

// Cost is the mean of one pass over a workload.
type Cost struct {
	Seconds            float64
	Bytes, Allocations uint64
}

// measure times pass for at least the given time, and then counts its allocations.
func measure(pass func() error, least time.Duration) (*Cost, error) {
	runtime.GC()
	if err := pass(); err != nil {
		return nil, err
	}
	start, passes, elapsed := time.Now(), 0, time.Duration(0)
	for elapsed < least {
		// Rounds grow, so that the clock is read seldom beside a short pass.
		round := 1 + passes/8
		if err := repeat(pass, round); err != nil {
			return nil, err
		}
		passes, elapsed = passes+round, time.Since(start)
	}
	cost, err := count(pass, min(1+passes/4, maxCounted))
	cost.Seconds = elapsed.Seconds() / float64(passes)
	return cost, err
}

// count runs on one processor, as a goroutine that moves to another finds a cold
// pool there, and the counts would differ from run to run.
func count(pass func() error, passes int) (*Cost, error) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var before, after runtime.MemStats
	err := pass()
	if err == nil {
		runtime.ReadMemStats(&before)
		err = repeat(pass, passes)
		runtime.ReadMemStats(&after)
	}
	n := uint64(passes)
	return &Cost{Bytes: (after.TotalAlloc - before.TotalAlloc) / n, Allocations: (after.Mallocs - before.Mallocs) / n}, err
}

func repeat(pass func() error, times int) error {
	for range times {
		if err := pass(); err != nil {
			return err
		}
	}
	return nil
}
