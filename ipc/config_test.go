// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc_test

import (
	"bytes"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/internal/workload"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

// readError returns the error that ends a stream, if any does.
func readError(stream []byte, opts ...ipc.Option) error {
	r, err := ipc.NewReader(bytes.NewReader(stream), opts...)
	if err != nil {
		return err
	}
	defer r.Release()
	remaining(r)
	return r.Err()
}

func TestEachLimitOptionSetsItsOwnLimit(t *testing.T) {
	lists := fromJSON(t, arrow.ListOf(arrow.ListOf(arrow.BinaryTypes.String)), `[[["a"]], [["b"]]]`)
	data := stream(t, []arrow.RecordBatch{encoded(t, lists)})
	for limit, option := range map[string]func(int) ipc.Option{
		"MetadataSize":   func(n int) ipc.Option { return ipc.WithMetadataSizeLimit(int64(n)) },
		"BodySize":       func(n int) ipc.Option { return ipc.WithBodySizeLimit(int64(n)) },
		"DictionarySize": func(n int) ipc.Option { return ipc.WithDictionarySizeLimit(int64(n)) },
		"Depth":          ipc.WithDepthLimit,
		"Fields":         ipc.WithFieldsLimit,
	} {
		fixture.Must(t, readError(data, option(1000))) // which also caches the schema
		wantError(t, readError(data, option(2)), wire.ErrLimit, limit)
	}
}

func TestConcurrencyChangesNoByteAndNoValue(t *testing.T) {
	batches := records(t, workload.Ticks(wire.Uncompressed, 1, 20_000))
	for _, codec := range []ipc.Option{ipc.WithLZ4(), ipc.WithZstd()} {
		data := stream(t, batches, codec, ipc.WithCompressConcurrency(4))
		if !bytes.Equal(data, stream(t, batches, codec)) {
			t.Error("four goroutines wrote other bytes than one")
		}
		r, err := ipc.NewReader(bytes.NewReader(data), ipc.WithDecompressConcurrency(4), ipc.WithAllocator(checked(t)))
		fixture.Must(t, err)
		if remaining(r) != values(batches...) {
			t.Errorf("four goroutines read other values: %v", r.Err())
		}
		r.Release()
	}
}

func TestGrowingDictionariesAreTrusted(t *testing.T) {
	with := func(dictionary string) arrow.RecordBatch {
		return encoded(t, fromJSON(t, arrow.BinaryTypes.String, dictionary))
	}
	first, grown, changed := with(`["a", "b"]`), with(`["a", "b", "c"]`), with(`["x", "y", "z"]`)
	for promised, want := range map[bool]string{false: values(first, grown, changed), true: values(first, grown, grown)} {
		data := stream(t, []arrow.RecordBatch{first, grown, changed}, ipc.WithGrowingDictionaries(promised), ipc.WithDictionaryDeltas(true))
		if got := values(records(t, data)...); got != want {
			t.Errorf("promised=%v: got %q, want %q", promised, got, want)
		}
	}
}
