// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Command client fetches one stream from the example server, and counts it:
//
//	go run ./examples/client everyday_pyarrow.arrows
package main

import (
	"context"
	"flag"
	"fmt"
	"log"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/arrowwire/arrowwire/flightio"
)

func main() {
	address := flag.String("address", "127.0.0.1:8815", "the server")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: client [-address HOST:PORT] NAME")
	}
	if err := fetch(context.Background(), *address, flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

func fetch(ctx context.Context, address, name string) error {
	client, err := flight.NewClientWithMiddleware(address, nil, nil,
		grpc.WithTransportCredentials(insecure.NewCredentials()), flightio.DialOption())
	if err != nil {
		return err
	}
	defer func() { _ = client.Close() }()

	stream, err := client.DoGet(ctx, &flight.Ticket{Ticket: []byte(name)})
	if err != nil {
		return err
	}
	r, err := flightio.NewRecordReader(stream)
	if err != nil {
		return err
	}
	defer r.Release()

	var batches, rows int64
	for batch, err := range r.All() {
		if err != nil {
			return err
		}
		batches, rows = batches+1, rows+batch.NumRows()
	}
	fmt.Printf("%d rows of %d columns in %d batches\n", rows, r.Schema().NumFields(), batches)
	return nil
}
