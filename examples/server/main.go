// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Command server serves Arrow IPC streams from a folder over Flight. A ticket is
// the name of one:
//
//	go run ./examples/server -dir testdata/corpus/valid
package main

import (
	"flag"
	"log"
	"os"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/arrowwire/arrowwire/flightio"
	"github.com/arrowwire/arrowwire/ipc"
)

type service struct {
	flight.BaseFlightServer
	dir *os.Root
}

func (s *service) DoGet(ticket *flight.Ticket, stream flight.FlightService_DoGetServer) error {
	file, err := s.dir.Open(string(ticket.Ticket))
	if err != nil {
		return status.Errorf(codes.NotFound, "no stream %q", ticket.Ticket)
	}
	defer func() { _ = file.Close() }()

	// Write has copied a batch when it returns, so the reader can recycle it.
	r, err := ipc.NewReader(file, ipc.WithReuse(true))
	if err != nil {
		return status.Error(codes.DataLoss, err.Error())
	}
	defer r.Release()

	w := flightio.NewRecordWriter(stream, ipc.WithSchema(r.Schema()))
	w.SetMaxMessageSize(4 << 20)
	for batch, err := range r.All() {
		if err != nil {
			return status.Error(codes.DataLoss, err.Error())
		}
		if err := w.Write(batch); err != nil {
			return err
		}
	}
	return w.Close()
}

func main() {
	address := flag.String("address", "127.0.0.1:8815", "where to listen")
	dir := flag.String("dir", ".", "the folder to serve")
	flag.Parse()

	root, err := os.OpenRoot(*dir)
	if err != nil {
		log.Fatal(err)
	}
	server := flight.NewServerWithMiddleware(nil, flightio.ServerOption())
	server.RegisterFlightService(&service{dir: root})
	if err := server.Init(*address); err != nil {
		log.Fatal(err)
	}
	server.SetShutdownOnSignals(os.Interrupt)
	log.Printf("serving %q on %v", *dir, server.Addr())
	if err := server.Serve(); err != nil {
		log.Fatal(err)
	}
}
