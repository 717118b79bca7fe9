// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

// irregularitiesOf returns the text of each one in a stream.
func irregularitiesOf(t *testing.T, stream []byte) (texts []string) {
	t.Helper()
	s, err := wire.NewReader(bytes.NewReader(stream), wire.ReadConfig{}).Schema()
	fixture.Must(t, err)
	found := s.Irregularities()
	for _, m := range messagesOf(stream) {
		found = append(found, s.IrregularitiesIn(&m)...)
	}
	for _, broken := range found {
		texts = append(texts, broken.Err.Error())
	}
	return texts
}

func TestOurOwnOutputIsRegular(t *testing.T) {
	for _, in := range fixture.Corpus(t, "valid") {
		batches, err := readAll(in.Data, wire.ReadConfig{})
		if err != nil || len(batches) == 0 {
			continue
		}
		for _, codec := range []wire.Codec{wire.Uncompressed, wire.LZ4} {
			if found := irregularitiesOf(t, written(t, wire.WriteConfig{Codec: codec}, batches...)); found != nil {
				t.Errorf("%s with %v: %q", in.Name, codec, found)
			}
		}
	}
}

func TestNullableMapKeysAndEntriesAreIrregular(t *testing.T) {
	for _, nullable := range []struct{ entries, keys bool }{{}, {entries: true}, {keys: true}} {
		pair := []wire.Field{{Name: "key", Kind: wire.String, Nullable: nullable.keys}, {Name: "value", Kind: wire.Int8, Nullable: true}}
		entries := wire.Field{Name: "entries", Kind: wire.Struct, Nullable: nullable.entries, Children: pair}
		s := schemaOf(t, wire.Field{Name: "m", Kind: wire.Map, Children: []wire.Field{entries}})
		want := ""
		if nullable.entries || nullable.keys {
			want = `arrowwire: column "m": the entries and the keys of a map cannot be nullable`
		}
		wantEqual(t, "what is irregular", strings.Join(irregularitiesOf(t, wire.AppendSchema(nil, s)), "; "), want)
	}
}

func TestIrregularitiesCostWhatTheirSchemaDoes(t *testing.T) {
	children := slices.Repeat([]wire.Field{{Name: "\xff", Kind: wire.Int8}}, 2000)
	s := schemaOf(t, wire.Field{Name: strings.Repeat("n", 50_000), Kind: wire.Struct, Children: children})
	var found []wire.Irregularity
	if used := fixture.Allocated(func() { found = s.Irregularities() }); len(found) != len(children) || used > 4<<20 {
		t.Fatalf("%d irregularities took %d bytes", len(found), used)
	}
	wantEqual(t, "the path", found[0].Err.Column, "..."+strings.Repeat("n", 254)+".\xff")
}
