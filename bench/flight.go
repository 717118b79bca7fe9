// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build unix

package main

import (
	"context"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/arrowwire/arrowwire/flightio"
)

type service struct {
	flight.BaseFlightServer
	batches []arrow.RecordBatch
	ours    bool
}

func (s *service) DoGet(_ *flight.Ticket, stream flight.FlightService_DoGetServer) error {
	if s.ours {
		return writeAll(flightio.NewRecordWriter(stream), s.batches)
	}
	return writeAll(flight.NewRecordWriter(stream), s.batches)
}

// doGet runs a server and a client on loopback, which end with the process.
func doGet(data []byte, ours bool) op {
	var serverOptions []grpc.ServerOption
	dialOptions := []grpc.DialOption{
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(64 << 20)),
	}
	if ours {
		serverOptions, dialOptions = append(serverOptions, flightio.ServerOption()), append(dialOptions, flightio.DialOption())
	}
	server := flight.NewServerWithMiddleware(nil, serverOptions...)
	server.RegisterFlightService(&service{batches: records(data), ours: ours})
	must(server.Init("127.0.0.1:0"))
	go func() { must(server.Serve()) }()
	client, err := flight.NewClientWithMiddleware(server.Addr().String(), nil, nil, dialOptions...)
	must(err)

	ticket := new(flight.Ticket)
	return func() int {
		stream, err := client.DoGet(context.Background(), ticket)
		must(err)
		if ours {
			return drain(flightio.NewRecordReader(stream))
		}
		return drain(flight.NewRecordReader(stream))
	}
}
