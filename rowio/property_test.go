// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

// leaf is a type without children, and the tag options that suit it.
type leaf struct {
	typ     reflect.Type
	options []string
}

func leafOf[T any](options ...string) leaf {
	return leaf{typ: reflect.TypeFor[T](), options: append(options, "")}
}

var leaves = []leaf{
	leafOf[bool](), leafOf[int8](), leafOf[uint16](), leafOf[int32]("dict"), leafOf[int](), leafOf[uint64](),
	leafOf[float32](), leafOf[float64](), leafOf[string]("dict", "view", "large"), leafOf[[]byte]("dict", "view", "large"),
	leafOf[[5]byte](), leafOf[time.Time]("timestamp(us)"), leafOf[time.Duration](), leafOf[sql.Null[string]](), leafOf[sql.NullTime](),
}

type generator struct{ *rand.Rand }

func (g generator) structType(depth int) reflect.Type {
	fields := make([]reflect.StructField, 1+g.IntN(4))
	for i := range fields {
		typ, option := g.fieldType(depth)
		fields[i] = reflect.StructField{Name: fmt.Sprint("F", i), Type: typ}
		if option != "" {
			fields[i].Tag = reflect.StructTag(`arrow:",` + option + `"`)
		}
	}
	return reflect.StructOf(fields)
}

func (g generator) fieldType(depth int) (_ reflect.Type, option string) {
	if depth == 0 || g.IntN(3) == 0 {
		l := leaves[g.IntN(len(leaves))]
		return l.typ, l.options[g.IntN(len(l.options))]
	}
	item, option := g.fieldType(depth - 1)
	switch g.IntN(5) {
	case 0:
		return reflect.SliceOf(item), ""
	case 1:
		return reflect.ArrayOf(1+g.IntN(3), item), ""
	case 2:
		return reflect.MapOf(reflect.TypeFor[string](), item), ""
	case 3:
		if item.Kind() == reflect.Pointer || item.PkgPath() == "database/sql" {
			return item, option
		}
		return reflect.PointerTo(item), option
	}
	return g.structType(depth - 1), ""
}

// fill gives v a value that comes back as it is: no nil slice or map, and times in UTC.
func (g generator) fill(v reflect.Value) {
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.UnixMicro(g.Int64N(1<<52) - 1<<51).UTC()))
	case v.Type().PkgPath() == "database/sql":
		if g.IntN(3) > 0 {
			g.fill(v.Field(0))
			v.Field(1).SetBool(true)
		}
	case kind == reflect.Bool:
		v.SetBool(g.IntN(2) == 0)
	case v.CanInt():
		v.SetInt(int64(g.Uint64()) >> g.IntN(64))
	case v.CanUint():
		v.SetUint(g.Uint64())
	case v.CanFloat():
		v.SetFloat(g.NormFloat64())
	case kind == reflect.String:
		v.SetString(strings.Repeat(string(rune('w'+g.IntN(40))), g.IntN(20)))
	case kind == reflect.Pointer:
		if g.IntN(3) > 0 {
			v.Set(reflect.New(v.Type().Elem()))
			g.fill(v.Elem())
		}
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			g.fill(field)
		}
	case kind == reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for i := range g.IntN(4) {
			value := reflect.New(v.Type().Elem()).Elem()
			g.fill(value)
			v.SetMapIndex(reflect.ValueOf(fmt.Sprint(i*7)), value)
		}
	default:
		if kind == reflect.Slice {
			n := g.IntN(4)
			v.Set(reflect.MakeSlice(v.Type(), n, n))
		}
		for i := range v.Len() {
			g.fill(v.Index(i))
		}
	}
}

// The generic Encoder and Decoder cannot take a type made at run time, so this
// drives their plans as they do.
func TestGeneratedTypesComeBack(t *testing.T) {
	seeds := 400
	if testing.Short() {
		seeds = 40
	}
	for seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := generator{rand.New(rand.NewPCG(uint64(seed), 0))}
			typ := g.structType(3)
			t.Log(typ)
			encoder, err := newEncodePlan(typ, EncodeConfig{})
			must(t, err)
			decoder, err := newDecodePlan(typ, DecodeConfig{Borrow: seed%2 == 0})
			must(t, err)
			for _, n := range []int{2*blockRows + 9, 0, 1, 40} {
				rows := reflect.MakeSlice(reflect.SliceOf(typ), n, n)
				for i := range n {
					g.fill(rows.Index(i))
				}
				b := throughBytes(t, encoder, rows)
				from := g.IntN(n/2 + 1)
				got, want := decodeValues(t, decoder, b.Slice(from, n), rows.Type()), rows.Slice(from, n)
				if !reflect.DeepEqual(got.Interface(), want.Interface()) {
					t.Fatalf("rows %d to %d differ", from, n)
				}
			}
		})
	}
}

func must(t *testing.T, err *Error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// throughBytes encodes rows, writes them, and reads them with every check.
func throughBytes(t *testing.T, p *encodePlan, rows reflect.Value) *wire.Batch {
	p.top.clear()
	// A part of the rows is written, taken back and written again.
	all := stridedOfSlice(rows)
	kept := rows.Len() / 3
	must(t, p.write(all.part(0, kept)))
	marks := p.top.appendMarks(nil)
	p.markDictionaries()
	must(t, p.write(all))
	p.top.rewind(marks)
	p.rewindDictionaries()
	must(t, p.write(all.from(kept)))
	b, err := p.batch()
	fixture.Must(t, err)
	data, err := wire.AppendBatch(wire.AppendSchema(nil, b.Schema()), b, wire.WriteConfig{})
	fixture.Must(t, err)
	r := wire.NewReader(nil, wire.ReadConfig{Check: wire.CheckFull})
	r.ResetBytes(data)
	if !r.Next() {
		t.Fatal(r.Err())
	}
	return r.Batch()
}

func decodeValues(t *testing.T, p *decodePlan, b *wire.Batch, sliceType reflect.Type) reflect.Value {
	defer p.clear()
	must(t, p.begin(b))
	must(t, p.measure(0, b.Len(), defaultMemoryLimit))
	p.memory.allocate()
	rows := reflect.MakeSlice(sliceType, b.Len(), b.Len())
	for from := 0; from < b.Len(); from += blockRows {
		must(t, p.readBlock(from, stridedOfSlice(rows).part(from, min(blockRows, b.Len()-from))))
	}
	return rows
}
