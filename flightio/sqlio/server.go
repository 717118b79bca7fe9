// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package sqlio

import (
	"slices"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
)

// stockServer is all that arrow-go's server can do. Callers, and arrow-go's own
// interceptors, find the methods for authentication by a type assertion.
type stockServer interface {
	flight.FlightServer
	GetAuthHandler() flight.ServerAuthHandler
	SetAuthHandler(flight.ServerAuthHandler)
}

// server is arrow-go's, but for the two calls that carry record batches.
type server struct {
	// This one is made from the handlers themselves, and not from a wrapper, since
	// arrow-go looks for optional methods on them.
	stockServer
	handlers flightsql.Server
	cfg      Config
}

// NewFlightServer returns a Flight service that routes Flight SQL's calls to srv, as
// [flightsql.NewFlightServer] does, but writes results and reads parameters and
// ingested batches with [flightio]. Register it on a gRPC server, best one that has
// [flightio.ServerOption]. It has all the methods of arrow-go's, SetAuthHandler included.
//
// As with arrow-go's, a DoGet handler must close its channel, and each batch that it
// sends there is released for it. When a call ends early, even by a panic,
// the handler's context is cancelled and the channel is drained.
func NewFlightServer(srv flightsql.Server, cfg Config) flight.FlightServer {
	cfg.Options = slices.Clone(cfg.Options)
	return &server{stockServer: flightsql.NewFlightServer(srv).(stockServer), handlers: srv, cfg: cfg}
}
