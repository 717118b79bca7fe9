// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Plain uses arrow-go's ipc, flight and flightsql, and says whose reader it got.
package main

import (
	"bytes"
	"context"
	"fmt"
	"reflect"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"example.com/scratch/database"
)

func main() {
	var stream bytes.Buffer
	w := ipc.NewWriter(&stream, ipc.WithSchema(database.Schema), ipc.WithZstd())
	database.Check(w.Write(database.Batch(10, 20)))
	database.Check(w.Close())
	source, err := ipc.NewReader(&stream)
	database.Check(err)

	ctx := context.Background()
	client, err := flightsql.NewClient(database.Serve(), nil, nil, grpc.WithTransportCredentials(insecure.NewCredentials()))
	database.Check(err)
	_, err = client.ExecuteIngest(ctx, source, &flightsql.ExecuteIngestOpts{Table: "t", TableDefinitionOptions: &flightsql.TableDefinitionOptions{}})
	database.Check(err)
	info, err := client.Execute(ctx, "SELECT n FROM t")
	database.Check(err)
	result, err := client.DoGet(ctx, info.Endpoint[0].Ticket)
	database.Check(err)
	fmt.Println(database.Sum(result), reflect.TypeOf(result.Reader).Elem().PkgPath())
}
