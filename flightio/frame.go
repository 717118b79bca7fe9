// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package flightio

import (
	"bytes"
	"runtime"
	"sync"
	"sync/atomic"

	grpcmem "google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/wire"
)

const (
	// gRPC never reports that it is done with a buffer of 1 KiB of capacity or
	// less, so each of ours has this much to spare.
	spareCapacity = 2 << 10
	// lendSize is the size from which a buffer is worth lending and not copying.
	lendSize = 32 << 10
)

// frame is one FlightData in protobuf's encoding, in pooled memory. gRPC sends it
// after Send has returned, so both it and the writer hold references.
type frame struct {
	refs  atomic.Int32
	block *mem.Block
	parts [][]byte          // the encoding: pieces of block, and of batch
	batch arrow.RecordBatch // retained while any part is its memory
	taken atomic.Bool       // by the codec

	// When a connection breaks, gRPC drops what it had queued and does not say so.
	// The collector then ends the loan.
	dropped runtime.Cleanup

	// The fields' bytes, within parts. A lent body is in no one place.
	header, app, body []byte
}

var frames = sync.Pool{New: func() any { return new(frame) }}

func sizeOfField(number protowire.Number, size int) int {
	if size == 0 {
		return 0
	}
	return protowire.SizeTag(number) + protowire.SizeBytes(size)
}

func sizeOfMessage(header, app, body int) int {
	return sizeOfField(headerField, header) + sizeOfField(appField, app) + sizeOfField(bodyField, body)
}

func appendFieldStart(dst []byte, number protowire.Number, size int) []byte {
	if size == 0 {
		return dst
	}
	return protowire.AppendVarint(protowire.AppendTag(dst, number, protowire.BytesType), uint64(size))
}

func appendField(dst []byte, number protowire.Number, value []byte) (out, copied []byte) {
	out = append(appendFieldStart(dst, number, len(value)), value...)
	return out, out[len(out)-len(value) : len(out) : len(out)]
}

func lendable(piece []byte, ofBatch bool) bool { return ofBatch && len(piece) >= lendSize }

// newFrame encodes a message. Unless lender is nil, the large buffers of that
// batch are left where they are.
func newFrame(p *wire.Payload, app []byte, lender arrow.RecordBatch) *frame {
	lent := 0
	if lender != nil {
		for piece, ofBatch := range p.Body() {
			if lendable(piece, ofBatch) {
				lent += len(piece)
			}
		}
	}
	f := frames.Get().(*frame)
	f.refs.Store(1)
	f.block = mem.Get(sizeOfMessage(len(p.Metadata), len(app), int(p.BodySize)) - lent + spareCapacity)

	out := f.block.Bytes[:0]
	out, f.header = appendField(out, headerField, p.Metadata)
	out, f.app = appendField(out, appField, app)
	out = appendFieldStart(out, bodyField, int(p.BodySize))
	if lent == 0 {
		out = p.AppendBody(out)
		f.body, f.parts = out[len(out)-int(p.BodySize):len(out):len(out)], append(f.parts, out)
		return f
	}

	lender.Retain()
	f.batch, f.dropped = lender, runtime.AddCleanup(f, arrow.RecordBatch.Release, lender)
	for piece, ofBatch := range p.Body() {
		if lendable(piece, ofBatch) {
			f.parts, out = append(f.parts, out, piece), out[len(out):]
		} else {
			out = append(out, piece...)
		}
	}
	f.parts = append(f.parts, out)
	return f
}

// describes reports whether data is still as the writer made it. An interceptor
// may have changed it since.
func (f *frame) describes(data *flight.FlightData) bool {
	return bytes.Equal(data.DataHeader, f.header) && bytes.Equal(data.AppMetadata, f.app) &&
		len(data.DataBody) == len(f.body) && (len(f.body) == 0 || &data.DataBody[0] == &f.body[0]) &&
		data.FlightDescriptor == nil && len(data.ProtoReflect().GetUnknown()) == 0
}

// handOver gives gRPC the parts, with a reference for each.
func (f *frame) handOver() grpcmem.BufferSlice {
	f.taken.Store(true)
	out := make(grpcmem.BufferSlice, 0, len(f.parts))
	for i := range f.parts {
		if len(f.parts[i]) > 0 {
			f.refs.Add(1)
			out = append(out, grpcmem.NewBuffer(&f.parts[i], f))
		}
	}
	return out
}

// Get completes gRPC's pool interface. A buffer only ever calls Put.
func (f *frame) Get(length int) *[]byte { return grpcmem.DefaultBufferPool().Get(length) }

// Put hears that gRPC is done with one part.
func (f *frame) Put(*[]byte) { f.release() }

func (f *frame) release() {
	if f.refs.Add(-1) != 0 {
		return
	}
	if f.batch != nil {
		f.dropped.Stop()
		f.batch.Release()
	}
	f.block.Release()
	clear(f.parts)
	*f = frame{parts: f.parts[:0]}
	frames.Put(f)
}

// inFlight leads the codec from a FlightData to its frame, for the length of a
// Send. Everything in between, such as an interceptor, sees an ordinary message.
var inFlight = registry{frames: make(map[*flight.FlightData]*frame)}

type registry struct {
	mu     sync.Mutex
	frames map[*flight.FlightData]*frame
}

func (r *registry) add(data *flight.FlightData, f *frame) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.frames[data] = f
}

func (r *registry) remove(data *flight.FlightData) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.frames, data)
}

func (r *registry) find(data *flight.FlightData) *frame {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.frames[data]
}
