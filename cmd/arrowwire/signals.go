// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"os"
	"os/signal"
	"syscall"
	"time"
)

// stopSignal delivers a signal that would have ended the process.
type stopSignal chan os.Signal

func listenForStop() stopSignal {
	stop := make(stopSignal, 1)
	for _, s := range stopSignals {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(stop, s)
		}
	}
	return stop
}

// race returns the error of work, or [interrupted] as soon as a signal comes. The work
// then runs on, as it may be stuck in a read, which nothing can cancel.
func (stop stopSignal) race(work func() error) error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case s := <-stop:
		return interrupted(s.(syscall.Signal))
	case err := <-done:
		// A signal that also ended a pipe's writer must not pass for the end of its data.
		// Stop waits for one that is on its way.
		signal.Stop(stop)
		if len(stop) > 0 {
			return interrupted((<-stop).(syscall.Signal))
		}
		return err
	}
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
