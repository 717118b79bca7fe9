// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build !amd64 || purego

package lz4

const useAVX2 = false

// The kernels' names, so that the decoder compiles everywhere. Without them,
// [Decoder.Start] decodes the whole frame.

func decodeOneAVX2(*cursor)          { panic("lz4: no kernel on this host") }
func decodeTwoAVX2(_, _ *cursor) int { panic("lz4: no kernel on this host") }
