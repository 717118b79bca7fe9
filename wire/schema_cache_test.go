// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"bytes"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/arrowwire/arrowwire/internal/cache"
	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/internal/workload"
	"github.com/arrowwire/arrowwire/wire"
)

func TestASchemaOwnsItsStrings(t *testing.T) {
	borrowed := []byte("mine")
	describe := func(text string) ([]wire.Field, []wire.KeyValue) {
		metadata := []wire.KeyValue{{Key: text, Value: text}}
		child := wire.Field{Name: text, Kind: wire.Timestamp, TimeZone: text, Metadata: metadata}
		return []wire.Field{fieldOf(text, wire.Struct, child)}, metadata
	}
	s, err := wire.NewSchema(describe(mem.String(borrowed)))
	fixture.Must(t, err)
	copy(borrowed, "XXXX")
	fields, metadata := describe("mine")
	if !s.Fields()[0].Equal(&fields[0]) || !slices.Equal(s.Metadata(), metadata) {
		t.Errorf("got %v, with %v", s, s.Metadata())
	}
}

func TestAProjectionOwnsItsNames(t *testing.T) {
	stream := workload.Ticks(wire.Uncompressed, 1, 8)
	wantColumn := func(r *wire.Reader, want string) {
		t.Helper()
		r.ResetBytes(stream)
		s, err := r.Schema()
		fixture.Must(t, err)
		if got := s.Fields()[0].Name; got != want {
			t.Errorf("got column %q, want %q", got, want)
		}
	}
	borrowed := []byte("kind")
	cfg := wire.ReadConfig{Columns: []string{mem.String(borrowed)}}
	used, unused := wire.NewReader(nil, cfg), wire.NewReader(nil, cfg)
	wantColumn(used, "kind")
	copy(borrowed, "note")
	wantColumn(wire.NewReader(nil, cfg), "note")
	cfg.Columns[0] = "seq"
	wantColumn(used, "kind")
	wantColumn(unused, "kind")

	// One decoder's copy of its names is overwritten by the next Configure.
	var d wire.Decoder
	for _, name := range []string{"price", "symbol", "kind", "note", "price"} {
		d.Configure(wire.ReadConfig{Columns: []string{name}})
		s, err := d.ReadSchema(&failingSource{messages: messagesOf(stream)})
		if err != nil || s.Fields()[0].Name != name {
			t.Errorf("asked for %q, and got %v, %v", name, s, err)
		}
	}
}

// Appending to what a shared schema returns must not reach its other holders.
func TestASchemasSlicesHaveNoSpareCapacity(t *testing.T) {
	var check func(fields []wire.Field, metadata []wire.KeyValue)
	check = func(fields []wire.Field, metadata []wire.KeyValue) {
		if cap(fields) > len(fields) || cap(metadata) > len(metadata) {
			t.Errorf("there is room after %v, or after %v", fields, metadata)
		}
		for _, f := range fields {
			if cap(f.TypeIDs) > len(f.TypeIDs) {
				t.Errorf("there is room after the tags of %v", f)
			}
			check(f.Children, f.Metadata)
		}
	}
	fields := tripFields("")
	fields[0].Metadata = make([]wire.KeyValue, 3, 9)
	made, err := wire.NewSchema(fields, fields[0].Metadata)
	fixture.Must(t, err)
	for _, s := range []*wire.Schema{made, readSchema(t, wire.AppendSchema(nil, made), nil)} {
		check(s.Fields(), s.Metadata())
		if message := s.Payload().Metadata; cap(message) > len(message) {
			t.Error("there is room after the message")
		}
	}
}

func readSchema(t *testing.T, stream []byte, columns []string) *wire.Schema {
	t.Helper()
	s, err := wire.NewReader(bytes.NewReader(stream), wire.ReadConfig{Columns: columns}).Schema()
	fixture.Must(t, err)
	return s
}

// numbered returns n copies of a field, and their names.
func numbered(f wire.Field, n int) (fields []wire.Field, names []string) {
	prefix := f.Name
	for i := range n {
		f.Name = fmt.Sprint(prefix, i)
		fields = append(fields, f)
		names = append(names, f.Name)
	}
	return fields, names
}

// useFully makes a schema compile all that it ever will.
func useFully(s *wire.Schema) *wire.Schema {
	wire.NewBuilder(s)
	s.Payload()
	return s
}

func TestFootprintCoversWhatASchemaKeepsAlive(t *testing.T) {
	if testing.Short() {
		t.Skip("measuring the heap takes a while")
	}
	defer wire.EmptySchemaCache()
	for _, f := range []wire.Field{
		{Name: "plain", Kind: wire.String, Nullable: true},
		{Name: strings.Repeat("long", 300), Kind: wire.Timestamp, TimeZone: "UTC"},
		{Name: "tagged", Kind: wire.Int8, Metadata: make([]wire.KeyValue, 9)},
		{Name: "encoded", Kind: wire.String, Dictionary: wire.Dictionary{Index: wire.Int8}},
		fieldOf("union", wire.DenseUnion, fieldOf("", wire.Decimal128)),
	} {
		fields, names := numbered(f, 1100)
		stream := wire.AppendSchema(nil, schemaOf(t, fields...))
		for how, get := range map[string]func() *wire.Schema{
			"made": func() *wire.Schema { return useFully(schemaOf(t, fields...)) },
			"projected": func() *wire.Schema {
				useFully(readSchema(t, stream, nil))
				return useFully(readSchema(t, stream, names[1:]))
			},
		} {
			wire.EmptySchemaCache()
			before := fixture.Live()
			s := get()
			if held := fixture.Live() - before; held > int64(s.Footprint()) {
				t.Errorf("%.9s, %s: %d bytes are held, and the footprint is %d", f.Name, how, held, s.Footprint())
			}
		}
		runtime.KeepAlive(stream)
	}
}

func TestTheCachesBoundCountsProjections(t *testing.T) {
	if testing.Short() {
		t.Skip("filling the cache takes a while")
	}
	wire.EmptySchemaCache()
	defer wire.EmptySchemaCache()
	before := fixture.Live()
	for i := range 25 {
		fields, names := numbered(fieldOf(fmt.Sprint("flood", i, "_"), wire.Int8), 1000)
		stream := wire.AppendSchema(nil, schemaOf(t, fields...))
		for skipped := range 8 {
			useFully(readSchema(t, stream, names[skipped/2:])) // twice, to be let in
		}
	}
	if held := fixture.Live() - before; held > cache.MaxBytes {
		t.Errorf("%d bytes are held", held)
	}
}
