// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package zstd

// Huffman and FSE streams share one way to write bits: gather them in a word, store all
// of it, and step past the whole bytes. That takes no branch, and 8 bytes of room.

// bitWriter packs bits from the low end of each byte. It is passed by value, which
// keeps it in registers.
type bitWriter struct {
	pending uint64
	count   uint64 // of pending bits; at most 7 after a flush, and never over 63
	at      int    // in the output
}

// add appends a value of n bits, which has none set above them.
func (w bitWriter) add(value, n uint64) bitWriter {
	return bitWriter{pending: w.pending | value<<(w.count&63), count: w.count + n, at: w.at}
}

// flush writes the whole bytes, and may overwrite up to 8 after them.
func (w bitWriter) flush(out []byte) bitWriter {
	store64(out, w.at, w.pending)
	return bitWriter{pending: w.pending >> (w.count & 56), count: w.count & 7, at: w.at + int(w.count>>3)}
}

// pad writes all the bits, and returns where they end.
func (w bitWriter) pad(out []byte) int {
	store64(out, w.at, w.pending)
	return w.at + int(w.count+7)>>3
}

// finish is pad for a stream that is read backwards, from a closing 1 bit.
func (w bitWriter) finish(out []byte) int { return w.add(1, 1).pad(out) }
