// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package sqlio

import (
	"cmp"
	"context"
	"slices"

	"google.golang.org/grpc"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"

	"github.com/arrowwire/arrowwire/flightio"
	"github.com/arrowwire/arrowwire/ipc"
)

// defaultSplitSize is the most that a gRPC client receives, unless it is told otherwise.
const defaultSplitSize = 4 << 20

// Config configures a server or a client. The zero value compresses nothing, and
// splits results at 4 MiB.
type Config struct {
	// Options apply to every reader and writer: [ipc.WithZstd] compresses a server's
	// results, which not every client can read, and [ipc.WithBodySizeLimit]
	// bounds what a server or a client reads.
	Options []ipc.Option
	// SplitSize makes a server split a batch by rows, so that no message passes this
	// many bytes. A row, a dictionary or a schema that is larger goes out whole, as does
	// a batch with app metadata. Zero selects 4 MiB, gRPC's default limit, and a negative
	// size splits nothing.
	SplitSize int
}

func (c Config) splitSize() int { return max(0, cmp.Or(c.SplitSize, defaultSplitSize)) }

// optionsAnd returns the options with one more, which overrides them. Calls run at
// once, so each gets a slice of its own.
func (c Config) optionsAnd(last ipc.Option) []ipc.Option {
	return append(slices.Clip(c.Options), last)
}

// DoGet fetches the batches of one endpoint of a result, as client.DoGet does. The
// reader uses client.Alloc, unless the options name an allocator. Release it, and
// cancel ctx too if it is not read to its end.
func (c Config) DoGet(ctx context.Context, client *flightsql.Client, ticket *flight.Ticket, opts ...grpc.CallOption) (*flightio.Reader, error) {
	stream, err := client.Client.DoGet(ctx, ticket, opts...)
	if err != nil {
		return nil, err
	}
	options := append([]ipc.Option{ipc.WithAllocator(client.Alloc)}, c.Options...)
	return flightio.NewRecordReader(stream, options...)
}
