// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"errors"
	"math"
	"strings"
	"testing"
)

// Only the members that rows use are copied, so no small input gets a child this far.
func TestADenseUnionsChildCannotOutgrowItsOffsets(t *testing.T) {
	s, err := NewSchema([]Field{{Name: "u", Kind: DenseUnion, Children: []Field{{Name: "n", Kind: Null, Nullable: true}}}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	b := NewBuilder(s)
	b.Column(0).SetBuffers(1, 0, 0, nil, []byte{0}, make([]byte, 4))
	b.Column(0).Child(0).SetLen(1)
	batch, err := b.Batch(1, CheckFull)
	if err != nil {
		t.Fatal(err)
	}
	var g concatenation
	g.use(&s.plan)
	g.arrays[1].length = math.MaxInt32
	if err := g.appendColumn(0, batch.Column(0)).orNil(); !errors.Is(err, ErrInvalid) || !strings.Contains(err.Error(), "dense_union can address") {
		t.Errorf("got %v", err)
	}
}
