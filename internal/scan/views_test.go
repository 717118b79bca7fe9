// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package scan

import (
	"math"
	"math/rand/v2"
	"testing"
	"unicode/utf8"

	"github.com/arrowwire/arrowwire/internal/testkit/guard"
)

// soundViews returns n views of whole runes, many of which touch an end of their buffer.
func soundViews(random *rand.Rand, n int, buffers [][]byte) []byte {
	views := make([]byte, n*viewSize)
	for v := views; len(v) > 0; v = v[viewSize:] {
		if len(buffers) == 0 || random.IntN(2) == 0 {
			value := randomText(random, random.IntN(inlineSize-2))
			le.PutUint32(v, uint32(copy(v[4:viewSize], value)))
			continue
		}
		index := random.IntN(len(buffers))
		buffer := buffers[index]
		start, end := random.IntN(2)*random.IntN(8), len(buffer)-random.IntN(2)*random.IntN(8)
		for !utf8.RuneStart(buffer[start]) {
			start--
		}
		for splitsRune(buffer, uint(end)) {
			end++
		}
		le.PutUint32(v, uint32(end-start))
		copy(v[4:8], buffer[start:])
		le.PutUint32(v[8:], uint32(index))
		le.PutUint32(v[12:], uint32(start))
	}
	return views
}

// harm changes one word or one byte of a view.
func harm(random *rand.Rand, v []byte) {
	word := v[4*random.IntN(4):]
	switch random.IntN(3) {
	case 0:
		le.PutUint32(word, le.Uint32(word)+uint32(random.IntN(5)-2))
	case 1:
		le.PutUint32(word, []uint32{0, inlineSize, inlineSize + 1, 1 << 8, math.MaxInt32, 1 << 31, math.MaxUint32}[random.IntN(7)])
	default:
		v[random.IntN(viewSize)] = edgeBytes[random.IntN(len(edgeBytes))]
	}
}

func TestViewKernelsEqualTheirTwins(t *testing.T) {
	type check func(views []byte, buffers [][]byte) bool
	inline := func(f func([]byte) bool) check { return func(views []byte, _ [][]byte) bool { return f(views) } }
	checks := []struct {
		name         string
		kernel, twin check
		refusals     int
	}{
		{name: "ViewsInRange", kernel: longViews(ToRange), twin: longViewsTwin(ToRange)},
		{name: "ViewsPrefixed", kernel: longViews(ToPrefix), twin: longViewsTwin(ToPrefix)},
		{name: "ViewsOfWholeRunes", kernel: longViews(ToRunes), twin: longViewsTwin(ToRunes)},
		{name: "InlineViewsPadded", kernel: inline(inlineViews(false)), twin: inline(inlineViewsTwin(false))},
		{name: "InlineViewsUTF8", kernel: inline(inlineViews(true)), twin: inline(inlineViewsTwin(true))},
	}
	random := rand.New(rand.NewPCG(3, 4))
	const mostViews = 35
	viewRegion := guard.New(t, mostViews*viewSize)
	bufferRegions := []guard.Region{guard.New(t, 100), guard.New(t, 100), guard.New(t, 100)}

	for round := range 20 * mostViews {
		var buffers [][]byte
		for _, region := range bufferRegions[:round%4] {
			buffers = append(buffers, region.Copy(guard.Sides[random.IntN(2)], randomText(random, 30+random.IntN(60))))
		}
		n := 1 + round%mostViews
		sound := soundViews(random, n, buffers)
		for side, at := range places(n + 1) {
			views, harmed := viewRegion.Copy(side, sound), at-1
			if harmed >= 0 {
				harm(random, views[harmed*viewSize:])
			}
			for i := range checks {
				c := &checks[i]
				got, want := c.kernel(views, buffers), c.twin(views, buffers)
				if got != want || !want && harmed < 0 {
					t.Fatalf("%s gives %v, and its twin %v, with view %d harmed in\n%x\n%x", c.name, got, want, harmed, views, buffers)
				}
				if !got {
					c.refusals++
				}
			}
		}
	}
	// Each check is stricter than the one that it builds on.
	for _, pair := range [][2]int{{0, 1}, {1, 2}, {3, 4}} {
		if weak, strict := checks[pair[0]], checks[pair[1]]; weak.refusals == 0 || strict.refusals <= weak.refusals {
			t.Errorf("%s refused %d, and %s %d", weak.name, weak.refusals, strict.name, strict.refusals)
		}
	}
}

func TestAViewMayNotWrapAround(t *testing.T) {
	buffers := [][]byte{make([]byte, 100)}
	for _, c := range [][2]uint32{{20, math.MaxUint32 - 10}, {math.MaxUint32 - 10, 20}, {1 << 31, 1 << 31}, {math.MaxInt32, math.MaxInt32}} {
		views := make([]byte, viewGroup)
		le.PutUint32(views, c[0])
		le.PutUint32(views[12:], c[1])
		if longViews(ToRange)(views, buffers) || longViewsTwin(ToRange)(views, buffers) || longViews(ToRunes)(views, buffers) {
			t.Errorf("%d bytes at %d are in range", c[0], c[1])
		}
	}
}
