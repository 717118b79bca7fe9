// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build !unix

package main

import (
	"errors"
	"syscall"
)

// These are what Windows returns for a write to a closed pipe.
const (
	errorBrokenPipe = syscall.Errno(109)
	errorNoData     = syscall.Errno(232)
)

var stopSignals = []syscall.Signal{syscall.SIGINT, syscall.SIGTERM}

// survivePipes has nothing to do where a closed pipe raises no signal.
func survivePipes() {}

func isClosedPipe(err error) bool {
	return errors.Is(err, syscall.EPIPE) || errors.Is(err, errorBrokenPipe) || errors.Is(err, errorNoData)
}
