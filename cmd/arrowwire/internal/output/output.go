// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package output replaces a file only once all of its new content is written.
package output

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// File is a destination that Commit makes final.
type File struct {
	file   *os.File
	name   string // as the user gave it
	target string // what the temporary file becomes
}

// Create starts a temporary file beside path, or beside the file that path links
// to. It has the mode of the file that it will replace.
func Create(path string) (*File, error) {
	f := &File{name: path}
	old, err := os.Stat(path)
	mode := fs.FileMode(0o666)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, err
	default:
		mode = old.Mode().Perm()
	}

	f.target = followLinks(path)
	dir, _ := filepath.Split(f.target)
	// Unlike os.CreateTemp, this leaves the mode of a new file to the umask.
	f.file, err = os.OpenFile(dir+".arrowwire-"+rand.Text()+".tmp", os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err == nil && old != nil {
		if err = f.file.Chmod(mode); err != nil {
			f.Discard()
		}
	}
	return f, f.named(err)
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
	return n, f.named(err)
}

// Close waits until the new content is on the disk.
func (f *File) Close() error { return f.named(cmp.Or(f.file.Sync(), f.file.Close())) }

// Commit puts the new content in place. It follows Close.
func (f *File) Commit() error { return os.Rename(f.file.Name(), f.target) }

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
	_ = f.file.Close()
	_ = os.Remove(f.file.Name())
}
