// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Adbc ingests and queries through the ADBC Flight SQL driver, as it is published.
package main

import (
	"context"
	"fmt"

	"github.com/apache/arrow-adbc/go/adbc"
	"github.com/apache/arrow-adbc/go/adbc/driver/flightsql"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"example.com/scratch/database"
)

func main() {
	ctx := context.Background()
	db, err := flightsql.NewDriver(memory.DefaultAllocator).NewDatabase(map[string]string{adbc.OptionKeyURI: "grpc://" + database.Serve()})
	database.Check(err)
	connection, err := db.Open(ctx)
	database.Check(err)

	ingest, err := connection.NewStatement()
	database.Check(err)
	database.Check(ingest.SetOption(adbc.OptionKeyIngestTargetTable, "t"))
	database.Check(ingest.Bind(ctx, database.Batch(10, 20)))
	_, err = ingest.ExecuteUpdate(ctx)
	database.Check(err)

	query, err := connection.NewStatement()
	database.Check(err)
	database.Check(query.SetSqlQuery("SELECT n FROM t"))
	result, _, err := query.ExecuteQuery(ctx)
	database.Check(err)
	fmt.Println(database.Sum(result))
}
