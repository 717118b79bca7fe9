// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package conformance

import (
	"bytes"
	"fmt"
	"io"
	"reflect"

	"github.com/arrowwire/arrowwire/rowio"
	"github.com/arrowwire/arrowwire/wire"
)

// This file is the turn that the tenants of tenants_test.go take at rowio.Write and
// rowio.Read. They all use the same types, and so the same pools.

type tenantRow struct {
	Plain   string
	View    *string `arrow:",view"`
	Encoded string  `arrow:",dict"`
	Fixed   *[5]byte
	List    [][]byte
	Map     map[string]string
}

// structs returns the request's rows, whose text comes from the given function.
func (r request) structs(text func(string) string) []tenantRow {
	rows := make([]tenantRow, r.rows)
	for i := range rows {
		value := func(column int) string { return text(r.value(r.batches, column, i)) }
		rows[i] = tenantRow{
			Plain:   value(plainColumn),
			Encoded: value(encodedColumn),
			List:    [][]byte{[]byte(r.mark)},
			Map:     map[string]string{text(r.mark): text(r.mark)},
		}
		// A null lies where another tenant's value may have.
		if (i+r.variant)%2 == 0 {
			rows[i].View = new(value(viewColumn))
			rows[i].Fixed = (*[5]byte)([]byte(r.mark))
		}
	}
	return rows
}

func (t *tenant) passRows(r request) error {
	l := newLoan()
	var out bytes.Buffer
	err := rowio.Write(struct{ io.Writer }{&out}, r.structs(l.text), wire.WriteConfig{Codec: r.codec, File: r.file})
	l.end()
	if err != nil {
		return err
	}
	t.keep(r, out.Bytes())
	got, err := readRows[tenantRow](out.Bytes())
	if err != nil {
		return err
	}
	if want := r.structs(func(text string) string { return text }); !reflect.DeepEqual(got, want) {
		return fmt.Errorf("%+v:\ngot  %+v\nwant %+v", r, got, want)
	}

	// Here the names of columns have marks too, and become keys.
	data, err := r.writeByWire()
	if err != nil {
		return err
	}
	records, err := readRows[map[string]any](data)
	t.rows = append(t.rows, got, records)
	return err
}

// readRows takes its input back before it returns.
func readRows[T any](data []byte) (rows []T, _ error) {
	data = bytes.Clone(data)
	defer takeBack(data)
	for row, err := range rowio.Read[T](bytes.NewReader(data)) {
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}
