// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package output

import (
	"fmt"
	"io/fs"
)

const (
	ownerBits fs.FileMode = 0o700
	// plainMode is that of a new data file, before the umask.
	plainMode fs.FileMode = 0o666
)

// Source is a regular file whose content goes into the new one.
type Source struct {
	Path string
	Info fs.FileInfo
}

// ownership is what Unix knows of a file beyond its mode. Elsewhere it is zero.
type ownership struct {
	user, group   int
	hasOtherLinks bool
}

// forAnotherGroup narrows a mode for a file whose group is not the one that the mode
// was meant for. Anyone may then have moved between the group and the others, so each
// gets only what both had.
func forAnotherGroup(mode fs.FileMode) fs.FileMode {
	common := mode >> 3 & mode & 0o7
	return mode&ownerBits | common<<3 | common
}

// createLike gives the new file the owner, the group and the mode of the old one, as far
// as this user may. Until then only its owner can open it.
func (f *File) createLike(old fs.FileInfo) error {
	if err := f.create(plainMode & ownerBits); err != nil {
		return err
	}
	want := ownershipOf(old)
	got, err := f.tryToOwn(want)
	if err != nil {
		return err
	}
	mode, acl := old.Mode().Perm(), aclOf(f.target)
	switch {
	case got.group != want.group && acl != nil: // which may deny what the mode allows
		mode &= ownerBits
		acl = nil
	case got.group != want.group:
		mode = forAnotherGroup(mode)
	}
	if got.user != want.user {
		f.note("%s is now yours, as you may not give it to its old owner", f.name)
	}
	if got.group != want.group {
		f.note("%s has another group, as you may not give it the old one; its mode was %#o, and is %#o", f.name, old.Mode().Perm(), mode)
	}
	if want.hasOtherLinks {
		f.note("%s had other hard links, which keep the old content", f.name)
	}
	if err := setACL(f.file, acl); err != nil {
		return fmt.Errorf("keeping the access control list of %s: %w", f.name, err)
	}
	return f.file.Chmod(mode)
}

// tryToOwn returns how much of want the new file could be given.
func (f *File) tryToOwn(want ownership) (ownership, error) {
	const unchanged = -1
	if f.file.Chown(want.user, want.group) != nil {
		_ = f.file.Chown(unchanged, want.group) // which any member of the group may do
	}
	return f.ownership()
}

func (f *File) ownership() (ownership, error) {
	info, err := f.file.Stat()
	if err != nil {
		return ownership{}, err
	}
	return ownershipOf(info), nil
}

// createWithin makes a file that is open to nobody from whom a source is closed.
func (f *File) createWithin(sources []Source) error {
	// Only making a file shows which group a new one gets here. Narrowing that file would
	// come too late for whoever has opened it meanwhile, so it is made again.
	if err := f.create(plainMode & ownerBits); err != nil {
		return err
	}
	fresh, err := f.ownership()
	if err != nil {
		return err
	}
	f.Discard()

	mode := plainMode
	for _, source := range sources {
		allowed := source.Info.Mode().Perm()
		switch {
		case aclOf(source.Path) != nil: // the mode then does not tell what the group may do
			allowed &= ownerBits
		case ownershipOf(source.Info).group != fresh.group:
			allowed = forAnotherGroup(allowed)
		}
		mode &= allowed
	}
	return f.create(mode)
}

func (f *File) note(format string, args ...any) {
	f.Notes = append(f.Notes, fmt.Sprintf(format, args...))
}
