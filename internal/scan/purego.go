// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build !amd64 || purego

package scan

const useAVX2 = false

// The kernels' names, so that the dispatch compiles everywhere.

func ascending32AVX2(s []int32) bool { return ascendingGo(s) }
func ascending64AVX2(s []int64) bool { return ascendingGo(s) }
func max8AVX2(s []uint8) uint8       { return maxGo(s) }
func max16AVX2(s []uint16) uint16    { return maxGo(s) }
func max32AVX2(s []uint32) uint32    { return maxGo(s) }
func asciiAVX2(s []byte) bool        { return asciiGo(s) }

func prefetchSSE([]byte) {}
