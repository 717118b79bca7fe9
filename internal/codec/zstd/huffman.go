// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package zstd

import "slices"

// A code is built by Huffman's method, with van Leeuwen's two queues in place of a heap.
// It is then cut to the format's limit as zlib cuts its own, and given canonical values.

// maxCodeLength is the format's limit, in bits.
const maxCodeLength = 11

// huffmanBuilder is the working memory to make and describe a code.
type huffmanBuilder struct {
	leaves  [256 + 1]uint32 // count<<8 | symbol, rising, and then a sentinel
	nodes   [256]uint32     // the counts of inner nodes in the order made, and then their depths
	parents [256]uint8      // of inner nodes
	weights fseTable
}

// lengthCounts is how many codes have each length.
type lengthCounts [maxCodeLength + 1]int

// build makes the code for a histogram of two or more symbols.
func (b *huffmanBuilder) build(code *huffmanCode, h *histogram) {
	b.sortLeaves(h)
	counts := b.countLengths(h.distinct)
	counts.shortenToFit()

	// The rarest symbols get the longest codes, and those get the lowest values.
	clear(code.lengths[:])
	var nextValue [maxCodeLength + 1]uint64
	leaves, value := b.leaves[:h.distinct], uint64(0)
	for length := maxCodeLength; length > 0; length-- {
		for _, leaf := range leaves[:counts[length]] {
			code.lengths[uint8(leaf)] = uint8(length)
		}
		leaves = leaves[counts[length]:]
		nextValue[length] = value
		value = (value + uint64(counts[length])) / 2
	}
	code.longest = code.lengths[uint8(b.leaves[0])]
	for _, symbol := range h.used() {
		length := code.lengths[symbol]
		code.entries[symbol] = newCodeEntry(nextValue[length], length)
		nextValue[length]++
	}
}

// sortLeaves places the low counts by counting them, which leaves few to compare
// where there are few literals and the sort would be most of the work.
func (b *huffmanBuilder) sortLeaves(h *histogram) {
	const high = 63
	var starts [high + 2]uint16
	for _, symbol := range h.used() {
		starts[min(h.counts[symbol], high)+1]++
	}
	for n := range high {
		starts[n+1] += starts[n]
	}
	firstHigh := starts[high]
	for _, symbol := range h.used() {
		bucket := min(h.counts[symbol], high)
		b.leaves[starts[bucket]] = h.counts[symbol]<<8 | uint32(symbol)
		starts[bucket]++
	}
	slices.Sort(b.leaves[firstHigh:h.distinct])
}

// countLengths builds Huffman's tree over n sorted leaves. Those that lie too deep
// are counted at the limit.
func (b *huffmanBuilder) countLengths(n int) (counts lengthCounts) {
	// Inner nodes are made in rising order too, so the least is at the head of one of two lists.
	const sentinel = 1<<24 - 1
	b.leaves[n] = sentinel << 8
	leaf, node := 0, uint8(0)
	root := n - 2
	for made := range root + 1 {
		b.nodes[made] = sentinel
		sum := uint32(0)
		for range 2 {
			if count := b.leaves[leaf] >> 8; count <= b.nodes[node] {
				sum += count
				leaf++
			} else {
				sum += b.nodes[node]
				b.parents[node] = uint8(made)
				node++
			}
		}
		b.nodes[made] = sum
	}

	// Each inner node turns one leaf into two that lie a level deeper.
	b.nodes[root] = 0
	counts[1] = 2
	for i := root - 1; i >= 0; i-- {
		depth := b.nodes[b.parents[i]] + 1
		b.nodes[i] = depth
		counts[min(depth, maxCodeLength)]--
		counts[min(depth+1, maxCodeLength)] += 2
	}
	return counts
}

// shortenToFit makes room for the codes that were cut to the limit. Each step moves
// one of them beside the longest shorter code, which grows by a bit.
func (counts *lengthCounts) shortenToFit() {
	excess := -1 << maxCodeLength
	for length, n := range counts {
		excess += n << (maxCodeLength - length)
	}
	for range excess {
		length := maxCodeLength - 1
		for counts[length] == 0 {
			length--
		}
		counts[maxCodeLength]--
		counts[length]--
		counts[length+1] += 2
	}
}

// putCode describes a code at out[at] by the weight of each symbol but the last
// (RFC 8878, 4.2.1), and returns the end. A few codes have no description.
func (b *huffmanBuilder) putCode(out []byte, at int, code *huffmanCode, h *histogram) (end int, ok bool) {
	const (
		maxDirect    = 128 // weights, at two to a byte
		maxCodedSize = 127
		// maxUntried is the direct size that FSE, with its own table, could barely beat.
		maxUntried = 12
	)
	var weights [256]uint8
	var counts [maxCodeLength + 1]uint32
	n := int(h.symbols[h.distinct-1])
	for _, symbol := range h.symbols[:h.distinct-1] {
		weight := code.longest + 1 - code.lengths[symbol]
		weights[symbol] = weight
		counts[weight]++
	}
	counts[0] = uint32(n - (h.distinct - 1))

	directSize := (n + 1) / 2
	allAlike := slices.Contains(counts[:], uint32(n)) // FSE needs two symbols
	if directSize > maxUntried && !allAlike {
		end = b.putCodedWeights(out, at+1, weights[:n], counts[:])
		if size := end - at - 1; size <= maxCodedSize && (size < directSize || n > maxDirect) {
			out[at] = byte(size)
			return end, true
		}
	}
	if n > maxDirect {
		return 0, false
	}
	out[at] = byte(maxCodedSize + n)
	for i := range directSize {
		out[at+1+i] = weights[2*i]<<4 | weights[2*i+1]
	}
	return at + 1 + directSize, true
}

// putCodedWeights writes an FSE table and a stream in which two states take turns.
func (b *huffmanBuilder) putCodedWeights(out []byte, at int, weights []uint8, counts []uint32) int {
	const weightsPerFlush = 8 // at up to 6 bits each
	t, n := &b.weights, len(weights)
	w := bitWriter{at: t.putFitted(out, at, counts, n, minFSELog)}
	state, other := t.start(weights[n-1]), t.start(weights[n-2])
	for i := n - 3; i >= 0; i-- {
		state, w = t.encode(state, weights[i], w)
		state, other = other, state
		if i%weightsPerFlush == 0 {
			w = w.flush(out)
		}
	}
	// The decoder starts with the state of the first weight, which is now the other.
	return t.end(other, t.end(state, w)).finish(out)
}
