// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package bench measures arrow-go, ipc and wire on the same data, once it has
// checked that they agree about it.
package bench

import (
	"fmt"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/input"
	"github.com/arrowwire/arrowwire/internal/workload"
	"github.com/arrowwire/arrowwire/wire"
)

// Workload is one stream or file, which package wire has read without an error.
type Workload struct {
	Name    string
	Data    []byte
	Codec   wire.Codec
	Batches int
	Rows    int64

	isFile bool
	limits wire.Limits
	schema *wire.Schema
}

// Split returns a workload for the file in data, or for each of its streams.
func Split(name string, data []byte, limits wire.Limits) ([]*Workload, error) {
	var workloads []*Workload
	for part, err := range input.FromBytes(data).Parts(input.Options{Read: wire.ReadConfig{Limits: limits}}) {
		if err != nil {
			return nil, err
		}
		w := &Workload{Name: name, Data: data[part.Offset:], isFile: part.IsFile, limits: limits, schema: part.Schema}
		if part.Number > 1 {
			last := workloads[len(workloads)-1]
			last.Data = last.Data[:len(last.Data)-len(w.Data)]
			w.Name = fmt.Sprintf("%s, stream %d", name, part.Number)
		}
		for b, err := range part.Batches {
			if err != nil {
				return nil, err
			}
			w.Batches, w.Rows = w.Batches+1, w.Rows+int64(b.Len())
		}
		w.Codec = part.Codec
		workloads = append(workloads, w)
	}
	return workloads, nil
}

// BuiltIn returns workloads that are small enough to measure in a few seconds.
func BuiltIn() ([]*Workload, error) {
	var workloads []*Workload
	for _, stream := range []struct {
		name string
		data []byte
	}{
		{"tiny", workload.Tiny(wire.Uncompressed)},
		{"tiny", workload.Tiny(wire.Zstd)},
		{"request", workload.Ticks(wire.Uncompressed, 1, 32)},
		{"ticks", workload.Ticks(wire.Uncompressed, 100, 128)},
		{"ticks", workload.Ticks(wire.LZ4, 100, 128)},
		{"ticks", workload.Ticks(wire.Zstd, 100, 128)},
		{"wide", workload.Wide(wire.Uncompressed, 4, 1000)},
	} {
		split, err := Split(stream.name, stream.data, wire.Limits{})
		if err != nil {
			return nil, err
		}
		workloads = append(workloads, split...)
	}
	return workloads, nil
}
