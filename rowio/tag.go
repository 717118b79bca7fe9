// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"strconv"
	"strings"
	"time"

	"github.com/arrowwire/arrowwire/wire"
)

// This file parses a tag such as arrow:"price,decimal(10,2)".

var timeUnits = [...]wire.TimeUnit{wire.Second, wire.Millisecond, wire.Microsecond, wire.Nanosecond}

// options are what follows the name in a tag.
type options struct {
	dict, view, large, text, uuid bool

	// temporal is the kind of column for a time.Time, or zero.
	temporal wire.Kind
	unit     wire.TimeUnit
	zone     string
	// unitless says that the unit is nobody's choice, so that TimePrecision may set it.
	unitless bool

	// precision is zero without the option decimal.
	precision, scale int32

	// unshared comes from no tag. It marks a map's key, which is hashed, and what goes to
	// a method: each row costs the whole of such a value, even if rows share it.
	unshared bool
}

// inherited returns the options that reach every string and list beneath a field.
func (o options) inherited() options {
	return options{view: o.view, large: o.large, unshared: o.unshared}
}

// parseTag splits a tag into a column's name, which may be empty, and options.
func parseTag(tag string) (name string, o options, err *Error) {
	name, rest, _ := strings.Cut(tag, ",")
	for rest != "" {
		var option string
		option, rest = cutOption(rest)
		if err := o.add(strings.TrimSpace(option)); err != nil {
			return name, o, err
		}
	}
	if o.dict && o.view {
		return name, o, unsupported("the options dict and view exclude each other")
	}
	if o.uuid && (o.dict || o.view || o.large || o.precision != 0) {
		return name, o, unsupported("the option uuid goes with no other but text")
	}
	return name, o, nil
}

// cutOption cuts at the first comma outside parentheses.
func cutOption(list string) (option, rest string) {
	inside := false
	for i, c := range list {
		switch {
		case c == '(' || c == ')':
			inside = c == '('
		case c == ',' && !inside:
			return list[:i], list[i+1:]
		}
	}
	return list, ""
}

func (o *options) add(option string) *Error {
	switch option {
	case "dict":
		o.dict = true
	case "view":
		o.view = true
	case "large":
		o.large = true
	case "text":
		o.text = true
	case "uuid":
		o.uuid = true
	case "date32":
		return o.setTemporal(wire.Date32, wire.Second, "")
	case "date64":
		return o.setTemporal(wire.Date64, wire.Second, "")
	case "time32":
		return o.setTemporal(wire.Time32, wire.Millisecond, "")
	case "time64":
		return o.setTemporal(wire.Time64, wire.Nanosecond, "")
	case "timestamp":
		o.unitless = true
		return o.setTemporal(wire.Timestamp, wire.Nanosecond, "UTC")
	default:
		return o.addWithArguments(option)
	}
	return nil
}

func (o *options) addWithArguments(option string) *Error {
	name, arguments, _ := strings.Cut(option, "(")
	arguments, closed := strings.CutSuffix(arguments, ")")
	first, second, hasSecond := strings.Cut(arguments, ",")
	first = strings.TrimSpace(first)
	second = strings.TrimSpace(second)
	switch {
	case closed && name == "decimal":
		precision, precisionErr := strconv.ParseInt(first, 10, 32)
		scale, scaleErr := strconv.ParseInt(second, 10, 32)
		if precisionErr != nil || scaleErr != nil || precision < 1 || max(scale, -scale) > maxScale {
			return unsupported("the option %q is not decimal(precision,scale)", option)
		}
		o.precision = int32(precision)
		o.scale = int32(scale)
		return nil
	case closed && name == "timestamp":
		if !hasSecond {
			second = "UTC"
		}
		for _, unit := range timeUnits {
			if first == unit.String() {
				return o.setTemporal(wire.Timestamp, unit, second)
			}
		}
		return unsupported("the unit in the option %q is not s, ms, us or ns", option)
	}
	return unsupported("unknown option %q", option)
}

func (o *options) setTemporal(kind wire.Kind, unit wire.TimeUnit, zone string) *Error {
	if o.temporal != 0 {
		return unsupported("the options %v and %v exclude each other", o.temporal, kind)
	}
	o.temporal = kind
	o.unit = unit
	o.zone = zone
	return nil
}

// setDefaultPrecision gives a time the unit of EncodeConfig.TimePrecision, unless its tag has one.
func (o *options) setDefaultPrecision(precision time.Duration) {
	unit, ok := unitOf(precision)
	if ok && (o.temporal == 0 || o.unitless) {
		o.temporal = wire.Timestamp
		o.unit = unit
		o.zone = "UTC"
	}
}

func unitOf(tick time.Duration) (unit wire.TimeUnit, ok bool) {
	for _, unit := range timeUnits {
		if tickOf(wire.Timestamp, unit) == tick {
			return unit, true
		}
	}
	return 0, false
}
