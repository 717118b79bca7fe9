// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package flightio

import (
	"slices"
	"sync"
	"weak"
)

// framePool recycles the frames of one writer. Interceptors and stats handlers are
// shown a frame's bytes and may keep them, so no other writer ever gets those. It
// holds the frames weakly, so that an idle writer costs none of their memory.
//
// A sync.Pool for each writer would keep the frames of every finished stream alive
// through one more collection.
type framePool struct {
	mu   sync.Mutex // gRPC returns frames on its own goroutines
	idle []idleFrame
}

type idleFrame struct {
	frame    weak.Pointer[frame]
	capacity int
}

// withSlack is how much to allocate for a message, so that the next fits too: the
// batches of a stream are alike, but seldom equal.
func withSlack(size int) int { return size + size/16 }

// get returns a frame with one reference, and room for size bytes.
func (p *framePool) get(size int) *frame {
	size += spareCapacity
	f := p.take(size)
	if f == nil {
		f = &frame{pool: p, memory: make([]byte, withSlack(size))}
		f.self = weak.Make(f)
	}
	f.refs.Store(1)
	return f
}

// take returns the idle frame that was last used among those that suit size, or nil.
func (p *framePool) take(size int) *frame {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i, idle := range slices.Backward(p.idle) {
		// Small messages queue by the hundred, and must not pin large frames.
		if idle.capacity < size || idle.capacity/4 > size {
			continue
		}
		p.idle = slices.Delete(p.idle, i, i+1)
		if f := idle.frame.Value(); f != nil {
			return f
		}
	}
	return nil
}

func (p *framePool) put(f *frame) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, idleFrame{frame: f.self, capacity: len(f.memory)})
}
