// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package render

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

type setter func(wire.ColumnBuilder) (rows int)

func numbers[T wire.Number](values ...T) setter {
	return func(c wire.ColumnBuilder) int {
		wire.SetValues(c, values)
		return len(values)
	}
}

func texts(values ...string) setter {
	return func(c wire.ColumnBuilder) int {
		c.SetStrings(values)
		return len(values)
	}
}

// column returns a batch of one column, named v.
func column(t *testing.T, f wire.Field, set setter) *wire.Batch {
	f.Name = "v"
	schema, err := wire.NewSchema([]wire.Field{f}, nil)
	fixture.Must(t, err)
	builder := wire.NewBuilder(schema)
	b, err := builder.Batch(set(builder.Column(0)), wire.CheckBounds)
	fixture.Must(t, err)
	return b
}

func TestJSONLosesNothing(t *testing.T) {
	zeros, ones := strings.Repeat("\x00", 15), strings.Repeat("\xff", 31)
	for _, test := range []struct {
		field wire.Field
		set   setter
		want  string
	}{
		{wire.Field{Kind: wire.Int8}, numbers[int8](-128, 127), `-128 127`},
		{wire.Field{Kind: wire.Int64}, numbers[int64](1<<53-1, 1<<53, 1-1<<53, math.MinInt64), `9007199254740991 "9007199254740992" -9007199254740991 "-9223372036854775808"`},
		{wire.Field{Kind: wire.Uint64}, numbers[uint64](7, math.MaxUint64), `7 "18446744073709551615"`},
		{wire.Field{Kind: wire.Float16}, numbers[uint16](0x3E00, 0x8000, 1, 0x7BFF, 0xFC00, 0x7E00), `1.5 -0.0 5.9604645e-08 65504.0 "-Infinity" "NaN"`},
		{wire.Field{Kind: wire.Float32}, numbers[float32](0.1, math.MaxFloat32), `0.1 3.4028235e+38`},
		{wire.Field{Kind: wire.Float64}, numbers(math.NaN(), math.Inf(1), math.Copysign(0, -1), 5e-324, 1e16, 3), `"NaN" "Infinity" -0.0 5e-324 1e+16 3.0`},
		{wire.Field{Kind: wire.Decimal32, Precision: 9, Scale: 3}, numbers[int32](-5, 0, 123450), `"-0.005" "0.000" "123.450"`},
		{wire.Field{Kind: wire.Decimal64, Precision: 9, Scale: -2}, numbers[int64](-12), `"-12e2"`},
		{wire.Field{Kind: wire.Decimal128, Precision: 38}, texts(zeros + "\x01"), `"1329227995784915872903807060280344576"`},
		{wire.Field{Kind: wire.Decimal256, Precision: 76, Scale: 1}, texts("\xfe" + ones), `"-0.2"`},
		{wire.Field{Kind: wire.Date32}, numbers[int32](-1, 2932896, 2932897), `"1969-12-31" "9999-12-31" 2932897`},
		{wire.Field{Kind: wire.Date64}, numbers[int64](86_400_000, 1), `"1970-01-02" "1970-01-01T00:00:00.001"`},
		{wire.Field{Kind: wire.Time32, Unit: wire.Millisecond}, numbers[int32](3_723_004, 86_400_000, -1), `"01:02:03.004" 86400000 -1`},
		{wire.Field{Kind: wire.Timestamp, Unit: wire.Nanosecond}, numbers[int64](-1, math.MinInt64), `"1969-12-31T23:59:59.999999999" "1677-09-21T00:12:43.145224192"`},
		{wire.Field{Kind: wire.Timestamp, TimeZone: "Asia/Tokyo"}, numbers[int64](60, math.MaxInt64), `"1970-01-01T00:01:00Z" "9223372036854775807"`},
		{wire.Field{Kind: wire.Duration, Unit: wire.Microsecond}, numbers[int64](-90), `"-90us"`},
		{wire.Field{Kind: wire.IntervalYearMonth}, numbers[int32](-14), `{"months":-14}`},
		{wire.Field{Kind: wire.IntervalDayTime}, texts("\x01\x00\x00\x00\xfe\xff\xff\xff"), `{"days":1,"milliseconds":-2}`},
		{wire.Field{Kind: wire.IntervalMonthDayNano}, texts("\x01\x00\x00\x00\x02" + zeros[:10] + "\x40"), `{"months":1,"days":2,"nanoseconds":"4611686018427387904"}`},
		{wire.Field{Kind: wire.Binary}, texts("", "\x00\xff"), `"" "AP8="`},
		{wire.Field{Kind: wire.StringView}, texts(`"\`, "\x00\x7f\u2028é", "\xe9"), `"\"\\" "\u0000\u007f\u2028é" {"base64":"6Q=="}`},
	} {
		var out bytes.Buffer
		b := column(t, test.field, test.set)
		fixture.Must(t, NewJSONLines(&out, b.Schema()).Print(b))
		want := `{"v":` + strings.ReplaceAll(test.want, " ", "}\n"+`{"v":`) + "}\n"
		if out.String() != want {
			t.Errorf("%v: got\n%swant\n%s", test.field.Kind, &out, want)
		}
	}
}

func tableOf(t *testing.T, b *wire.Batch, maxWidth int) string {
	var out bytes.Buffer
	table := NewTable(&out, b.Schema(), maxWidth)
	fixture.Must(t, table.Print(b))
	fixture.Must(t, table.Flush())
	return out.String()
}

func TestTableCutsBetweenCharacters(t *testing.T) {
	b := column(t, wire.Field{Kind: wire.String}, texts("abcd", "abcde", "日本語", "e\u0301e\u0301e\u0301e\u0301e", strings.Repeat("x", 1<<20)))
	if got, want := tableOf(t, b, 4), "v\nabcd\nabc…\n日…\ne\u0301e\u0301e\u0301…\nxxx…\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTableSpellsOnlyTheStartOfAHugeValue(t *testing.T) {
	f := wire.Field{Kind: wire.List, Children: []wire.Field{{Name: "item", Kind: wire.Null, Nullable: true}}}
	b := column(t, f, func(c wire.ColumnBuilder) int {
		wire.SetOffsets(c, []int32{0, 1 << 30})
		c.Child(0).SetLen(1 << 30)
		return 1
	})
	if got, want := tableOf(t, b, 12), "v\n[null,null,…\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestGridHoldsOnlyOnePage(t *testing.T) {
	var out bytes.Buffer
	grid := NewGrid(&out, Right)
	for range pageRows + 1 {
		fixture.Must(t, grid.Row("x"))
	}
	if got := bytes.Count(out.Bytes(), []byte("\n")); got != pageRows {
		t.Errorf("%d rows are written before Flush, want %d", got, pageRows)
	}
}

func TestRepeatedNamesGetFreeKeys(t *testing.T) {
	keys := objectKeys([]wire.Field{{Name: "a"}, {Name: "a"}, {Name: "a_2"}, {Name: "a"}})
	if got, want := strings.Join(keys, ""), `"a":"a_3":"a_2":"a_4":`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
