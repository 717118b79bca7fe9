// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Sweep times ipc beside arrow-go on every layout: reading and writing, whole and
// sliced, with few and many nulls, at three lengths. It looks for cliffs.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"log"
	"math"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/arrowwire/arrowwire/internal/contender"
)

const (
	batchesInAStream = 4
	// A case under this share of arrow-go's speed is listed.
	cliff = 0.95
)

var lengths = []int{1, 1000, 100_000}

// shape is one variant of a layout's column.
type shape struct {
	name      string
	nullShare float64
	sliced    bool
}

var shapes = []shape{
	{name: "few nulls", nullShare: 0.01},
	{name: "many nulls", nullShare: 0.6},
	{name: "sliced, few nulls", nullShare: 0.01, sliced: true},
	{name: "sliced, many nulls", nullShare: 0.6, sliced: true},
}

func main() {
	log.SetFlags(0)
	only := flag.String("run", "", "time only the layouts that match this regular expression")
	rounds := flag.Int("rounds", 15, "how often to time each case; the best counts")
	flag.Parse()
	filter, err := regexp.Compile(*only)
	must(err)
	runtime.GOMAXPROCS(1) // so that the collector's work is in the time

	fmt.Println("| Layout | Read 1 | 1,000 | 100,000 | Write 1 | 1,000 | 100,000 |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|")
	s := sweep{rounds: *rounds}
	for _, l := range layouts {
		if filter.MatchString(l.name) {
			fmt.Println(s.row(l))
		}
	}
	fmt.Printf("\nUnder %.2f times arrow-go, or not compared:\n%s", cliff, s.cliffs.String())
}

type sweep struct {
	rounds int
	cliffs strings.Builder
}

// row returns a layout's lowest speedup over the shapes, for each job and length.
func (s *sweep) row(l layout) string {
	ours, theirs := contender.IPC(), contender.ArrowGo()
	var reads, writes string
	for _, rows := range lengths {
		read, write := math.Inf(1), math.Inf(1)
		for _, sh := range shapes {
			batches := slices.Repeat([]arrow.RecordBatch{newBatch(l.kind, sh, rows)}, batchesInAStream)
			name := fmt.Sprintf("%s, %s, %d rows", l.name, sh.name, rows)
			var stream bytes.Buffer
			must(contender.WriteAll(ours.Create(&stream), batches))
			read = min(read, s.speedup("read "+name, ours.Reading(stream.Bytes()), theirs.Reading(stream.Bytes())))
			if err := contender.WriteAll(theirs.Create(io.Discard), batches); err != nil {
				fmt.Fprintf(&s.cliffs, "- write %s: arrow-go fails\n", name)
				continue
			}
			write = min(write, s.speedup("write "+name, ours.Writing(batches), theirs.Writing(batches)))
		}
		reads += fmt.Sprintf(" %.2f |", read)
		writes += fmt.Sprintf(" %.2f |", write)
	}
	return "| " + l.name + " |" + reads + writes
}

func newBatch(kind arrow.DataType, sh shape, rows int) arrow.RecordBatch {
	margin := 0
	if sh.sliced {
		margin = rows/2 | 3 // so that the slice starts within a byte of the bitmap
	}
	column := array.NewSlice(newColumn(kind, rows+2*margin, sh.nullShare), int64(margin), int64(margin+rows))
	schema := arrow.NewSchema([]arrow.Field{{Name: "c", Type: kind, Nullable: true}}, nil)
	return array.NewRecordBatch(schema, []arrow.Array{column}, int64(rows))
}

// speedup times the two in turn, so that a slow spell of the machine favours neither.
func (s *sweep) speedup(name string, ours, theirs contender.Op) float64 {
	ourBest, theirBest := math.Inf(1), math.Inf(1)
	for range s.rounds {
		ourBest = min(ourBest, nanoseconds(ours))
		theirBest = min(theirBest, nanoseconds(theirs))
	}
	ratio := theirBest / ourBest
	if ratio < cliff {
		fmt.Fprintf(&s.cliffs, "- %s: %.2f (%.0f ns against %.0f)\n", name, ratio, ourBest, theirBest)
	}
	return ratio
}

// nanoseconds returns the mean time of op, over long enough for several collections.
func nanoseconds(op contender.Op) float64 {
	start, calls := time.Now(), 0
	for time.Since(start) < 10*time.Millisecond {
		op()
		calls++
	}
	return float64(time.Since(start)) / float64(calls)
}

var must = contender.Must
