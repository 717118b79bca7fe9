// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"slices"
	"strings"
	"sync"
)

// Schema is a list of fields, compiled for reading and writing. It never
// changes, lives as long as it is held, and is safe for concurrent use. Readers
// of the same bytes share one, so do not modify what its methods return. Appending
// to that is safe, as no slice has spare capacity.
type Schema struct {
	fields   []Field
	metadata []KeyValue

	// If deferred, the next four await needPlan, so that opening a stream does not
	// pay for what only its batches need.
	deferred     bool
	planning     sync.Once
	plan         plan
	dictionaries []*dictionaryPlan // each after those nested in it
	byID         map[int64]int     // index into dictionaries
	nested       bool              // some dictionary has a dictionary in it

	depth, fieldCount int  // to hold against each reader's limits
	swap              bool // the input is big-endian, and is converted
	bigEndian         bool // batches are big-endian, and stay so

	// Of a schema that was parsed.
	encoding     string        // the metadata that it came from
	root         int           // where in that its table starts
	unknownTypes []unknownType // in the order of their columns

	// Of a projection.
	whole     *Schema
	selection selection

	built   sync.Once // sets message
	message []byte
}

// NewSchema copies and verifies fields, and compiles them. It copies every string
// too, so they may come from a batch. It gives each dictionary-encoded field a
// dictionary of its own, numbered depth first.
func NewSchema(fields []Field, metadata []KeyValue) (*Schema, error) {
	var c fieldCopier
	copied, err := c.copy(fields, 1)
	if err != nil {
		return nil, err
	}
	s := &Schema{fields: copied, metadata: cloneMetadata(metadata)}
	if err := s.compile(copied, nil); err != nil {
		return nil, err
	}
	return s, nil
}

type fieldCopier struct{ nextID int64 }

func (c *fieldCopier) copy(fields []Field, depth int) ([]Field, *Error) {
	if len(fields) > 0 && depth > maxDepth {
		return nil, unsupported("fields nest more than %d deep", maxDepth)
	}
	fields = slices.Clip(slices.Clone(fields))
	for i := range fields {
		f := &fields[i]
		f.clearUnusedParameters()
		f.Name = strings.Clone(f.Name)
		f.TimeZone = strings.Clone(f.TimeZone)
		f.Metadata = cloneMetadata(f.Metadata)
		f.TypeIDs = slices.Clone(f.TypeIDs)
		if f.encoded() {
			f.Dictionary.ID = c.nextID
			c.nextID++
		}
		var err *Error
		f.Children, err = c.copy(f.Children, depth+1)
		if err == nil {
			err = f.complete()
		}
		if err != nil {
			return nil, err.under(f.Name)
		}
	}
	return fields, nil
}

// cloneMetadata returns entries that own their strings.
func cloneMetadata(metadata []KeyValue) []KeyValue { return copyMetadata(metadata, strings.Clone) }

func copyMetadata(metadata []KeyValue, copyString func(string) string) []KeyValue {
	if len(metadata) == 0 {
		return nil
	}
	cloned := make([]KeyValue, len(metadata))
	for i, kv := range metadata {
		cloned[i] = KeyValue{Key: copyString(kv.Key), Value: copyString(kv.Value)}
	}
	return cloned
}

// Fields returns the columns' fields.
func (s *Schema) Fields() []Field { return s.fields }

// Metadata returns the schema's own metadata.
func (s *Schema) Metadata() []KeyValue { return s.metadata }

// Index returns the position of the first column with the name, or -1.
func (s *Schema) Index(name string) int {
	for i := range s.fields {
		if s.fields[i].Name == name {
			return i
		}
	}
	return -1
}

// Matches reports whether two schemas agree in all but dictionary IDs and metadata. An
// extension's name and metadata are part of its type, and must agree. [Schema.Check]
// forgives more, and gives a reason.
func (s *Schema) Matches(other *Schema) bool {
	return s == other || s.bigEndian == other.bigEndian && fieldsMatch(s.fields, other.fields, sameTypes)
}

// Check returns nil if a batch of other can be queried, or written, as one of s.
// Otherwise its error matches [ErrInvalid], and names the first difference.
//
// Columns must agree in order, name and type, which includes an extension's name and
// metadata. A field that is not nullable fits one that is, but not the reverse. Other
// metadata and dictionary IDs may differ, and so may the names that each writer chooses
// for itself: those of a list's item, of a map's entries, key and value, and of run ends
// and their values.
func (s *Schema) Check(other *Schema) error {
	switch {
	case s == other:
		return nil
	case other == nil:
		return invalid("different schema: there is none")
	case s.bigEndian != other.bigEndian:
		return invalid("different schema: the values have the other byte order")
	}
	return firstDifference(s.fields, other.fields, named).orNil()
}

// String returns the fields on one line, each as [Field.String] does.
func (s *Schema) String() string { return string(appendFields([]byte("schema"), s.fields)) }

// BigEndian reports whether the values in batches are big-endian, which they
// are only under [ReadConfig.KeepByteOrder] or [Schema.AsBigEndian].
func (s *Schema) BigEndian() bool { return s.bigEndian }

// AsBigEndian is for adapters, such as package ipc. It returns the schema for batches
// whose values are big-endian already. Writers label them so, and convert nothing.
func (s *Schema) AsBigEndian() *Schema {
	s.needPlan()
	return &Schema{
		fields: s.fields, metadata: s.metadata, bigEndian: true,
		encoding: s.encoding, whole: s.whole, // which the fields keep alive
		plan: s.plan, dictionaries: s.dictionaries, byID: s.byID, nested: s.nested,
	}
}

func (s *Schema) needPlan() {
	if s.deferred {
		s.planning.Do(func() { _ = s.compile(s.fields, nil) })
	}
}

// dictionaryIndex returns the position in s.dictionaries of an ID.
func (s *Schema) dictionaryIndex(id int64) (int, bool) {
	if uint64(id) < uint64(len(s.dictionaries)) && s.dictionaries[id].id == id {
		return int(id), true
	}
	i, ok := s.byID[id]
	return i, ok
}
