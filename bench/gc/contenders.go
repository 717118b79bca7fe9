// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"bytes"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/arrowwire/arrowwire/internal/contender"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

// server is one worker's way to handle requests.
type server interface {
	// serve decodes a request, and encodes its batches as the reply.
	serve(request []byte)
	// keep decodes a request, and holds on to its batches.
	keep(request []byte)
}

type entrant struct {
	name      string
	newServer func() server
}

var contenders = []entrant{
	{"arrow-go", func() server { return &arrowServer{Library: contender.ArrowGo()} }},
	{"ipc", func() server { return &arrowServer{Library: contender.IPC()} }},
	{"ipc with reuse", func() server { return &arrowServer{Library: contender.IPC(ipc.WithReuse(true))} }},
	{"wire", func() server {
		return &wireServer{reader: wire.NewReader(nil, wire.ReadConfig{}), writer: wire.NewWriter(nil, nil, wire.WriteConfig{})}
	}},
	{"structs by arreflect", func() server { return new(arreflectServer) }},
	{"structs by rowio", func() server { return new(rowioServer) }},
}

// arrowServer makes a new reader and a new writer for each request.
type arrowServer struct {
	contender.Library
	src   bytes.Reader
	reply bytes.Buffer
	kept  []arrow.RecordBatch
}

func (s *arrowServer) serve(request []byte) {
	s.reply.Reset()
	w := s.Create(&s.reply)
	s.src.Reset(request)
	for b := range contender.Batches(s.Open(&s.src)) {
		must(w.Write(b))
	}
	must(w.Close())
}

func (s *arrowServer) keep(request []byte) {
	s.src.Reset(request)
	for b := range contender.Batches(s.Open(&s.src)) {
		b.Retain()
		s.kept = append(s.kept, b)
	}
}

// wireServer keeps its reader and its writer.
type wireServer struct {
	reader *wire.Reader
	writer *wire.Writer
	src    bytes.Reader
	reply  bytes.Buffer
	kept   []*wire.Batch
}

func (s *wireServer) start(request []byte) {
	s.src.Reset(request)
	s.reader.Reset(&s.src)
}

func (s *wireServer) serve(request []byte) {
	s.start(request)
	schema, err := s.reader.Schema()
	must(err)
	s.reply.Reset()
	s.writer.Reset(&s.reply, schema)
	for b, err := range s.reader.All() {
		must(err)
		must(s.writer.Write(b))
	}
	must(s.writer.Close())
}

func (s *wireServer) keep(request []byte) {
	s.start(request)
	for b, err := range s.reader.All() {
		must(err)
		s.kept = append(s.kept, b.Clone())
	}
}
