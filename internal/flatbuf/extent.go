// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package flatbuf

// Extent returns the part of the buffer that holds the schema and all that is
// read of it. Offsets are relative, so that part reads the same on its own.
//
// It returns the whole buffer for a schema that is damaged, nests deeper than
// maxDepth or shares tables without end, which parsing will then explain.
func (t Schema) Extent(maxDepth int) (from, to int) {
	if t.src == nil {
		return 0, 0
	}
	data := t.src.data
	w := extentWalk{src: NewSource(data), from: t.pos, tablesLeft: len(data) / 4}
	schema := Schema(w.src.TableAt(t.pos))
	w.table(Table(schema))
	w.keyValues(schema.Metadata())
	w.fields(schema.Fields(), maxDepth)
	if w.lost() {
		return 0, len(data)
	}
	return w.from, min(w.to, len(data))
}

// extentWalk widens a range over each object that it visits. Offsets lead only
// forward, so nothing but a vtable can lie before the first table.
type extentWalk struct {
	src        Source
	from, to   int
	tablesLeft int
}

func (w *extentWalk) lost() bool { return w.src.damaged || w.tablesLeft < 0 }

func (w *extentWalk) table(t Table) {
	if t.src == nil {
		return
	}
	w.tablesLeft--
	vtable := t.vtablePos()
	w.from = min(w.from, vtable)
	w.to = max(w.to, vtable+len(t.vtable))

	// The size that a vtable states is no help, as some builders share one vtable
	// among tables that differ in it.
	const firstSlot, widestField = 4, 8
	lastField := 0
	for slot := firstSlot; slot+1 < len(t.vtable) && slot < firstSlot+2*maxSlots; slot += 2 {
		lastField = max(lastField, int(t.vtable[slot])|int(t.vtable[slot+1])<<8)
	}
	w.to = max(w.to, t.pos+lastField+widestField)
}

// maxSlots is the most slots that are read of any table in a schema: those of a Field.
const maxSlots = 7

// inline takes in a string or a vector of scalars, which may be absent.
func (w *extentWalk) inline(content []byte) {
	if content != nil {
		w.to = max(w.to, w.src.positionOf(content)+len(content))
	}
}

func (w *extentWalk) vector(v tableVector) { w.to = max(w.to, v.start+4*v.n) }

func (w *extentWalk) keyValues(entries KeyValueVector) {
	w.vector(tableVector(entries))
	for i := 0; i < entries.Len() && !w.lost(); i++ {
		entry := entries.At(i)
		w.table(Table(entry))
		w.inline(entry.Key())
		w.inline(entry.Value())
	}
}

func (w *extentWalk) fields(fields FieldVector, depthLeft int) {
	w.vector(tableVector(fields))
	if fields.Len() > 0 && depthLeft == 0 {
		w.tablesLeft = -1
	}
	for i := 0; i < fields.Len() && !w.lost(); i++ {
		f := fields.At(i)
		w.table(Table(f))
		w.inline(f.Name())
		w.fieldType(f)
		w.keyValues(f.Metadata())
		w.fields(f.Children(), depthLeft-1)
	}
}

func (w *extentWalk) fieldType(f Field) {
	parameters, _ := f.Type()
	w.table(parameters)
	switch f.TypeType() {
	case TypeTimestamp:
		w.inline(Timestamp(parameters).TimeZone())
	case TypeUnion:
		w.inline(Union(parameters).TypeIDs())
	}
	if encoding, ok := f.Dictionary(); ok {
		index, _ := encoding.Index()
		w.table(Table(encoding))
		w.table(Table(index))
	}
}
