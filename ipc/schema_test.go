// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc_test

import (
	"bytes"
	"reflect"
	"runtime/debug"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/endian"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/internal/workload"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

// places is a set of the addresses at which a caller could edit something.
type places map[uintptr]reflect.Type

// add takes in all that v points to, but for the indexes of names, and for the fields of a
// schema, of which callers get only copies.
func (p places) add(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() && v.Type().Elem().Size() > 0 {
			p[v.Pointer()] = v.Type()
			p.add(v.Elem())
		}
	case reflect.Interface:
		p.add(v.Elem())
	case reflect.Struct:
		for _, field := range v.Fields() {
			p.add(field)
		}
	case reflect.Slice:
		if v.Len() > 0 && v.Type() != reflect.TypeFor[[]arrow.Field]() {
			p[v.Pointer()] = v.Type()
		}
		for i := range v.Len() {
			p.add(v.Index(i))
		}
	}
}

func (p places) addTypesOf(data arrow.ArrayData) {
	p.add(reflect.ValueOf(data.DataType()))
	for _, child := range data.Children() {
		p.addTypesOf(child)
	}
	if dictionary, _ := data.Dictionary().(*array.Data); dictionary != nil {
		p.addTypesOf(dictionary)
	}
}

func (p places) addBatch(b arrow.RecordBatch) {
	p.add(reflect.ValueOf(b.Schema()))
	for _, column := range b.Columns() {
		p.addTypesOf(column.Data())
	}
}

// eachWayToRead has a function for each way to get arrow-go's form of a stream.
var eachWayToRead = map[string]func(*testing.T, []byte, places){
	"reader": func(t *testing.T, data []byte, p places) { addStream(t, data, p) },
	"reuse":  func(t *testing.T, data []byte, p places) { addStream(t, data, p, ipc.WithReuse(true)) },
	"schema": func(t *testing.T, data []byte, p places) {
		s, err := ipc.DecodeSchema(data)
		fixture.Must(t, err)
		p.add(reflect.ValueOf(s))
	},
	"bridge": func(t *testing.T, data []byte, p places) {
		var bridge ipc.Bridge
		for b, err := range wire.NewReader(bytes.NewReader(data), wire.ReadConfig{}).All() {
			fixture.Must(t, err)
			batch, err := bridge.FromWire(b)
			fixture.Must(t, err)
			p.addBatch(batch)
			s, err := ipc.SchemaFromWire(b.Schema())
			fixture.Must(t, err)
			p.add(reflect.ValueOf(s))
		}
	},
}

func addStream(t *testing.T, data []byte, p places, opts ...ipc.Option) {
	r, err := ipc.NewReader(bytes.NewReader(data), opts...)
	fixture.Must(t, err)
	defer r.Release()
	for b, err := range r.All() {
		fixture.Must(t, err)
		p.addBatch(b)
	}
}

func TestReadersShareNothingThatCanBeEdited(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // so that no address is used twice
	global := places{}
	global.add(reflect.ValueOf(arrow.FixedWidthTypes))
	for _, in := range fixture.Corpus(t, "valid") {
		if fixture.IsFile(in.Data) || len(in.Data) > 1<<16 {
			continue
		}
		for name, read := range eachWayToRead {
			first, second := places{}, places{}
			read(t, in.Data, first)
			read(t, in.Data, second)
			for address, kind := range first {
				if second[address] != nil && global[address] == nil {
					t.Errorf("%s, %s: a %v is shared", in.Name, name, kind)
				}
			}
		}
	}
}

func TestEachArrayHasTheTypeThatItsSchemaHas(t *testing.T) {
	for _, b := range records(t, workload.Ticks(wire.Uncompressed, 2, 3)) {
		for i, column := range b.Columns() {
			if column.DataType() != b.Schema().Field(i).Type {
				t.Errorf("column %d has a type of its own", i)
			}
		}
	}
}

func TestRunEndsThatNameAnExtensionAreReadAsIntegers(t *testing.T) {
	opaque := []wire.KeyValue{
		{Key: ipc.ExtensionTypeKeyName, Value: "arrow.opaque"},
		{Key: ipc.ExtensionMetadataKeyName, Value: `{"type_name":"a","vendor_name":"b"}`},
	}
	children := []wire.Field{{Name: "run_ends", Kind: wire.Int32, Metadata: opaque}, {Name: "values", Kind: wire.Int64}}
	s, err := wire.NewSchema([]wire.Field{{Name: "runs", Kind: wire.RunEndEncoded, Children: children}}, nil)
	fixture.Must(t, err)
	builder := wire.NewBuilder(s)
	builder.Column(0).SetLen(3)
	wire.SetValues(builder.Column(0).Child(0), []int32{3})
	wire.SetValues(builder.Column(0).Child(1), []int64{7})
	b, err := builder.Batch(3, wire.CheckFull)
	fixture.Must(t, err)
	var stream bytes.Buffer
	w := wire.NewWriter(&stream, s, wire.WriteConfig{})
	fixture.Must(t, w.Write(b))
	fixture.Must(t, w.Close())

	if got := records(t, stream.Bytes())[0].Column(0).String(); got != "[{3 -> 7}]" {
		t.Errorf("got %s", got)
	}
}

func TestAnEditReachesNoOtherStream(t *testing.T) {
	data := workload.Ticks(wire.Uncompressed, 1, 1)
	zone := func(s *arrow.Schema) *string { return &s.Field(1).Type.(*arrow.TimestampType).TimeZone }
	shared, err := ipc.DecodeSchema(data, ipc.WithPrivateSchema(false))
	fixture.Must(t, err)
	if again, _ := ipc.DecodeSchema(data, ipc.WithPrivateSchema(false)); again != shared {
		t.Error("readers that ask to share do not")
	}
	*zone(shared) = "Asia/Tokyo"
	defer func() { *zone(shared) = "UTC" }()

	r, err := ipc.NewReader(bytes.NewReader(data))
	fixture.Must(t, err)
	for range 2 {
		if got := *zone(r.Schema()); got != "UTC" {
			t.Errorf("the zone is %s", got)
		}
		*zone(r.Schema()) = "Europe/Oslo"
		fixture.Must(t, r.Reset(bytes.NewReader(data)))
	}
}

func TestABridgeSeesASchemaThatWasEdited(t *testing.T) {
	batch := records(t, workload.Ticks(wire.Uncompressed, 1, 1))[0]
	var bridge ipc.Bridge
	for _, zone := range []string{"UTC", "Asia/Tokyo"} {
		batch.Schema().Field(1).Type.(*arrow.TimestampType).TimeZone = zone
		b, err := bridge.ToWire(batch)
		fixture.Must(t, err)
		if got := b.Column(1).Field().TimeZone; got != zone {
			t.Errorf("got %s, want %s", got, zone)
		}
	}
}

func TestARefusalNamesTheColumnAndTheDifference(t *testing.T) {
	i32, text := arrow.PrimitiveTypes.Int32, arrow.BinaryTypes.String
	visits := arrow.Field{Name: "visits", Type: i32, Nullable: true}
	stops := arrow.Field{Name: "stops", Type: arrow.ListOf(text)}
	unit := arrow.NewMetadata([]string{"unit"}, []string{"km"})
	schemaOf := func(fields ...arrow.Field) *arrow.Schema { return arrow.NewSchema(fields, nil) }
	for want, got := range map[string]*arrow.Schema{
		`column "visits" is nullable in the writer's schema, and not in the batch`:  schemaOf(arrow.Field{Name: "visits", Type: i32}, stops),
		`column "visits" is named "hits\n" in the batch`:                            schemaOf(arrow.Field{Name: "hits\n", Type: i32}, stops),
		`column "visits" has the type "utf8" in the batch, not "int32"`:             schemaOf(arrow.Field{Name: "visits", Type: text, Nullable: true}, stops),
		`column "visits" has the metadata ["unit": "km"] in the batch, not []`:      schemaOf(arrow.Field{Name: "visits", Type: i32, Nullable: true, Metadata: unit}, stops),
		`column "stops" has a field "item" that is nullable in the writer's schema`: schemaOf(visits, arrow.Field{Name: "stops", Type: arrow.ListOfNonNullable(text)}),
		`column "stops" is missing`:                                                 schemaOf(visits),
		`column "visits" is not expected`:                                           schemaOf(visits, stops, visits),
		`the byte order differs`:                                                    schemaOf(visits, stops).WithEndianness(endian.BigEndian),
	} {
		cfg, batch := ipc.Config{Schema: schemaOf(visits, stops)}, array.NewRecordBatch(got, nil, 0)
		file, err := cfg.NewFileWriter(new(bytes.Buffer))
		fixture.Must(t, err)
		want = "arrow/ipc: tried to write record batch with different schema: " + want
		wantError(t, cfg.NewWriter(new(bytes.Buffer)).Write(batch), arrow.ErrInvalid, want)
		wantError(t, file.Write(batch), wire.ErrInvalid, want)
	}
}
