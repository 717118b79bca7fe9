// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Command ingest is a Flight service that stores sensor readings. It takes structs
// by DoPut, keeps the plausible ones, joins them into batches of 1 MiB, writes a zstd
// file, and serves that by DoGet. Once warm, only gRPC allocates for a batch.
//
//	go run ./examples/ingest -dir /tmp serve &
//	go run ./examples/ingest put monday
//	go run ./examples/client monday
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/arrowwire/arrowwire/flightio"
)

func main() {
	log.SetFlags(0)
	address := flag.String("address", "127.0.0.1:8815", "where the service listens")
	dir := flag.String("dir", ".", "the folder that holds the service's files")
	rows := flag.Int("rows", 1_000_000, "how many made-up readings to put")
	flag.Parse()

	var err error
	switch {
	case flag.NArg() == 1 && flag.Arg(0) == "serve":
		err = serve(*address, *dir)
	case flag.NArg() == 2 && flag.Arg(0) == "put":
		err = put(*address, flag.Arg(1), *rows)
	default:
		log.Fatal("usage: ingest [-address HOST:PORT] [-dir DIR] serve\n       ingest [-address HOST:PORT] [-rows N] put NAME")
	}
	if err != nil {
		log.Fatal(err)
	}
}

func listen(address string, dir *os.Root) (flight.Server, error) {
	server := flight.NewServerWithMiddleware(nil, flightio.ServerOption())
	server.RegisterFlightService(&service{dir: dir})
	return server, server.Init(address)
}

func dial(address string) (flight.Client, error) {
	return flight.NewClientWithMiddleware(address, nil, nil,
		grpc.WithTransportCredentials(insecure.NewCredentials()), flightio.DialOption())
}

func serve(address, dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	server, err := listen(address, root)
	if err != nil {
		return err
	}
	server.SetShutdownOnSignals(os.Interrupt)
	log.Printf("serving %q on %v", dir, server.Addr())
	return server.Serve()
}

func put(address, name string, rows int) error {
	client, err := dial(address)
	if err != nil {
		return err
	}
	defer func() { _ = client.Close() }()
	u, err := newUploader(client)
	if err != nil {
		return err
	}
	receipt, err := u.upload(context.Background(), name, madeUp(rows))
	if err != nil {
		return err
	}
	fmt.Println(receipt)
	return nil
}
