// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build unix

package output

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

func ownershipOf(info fs.FileInfo) ownership {
	stat := info.Sys().(*syscall.Stat_t)
	return ownership{user: int(stat.Uid), group: int(stat.Gid), hasOtherLinks: stat.Nlink > 1}
}

// syncDir waits until the directory's entries are on the disk. That cannot be asked of
// one that we may write and not list, nor of some file systems.
func syncDir(path string) error {
	dir, err := os.Open(path)
	if err == nil {
		err = errors.Join(dir.Sync(), dir.Close())
	}
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		return nil
	}
	return err
}
