// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build purego || arrowwire_checked

package zstd

// These are the twins of unchecked.go, which panic where those would stray.

func load32(b []byte, i int) uint32 { return le.Uint32(b[i:]) }

func load64(b []byte, i int) uint64 { return le.Uint64(b[i:]) }

func store64(b []byte, i int, v uint64) { le.PutUint64(b[i:], v) }

func bytes16(b []byte, i int) *[16]byte { return (*[16]byte)(b[i:]) }
