// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"bytes"

	"github.com/apache/arrow-go/v18/arrow/array/arreflect"
	stock "github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/arrowwire/arrowwire/internal/workload"
	"github.com/arrowwire/arrowwire/rowio"
	"github.com/arrowwire/arrowwire/wire"
)

// arreflectServer uses arrow-go alone. A request is one batch.
type arreflectServer struct {
	src   bytes.Reader
	reply bytes.Buffer
	kept  [][]workload.Trade
}

func (s *arreflectServer) decode(request []byte) []workload.Trade {
	s.src.Reset(request)
	r, err := stock.NewReader(&s.src)
	must(err)
	defer r.Release()
	record, err := r.Read()
	must(err)
	trades, err := arreflect.RecordToSlice[workload.Trade](record)
	must(err)
	return trades
}

func (s *arreflectServer) serve(request []byte) {
	record, err := arreflect.RecordFromSlice(s.decode(request), nil)
	must(err)
	defer record.Release()
	s.reply.Reset()
	w := stock.NewWriter(&s.reply)
	must(w.Write(record))
	must(w.Close())
}

func (s *arreflectServer) keep(request []byte) { s.kept = append(s.kept, s.decode(request)) }

// rowioServer keeps no coder. Its structs own their memory, as arreflect's do.
type rowioServer struct {
	src    bytes.Reader
	trades []workload.Trade
	reply  bytes.Buffer
	kept   [][]workload.Trade
}

func (s *rowioServer) decode(trades []workload.Trade, request []byte) []workload.Trade {
	s.src.Reset(request)
	for trade, err := range rowio.Read[workload.Trade](&s.src) {
		must(err)
		trades = append(trades, trade)
	}
	return trades
}

func (s *rowioServer) serve(request []byte) {
	s.trades = s.decode(s.trades[:0], request)
	s.reply.Reset()
	must(rowio.Write(&s.reply, s.trades, wire.WriteConfig{}))
}

func (s *rowioServer) keep(request []byte) { s.kept = append(s.kept, s.decode(nil, request)) }
