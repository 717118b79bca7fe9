// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build arrowwire_checked || purego

package rowio

// This file is the twin of unsafe_unchecked.go. Here an address knows how much of its
// value lies ahead, so a load or store outside a value panics.

// room is a number of bytes that may be accessed.
type room struct{ bytes uintptr }

func roomOf(bytes uintptr) room { return room{bytes: bytes} }

func (r room) need(bytes uintptr) {
	if bytes > r.bytes {
		panic("rowio: access past the end of a value")
	}
}

func (r room) after(bytes uintptr) room {
	r.need(bytes)
	return room{bytes: r.bytes - bytes}
}

// checkRange panics unless the n values from i on are among length.
func checkRange(i, n, length int) {
	if i < 0 || n < 0 || n > length-i {
		panic("rowio: index out of range")
	}
}
