// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package convert

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/input"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

// A dictionary keeps its generation only if it is neither copied nor compared again.
func TestOnlyTheReplacedDictionaryStartsAfresh(t *testing.T) {
	indexes := wire.Dictionary{Index: wire.Int8}
	schema, err := wire.NewSchema([]wire.Field{
		{Name: "kept", Kind: wire.String, Dictionary: indexes},
		{Name: "replaced", Kind: wire.String, Dictionary: indexes},
	}, nil)
	fixture.Must(t, err)
	var stream bytes.Buffer
	w, builder := wire.NewWriter(&stream, schema, wire.WriteConfig{}), wire.NewBuilder(schema)
	for i := range 300 { // more values than the indexes could reach, if they piled up
		for column, value := range []string{"always", fmt.Sprint(i)} {
			wire.SetValues(builder.Column(column), []int8{0, 0})
			builder.Column(column).Dictionary().SetStrings([]string{value})
		}
		b, err := builder.Batch(2, wire.CheckFull)
		fixture.Must(t, err)
		fixture.Must(t, w.Write(b))
	}

	generations := map[uint64]int{}
	r := &rebatcher{
		job: &Job{BatchRows: 3},
		src: &source{in: input.FromBytes(nil), first: &input.Part{Schema: schema}},
		emit: func(b *wire.Batch) error {
			generations[b.Column(0).Dictionary().Generation()]++
			if n := b.Column(1).Dictionary().Len(); n > 2 {
				t.Fatalf("the replaced dictionary has grown to %d values", n)
			}
			return nil
		},
	}
	for b, err := range wire.NewReader(&stream, wire.ReadConfig{}).All() {
		fixture.Must(t, err)
		fixture.Must(t, r.add(b))
	}
	if len(generations) != 1 {
		t.Errorf("the kept dictionary went through %d generations", len(generations))
	}
}
