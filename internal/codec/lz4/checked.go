// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build purego || arrowwire_checked

package lz4

// The twins of unchecked.go. They panic on any byte outside the length of the slice that
// they were made of, whatever its capacity.

type input struct{ all []byte }

func inputOf(b []byte) input { return input{all: b[:len(b):len(b)]} }

func (in input) word(at int) uint64 { return le.Uint64(in.all[at:]) }

type output struct{ rest []byte }

func outputOf(b []byte) output { return output{rest: b[:len(b):len(b)]} }

func (out output) since(start output) int { return len(start.rest) - len(out.rest) }

func (out output) byte(b int) output {
	out.rest[0] = byte(b)
	return output{rest: out.rest[1:]}
}

func (out output) upTo4(word uint32, n int) output {
	le.PutUint32(out.rest, word)
	return output{rest: out.rest[n:]}
}

func (out output) upTo16(in input, at, n int) output {
	*(*[16]byte)(out.rest) = [16]byte(in.all[at:])
	return output{rest: out.rest[n:]}
}

func (out output) bytes(in input, at, n int) output {
	copy(out.rest[:n], in.all[at:at+n])
	return output{rest: out.rest[n:]}
}
