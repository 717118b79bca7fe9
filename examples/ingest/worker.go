// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"io"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/arrowwire/arrowwire/flightio"
	"github.com/arrowwire/arrowwire/rowio"
	"github.com/arrowwire/arrowwire/wire"
)

const batchSize = 1 << 20

// untrusted is how uploads are read.
var untrusted = wire.ReadConfig{
	Check:  wire.CheckFull,
	Limits: wire.Limits{MetadataSize: 1 << 20, BodySize: 16 << 20, DictionarySize: 16 << 20},
}

// worker is all the memory that a call needs. It is kept from one call to the next,
// which is why a batch costs no allocation.
type worker struct {
	schema *wire.Schema // of Reading

	// For DoPut, in the order that rows pass through them.
	receiver *flightio.WireReader
	decoder  *rowio.Decoder[Reading]
	readings []Reading
	kept     []int // the rows of one message that pass the test
	joined   *wire.Accumulator
	writer   *wire.Writer

	// For DoGet.
	file   wire.File
	sender *flightio.WireWriter
}

func newWorker() (*worker, error) {
	encoder, err := rowio.NewEncoder[Reading](rowio.EncodeConfig{})
	if err != nil {
		return nil, err
	}
	// The structs are dead before the next message, so their strings need no copy.
	decoder, err := rowio.NewDecoder[Reading](rowio.DecodeConfig{Borrow: true})
	if err != nil {
		return nil, err
	}
	w := &worker{
		schema:   encoder.Schema(),
		receiver: flightio.NewWireReader(nil, untrusted),
		decoder:  decoder,
		joined:   wire.NewAccumulator(nil),
		writer:   wire.NewWriter(nil, nil, wire.WriteConfig{Codec: wire.Zstd, File: true}),
		sender:   flightio.NewWireWriter(nil, nil, wire.WriteConfig{}),
	}
	w.sender.SetMaxMessageSize(4 << 20)
	return w, nil
}

// badUpload blames the client, unless err is the stream's and has a status already.
func badUpload(err error) error {
	if _, ok := status.FromError(err); ok {
		return err
	}
	return status.Error(codes.InvalidArgument, err.Error())
}

// accept reads the start of an upload, and returns the name that it asks for.
func (w *worker) accept(stream flight.DataStreamReader) (string, error) {
	w.receiver.Reset(stream)
	schema, err := w.receiver.Schema()
	if err != nil {
		return "", badUpload(err)
	}
	if err := w.schema.Check(schema); err != nil {
		return "", badUpload(err)
	}
	path := w.receiver.LatestFlightDescriptor().GetPath()
	if len(path) != 1 {
		return "", status.Error(codes.InvalidArgument, "the descriptor must be a path of one name")
	}
	return path[0], nil
}

type counts struct{ received, kept int }

// store writes the plausible readings of the accepted upload as a file.
func (w *worker) store(file io.Writer) (counts, error) {
	var total counts
	w.joined.Reset(w.schema)
	w.writer.Reset(file, w.schema)
	for batch, err := range w.receiver.All() {
		if err != nil {
			return total, badUpload(err)
		}
		if err := w.keepPlausible(batch); err != nil {
			return total, badUpload(err)
		}
		total.received += batch.Len()
		total.kept += len(w.kept)
		if w.joined.Size() < batchSize {
			continue
		}
		if err := w.flush(); err != nil {
			return total, err
		}
	}
	if err := w.flush(); err != nil {
		return total, err
	}
	return total, w.writer.Close()
}

func (w *worker) keepPlausible(batch *wire.Batch) (err error) {
	w.readings, err = w.decoder.Decode(w.readings[:0], batch)
	if err != nil {
		return err
	}
	w.kept = w.kept[:0]
	for row := range w.readings {
		if w.readings[row].plausible() {
			w.kept = append(w.kept, row)
		}
	}
	return w.joined.AddRows(batch, w.kept)
}

func (w *worker) flush() error {
	if w.joined.Len() == 0 {
		return nil
	}
	defer w.joined.Clear()
	return w.writer.Write(w.joined.Batch())
}

// fetch sends the batches of a stored file.
func (w *worker) fetch(stream flight.DataStreamWriter, file io.ReaderAt, size int64) error {
	if err := w.file.Reset(file, size); err != nil {
		return status.Error(codes.DataLoss, err.Error())
	}
	w.sender.Reset(stream, w.file.Schema())
	for batch, err := range w.file.All() {
		if err != nil {
			return status.Error(codes.DataLoss, err.Error())
		}
		if err := w.sender.Write(batch); err != nil {
			return err
		}
	}
	return w.sender.Close()
}
