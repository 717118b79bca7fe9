// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package flightio

import (
	"hash/maphash"
	"sync"

	"github.com/apache/arrow-go/v18/arrow/flight"
)

// gRPC gives a codec nothing but the message. These lead the codec from there to
// the memory of the writer or the reader, for the length of a Send or a Recv.
// Everything in between, such as an interceptor, sees an ordinary message.
var (
	sending   registry[frame]
	receiving registry[inbox]
)

// registry maps messages to values. It is sharded, so that streams seldom meet at
// a lock.
type registry[T any] [256]shard[T]

type shard[T any] struct {
	mu     sync.Mutex
	values map[*flight.FlightData]*T
	_      [48]byte // to a cache line of its own
}

var shardSeed = maphash.MakeSeed()

func (r *registry[T]) shardOf(data *flight.FlightData) *shard[T] {
	return &r[maphash.Comparable(shardSeed, data)%uint64(len(r))]
}

func (r *registry[T]) add(data *flight.FlightData, value *T) {
	s := r.shardOf(data)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.values == nil {
		s.values = make(map[*flight.FlightData]*T)
	}
	s.values[data] = value
}

func (r *registry[T]) remove(data *flight.FlightData) {
	s := r.shardOf(data)
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.values, data)
}

// find returns nil for a message that is not ours.
func (r *registry[T]) find(data *flight.FlightData) *T {
	s := r.shardOf(data)
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.values[data]
}
