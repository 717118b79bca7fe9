# Copyright 2026 The arrowwire Authors
# SPDX-License-Identifier: Apache-2.0
"""pyarrow's side of the Flight tests. A request is "NAME CODEC", and each batch
travels with its number as app metadata.

flight_peer.py DIR serve                    prints its port, and serves on loopback
flight_peer.py DIR visit ADDRESS NAME...    calls DoGet, DoPut and DoExchange
"""

import sys
from pathlib import Path

import pyarrow as pa
from pyarrow import flight

from peers import batches, spell

CODECS = [None, "lz4", "zstd"]


def resolve(request):
    name, codec = request.decode().split()
    schema, stored = batches(Path(sys.argv[1], name))
    options = pa.ipc.IpcWriteOptions(compression=CODECS[int(codec)], emit_dictionary_deltas=True)
    return schema, [(batch, str(i).encode()) for i, batch in enumerate(stored)], options


def received(reader):
    return [(c.data, c.app_metadata.to_pybytes()) for c in reader if c.data is not None]


def same(reader, schema, chunks):
    def spelled(side):
        return [([spell(column) for column in batch.columns], app) for batch, app in side]

    return reader.schema.equals(schema, check_metadata=True) and spelled(received(reader)) == spelled(chunks)


def send(writer, chunks):
    for batch, app in chunks:
        writer.write_with_metadata(batch, app)


class Library(flight.FlightServerBase):
    def do_get(self, context, ticket):
        schema, chunks, options = resolve(ticket.ticket)
        # This cannot send app metadata. GeneratorStream can, but leaves dictionaries out.
        reader = pa.RecordBatchReader.from_batches(schema, (batch for batch, _ in chunks))
        return flight.RecordBatchStream(reader, options=options)

    def do_put(self, context, descriptor, reader, writer):
        schema, chunks, _ = resolve(descriptor.command)
        writer.write(pa.py_buffer(str(same(reader, schema, chunks)).lower().encode()))

    def do_exchange(self, context, descriptor, reader, writer):
        writer.begin(reader.schema, options=resolve(descriptor.command)[2])
        send(writer, received(reader))


def visit(address, names):
    client = flight.connect(f"grpc://{address}")
    calls = 0
    for request in (f"{name} {codec}".encode() for name in names for codec in range(len(CODECS))):
        schema, chunks, options = resolve(request)
        descriptor = flight.FlightDescriptor.for_command(request)
        assert same(client.do_get(flight.Ticket(request)), schema, chunks), ("DoGet", request)

        writer, verdict = client.do_put(descriptor, schema, flight.FlightCallOptions(write_options=options))
        send(writer, chunks)
        writer.done_writing()
        assert verdict.read() == b"true", ("DoPut", request)
        writer.close()

        writer, reader = client.do_exchange(descriptor)
        writer.begin(schema, options=options)
        send(writer, chunks)
        writer.done_writing()
        assert same(reader, schema, chunks), ("DoExchange", request)
        writer.close()
        calls += 3
    print(calls, "calls passed")


if __name__ == "__main__":
    if sys.argv[2] == "serve":
        server = Library("grpc://127.0.0.1:0")
        print(server.port, flush=True)
        server.serve()
    else:
        visit(sys.argv[3], sys.argv[4:])
