// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package convert

import (
	"fmt"
	"slices"
	"strings"

	"github.com/arrowwire/arrowwire/wire"
)

// checkJoin returns why batches of got cannot go under the schema want, or nil.
//
// The metadata of fields must agree, as producers keep part of a type there. polars lists
// an enum's values in it, and turns any other into a null. pandas says there whether a
// period counts days or months.
func checkJoin(want, got *wire.Schema) error {
	if err := compareMetadata(want.Fields(), got.Fields(), nil); err != nil {
		return err
	}
	return want.Check(got)
}

// compareMetadata leaves fields that are not counterparts to [wire.Schema.Check]. path
// names their parents.
func compareMetadata(want, got []wire.Field, path []string) error {
	if len(want) != len(got) {
		return nil
	}
	for i := range want {
		w, g := &want[i], &got[i]
		isColumn := len(path) == 0
		if w.Kind != g.Kind || isColumn && w.Name != g.Name {
			return nil
		}
		path := append(path, w.Name)
		if key, differs := differingKey(w.Metadata, g.Metadata); differs {
			return fmt.Errorf("column %q: its metadata differs under the key %q, which may change what the values mean", strings.Join(path, "."), key)
		}
		if err := compareMetadata(w.Children, g.Children, path); err != nil {
			return err
		}
	}
	return nil
}

// differingKey returns a key that does not have the same values in both. The order of
// the keys does not count, as some writers take it from a hash table.
func differingKey(a, b []wire.KeyValue) (key string, differs bool) {
	a, b = sortedByKey(a), sortedByKey(b)
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	rest := sortedByKey(slices.Concat(a[same:], b[same:]))
	if len(rest) == 0 {
		return "", false
	}
	return rest[0].Key, true
}

func sortedByKey(metadata []wire.KeyValue) []wire.KeyValue {
	return slices.SortedStableFunc(slices.Values(metadata), func(a, b wire.KeyValue) int { return strings.Compare(a.Key, b.Key) })
}
