// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package output

import (
	"os"

	"golang.org/x/sys/unix"
)

const (
	aclAttribute = "system.posix_acl_access"
	// maxAttributeSize is the kernel's XATTR_SIZE_MAX.
	maxAttributeSize = 64 << 10
)

// aclOf returns the access control list of a file, or nil. With one, the mode's bits
// for the group are only a bound on its entries, and the group itself may have less.
func aclOf(path string) []byte {
	acl := make([]byte, maxAttributeSize)
	size, err := unix.Getxattr(path, aclAttribute, acl)
	if err != nil {
		return nil
	}
	return acl[:size]
}

// setACL with nil removes the list that a file has inherited from its directory.
func setACL(file *os.File, acl []byte) error {
	if acl != nil {
		return unix.Fsetxattr(int(file.Fd()), aclAttribute, acl, 0)
	}
	if _, err := unix.Fgetxattr(int(file.Fd()), aclAttribute, nil); err != nil {
		return nil // there is none
	}
	return unix.Fremovexattr(int(file.Fd()), aclAttribute)
}
