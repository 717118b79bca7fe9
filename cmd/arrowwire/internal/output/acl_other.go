// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build !linux

package output

import "os"

// Only Linux's access control lists change what a mode means.

func aclOf(string) []byte { return nil }

func setACL(*os.File, []byte) error { return nil }
