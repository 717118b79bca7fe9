// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build !amd64 || purego

package unzstd

// Supported reports whether this host can run a [Decoder].
const Supported = false

// The kernels' names, so that the package compiles everywhere.

const noKernel = "unzstd: no kernel on this host"

func buildFSE(*workspace, []byte, *alphabet, int, int) int    { panic(noKernel) }
func decodeWeights(*workspace, []byte, int, int) int          { panic(noKernel) }
func buildHuffman(*workspace, int) int                        { panic(noKernel) }
func decodeStream(*workspace, []byte, []byte, int, int) bool  { panic(noKernel) }
func decodeSingles(*workspace, []byte, []byte, int, int) bool { panic(noKernel) }
func decodePairs(*workspace, []byte, []byte, int, int) bool   { panic(noKernel) }
func runAlike([]byte, []byte, *alike, int)                    { panic(noKernel) }

func runSequences(*workspace, []byte, int, []byte, []byte, int, int) (int, int, bool) {
	panic(noKernel)
}
