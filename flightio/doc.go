// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package flightio carries record batches over Arrow Flight streams. It stands in
// for the reader and the writer of arrow-go's flight package, and leaves the
// server, the client, authentication and middleware as they are.
// [WireReader] and [WireWriter] do the same for package wire's batches.
//
// It works on any gRPC connection. [ServerOption] and [DialOption] save it a copy
// in each direction, and change nothing that a peer sees.
package flightio
