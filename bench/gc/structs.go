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

// rowioServer keeps its coders. Its structs own their memory, as arreflect's do.
type rowioServer struct {
	reader  *wire.Reader
	decoder *rowio.Decoder[workload.Trade]
	encoder *rowio.Encoder[workload.Trade]
	writer  *wire.Writer
	src     bytes.Reader
	trades  []workload.Trade
	reply   bytes.Buffer
	kept    [][]workload.Trade
}

func newRowioServer() server {
	decoder, err := rowio.NewDecoder[workload.Trade](rowio.DecodeConfig{})
	must(err)
	encoder, err := rowio.NewEncoder[workload.Trade](rowio.EncodeConfig{})
	must(err)
	return &rowioServer{
		reader:  wire.NewReader(nil, wire.ReadConfig{}),
		decoder: decoder,
		encoder: encoder,
		writer:  wire.NewWriter(nil, nil, wire.WriteConfig{}),
	}
}

func (s *rowioServer) decode(trades []workload.Trade, request []byte) []workload.Trade {
	s.src.Reset(request)
	s.reader.Reset(&s.src)
	for b, err := range s.reader.All() {
		must(err)
		trades, err = s.decoder.Decode(trades, b)
		must(err)
	}
	return trades
}

func (s *rowioServer) serve(request []byte) {
	s.trades = s.decode(s.trades[:0], request)
	b, err := s.encoder.Encode(s.trades)
	must(err)
	s.reply.Reset()
	s.writer.Reset(&s.reply, b.Schema())
	must(s.writer.Write(b))
	must(s.writer.Close())
}

func (s *rowioServer) keep(request []byte) { s.kept = append(s.kept, s.decode(nil, request)) }
