// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/internal/workload"
	"github.com/arrowwire/arrowwire/wire"
)

func fieldOf(name string, kind wire.Kind, children ...wire.Field) wire.Field {
	return wire.Field{Name: name, Kind: kind, Children: children}
}

// tripFields has a field of each kind whose children's names mean nothing, and
// starts those names with prefix.
func tripFields(prefix string) []wire.Field {
	place := fieldOf(prefix+"item", wire.Struct, fieldOf("lat", wire.Float64), fieldOf("lon", wire.Float64))
	value := fieldOf(prefix+"value", wire.Struct, fieldOf("n", wire.Int8))
	return []wire.Field{
		{Name: "at", Kind: wire.Timestamp, Unit: wire.Millisecond, TimeZone: "UTC"},
		fieldOf("stops", wire.List, place),
		fieldOf("tags", wire.Map, fieldOf(prefix+"entries", wire.Struct, fieldOf(prefix+"key", wire.String), value)),
		fieldOf("zone", wire.RunEndEncoded, fieldOf(prefix+"ends", wire.Int32), fieldOf(prefix+"values", wire.Bool)),
		fieldOf("fare", wire.DenseUnion, fieldOf("cash", wire.Int32)),
	}
}

func TestCheckIgnoresOnlyTheNamesThatWritersChoose(t *testing.T) {
	want, renamed := schemaOf(t, tripFields("")...), schemaOf(t, tripFields("other_")...)
	fixture.AtMost(t, 0, "Check", func() { fixture.Must(t, want.Check(renamed)) })
	if want.Matches(renamed) {
		t.Error("Matches ignored the names too")
	}

	for text, change := range map[string]func(f []wire.Field){
		`arrowwire: different schema: field 1 is named "halts", not "stops"`:     func(f []wire.Field) { f[1].Name = "halts" },
		`"at": different schema: the type is timestamp(ms), not timestamp(ms, "`: func(f []wire.Field) { f[0].TimeZone = "" },
		`"at": different schema: the type is dictionary(`:                        func(f []wire.Field) { f[0].Dictionary.Index = wire.Int8 },
		`"stops": different schema: the type is large_list<`:                     func(f []wire.Field) { f[1].Kind = wire.LargeList },
		`"stops.item": different schema: the field is nullable`:                  func(f []wire.Field) { f[1].Children[0].Nullable = true },
		`"stops.item": different schema: field 1 is named "x", not "lon"`:        func(f []wire.Field) { f[1].Children[0].Children[1].Name = "x" },
		`"tags.entries.value": different schema: field "n" is missing`:           func(f []wire.Field) { f[2].Children[0].Children[1].Children = nil },
		`"fare": different schema: field 0 is named "card"`:                      func(f []wire.Field) { f[4].Children[0].Name = "card" },
	} {
		fields := tripFields("other_")
		change(fields)
		wantError(t, want.Check(schemaOf(t, fields...)), wire.ErrInvalid, text)
	}
	longer := schemaOf(t, slices.Concat(tripFields(""), []wire.Field{fieldOf("tip", wire.Int8)})...)
	wantError(t, want.Check(longer), wire.ErrInvalid, `field "tip" is not expected`)
	wantError(t, longer.Check(want), wire.ErrInvalid, `field "tip" is missing`)
	wantError(t, want.Check(want.AsBigEndian()), wire.ErrInvalid, "byte order")
	wantError(t, want.Check(nil), wire.ErrInvalid, "there is none")
}

func TestSchemasAndFieldsPrintReadably(t *testing.T) {
	item := wire.Field{Name: "größe", Kind: wire.Decimal128, Precision: 9, Scale: 2, Nullable: true}
	s := schemaOf(t,
		wire.Field{Name: "a b\x1b\u202e\xff", Kind: wire.Timestamp, TimeZone: "\n", Nullable: true},
		wire.Field{Kind: wire.FixedSizeList, Size: 2, Children: []wire.Field{item}},
		wire.Field{Name: "d", Kind: wire.String, Nullable: true, Dictionary: wire.Dictionary{Index: wire.Int8, Ordered: true}},
	)
	const want = `schema<"a b\x1b\u202e\xff": timestamp(s, "\n"), "": fixed_size_list(2)<größe: decimal128(9, 2)> not null, ` +
		`d: dictionary(string, int8 indexes, ordered)>`
	if got := fmt.Sprint(s); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if got := fmt.Sprint(item, &item); got != "größe: decimal128(9, 2) größe: decimal128(9, 2)" {
		t.Errorf("got %s", got)
	}
}

func TestAZeroDecoderWorks(t *testing.T) {
	var d wire.Decoder
	var last string
	for _, m := range messagesOf(workload.Tiny(wire.LZ4)) {
		b, err := d.Decode(&m)
		fixture.Must(t, err)
		if b != nil {
			last = b.Column(0).String(2)
		}
	}
	if last != "baz" {
		t.Errorf("got %q", last)
	}
}
