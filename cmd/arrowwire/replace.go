// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/term"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/output"
)

// replace gives path what write writes, or leaves it as it was if write fails or
// a signal stops the process. If write asks to keep the original, replace returns
// where that now is.
func replace(path string, write func(io.Writer) (keepOriginal bool, err error)) (original string, err error) {
	if isStandardOutput(path) {
		if term.IsTerminal(int(os.Stdout.Fd())) {
			return "", usageError("standard output is a terminal: redirect it, or use cat to see the rows")
		}
		_, err := write(standardOutput{})
		return "", err
	}

	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		// A device or a pipe cannot be replaced.
		device, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return "", err
		}
		_, err = write(device)
		return "", cmp.Or(err, device.Close())
	}
	return replaceFile(path, write)
}

func replaceFile(path string, write func(io.Writer) (bool, error)) (original string, err error) {
	// Listening starts first, so that no signal can fall between it and the file.
	stop := listenForStop()
	out, err := output.Create(path)
	if err != nil {
		return "", err
	}
	defer out.Discard()

	// The work may be stuck in a read, which nothing can cancel.
	done := make(chan error, 1)
	var keepOriginal bool // may be read once done has a value
	go func() {
		var err error
		keepOriginal, err = write(out)
		if err == nil {
			err = out.Close()
		}
		done <- err
	}()
	select {
	case s := <-stop:
		return "", interrupted(s.(syscall.Signal))
	case err = <-done:
	}
	// A signal that also ended a pipe's writer must not pass for the end of its data.
	// Stop waits for one that is on its way.
	signal.Stop(stop)
	if len(stop) > 0 {
		return "", interrupted((<-stop).(syscall.Signal))
	}
	if err != nil {
		return "", err
	}
	if keepOriginal {
		return out.CommitBesideOld()
	}
	return "", out.Commit()
}

// listenForStop returns a channel of the signals that would have ended the process.
func listenForStop() chan os.Signal {
	stop := make(chan os.Signal, 1)
	for _, s := range stopSignals {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(stop, s)
		}
	}
	return stop
}

// interrupted is the signal that stopped the work.
type interrupted syscall.Signal

func (s interrupted) Error() string { return syscall.Signal(s).String() }

// raise ends the process by the signal itself, as only that stops a shell's loop.
// Where a process cannot signal itself, it returns the status to exit with.
func (s interrupted) raise() int {
	signal.Reset(syscall.Signal(s))
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(syscall.Signal(s)) == nil {
		time.Sleep(time.Second) // another thread may be the one to take it
	}
	return exitSignal + int(s)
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
