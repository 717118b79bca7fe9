// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build unix

package guard

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

func mapGuarded(t testing.TB, size int) []byte {
	t.Helper()
	page := os.Getpagesize()
	end := page + (size/page+1)*page
	all, err := unix.Mmap(-1, 0, end+page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := unix.Munmap(all); err != nil {
			t.Error(err)
		}
	})
	usable := all[page:end:end]
	if err := unix.Mprotect(usable, unix.PROT_READ|unix.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	return usable
}
