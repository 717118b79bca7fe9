// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package convert_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/convert"
	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/input"
	"github.com/arrowwire/arrowwire/internal/testkit/canon"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

func TestVerifyPassesWhateverTheWriterRearranges(t *testing.T) {
	fixture.EachValid(t, func(t *testing.T, in fixture.Input) {
		if strings.Contains(in.Name, "concatenated") {
			t.Skip("its schemas differ")
		}
		for i, job := range []*convert.Job{
			{Write: wire.WriteConfig{File: true, Compact: true}},
			{Window: input.Window{Skip: 1}, Write: wire.WriteConfig{Codec: wire.LZ4}},
			{Window: input.Window{Skip: 2}, BatchRows: 11},
		} {
			var out bytes.Buffer
			job.Replaces = "old"
			job.Salvage = strings.Contains(in.Name, "no_e") // it has no end marker
			_, err := job.Run(inputs(in.Data), &out)
			if err != nil && job.Salvage && in.Batches == 0 {
				continue
			}
			fixture.Must(t, err)
			if err := job.Verify(input.FromBytes(out.Bytes())); err != nil {
				t.Errorf("job %d: %v", i, err)
			}
		}
	})
}

// spell returns every value of a stream, or nil if it cannot be read.
func spell(stream []byte) (text []byte) {
	for b, err := range wire.NewReader(bytes.NewReader(stream), wire.ReadConfig{}).All() {
		if err != nil {
			return nil
		}
		text = canon.AppendWire(text, b)
	}
	return text
}

func TestVerifyFailsIfAnyValueChanged(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"sliced_layouts", "everyday_pyarrow", "dict_nested"} {
		var out bytes.Buffer
		job := convert.Job{Replaces: "old"}
		_, err := job.Run(inputs(fixture.Read(t, "valid/"+name+".arrows")), &out)
		fixture.Must(t, err)
		want, readable := spell(out.Bytes()), 0
		for range map[bool]int{false: 2000, true: 200}[testing.Short()] {
			changed, at := slices.Clone(out.Bytes()), random.IntN(out.Len())
			changed[at] ^= 1 << random.IntN(8)
			got := spell(changed)
			if bytes.Equal(got, want) {
				continue
			}
			if got != nil {
				readable++
			}
			if job.Verify(input.FromBytes(changed)) == nil {
				t.Fatalf("%s: a change to byte %d went unseen", name, at)
			}
		}
		if readable == 0 {
			t.Errorf("%s: no change left the stream readable, so no values were compared", name)
		}
	}
}
