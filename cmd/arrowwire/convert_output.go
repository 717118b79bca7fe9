// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"

	"golang.org/x/term"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/input"
	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/output"
	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/progress"
)

// A conversion that fails or is stopped leaves nothing that passes for its result. A
// regular file is put in place only when it is complete. Any other destination has taken
// its bytes by then, and so gets an ending on which its reader fails.

// abortPatience is how long a signal waits for a full pipe to take that ending.
const abortPatience = time.Second

// deliver converts to the output, in the way that suits what that is.
func (c *converter) deliver() error {
	sources, err := regularFiles(c.inputs)
	if err != nil {
		return err
	}
	if isStandardOutput(c.output) {
		if term.IsTerminal(int(os.Stdout.Fd())) {
			return usageError("standard output is a terminal: redirect it, or use cat to see the rows")
		}
		info, err := os.Stdout.Stat()
		if err != nil {
			return err
		}
		if slices.ContainsFunc(sources, func(s output.Source) bool { return os.SameFile(s.Info, info) }) {
			return errors.New("standard output is also an input: to convert in place, name the file as OUT")
		}
		return c.writeDirectly(standardOutput{}, info.Mode())
	}
	if info, err := os.Stat(c.output); err == nil && !info.Mode().IsRegular() {
		device, err := os.OpenFile(c.output, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return cmp.Or(c.writeDirectly(device, info.Mode()), device.Close())
	}
	return c.writeFile(sources)
}

// regularFiles returns the inputs that are such. It fails for a missing one, which is
// better known before hours of work on the others.
func regularFiles(paths []string) (sources []output.Source, err error) {
	for _, path := range paths {
		var info fs.FileInfo
		if path == "-" {
			path = "/dev/stdin"
			info, err = os.Stdin.Stat()
		} else {
			info, err = os.Stat(path)
		}
		if err != nil {
			return nil, err
		}
		if info.Mode().IsRegular() {
			sources = append(sources, output.Source{Path: path, Info: info})
		}
	}
	return sources, nil
}

func (c *converter) writeDirectly(out io.Writer, mode fs.FileMode) error {
	err := listenForStop().race(func() error { return c.convert(out, mode) })
	if err != nil {
		aborted := make(chan struct{})
		go func() {
			c.job.Abort()
			close(aborted)
		}()
		select {
		case <-aborted:
		case <-time.After(abortPatience):
		}
	}
	return err
}

func (c *converter) writeFile(sources []output.Source) error {
	// Listening starts first, so that no signal can fall between it and the file.
	stop := listenForStop()
	out, err := output.Create(c.output, sources)
	if err != nil {
		return err
	}
	defer out.Discard()
	if err := stop.race(func() error { return c.fill(out) }); err != nil {
		return err
	}
	c.notes = append(c.notes, out.Notes...)
	if keepsOriginal := c.result.InPlace && c.result.Damaged(); !keepsOriginal {
		return out.Commit()
	}
	original, err := out.CommitBesideOld()
	c.notes = append(c.notes, "the damaged original is kept as "+original)
	return err
}

// fill writes the new file, and proves it if it is to take the place of another.
func (c *converter) fill(out *output.File) error {
	const regularFile fs.FileMode = 0
	if out.Replaces {
		c.job.Replaces = c.output
	}
	if err := c.convert(out, regularFile); err != nil {
		return err
	}
	if out.Replaces {
		bar := progress.New("verifying", true)
		defer bar.Clear()
		if err := c.job.Verify(input.FromSection(out.Content(), bar)); err != nil {
			return input.Wrap(fmt.Sprintf("%s is left as it was, as the new file does not read back", c.output), err)
		}
	}
	return out.Close()
}

// isStandardOutput also knows links such as /dev/stdout, behind which a file that
// the shell holds open must not be replaced.
func isStandardOutput(path string) bool {
	if path == "-" {
		return true
	}
	if link, err := os.Lstat(path); err != nil || link.Mode()&fs.ModeSymlink == 0 {
		return false
	}
	target, _ := os.Stat(path)
	stdout, _ := os.Stdout.Stat()
	return os.SameFile(target, stdout)
}
