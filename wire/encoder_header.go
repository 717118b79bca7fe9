// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"github.com/arrowwire/arrowwire/internal/flatbuf"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// header is the metadata of a batch or dictionary message. From one message to
// the next only its numbers change, so it is built once and then patched.
type header struct {
	shape    headerShape
	metadata []byte // empty until built

	// These alias metadata. A number that is zero is left out, and has no place.
	rows, bodySize flatbuf.Int64Vector
	nodes          flatbuf.FieldNodeVector
	buffers        flatbuf.BufferVector
	variadic       flatbuf.Int64Vector
}

// headerShape is all that decides where a header's bytes lie.
type headerShape struct {
	nodes, buffers, variadic int
	dictionaryID             int64
	kind                     MessageKind
	codec                    Codec
	delta, hasRows, hasBody  bool
	custom                   bool
}

// equals is ==, without the wide loads that would stall on fields that were just set.
func (s *headerShape) equals(t *headerShape) bool {
	return s.nodes == t.nodes && s.buffers == t.buffers && s.variadic == t.variadic &&
		s.dictionaryID == t.dictionaryID && s.kind == t.kind && s.codec == t.codec &&
		s.delta == t.delta && s.hasRows == t.hasRows && s.hasBody == t.hasBody && s.custom == t.custom
}

func (h *header) build(m *metadataBuilder, shape headerShape, custom []KeyValue) {
	m.reset()
	nodes := m.zeros(flatbuf.FieldNodeSize, shape.nodes)
	buffers := m.zeros(flatbuf.BufferSize, shape.buffers)
	var compression, variadic ref
	if shape.codec != Uncompressed {
		compression = flatbuf.BuildBodyCompression(m.b).Codec(flatbuf.Codec(shape.codec.format())).End()
	}
	if shape.variadic > 0 {
		variadic = m.zeros(8, shape.variadic)
	}
	batch := flatbuf.BuildRecordBatch(m.b).Length(placeholder(shape.hasRows))
	rowsAt := m.b.Offset()
	table := batch.Nodes(nodes).Buffers(buffers).VariadicCounts(variadic).Compression(compression).End()
	if shape.kind == DictionaryMessage {
		table = flatbuf.BuildDictionaryBatch(m.b).ID(shape.dictionaryID).Data(table).Delta(shape.delta).End()
	}
	finished, bodySizeAt := m.message(shape.kind, table, placeholder(shape.hasBody), custom)

	b := resize(h.metadata, len(finished))
	copy(b, finished)
	*h = header{
		shape: shape, metadata: b,
		nodes:   elements(b, nodes, shape.nodes*flatbuf.FieldNodeSize),
		buffers: elements(b, buffers, shape.buffers*flatbuf.BufferSize),
	}
	if shape.variadic > 0 {
		h.variadic = elements(b, variadic, 8*shape.variadic)
	}
	if shape.hasRows {
		h.rows = b[len(b)-int(rowsAt):][:8]
	}
	if shape.hasBody {
		h.bodySize = b[len(b)-int(bodySizeAt):][:8]
	}
}

func placeholder(present bool) int64 {
	if present {
		return 1
	}
	return 0
}

// fill writes the numbers of a message of h's shape, and returns its body size.
func (h *header) fill(m *flatMessage) int64 {
	nodes, buffers, segments := h.nodes, h.buffers, m.Segments // or each store would reload them
	for i, node := range m.Nodes {
		nodes.Set(i, flatbuf.FieldNode(node))
	}
	var offset int64
	for i := range segments {
		size := int64(segments[i].Size)
		buffers.Set(i, flatbuf.Buffer{Offset: offset, Length: size})
		offset += mem.Pad8(size)
	}
	for i, n := range m.Variadic {
		h.variadic.Set(i, n)
	}
	if h.shape.hasRows {
		h.rows.Set(0, int64(m.rows))
	}
	if h.shape.hasBody {
		h.bodySize.Set(0, offset)
	}
	return offset
}
