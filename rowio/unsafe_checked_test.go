// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build arrowwire_checked || purego

package rowio

import (
	"strings"
	"testing"
)

func TestTheCheckedTwinRefusesEachAccessOutsideAValue(t *testing.T) {
	type pair struct{ a, b int32 }
	value := addressOf(new(pair))
	values := stridedOf(make([]pair, 3))
	list := addressOf(&[]int32{1})
	for name, access := range map[string]func(){
		"fieldAt":        func() { _ = fieldAt[int64](value, 4) },
		"a nil address":  func() { _ = fieldAt[byte](address{}, 0) },
		"advance":        func() { _ = fieldAt[int32](advance(value, 8), 0) },
		"bytesAt":        func() { _ = bytesAt(value, 9) },
		"pointerTo":      func() { _ = pointerTo(stringType, advance(value, 4)) },
		"follow":         func() { _ = fieldAt[int64](follow(list, 0, 4), 0) },
		"setPointer":     func() { setPointer(advance(value, 6), value) },
		"setSlice":       func() { setSlice(value, values) },
		"sliceAt":        func() { _ = sliceAt(list, 0, 4).address(1) },
		"arrayAt":        func() { _ = arrayAt(value, 3, 4) },
		"stridedOfBytes": func() { _ = stridedOfBytes(make([]byte, 8), 3, 4) },
		"address":        func() { _ = values.address(3) },
		"valueAt":        func() { _ = valueAt[int64](values.field(4), 0) },
		"part":           func() { _ = values.part(2, 2) },
		"everyNth":       func() { _ = values.everyNth(2, 2) },
		"bytes":          func() { _ = values.field(4).bytes() },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if refusal, _ := recover().(string); !strings.HasPrefix(refusal, "rowio: ") {
					t.Error("the access was let through")
				}
			}()
			access()
		})
	}
}
