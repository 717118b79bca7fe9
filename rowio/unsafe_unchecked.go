// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build !arrowwire_checked && !purego

package rowio

// This file is the twin of unsafe_checked.go, and compiles to nothing.

type room struct{}

func roomOf(uintptr) room       { return room{} }
func (room) need(uintptr)       {}
func (room) after(uintptr) room { return room{} }
func checkRange(_, _, _ int)    {}
