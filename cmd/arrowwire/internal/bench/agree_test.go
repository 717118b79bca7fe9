// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package bench

import (
	"bytes"
	"testing"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

func TestComparisonSeesEveryDifference(t *testing.T) {
	data := fixture.Read(t, "valid/everyday_pyarrow.arrows")
	workloads, err := Split("", data, wire.Limits{})
	fixture.Must(t, err)
	w := workloads[0]
	ref, err := newReference(w)
	fixture.Must(t, err)

	for want, other := range map[string][]byte{
		"": data,
		"batch 0 differs from what wire reads in the input": bytes.Replace(data, []byte("zinc"), []byte("zing"), 1),
		"it has 0 batches, where wire reads 3 in the input": wire.AppendSchema(nil, w.schema),
	} {
		ours, theirs := comparison{reference: ref, want: w.Batches}, comparison{reference: ref, want: w.Batches}
		fixture.Must(t, new(wireReader).read(w, other, ours.visitWire))
		fixture.Must(t, readIPC(w, bytes.NewReader(other), theirs.visitArrow))
		for _, err := range []error{ours.verdict(), theirs.verdict()} {
			if (err == nil) != (want == "") || err != nil && err.Error() != want {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}
}
