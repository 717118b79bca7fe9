// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package sqlio serves and fetches Flight SQL's record batches through [flightio].
//
// [NewFlightServer] stands in for that of arrow-go's flightsql package, and takes
// the same server. It allocates less, and it can compress batches and split those
// that a client would refuse. [Config.DoGet] stands in for the client's DoGet.
// Either works without the other, as the peer sees ordinary Flight SQL.
package sqlio
