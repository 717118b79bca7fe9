// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/arrowwire/arrowwire/wire"
)

// exporter is the working state of a writer. It presents arrow-go's batches as
// wire's, without a copy. It is pooled, so a new writer starts warm.
type exporter struct {
	schemas  schemaExporter
	schema   *wire.Schema
	builder  wire.Builder
	buffers  [][]byte
	metadata []wire.KeyValue
	// bare leaves dictionaries empty, for when only the batch's message is wanted.
	bare bool

	writer  wire.Writer  // for an io.Writer
	encoder wire.Encoder // for payloads
}

var exporters = sync.Pool{New: func() any { return new(exporter) }}

func newExporter(s *arrow.Schema) (*exporter, error) {
	ex := exporters.Get().(*exporter)
	var err error
	if ex.schema, err = ex.schemas.schema(s); err != nil {
		exporters.Put(ex)
		return nil, err
	}
	if ex.schema != ex.builder.Schema() {
		ex.builder.Reset(ex.schema)
	}
	return ex, nil
}

// free lets go of all that the caller gave, and pools the exporter.
func (ex *exporter) free() {
	ex.builder.Reset(ex.schema)
	ex.writer.Reset(nil, nil)
	ex.encoder.Reset(nil, wire.WriteConfig{})
	clear(ex.buffers[:cap(ex.buffers)])
	clear(ex.metadata)
	ex.bare = false
	exporters.Put(ex)
}

// batch returns a view of rec, which is valid until the next call.
func (ex *exporter) batch(rec arrow.RecordBatch) (*wire.Batch, error) {
	fields, columns, rows := ex.schema.Fields(), rec.Columns(), int(rec.NumRows())
	// arrow-go lets a batch without rows have no columns either.
	if len(columns) != len(fields) && (len(columns) > 0 || rows > 0) {
		return nil, invalidf("the batch has %d columns, and its schema has %d", len(columns), len(fields))
	}
	for i := range fields {
		var data arrow.ArrayData
		if len(columns) > 0 {
			if columns[i] == nil {
				return nil, invalid(fields[i].Name, errors.New("the column is nil"))
			}
			data = columns[i].Data()
		}
		if !ex.column(ex.builder.Column(i), &fields[i], data, rows, false) {
			return nil, invalid(fields[i].Name, fmt.Errorf("an array of the column, %q, is not of the schema's type", data.DataType()))
		}
	}
	ex.metadata = ex.metadata[:0]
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

// column sets at most rows rows of to, and reports whether data is of f's type.
// values selects the dictionary's side of an encoded field.
func (ex *exporter) column(to wire.ColumnBuilder, f *wire.Field, data arrow.ArrayData, rows int, values bool) bool {
	encoded := f.Dictionary.Index != 0 && !values
	var children []arrow.ArrayData
	var dictionary arrow.ArrayData
	if concrete, ok := data.(*array.Data); data == nil || ok && concrete == nil {
		to.SetBuffers(0, 0, 0)
		children = make([]arrow.ArrayData, len(f.Children))
	} else {
		t, want := storageOf(data.DataType()), f.Kind
		if d, ok := t.(*arrow.DictionaryType); ok && encoded {
			t, want = d.IndexType, f.Dictionary.Index
			if !ex.bare {
				dictionary = data.Dictionary()
			}
		} else if encoded {
			return false
		}
		if kindOfType(t) != want {
			return false
		}
		ex.setBuffers(to, data, rows)
		children = data.Children()
	}
	if encoded {
		return ex.column(to.Dictionary(), f, dictionary, math.MaxInt, true)
	}
	ok := len(children) >= len(f.Children)
	for i := 0; ok && i < len(f.Children); i++ {
		ok = ex.column(to.Child(i), &f.Children[i], children[i], math.MaxInt, false)
	}
	return ok
}

func (ex *exporter) setBuffers(to wire.ColumnBuilder, data arrow.ArrayData, rows int) {
	buffers := ex.buffers[:0]
	for _, b := range data.Buffers() {
		if b == nil {
			buffers = append(buffers, nil)
		} else {
			buffers = append(buffers, b.Bytes())
		}
	}
	ex.buffers = buffers
	n, nulls := data.Len(), data.NullN()
	if n > rows { // arrow-go lets a column be longer than its batch
		n, nulls = rows, array.UnknownNullCount
	}
	to.SetBuffers(n, data.Offset(), nulls, buffers...)
}
