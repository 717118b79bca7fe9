// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import "errors"

// schemaGate admits the batches of one schema, and checks each other schema only once.
type schemaGate struct {
	wanted   *Schema
	accepted *Schema // the last other one that passed
}

func (g *schemaGate) reset(s *Schema) {
	if s != g.wanted {
		*g = schemaGate{wanted: s}
	}
}

// admit refuses a batch that does not fit. verb is what was to be done with it.
func (g *schemaGate) admit(b *Batch, verb string) *Error {
	if b == nil || b.schema == nil {
		return invalid("there is no batch to %s", verb)
	}
	if b.schema == g.wanted || b.schema == g.accepted {
		return nil
	}
	if err, differs := errors.AsType[*Error](g.wanted.Check(b.schema)); differs {
		return err.about("cannot %s the batch", verb)
	}
	g.accepted = b.schema
	return nil
}
