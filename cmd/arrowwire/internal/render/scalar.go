// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package render

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/escape"
	"github.com/arrowwire/arrowwire/internal/number"
	"github.com/arrowwire/arrowwire/wire"
)

const (
	// maxExact is the largest integer that a parser of doubles cannot confuse.
	maxExact = 1<<53 - 1
	// maxPlainScale is the most digits that a decimal can have.
	maxPlainScale = 76
)

// scalar appends a value that is neither null nor nested. quote goes around what
// JSON holds as a string, and is empty where the value has a cell to itself.
func (s *speller) scalar(c wire.Column, i int, quote string) {
	f := c.Field()
	if f.Kind == wire.Bool {
		s.text = strconv.AppendBool(s.text, c.Bool(i))
		return
	}
	switch raw := c.Bytes(i); f.Kind {
	case wire.Int8, wire.Int16, wire.Int32, wire.Int64:
		s.integer(signed(raw), quote)
	case wire.Uint8, wire.Uint16, wire.Uint32, wire.Uint64:
		if n := unsigned(raw); n > maxExact {
			s.text = fmt.Appendf(s.text, "%s%d%[1]s", quote, n)
		} else {
			s.integer(int64(n), quote)
		}
	case wire.Float16:
		s.float(number.FromHalf(le.Uint16(raw)), 32, quote)
	case wire.Float32:
		s.float(float64(math.Float32frombits(le.Uint32(raw))), 32, quote)
	case wire.Float64:
		s.float(math.Float64frombits(le.Uint64(raw)), 64, quote)
	case wire.Decimal32, wire.Decimal64, wire.Decimal128, wire.Decimal256:
		s.text = append(appendDecimal(append(s.text, quote...), raw, int(f.Scale)), quote...)
	case wire.Date32, wire.Date64, wire.Time32, wire.Time64, wire.Timestamp:
		s.moment(f, signed(raw), quote)
	case wire.Duration:
		s.text = fmt.Appendf(s.text, "%s%d%v%[1]s", quote, signed(raw), f.Unit)
	case wire.IntervalYearMonth:
		s.text = fmt.Appendf(s.text, `{"months":%d}`, signed(raw))
	case wire.IntervalDayTime:
		s.text = fmt.Appendf(s.text, `{"days":%d,"milliseconds":%d}`, signed(raw[:4]), signed(raw[4:]))
	case wire.IntervalMonthDayNano:
		s.text = fmt.Appendf(s.text, `{"months":%d,"days":%d,"nanoseconds":`, signed(raw[:4]), signed(raw[4:8]))
		s.integer(signed(raw[8:]), `"`)
		s.put("}")
	case wire.String, wire.LargeString, wire.StringView:
		s.string(c.String(i), quote)
	default:
		if s.out == nil && isUUID(f) {
			s.uuid(raw, quote)
		} else {
			s.binary(raw, quote)
		}
	}
}

func isUUID(f *wire.Field) bool {
	return f.Kind == wire.FixedSizeBinary && f.Size == 16 &&
		slices.Contains(f.Metadata, wire.KeyValue{Key: "ARROW:extension:name", Value: "arrow.uuid"})
}

func (s *speller) uuid(raw []byte, quote string) {
	s.text = fmt.Appendf(s.text, "%s%x-%x-%x-%x-%x%s", quote, raw[:4], raw[4:6], raw[6:8], raw[8:10], raw[10:], quote)
}

func unsigned(raw []byte) uint64 {
	var word [8]byte
	copy(word[:], raw)
	return le.Uint64(word[:])
}

func signed(raw []byte) int64 {
	unused := 64 - 8*len(raw)
	return int64(unsigned(raw)<<unused) >> unused
}

func (s *speller) integer(n int64, quote string) {
	if -maxExact <= n && n <= maxExact {
		quote = ""
	}
	s.text = append(strconv.AppendInt(append(s.text, quote...), n, 10), quote...)
}

func (s *speller) float(x float64, bits int, quote string) {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		s.put(quote + "NaN" + quote)
	case math.IsInf(x, 1):
		s.put(quote + "Infinity" + quote)
	case math.IsInf(x, -1):
		s.put(quote + "-Infinity" + quote)
	case size != 0 && (size < 1e-6 || size >= 1e16):
		s.text = strconv.AppendFloat(s.text, x, 'e', -1, bits)
	default:
		start := len(s.text)
		// With a point it stays a float in every parser, and -0 keeps its sign.
		if s.text = strconv.AppendFloat(s.text, x, 'f', -1, bits); bytes.IndexByte(s.text[start:], '.') < 0 {
			s.put(".0")
		}
	}
}

// appendDecimal uses an exponent where the scale would call for a run of zeros.
func appendDecimal(dst, raw []byte, scale int) []byte {
	form := number.FixedPoint{Width: len(raw), Scale: scale}
	value := form.Load(raw)
	if scale < 0 || scale > maxPlainScale {
		return value.AppendExponent(dst)
	}
	return value.Append(dst)
}

// clip returns how many of a value's n bytes to spell: a cell shows only the first.
func (s *speller) clip(n int) int {
	if s.out == nil && n > s.limit {
		s.stopped = true
		return s.limit
	}
	return n
}

func (s *speller) string(text, quote string) {
	switch text = text[:s.clip(len(text))]; {
	case quote == "":
		s.text = escape.AppendTerminal(s.text, text)
	case s.out == nil || utf8.ValidString(text):
		s.text = escape.AppendJSON(s.text, text)
	default:
		s.put(`{"base64":`)
		s.binary([]byte(text), quote)
		s.put("}")
	}
}

func (s *speller) binary(raw []byte, quote string) {
	if s.put(quote); s.out == nil {
		s.text = hex.AppendEncode(append(s.text, "0x"...), raw[:s.clip(len(raw))])
	} else {
		s.text = base64.StdEncoding.AppendEncode(s.text, raw)
	}
	s.put(quote)
}
