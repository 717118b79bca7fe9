// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build unix

// Command bench times arrowwire beside Arrow C++, arrow-rs and arrow-go, and holds
// the results against targets.tsv. Run it from the root of the module:
//
//	go run ./bench
//
// It needs python3, a C++20 compiler and cargo, and builds into bench/build.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"
	"strings"
)

func main() {
	log.SetFlags(0)
	passes := flag.Int("passes", 3, "how often to take each measurement; the best counts")
	only := flag.String("run", "", `measure only the rows whose "op workload" matches this regular expression`)
	docs := flag.Bool("docs", false, "write the tables and the chart into docs/")
	op := flag.String("op", "", "time just this Go operation on the file that follows, as the peers do")
	profile := flag.String("cpuprofile", "", "with -op, write a CPU profile to this file")
	flag.Parse()

	if *op != "" {
		timeOp(*op, flag.Arg(0), *profile)
	} else {
		compare(*only, *passes, *docs)
	}
}

func compare(only string, passes int, docs bool) {
	filter, err := regexp.Compile(only)
	must(err)
	rows := slices.DeleteFunc(append(readTargets("bench/targets.tsv"), threadTargets()...), func(t target) bool { return !filter.MatchString(t.op + " " + t.workload) })
	buildPeers()

	// Each row's contenders run back to back, and the passes are far apart, so
	// that a slow spell of the machine favours nobody.
	best := results{}
	for pass := range passes {
		done := map[subject]bool{}
		for i, row := range rows {
			fmt.Fprintf(os.Stderr, "\rpass %d of %d, row %d of %d ", pass+1, passes, i+1, len(rows))
			for _, s := range row.subjects() {
				if !done[s] {
					best.add(s, s.measure())
				}
				done[s] = true
			}
		}
	}
	fmt.Fprintln(os.Stderr)

	tables := strings.TrimSpace(best.targetTable(rows, "goal") + best.targetTable(rows, "floor") + best.threadTable(rows))
	fmt.Println(tables)
	if docs {
		must(os.WriteFile("docs/performance.svg", best.chart(rows), 0o644))
		replaceSection("docs/performance.md", tables)
	}
}

// replaceSection rewrites what stands between a page's two markers.
func replaceSection(path, text string) {
	const start, end = "<!-- bench -->", "<!-- /bench -->"
	page, err := os.ReadFile(path)
	must(err)
	before, rest, _ := strings.Cut(string(page), start)
	_, after, ok := strings.Cut(rest, end)
	if !ok {
		log.Fatalf("%s lacks %s and %s", path, start, end)
	}
	must(os.WriteFile(path, []byte(before+start+"\n"+text+"\n"+end+after), 0o644))
}
