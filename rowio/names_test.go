// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio_test

import (
	"sync"
	"testing"

	"github.com/arrowwire/arrowwire/rowio"
	"github.com/arrowwire/arrowwire/wire"
)

func TestAnotherTagNamesWhatTheArrowTagDoesNot(t *testing.T) {
	type row struct {
		A int      `db:"a,omitempty,string"`
		B int      `db:"ignored" arrow:"b"`
		C chan int `db:"-"`
		D int      `db:"-,"`
		E int      `db:",omitempty"`
		F struct {
			G int `db:"g"`
		} `db:"f"`
		audit `db:",inline"`
	}
	rows := []row{{A: 1, B: 2, D: 3, E: 4}}
	data := mustEncode(t, rowio.EncodeConfig{Tag: "db"}, rows...)
	want := map[string]any{"a": int64(1), "b": int64(2), "-": int64(3), "E": int64(4), "f": map[string]any{"g": int64(0)}, "Author": ""}
	wantEqual(t, mustRead[map[string]any](t, data)[0], want)
	wantEqual(t, mustDecode[row](t, rowio.DecodeConfig{Tag: "db"}, data), rows)
	refusesType[row](t, `arrow:"-"`)
}

// named returns one row of columns with these names, which hold 1, 2, 3 and so on.
func named(t *testing.T, names ...string) []byte {
	var fields []wire.Field
	var row []any
	for i, name := range names {
		fields = append(fields, wire.Field{Name: name, Kind: wire.Int64})
		row = append(row, i+1)
	}
	return mustEncode(t, rowio.EncodeConfig{Schema: schemaOf(t, fields...)}, row)
}

func TestFoldNamesIgnoresCaseAndUnderscores(t *testing.T) {
	fold := rowio.DecodeConfig{FoldNames: true}
	type user struct{ UserID int }
	wantEqual(t, mustDecode[user](t, fold, named(t, "other", "user_id")), []user{{UserID: 2}})
	wantEqual(t, mustDecode[user](t, fold, named(t, "user_id", "UserID", "userid")), []user{{UserID: 2}})
	wantError(t, errOf(decode[user](fold, named(t, "user_id", "userid"))), wire.ErrInvalid, `"user_id"`, `"userid"`)

	type twins struct{ Key, KEY int }
	wantEqual(t, mustDecode[twins](t, fold, named(t, "key", "Key")), []twins{{Key: 2, KEY: 1}})
	wantError(t, errOf(decode[twins](fold, named(t, "key"))), wire.ErrInvalid, "both")
	wantEqual(t, mustDecode[twins](t, rowio.DecodeConfig{Lenient: true}, named(t, "Key")), []twins{{Key: 1}})

	type sent struct {
		N int `arrow:"user_id"`
	}
	nested := write(t, []one[[]sent]{{V: []sent{{N: 7}}}}, wire.WriteConfig{File: true})
	wantEqual(t, mustDecode[struct{ V []user }](t, fold, nested)[0].V, []user{{UserID: 7}})
	for _, cfg := range []rowio.DecodeConfig{{}, {Lenient: true}} {
		wantError(t, errOf(decode[user](cfg, named(t, "user_id"))), wire.ErrInvalid, "FoldNames", `"user_id"`)
		wantError(t, errOf(decode[one[[]user]](cfg, nested)), wire.ErrInvalid, "FoldNames")
	}
	wantEqual(t, mustDecode[user](t, rowio.DecodeConfig{Lenient: true}, named(t, "other")), []user{{}})
}

func TestNoEmbeddedFieldVanishes(t *testing.T) {
	type (
		Order    struct{ ID, Total int }
		Customer struct{ ID, Age int }
		marker   struct{}
	)
	refusesType[struct {
		Order
		Customer
	}](t, "Order.ID and Customer.ID")
	type price struct {
		ID int
		money
	}
	refusesType[price](t, "no exported field")
	// It has money's text methods, which know nothing of its ID.
	refusesType[one[price]](t, "no exported field")

	type settled struct {
		ID int
		Order
		Customer
		marker
		sync.Mutex
	}
	data := write(t, []*settled{{ID: 1, marker: marker{}}}, wire.WriteConfig{})
	wantEqual(t, mustRead[map[string]any](t, data)[0], map[string]any{"ID": int64(1), "Total": int64(0), "Age": int64(0)})
}
