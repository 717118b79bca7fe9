// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Command gc measures what each way to read and write Arrow costs the garbage
// collector of a process shaped like a database:
//
//	go run ./bench/gc
//
// The process holds a large heap that is rich in pointers, and serves requests at
// a fixed rate. Each decodes a stream of 16 columns and 32 rows, and encodes it
// as its reply, for two contenders by way of structs. Every contender runs in a
// process of its own.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"runtime/metrics"
	"slices"
	"sync"
	"time"

	"github.com/arrowwire/arrowwire/internal/contender"
	"github.com/arrowwire/arrowwire/internal/workload"
	"github.com/arrowwire/arrowwire/wire"
)

var (
	heapSize = flag.Int("heap", 1024, "MiB of live heap")
	rate     = flag.Int("rate", 5000, "requests a second")
	length   = flag.Duration("time", 60*time.Second, "how long each contender serves")
	workers  = flag.Int("workers", 8, "requests served at once")
	only     = flag.String("contender", "", "run just this one, in this process")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if i := slices.IndexFunc(contenders, func(c entrant) bool { return c.name == *only }); i >= 0 {
		measure(contenders[i])
		return
	}
	self, err := os.Executable()
	must(err)
	fmt.Println("| Contender | Collections | Collector CPU | Allocated | Median latency | 99th percentile | Objects for each kept batch |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|")
	for _, c := range contenders {
		cmd := exec.Command(self, append(os.Args[1:], "-contender", c.name)...)
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		must(cmd.Run())
	}
}

var must = contender.Must

// node is one entry of the database's index: 64 bytes, half of them pointers.
type node struct {
	children [4]*node
	_        [32]byte
}

func tree(nodes int) *node {
	if nodes == 0 {
		return nil
	}
	n := new(node)
	for i := range n.children {
		n.children[i] = tree((nodes - 1 + i) / len(n.children))
	}
	return n
}

type counters struct{ collections, cpuSeconds, allocated, objects float64 }

func readCounters() counters {
	samples := []metrics.Sample{
		{Name: "/gc/cycles/total:gc-cycles"}, {Name: "/cpu/classes/gc/total:cpu-seconds"},
		{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/heap/objects:objects"},
	}
	metrics.Read(samples)
	count := func(i int) float64 { return float64(samples[i].Value.Uint64()) }
	return counters{count(0), samples[1].Value.Float64(), count(2), count(3)}
}

func measure(c entrant) {
	request := workload.Ticks(wire.Uncompressed, 1, 32)
	objects := objectsKept(c, request)

	heap := tree(*heapSize << 20 / 64)
	latencies := make([]time.Duration, int(length.Seconds()*float64(*rate)))
	servers := make([]server, *workers)
	for i := range servers {
		servers[i] = c.newServer()
		servers[i].serve(request)
	}
	runtime.GC()
	before := readCounters()
	load(servers, request, latencies)
	after := readCounters()
	runtime.KeepAlive(heap)

	slices.Sort(latencies)
	percentile := func(p int) time.Duration { return latencies[len(latencies)*p/100].Round(time.Microsecond) }
	fmt.Printf("| %s | %.0f | %.2f s | %.0f MB | %v | %v | %.1f |\n", c.name, after.collections-before.collections,
		after.cpuSeconds-before.cpuSeconds, (after.allocated-before.allocated)/1e6, percentile(50), percentile(99), objects)
}

// load issues the requests on schedule, whether or not earlier ones are done. A
// latency counts from when its request was due, so a stall delays all behind it.
func load(servers []server, request []byte, latencies []time.Duration) {
	queue, start := make(chan int, len(latencies)), time.Now()
	due := func(i int) time.Time { return start.Add(time.Duration(i) * time.Second / time.Duration(*rate)) }
	var done sync.WaitGroup
	for _, s := range servers {
		done.Go(func() {
			for i := range queue {
				s.serve(request)
				latencies[i] = time.Since(due(i))
			}
		})
	}
	for i := range latencies {
		time.Sleep(time.Until(due(i)))
		queue <- i
	}
	close(queue)
	done.Wait()
}

// objectsKept returns how many heap objects each batch that is kept holds alive.
func objectsKept(c entrant, request []byte) float64 {
	const batches = 2000
	s := c.newServer()
	s.keep(request)
	live := func() float64 {
		runtime.GC()
		runtime.GC() // the second empties the pools
		return readCounters().objects
	}
	before := live()
	for range batches {
		s.keep(request)
	}
	after := live()
	runtime.KeepAlive(s)
	return (after - before) / batches
}
