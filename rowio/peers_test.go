// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow/array/arreflect"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

func TestArreflectAgreesInBothDirections(t *testing.T) {
	type row struct {
		ID     int           `arrow:"id"`
		Symbol string        `arrow:"symbol,dict"`
		Wide   string        `arrow:",large"`
		Fee    *float64      `arrow:"fee"`
		Wait   time.Duration `arrow:"wait"`
		Raw    []byte
		Levels []int32
		Pair   [2]uint16
		Counts map[string]int64
		At     point
		Hidden int `arrow:"-"`
		audit
	}
	fee := 0.25
	rows := []row{
		{ID: 1, Symbol: "A", Wide: "w", Fee: &fee, Wait: time.Second, Raw: []byte{1}, Levels: []int32{1, 2}, Counts: map[string]int64{"k": 1}},
		{ID: 2, Symbol: "A", Raw: []byte{2}, Levels: []int32{3}, Pair: [2]uint16{4, 5}, Counts: map[string]int64{"j": 2}, At: point{X: 1}, audit: audit{Author: "x"}},
	}
	theirs, err := arreflect.RecordFromSlice(rows, nil)
	fixture.Must(t, err)
	defer theirs.Release()
	wantEqual(t, mustRead[row](t, streamOfRecord(t, theirs)), rows)

	var bridge ipc.Bridge
	ours, err := bridge.FromWire(firstBatch(t, write(t, rows, wire.WriteConfig{})))
	fixture.Must(t, err)
	defer ours.Release()
	wantEqual(t, ours.Schema().String(), theirs.Schema().String())
	got, err := arreflect.RecordToSlice[row](ours)
	fixture.Must(t, err)
	wantEqual(t, got, rows)
}

// testdata/structs.py has the same rows, as Python's values.
func TestPyarrowAndPolarsAgreeInBothDirections(t *testing.T) {
	python := fixture.Python(t)
	type row struct {
		ID     int32            `arrow:"id"`
		Symbol string           `arrow:"symbol,dict"`
		Note   *string          `arrow:"note,view"`
		Time   time.Time        `arrow:"time,timestamp(us)"`
		Day    time.Time        `arrow:"day,date32"`
		Wait   time.Duration    `arrow:"wait"`
		Price  string           `arrow:"price,decimal(20,2)"`
		Raw    []byte           `arrow:"raw"`
		Levels []float64        `arrow:"levels"`
		At     *point           `arrow:"at"`
		Counts map[string]int64 `arrow:"counts"`
	}
	note, day := "a note of more than twelve bytes", time.Date(2026, 3, 4, 0, 0, 0, 0, time.UTC)
	rows := []row{{
		ID: 1, Symbol: "Ø", Note: &note, Time: day.Add(time.Microsecond), Day: day, Wait: time.Minute, Price: "-1.50",
		Raw: []byte{0, 1}, Levels: []float64{0.5, 2}, At: &point{X: 1, Y: 2}, Counts: map[string]int64{"k": 3},
	}, {
		ID: 2, Symbol: "B", Time: day, Day: day, Price: "0.00", Raw: []byte{}, Levels: []float64{}, Counts: map[string]int64{},
	}}
	dir := t.TempDir()
	fixture.Must(t, os.WriteFile(filepath.Join(dir, "rowio.arrow"), write(t, rows, wire.WriteConfig{Codec: wire.Zstd, File: true}), 0o600))
	if out, err := exec.Command(python, fixture.Path(t, "testdata/structs.py"), dir).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, name := range []string{"pyarrow.arrows", "polars.arrow"} {
		data, err := os.ReadFile(filepath.Join(dir, name))
		fixture.Must(t, err)
		wantEqual(t, mustRead[row](t, data), rows)
	}
}

func TestPeersReadDictionariesThatAreReplacedOrGrow(t *testing.T) {
	peers := fixture.NewPeers(t)
	var rows []labelled
	for i := range 30 {
		rows = append(rows, labelled{V: fmt.Sprint("label ", i/2)})
	}
	whole := peers.Save(t, "whole.arrows", write(t, rows, wire.WriteConfig{}))
	peers.Expect(whole, peers.Save(t, "replaced.arrows", inBatches(t, rows, 7, wire.WriteConfig{})), fixture.AllPeers)
	peers.Expect(whole, peers.Save(t, "grown.arrow", inBatches(t, rows, 7, wire.WriteConfig{File: true})), fixture.AllPeers)
	peers.Compare(t)
}
