// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build !unix

package output

import "io/fs"

func ownershipOf(fs.FileInfo) ownership { return ownership{} }

// syncDir does nothing, as only Unix can sync a directory.
func syncDir(string) error { return nil }
