// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package progress shows a bar on standard error while long work goes on.
package progress

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// delay keeps quick work from flashing a bar.
const delay = 300 * time.Millisecond

// Bar is the progress of one job. A nil Bar shows nothing. It draws only inside
// its methods, so it never runs beside a measurement.
type Bar struct {
	label       string
	inBytes     bool
	done, total int64
	start       time.Time
	shown       *progressbar.ProgressBar
}

// New returns a bar that counts bytes or steps, or nil if standard error is not
// a terminal. Its total is unknown until [Bar.Restart].
func New(label string, inBytes bool) *Bar {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil
	}
	return &Bar{label: label, inBytes: inBytes, total: -1, start: time.Now()}
}

// Restart counts from zero again, towards total.
func (b *Bar) Restart(total int64) {
	if b != nil {
		b.Clear()
		b.done, b.total = 0, total
	}
}

// Add counts n more as done.
func (b *Bar) Add(n int) {
	if b != nil {
		b.Set(b.done + int64(n))
	}
}

// Set counts n in all as done.
func (b *Bar) Set(n int64) {
	if b == nil {
		return
	}
	b.done = n
	if b.shown == nil {
		if time.Since(b.start) < delay {
			return
		}
		b.shown = progressbar.NewOptions64(b.total,
			progressbar.OptionSetWriter(os.Stderr),
			progressbar.OptionSetDescription(b.label),
			progressbar.OptionShowBytes(b.inBytes),
			progressbar.OptionShowCount(),
			progressbar.OptionSetWidth(16),
			progressbar.OptionSetPredictTime(false),
			progressbar.OptionUseANSICodes(true),
			progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionSetSpinnerChangeInterval(0),
			progressbar.OptionClearOnFinish())
	}
	_ = b.shown.Set64(b.done) // a bar that cannot be drawn is no reason to stop
}

// Clear wipes the bar so that a line can be printed. The next Add draws it again.
func (b *Bar) Clear() {
	if b != nil && b.shown != nil {
		_ = b.shown.Clear()
		b.shown = nil
	}
}
