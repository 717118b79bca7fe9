// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package render

import (
	"time"

	"github.com/arrowwire/arrowwire/wire"
)

const (
	secondsPerDay = 24 * 60 * 60
	// These bound the years 1 to 9999, which every parser of ISO 8601 takes.
	firstSecond = -719_162 * secondsPerDay
	lastSecond  = 2_932_897*secondsPerDay - 1
)

var (
	ticksPerSecond = [...]int64{1, 1e3, 1e6, 1e9}
	clockLayouts   = [...]string{"15:04:05", "15:04:05.000", "15:04:05.000000", "15:04:05.000000000"}
)

// moment appends a date, a time or a timestamp in ISO 8601, or as the integer that
// is stored if it is out of range. An instant is in UTC, so that the output does
// not depend on this machine's table of time zones.
func (s *speller) moment(f *wire.Field, stored int64, quote string) {
	ticks, unit := stored, f.Unit
	switch f.Kind {
	case wire.Date32:
		ticks, unit = stored*secondsPerDay, wire.Second
	case wire.Date64:
		unit = wire.Millisecond
	}
	perSecond := ticksPerSecond[unit]
	seconds, rest := ticks/perSecond, ticks%perSecond
	if rest < 0 {
		seconds, rest = seconds-1, rest+perSecond
	}
	isClock := f.Kind == wire.Time32 || f.Kind == wire.Time64
	if seconds < firstSecond || seconds > lastSecond || isClock && (seconds < 0 || seconds >= secondsPerDay) {
		s.integer(stored, quote)
		return
	}

	t := time.Unix(seconds, rest*(1e9/perSecond)).UTC()
	switch s.put(quote); {
	case isClock:
		s.text = t.AppendFormat(s.text, clockLayouts[unit])
	case f.Kind != wire.Timestamp && ticks%(secondsPerDay*perSecond) == 0:
		s.text = t.AppendFormat(s.text, time.DateOnly)
	default:
		s.text = t.AppendFormat(append(t.AppendFormat(s.text, time.DateOnly), 'T'), clockLayouts[unit])
	}
	if f.TimeZone != "" {
		s.put("Z")
	}
	s.put(quote)
}
