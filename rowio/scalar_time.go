// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"math"
	"time"

	"github.com/arrowwire/arrowwire/wire"
)

// This file converts times and durations. A column counts ticks of one unit, and only a tag
// or TimePrecision lets a value lose what is finer.

const (
	day           = 24 * time.Hour
	secondsPerDay = int64(day / time.Second)
	// maxUnixSeconds is about as far from 1970 as a time.Time can be, either way.
	maxUnixSeconds = math.MaxInt64 - 1<<37
)

// tickOf returns what a column of a temporal kind counts.
func tickOf(kind wire.Kind, unit wire.TimeUnit) time.Duration {
	switch kind {
	case wire.Date32:
		return day
	case wire.Date64:
		return time.Millisecond
	}
	return [...]time.Duration{time.Second, time.Millisecond, time.Microsecond, time.Nanosecond}[unit]
}

// times converts between a time.Time and a column that counts ticks in a C.
type times[C int32 | int64] struct {
	field   *wire.Field
	tick    time.Duration
	options options
	// wallClock says that the value is what a calendar or a clock shows, and no instant.
	// It is taken in the time's own zone, and read as the same figures in UTC.
	wallClock bool
}

func timesFor(o options, f *wire.Field) scalar {
	tick := tickOf(f.Kind, f.Unit)
	isInstant := f.TimeZone != "" && (o.temporal == 0 || o.temporal == wire.Timestamp)
	if widthOf(f) == 4 {
		return &times[int32]{field: f, tick: tick, options: o, wallClock: !isInstant}
	}
	return &times[int64]{field: f, tick: tick, options: o, wallClock: !isInstant}
}

func (t *times[C]) read(c wire.Column, rows []int, dst strided) *Error {
	values := wire.Values[C](c)
	for i, row := range rows {
		if row == absent {
			continue
		}
		var value time.Time
		switch ticks := int64(values[row]); t.tick {
		case time.Nanosecond:
			value = time.Unix(0, ticks)
		case time.Microsecond:
			value = time.UnixMicro(ticks)
		case time.Millisecond:
			value = time.UnixMilli(ticks)
		case day:
			value = time.Unix(ticks*secondsPerDay, 0)
		default:
			if ticks < -maxUnixSeconds || ticks > maxUnixSeconds {
				return invalid(i, "%d seconds from 1970 is outside the range of time.Time", ticks)
			}
			value = time.Unix(ticks, 0)
		}
		*valueAt[time.Time](dst, i) = value.UTC()
	}
	return nil
}

func (t *times[C]) write(c *column, rows []address, offset uintptr) *Error {
	out := extend[C](&c.values, len(rows))
	family := familyOf(t.field.Kind)
	for i, row := range rows {
		if row.isNil() {
			out[i] = 0
			continue
		}
		value := *fieldAt[time.Time](row, offset)
		seconds := value.Unix()
		if t.wallClock {
			_, east := value.Zone()
			seconds += int64(east)
		}
		seconds, nanos := t.options.coarsen(seconds, time.Duration(value.Nanosecond()))
		ticks, inRange := toTicks(seconds, nanos, t.tick)
		switch {
		case family == timeOfDayFamily && (seconds < 0 || seconds >= secondsPerDay):
			return invalid(i, "%v has a date, which %s would lose; the option %v allows that", value.Round(0), describe(t.field), t.field.Kind)
		case !inRange || int64(C(ticks)) != ticks:
			return t.errRange(i, value)
		case family == dateFamily && (nanos != 0 || seconds%secondsPerDay != 0):
			return invalid(i, "%v has a time of day, which %v would lose; the option %[2]v allows that", value.Round(0), t.field.Kind)
		case nanos%t.tick != 0:
			return invalid(i, "%v is finer than %s; name the column's type in the tag, or set EncodeConfig.TimePrecision", value.Round(0), describe(t.field))
		}
		out[i] = C(ticks)
	}
	return nil
}

func (t *times[C]) errRange(row int, value time.Time) *Error {
	if value.IsZero() {
		return invalid(row, "the zero time.Time is outside the range of %s; use a pointer for no time, or microseconds by the option timestamp(us) or EncodeConfig.TimePrecision", describe(t.field))
	}
	return invalid(row, "%v is outside the range of %s; choose a coarser unit in the tag, or by EncodeConfig.TimePrecision", value.Round(0), describe(t.field))
}

// coarsen returns a time since 1970, without the parts that the tag's type lacks.
func (o *options) coarsen(seconds int64, nanos time.Duration) (int64, time.Duration) {
	switch familyOf(o.temporal) {
	case dateFamily:
		return seconds - secondOfDay(seconds), 0
	case timeOfDayFamily:
		return secondOfDay(seconds), nanos.Truncate(tickOf(o.temporal, o.unit))
	case timestampFamily:
		return seconds, nanos.Truncate(tickOf(o.temporal, o.unit))
	}
	return seconds, nanos
}

func secondOfDay(seconds int64) int64 { return (seconds%secondsPerDay + secondsPerDay) % secondsPerDay }

// toTicks counts the whole ticks in a time, and reports whether an int64 holds them.
// Each case divides by constants, which is several times as fast.
func toTicks(seconds int64, nanos, tick time.Duration) (ticks int64, inRange bool) {
	switch tick {
	case time.Nanosecond:
		return joinTicks(seconds, 1e9, nanos.Nanoseconds())
	case time.Microsecond:
		return joinTicks(seconds, 1e6, nanos.Microseconds())
	case time.Millisecond:
		return joinTicks(seconds, 1e3, nanos.Milliseconds())
	case day:
		return seconds / secondsPerDay, true
	}
	return seconds, true
}

func joinTicks(seconds, perSecond, fraction int64) (ticks int64, inRange bool) {
	ticks = seconds*perSecond + fraction
	// In the first and the last second, an overflow shows in the sign.
	return ticks, math.MinInt64/perSecond-1 <= seconds && seconds <= math.MaxInt64/perSecond && (ticks < 0) == (seconds < 0)
}

// durations converts between a time.Duration and a column that counts ticks in a C.
type durations[C int32 | int64] struct {
	field *wire.Field
	tick  time.Duration
}

func durationsFor(f *wire.Field) scalar {
	switch {
	case f.Kind == wire.Duration && f.Unit == wire.Nanosecond:
		return numbers[int64, int64]{}
	case widthOf(f) == 4:
		return &durations[int32]{field: f, tick: tickOf(f.Kind, f.Unit)}
	}
	return &durations[int64]{field: f, tick: tickOf(f.Kind, f.Unit)}
}

func (d *durations[C]) read(c wire.Column, rows []int, dst strided) *Error {
	values := wire.Values[C](c)
	least, most := math.MinInt64/d.tick, math.MaxInt64/d.tick
	for i, row := range rows {
		if row == absent {
			continue
		}
		ticks := time.Duration(values[row])
		if ticks < least || ticks > most {
			return invalid(i, "%d %v is outside the range of time.Duration", values[row], d.field.Unit)
		}
		*valueAt[time.Duration](dst, i) = ticks * d.tick
	}
	return nil
}

func (d *durations[C]) write(c *column, rows []address, offset uintptr) *Error {
	out := extend[C](&c.values, len(rows))
	for i, row := range rows {
		var value time.Duration
		if !row.isNil() {
			value = *fieldAt[time.Duration](row, offset)
		}
		switch {
		case d.field.Kind != wire.Duration && (value < 0 || value >= day):
			return invalid(i, "%v is outside the range of %s", value, describe(d.field))
		case value%d.tick != 0:
			return invalid(i, "%v is finer than %s; round it", value, describe(d.field))
		}
		out[i] = C(value / d.tick)
	}
	return nil
}
