// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/arrowwire/arrowwire/wire"
)

// exporter presents arrow-go's batches as wire's, without a copy.
type exporter struct {
	schemas  schemaExporter
	schema   *wire.Schema
	builder  wire.Builder
	buffers  [][]byte // scratch for a view column's
	metadata []wire.KeyValue
	// skipDictionaries leaves them empty, for when only the batch's message is wanted.
	skipDictionaries bool
}

// open readies the exporter for batches of s.
func (ex *exporter) open(s *arrow.Schema) error {
	exported, err := ex.schemas.schema(s)
	if err != nil {
		return err
	}
	ex.schema = exported
	if exported != ex.builder.Schema() {
		ex.builder.Reset(exported)
	}
	return nil
}

// batch returns a view of rec, which is valid until the next call.
func (ex *exporter) batch(rec arrow.RecordBatch) (*wire.Batch, error) {
	rows := int(rec.NumRows())
	if err := ex.columns(rec.Columns(), rows); err != nil {
		return nil, err
	}
	ex.dropMetadata()
	if annotated, ok := rec.(arrow.RecordBatchWithMetadata); ok {
		ex.metadata = exportMetadata(ex.metadata, annotated.Metadata())
	}
	ex.builder.SetMetadata(ex.metadata)
	b, err := ex.builder.Batch(rows, wire.CheckStructure)
	if err != nil {
		return nil, adapt(err)
	}
	return b, nil
}

// dropBatch lets go of all that the last batch pointed to.
func (ex *exporter) dropBatch() {
	ex.builder.Clear()
	ex.dropMetadata()
}

func (ex *exporter) dropMetadata() {
	clear(ex.metadata)
	ex.metadata = ex.metadata[:0]
}

func (ex *exporter) columns(columns []arrow.Array, rows int) error {
	fields := ex.schema.Fields()
	if len(columns) == 0 && rows <= 0 { // arrow-go lets a batch without rows have no columns
		for i := range fields {
			setEmpty(ex.builder.Column(i), &fields[i])
		}
		return nil
	}
	if len(columns) != len(fields) {
		return invalidf("the batch has %d columns, and its schema has %d", len(columns), len(fields))
	}
	for i, column := range columns {
		f := &fields[i]
		if column == nil {
			return invalid(f.Name, errors.New("the column is nil"))
		}
		data := column.Data()
		if !ex.column(ex.builder.Column(i), f, data, rows) {
			return invalid(f.Name, fmt.Errorf("an array of the column, %q, is not of the schema's type", data.DataType()))
		}
	}
	return nil
}

// allRows is the row limit of an array that its batch's length does not cut.
const allRows = math.MaxInt

// column sets at most maxRows rows of to, and reports whether from is of f's type.
func (ex *exporter) column(to wire.ColumnBuilder, f *wire.Field, from arrow.ArrayData, maxRows int) bool {
	if !isEncoded(f) {
		return ex.values(to, f, from, maxRows)
	}
	data, known := concreteData(from)
	if data == nil {
		setEmpty(to, f)
		return known
	}
	t, ok := storageOf(data.DataType()).(*arrow.DictionaryType)
	if !ok || kindOfType(t.IndexType) != f.Dictionary.Index {
		return false
	}
	ex.setBuffers(to, data, maxRows)
	if ex.skipDictionaries {
		setNoValues(to.Dictionary(), f)
		return true
	}
	return ex.values(to.Dictionary(), f, data.Dictionary(), allRows)
}

// values is column for f's values, which lie in the dictionary if it has one.
func (ex *exporter) values(to wire.ColumnBuilder, f *wire.Field, from arrow.ArrayData, maxRows int) bool {
	data, known := concreteData(from)
	if data == nil {
		setNoValues(to, f)
		return known
	}
	children := data.Children()
	if storageKind(data.DataType()) != f.Kind || len(children) < len(f.Children) {
		return false
	}
	ex.setBuffers(to, data, maxRows)
	for i := range f.Children {
		if !ex.column(to.Child(i), &f.Children[i], children[i], allRows) {
			return false
		}
	}
	return true
}

// concreteData returns the one type of data that arrow-go's arrays accept, whose
// accessors inline. It is nil for an absent array, and for one that is not known.
func concreteData(data arrow.ArrayData) (_ *array.Data, known bool) {
	concrete, ok := data.(*array.Data)
	return concrete, ok || data == nil
}

func setEmpty(to wire.ColumnBuilder, f *wire.Field) {
	if isEncoded(f) {
		to.SetBuffers(0, 0, 0)
		to = to.Dictionary()
	}
	setNoValues(to, f)
}

func setNoValues(to wire.ColumnBuilder, f *wire.Field) {
	to.SetBuffers(0, 0, 0)
	for i := range f.Children {
		setEmpty(to.Child(i), &f.Children[i])
	}
}

func (ex *exporter) setBuffers(to wire.ColumnBuilder, data *array.Data, maxRows int) {
	rows := data.Len()
	nulls := data.NullN()
	if rows > maxRows { // arrow-go lets a column be longer than its batch
		rows = maxRows
		nulls = array.UnknownNullCount
	}
	from := data.Buffers()
	var usual [usualBuffers][]byte
	buffers := usual[:]
	if len(from) > len(usual) {
		ex.buffers = slices.Grow(ex.buffers[:0], len(from))[:len(from)]
		buffers = ex.buffers
	}
	for i, b := range from {
		if b != nil {
			buffers[i] = b.Bytes()
		}
	}
	to.SetBuffers(rows, data.Offset(), nulls, buffers[:len(from)]...)
	if len(from) > len(usual) {
		clear(ex.buffers)
	}
}
