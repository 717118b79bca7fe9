// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package flightio

import (
	"bytes"
	"runtime"
	"slices"
	"sync/atomic"
	"weak"

	grpcmem "google.golang.org/grpc/mem"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/arrowwire/arrowwire/wire"
)

const (
	// gRPC never reports that it is done with a buffer of 1 KiB of capacity or
	// less, so each of ours has more than that to spare.
	spareCapacity = 1<<10 + 1
	// lendSize is the size from which a buffer is worth lending and not copying.
	lendSize = 32 << 10
)

// frame is one FlightData, both as a stream is shown it and in protobuf's encoding.
// gRPC sends the encoding after Send has returned, so both it and the writer hold
// references.
type frame struct {
	pool   *framePool
	self   weak.Pointer[frame]
	refs   atomic.Int32
	memory []byte

	data  flight.FlightData
	parts [][]byte // the encoding: pieces of memory, and of lender
	// The fields' bytes, within parts. A lent body is in no one place.
	header, app, body []byte

	taken   atomic.Bool         // by the codec
	buffers grpcmem.BufferSlice // the parts, as the codec first took them

	lender arrow.RecordBatch // retained while any part is its memory
	// When a connection breaks, gRPC drops what it had queued and does not say so.
	// The collector then ends the loan.
	dropped runtime.Cleanup
}

func lendable(piece []byte, ofBatch bool) bool { return ofBatch && len(piece) >= lendSize }

func lendableSize(p *wire.Payload) (size int) {
	for piece, ofBatch := range p.Body() {
		if lendable(piece, ofBatch) {
			size += len(piece)
		}
	}
	return size
}

// tail returns the last n bytes of b, with no room to append.
func tail(b []byte, n int) []byte { return slices.Clip(b[len(b)-n:]) }

// newFrame encodes a message. Unless lender is nil, the large buffers of that
// batch are left where they are.
func newFrame(pool *framePool, p *wire.Payload, app []byte, lender arrow.RecordBatch) *frame {
	lent := 0
	if lender != nil {
		lent = lendableSize(p)
	}
	f := pool.get(int(sizeOfMessage(p.Metadata, app, p.BodySize)) - lent)
	f.taken.Store(false)

	out := appendField(f.memory[:0], headerField, p.Metadata)
	f.header = tail(out, len(p.Metadata))
	out = appendField(out, appField, app)
	f.app = tail(out, len(app))
	out = appendFieldStart(out, bodyField, int(p.BodySize))
	if lent > 0 {
		f.lendBody(out, p, lender)
	} else {
		f.copyBody(out, p)
	}
	f.data = flight.FlightData{DataHeader: f.header, AppMetadata: app, DataBody: f.body}
	return f
}

// copyBody ends the encoding that out starts.
func (f *frame) copyBody(out []byte, p *wire.Payload) {
	out = p.AppendBody(out)
	f.body = tail(out, int(p.BodySize))
	f.parts = append(f.parts, out)
}

// lendBody is copyBody for all but the large buffers.
func (f *frame) lendBody(out []byte, p *wire.Payload, lender arrow.RecordBatch) {
	lender.Retain()
	f.lender = lender
	f.dropped = runtime.AddCleanup(f, arrow.RecordBatch.Release, lender)
	f.body = nil
	for piece, ofBatch := range p.Body() {
		if lendable(piece, ofBatch) {
			f.parts = append(f.parts, out, piece)
			out = out[len(out):]
		} else {
			out = append(out, piece...)
		}
	}
	f.parts = append(f.parts, out)
}

// intact reports whether the encoding is all that f.data holds. It lacks any
// descriptor, and whatever an interceptor has changed.
func (f *frame) intact() bool {
	data := &f.data
	sameBody := len(data.DataBody) == len(f.body) && (len(f.body) == 0 || &data.DataBody[0] == &f.body[0])
	return sameBody && bytes.Equal(data.DataHeader, f.header) && bytes.Equal(data.AppMetadata, f.app) &&
		data.FlightDescriptor == nil && len(data.ProtoReflect().GetUnknown()) == 0
}

// handOver gives gRPC the parts, with a reference for each.
func (f *frame) handOver() grpcmem.BufferSlice {
	if f.taken.CompareAndSwap(false, true) {
		f.buffers = f.appendBuffers(f.buffers[:0])
		return f.buffers
	}
	return f.appendBuffers(nil) // the stream sends the message to several peers
}

func (f *frame) appendBuffers(dst grpcmem.BufferSlice) grpcmem.BufferSlice {
	for i := range f.parts {
		if len(f.parts[i]) > 0 {
			f.refs.Add(1)
			dst = append(dst, grpcmem.NewBuffer(&f.parts[i], f))
		}
	}
	return dst
}

// Get completes gRPC's pool interface. A buffer only ever calls Put.
func (f *frame) Get(length int) *[]byte { return grpcmem.DefaultBufferPool().Get(length) }

// Put hears that gRPC is done with one part.
func (f *frame) Put(*[]byte) { f.release() }

// release drops a reference. The last leaves f.data as it is, since a stream
// without the codec may read that until the writer's next message.
func (f *frame) release() {
	if f.refs.Add(-1) != 0 {
		return
	}
	if f.lender != nil {
		f.dropped.Stop()
		f.lender.Release()
		f.lender = nil
	}
	clear(f.parts)
	f.parts = f.parts[:0]
	f.pool.put(f)
}
