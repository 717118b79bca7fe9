// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build unix

package main

import (
	"context"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/arrowwire/arrowwire/flightio"
	"github.com/arrowwire/arrowwire/internal/contender"
	"github.com/arrowwire/arrowwire/wire"
)

// getService answers every DoGet in one way.
type getService struct {
	flight.BaseFlightServer
	get func(flight.DataStreamWriter) error
}

func (s *getService) DoGet(_ *flight.Ticket, stream flight.FlightService_DoGetServer) error {
	return s.get(stream)
}

// loopback runs a server and a client, which end with the process. ours installs
// flightio's codec in both.
func loopback(service flight.FlightServer, ours bool) flight.Client {
	var serverOptions []grpc.ServerOption
	dialOptions := []grpc.DialOption{
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(64 << 20)),
	}
	if ours {
		serverOptions = append(serverOptions, flightio.ServerOption())
		dialOptions = append(dialOptions, flightio.DialOption())
	}
	server := flight.NewServerWithMiddleware(nil, serverOptions...)
	server.RegisterFlightService(service)
	must(server.Init("127.0.0.1:0"))
	go func() { must(server.Serve()) }()
	client, err := flight.NewClientWithMiddleware(server.Addr().String(), nil, nil, dialOptions...)
	must(err)
	return client
}

// getter returns a function that starts a DoGet, which the server answers with get.
func getter(get func(flight.DataStreamWriter) error, ours bool) func() flight.DataStreamReader {
	client := loopback(&getService{get: get}, ours)
	ticket := new(flight.Ticket)
	return func() flight.DataStreamReader {
		stream, err := client.DoGet(context.Background(), ticket)
		must(err)
		return stream
	}
}

func doGet(data []byte, ours bool) op {
	batches := records(data)
	start := getter(func(stream flight.DataStreamWriter) error {
		if ours {
			return contender.WriteAll(flightio.NewRecordWriter(stream), batches)
		}
		return contender.WriteAll(flight.NewRecordWriter(stream), batches)
	}, ours)
	return func() int {
		if ours {
			return contender.Drain(flightio.NewRecordReader(start()))
		}
		return contender.Drain(flight.NewRecordReader(start()))
	}
}

// doGetWire keeps one writer and one reader, since its calls come one at a time.
func doGetWire(data []byte) op {
	batches := clones(data)
	w := flightio.NewWireWriter(nil, nil, wire.WriteConfig{})
	start := getter(func(stream flight.DataStreamWriter) error {
		w.Reset(stream, batches[0].Schema())
		for _, b := range batches {
			must(w.Write(b))
		}
		return w.Close()
	}, true)
	r := flightio.NewWireReader(nil, wire.ReadConfig{})
	return func() (rows int) {
		r.Reset(start())
		for b, err := range r.All() {
			must(err)
			rows += visit(b)
		}
		return rows
	}
}
