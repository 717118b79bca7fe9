// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package bench

import (
	"slices"
	"testing"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
)

func TestAPanicInArrowGoBecomesANote(t *testing.T) {
	r := &runner{step: func() {}}
	panics := func() error { panic("index out of range") }
	fixture.Must(t, r.try("read", Baseline, panics, panics))
	want := []string{"arrow-go cannot read this: it panicked: index out of range"}
	if !slices.Equal(r.Notes, want) || r.Results[0].Cost != nil {
		t.Errorf("got %+v, want no cost and the notes %q", r.Outcome, want)
	}
}
