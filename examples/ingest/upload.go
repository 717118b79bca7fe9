// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"context"
	"errors"
	"io"
	"iter"

	"google.golang.org/grpc/status"

	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/arrowwire/arrowwire/flightio"
	"github.com/arrowwire/arrowwire/rowio"
	"github.com/arrowwire/arrowwire/wire"
)

const rowsPerMessage = 500

// uploader is the client's side of DoPut. It makes one call at a time.
type uploader struct {
	client  flight.Client
	encoder *rowio.Encoder[Reading]
	writer  *flightio.WireWriter
	pending []Reading
}

func newUploader(client flight.Client) (*uploader, error) {
	encoder, err := rowio.NewEncoder[Reading](rowio.EncodeConfig{})
	if err != nil {
		return nil, err
	}
	return &uploader{client: client, encoder: encoder, writer: flightio.NewWireWriter(nil, nil, wire.WriteConfig{})}, nil
}

// upload stores readings under name, and returns the service's receipt.
func (u *uploader) upload(ctx context.Context, name string, readings iter.Seq[Reading]) (string, error) {
	// Cancelling tells the service that an upload is not complete.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := u.client.DoPut(ctx)
	if err != nil {
		return "", err
	}
	u.encoder.Reset() // or a dictionary would carry the last upload's values
	u.writer.Reset(stream, u.encoder.Schema())
	u.writer.SetFlightDescriptor(&flight.FlightDescriptor{Type: flight.DescriptorPATH, Path: []string{name}})

	// io.EOF says that the service has ended the call. Recv then says why.
	if err := u.send(readings); err != nil && !errors.Is(err, io.EOF) {
		return "", err
	}
	// gRPC cancels in the background, so CloseSend could overtake it and pass for a clean end.
	if err := ctx.Err(); err != nil {
		return "", status.FromContextError(err).Err()
	}
	if err := stream.CloseSend(); err != nil {
		return "", err
	}
	receipt, err := stream.Recv()
	return string(receipt.GetAppMetadata()), err
}

func (u *uploader) send(readings iter.Seq[Reading]) error {
	u.pending = u.pending[:0]
	for r := range readings {
		u.pending = append(u.pending, r)
		if len(u.pending) < rowsPerMessage {
			continue
		}
		if err := u.flush(); err != nil {
			return err
		}
	}
	if err := u.flush(); err != nil {
		return err
	}
	return u.writer.Close()
}

func (u *uploader) flush() error {
	if len(u.pending) == 0 {
		return nil
	}
	batch, err := u.encoder.Encode(u.pending)
	if err != nil {
		return err
	}
	u.pending = u.pending[:0]
	return u.writer.Write(batch)
}
