// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package input

import (
	"bytes"
	"errors"
	"testing"

	"github.com/arrowwire/arrowwire/internal/testkit/canon"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

// salvaged returns the values of the batches before the first error.
func salvaged(data []byte) (values []byte, batches int, err error) {
	for part, err := range FromBytes(data, Options{Salvage: true}).Parts() {
		if err != nil {
			return values, batches, err
		}
		for b, err := range part.Batches {
			if err != nil {
				return values, batches, err
			}
			values, batches = canon.AppendWire(values, b), batches+1
		}
	}
	return values, batches, nil
}

// usableAt returns how many bytes each batch needs: its own, and the dictionaries'.
func usableAt(t *testing.T, data []byte) (ends []int64) {
	var dictionaries int64
	for part, err := range FromBytes(data, Options{}).Parts() {
		fixture.Must(t, err)
		for m, err := range part.Messages(false) {
			fixture.Must(t, err)
			switch end := m.Offset + 8 + int64(len(m.Metadata)) + m.BodySize; m.Kind {
			case wire.BatchMessage:
				ends = append(ends, end)
			case wire.DictionaryMessage:
				dictionaries = end
			}
		}
	}
	for i := range ends {
		ends[i] = max(ends[i], dictionaries)
	}
	return ends
}

func TestSalvageKeepsTheWholeBatchesAtAnyCut(t *testing.T) {
	// arro3 pads the magic to 64 bytes. polars gives the schema no length, and puts
	// the dictionaries last.
	for _, name := range []string{"everyday_pyarrow.arrows", "everyday_pyarrow.arrow", "everyday_arro3.arrow", "everyday_polars.arrow"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			data := fixture.Read(t, "valid/"+name)
			all, _, err := salvaged(data)
			fixture.Must(t, err)
			ends := usableAt(t, data)
			cuts := append([]int64{}, ends...)
			for size := 0; size < len(data); size += 13 {
				cuts = append(cuts, int64(size))
			}
			for _, size := range cuts {
				want := 0
				for want < len(ends) && ends[want] <= size {
					want++
				}
				values, batches, err := salvaged(data[:size])
				if batches != want || !bytes.HasPrefix(all, values) {
					t.Fatalf("cut at %d: got %d batches, want %d with their values; error %v", size, batches, want, err)
				}
				if !IsDamage(err) && (err != nil || fixture.IsFile(data)) {
					t.Fatalf("cut at %d: got error %v, want damage", size, err)
				}
			}
		})
	}
}

func TestSalvageLosesNothingInSilenceToAChangedBit(t *testing.T) {
	data := fixture.Read(t, "valid/everyday_pyarrow.arrow")
	const lastBatch, itsBody, footer = 4768, 5376, 6280
	for at := lastBatch; at < len(data); at++ {
		for bit := 0; bit < 8 && (at < itsBody || at >= footer); bit += 2 {
			data[at] ^= 1 << bit
			_, batches, err := salvaged(data)
			if data[at] ^= 1 << bit; err == nil && batches != 3 || err != nil && !IsDamage(err) && !errors.Is(err, wire.ErrLimit) || at < itsBody && batches < 2 {
				t.Fatalf("byte %d, bit %d: %d batches, and error %v", at, bit, batches, err)
			}
		}
	}
}
