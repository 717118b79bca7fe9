// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/internal/number"
	"github.com/arrowwire/arrowwire/wire"
)

// This file translates between a column's natural values and those of SQL drivers, which
// have six types, and send as text whatever those do not cover.

// driverValue returns a natural value as one of the types that a sql.Scanner must expect.
func driverValue(value any) (any, error) {
	switch value := value.(type) {
	case float32:
		return float64(value), nil
	case time.Duration:
		return int64(value), nil
	case uint64:
		if value > math.MaxInt64 {
			return strconv.FormatUint(value, 10), nil
		}
		return int64(value), nil
	case map[string]any:
		part := func(name string) int64 {
			n, _ := value[name].(int64)
			return n
		}
		clock := time.Duration(part("milliseconds"))*time.Millisecond + time.Duration(part("nanoseconds"))
		text, err := spanText(clock)
		return fmt.Sprintf("%d mons %d days %s", part("months"), part("days"), text), err
	}
	return value, nil
}

// spanText returns a duration as PostgreSQL writes one, such as -25:00:01.500000. Scanners
// expect no more digits than those, and pgx's would misread them.
func spanText(span time.Duration) (string, error) {
	if span%time.Microsecond != 0 {
		return "", fmt.Errorf("%v is finer than a SQL interval", span)
	}
	sign := ""
	if span < 0 {
		sign = "-"
		span = -span
	}
	hours, minutes, seconds := span/time.Hour, span%time.Hour/time.Minute, span%time.Minute/time.Second
	return fmt.Sprintf("%s%02d:%02d:%02d.%06d", sign, hours, minutes, seconds, span%time.Second/time.Microsecond), nil
}

const clockLayout = "15:04:05.999999999"

// textOf returns a scalar of a column as SQL writes it, if it is not text already.
func textOf(value any, f *wire.Field) (text string, ok bool) {
	switch value := value.(type) {
	case bool, int64, uint64:
		return fmt.Sprint(value), true
	case float32:
		return strconv.FormatFloat(float64(value), 'f', -1, 32), true
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64), true
	case time.Duration:
		return succeeded(spanText(value))
	case time.Time:
		switch familyOf(f.Kind) {
		case dateFamily:
			return value.Format(time.DateOnly), true
		case timeOfDayFamily:
			return value.Format(clockLayout), true
		}
		return value.Format(time.RFC3339Nano), true
	}
	return "", false
}

// fromDriver returns a driver's value as a type that converts to the field. It leaves
// alone a value that does so already, or that cannot.
func fromDriver(value any, f *wire.Field) (any, *Error) {
	isBool := f.Kind == wire.Bool || isBool8(f)
	switch typed := value.(type) {
	case string:
		return fromText(value, typed, f)
	case []byte:
		if typed != nil {
			return fromText(value, mem.String(typed), f)
		}
		if familyOf(f.Kind) != stringFamily {
			return nil, nil
		}
	case int64:
		if isBool && (typed == 0 || typed == 1) {
			return typed == 1, nil
		}
	case time.Time:
		// Parsing a time of day, as drivers do, puts it in the year 0.
		if familyOf(f.Kind) == timeOfDayFamily && typed.Year() == 0 && typed.YearDay() == 1 {
			return sinceMidnight(typed), nil
		}
	}
	return value, nil
}

func sinceMidnight(t time.Time) time.Duration {
	return t.Sub(time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, t.Location()))
}

// fromText is fromDriver for a value that is a string or bytes, and holds the text.
func fromText(value any, text string, f *wire.Field) (any, *Error) {
	var parsed any
	var ok bool
	switch family := familyOf(f.Kind); {
	case hasUUIDSize(f) && len(text) == uuidTextSize:
		parsed, ok = parseUUID(text)
	case family == boolFamily || isBool8(f):
		parsed, ok = succeeded(strconv.ParseBool(text))
	case isUnsigned(f.Kind):
		parsed, ok = succeeded(strconv.ParseUint(text, 10, 64))
	case family == integerFamily:
		parsed, ok = succeeded(strconv.ParseInt(text, 10, 64))
	case family == floatFamily:
		parsed, ok = parseFloat(text, max(32, 8*widthOf(f)))
	case family == decimalFamily:
		return text, nil
	case family == timeOfDayFamily:
		var clock time.Time
		clock, ok = succeeded(time.Parse(clockLayout, text))
		parsed = sinceMidnight(clock)
	case family == dateFamily || family == timestampFamily:
		var isZoned bool
		parsed, isZoned, ok = parseTime(text)
		needsOffset := f.TimeZone != "" && f.TimeZone != "UTC"
		if ok && needsOffset && !isZoned {
			return nil, invalid(noRow, "%s has no offset, and the column's zone is %s; pass a time.Time", quote(text), quote(f.TimeZone))
		}
	default:
		return value, nil
	}
	if !ok {
		return nil, invalid(noRow, "%s is not a value of %s", quote(text), describe(f))
	}
	return parsed, nil
}

func succeeded[T any](value T, err error) (T, bool) { return value, err == nil }

// parseFloat takes the digits that a float gives back, and the names of those that have none.
func parseFloat(text string, bits int) (value float64, ok bool) {
	value, err := strconv.ParseFloat(text, bits)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return value, err == nil
	}
	digits, isDecimal := number.ParseDecimal(text)
	_, isExact := digits.Float(bits)
	return value, isDecimal && isExact
}

// timeLayouts are those of SQL. Parsing takes a fraction of a second in any of them.
var timeLayouts = []string{
	time.RFC3339, "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05Z07",
	time.DateTime, "2006-01-02T15:04:05", time.DateOnly,
}

// parseTime takes text without an offset for UTC.
func parseTime(text string) (value time.Time, isZoned, ok bool) {
	for _, layout := range timeLayouts {
		if value, err := time.Parse(layout, text); err == nil {
			return value, strings.Contains(layout, "Z07"), true
		}
	}
	return value, false, false
}
