// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package output replaces a file only once all of its new content is on the disk, and
// lets nobody read that content who could not read what it comes from.
package output

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// File is a destination that Commit makes final.
type File struct {
	// Replaces says that the path has a file already.
	Replaces bool
	// Notes tell the user what the new file will not keep of that one.
	Notes []string

	file   *os.File
	size   int64
	name   string // as the user gave it
	target string // what the temporary file becomes
}

// Create starts a temporary file beside path, or beside the file that path links to.
// It gets the permissions of the file that it will replace. If there is none, it is no
// more open than any of the sources of its content.
func Create(path string, sources []Source) (*File, error) {
	f := &File{name: path, target: followLinks(path)}
	old, err := os.Stat(path)
	switch {
	case err == nil:
		f.Replaces = true
		err = f.createLike(old)
	case errors.Is(err, fs.ErrNotExist):
		err = f.createWithin(sources)
	}
	if err != nil {
		f.Discard()
		return nil, f.named(err)
	}
	return f, nil
}

// create differs from os.CreateTemp in taking a mode, which the umask then narrows.
func (f *File) create(mode fs.FileMode) (err error) {
	f.file, err = os.OpenFile(f.dir()+".arrowwire-"+rand.Text()+".tmp", os.O_RDWR|os.O_CREATE|os.O_EXCL, mode)
	return err
}

// dir returns the target's directory with its last separator, or "".
func (f *File) dir() string {
	dir, _ := filepath.Split(f.target)
	return dir
}

// followLinks differs from filepath.EvalSymlinks in allowing a last link that
// leads nowhere yet. It joins without cleaning, as ".." may follow a link.
func followLinks(path string) string {
	for range 255 {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			dir, _ := filepath.Split(path)
			target = dir + target
		}
		path = target
	}
	return path
}

// named keeps the temporary name, which means nothing to the user, out of an error.
func (f *File) named(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		failed.Path = f.name
	}
	return err
}

// Write adds p to the new content.
func (f *File) Write(p []byte) (int, error) {
	n, err := f.file.Write(p)
	f.size += int64(n)
	return n, f.named(err)
}

// Content reads back what was written, until Close.
func (f *File) Content() *io.SectionReader { return io.NewSectionReader(f.file, 0, f.size) }

// Close waits until the new content is on the disk.
func (f *File) Close() error { return f.named(cmp.Or(f.file.Sync(), f.file.Close())) }

// Commit puts the new content in place, so that it is there after a crash too. It
// follows Close.
func (f *File) Commit() error {
	if err := os.Rename(f.file.Name(), f.target); err != nil {
		return err
	}
	if err := syncDir(f.dir() + "."); err != nil {
		return fmt.Errorf("%s is written, but a crash may yet undo that: %w", f.name, err)
	}
	return nil
}

// CommitBesideOld is Commit that first moves the old content to an unused name in
// the same directory, which it returns.
func (f *File) CommitBesideOld() (string, error) {
	aside, err := reserve(f.target + ".damaged")
	if err != nil {
		return "", err
	}
	if err := os.Rename(f.target, aside); err != nil {
		_ = os.Remove(aside)
		return "", err
	}
	if err := f.Commit(); err != nil {
		return "", fmt.Errorf("%w; the original is now %s", err, aside)
	}
	return aside, nil
}

// reserve makes an empty file at the first free one of path, path.2, path.3 and so on.
func reserve(path string) (string, error) {
	name := path
	for n := 2; ; n++ {
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err == nil {
			return name, file.Close()
		}
		if !errors.Is(err, fs.ErrExist) {
			return "", err
		}
		name = fmt.Sprintf("%s.%d", path, n)
	}
}

// Discard drops the new content, unless it was committed. It is safe to call
// from another goroutine at any time.
func (f *File) Discard() {
	if f.file == nil {
		return
	}
	_ = f.file.Close()
	_ = os.Remove(f.file.Name())
}
