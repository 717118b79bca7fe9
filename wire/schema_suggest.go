// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A column name that is not in the schema is usually a slip, so the error offers the nearest ones.

const (
	maxSuggestions = 5
	// One edit is allowed for this many letters, and a shorter part of a name suggests too much.
	lettersForEachEdit = 3
	// maxComparedName bounds the work on one name, which is quadratic.
	maxComparedName = 128
)

// errNoColumn says that no field has the name, and which names are near it.
func errNoColumn(name string, fields []Field) *Error {
	text := fmt.Sprintf("the schema has no column %q", name)
	if near := nearNames(name, fields); len(near) > 0 {
		text += "; did you mean " + strings.Join(near, " or ") + "?"
	}
	return newError(text, ErrInvalid, errUnknownColumn)
}

// nearNames returns, quoted and nearest first, the names that differ from wanted
// in case and a few edits, or that contain it.
func nearNames(wanted string, fields []Field) []string {
	if len(wanted) > maxComparedName {
		return nil
	}
	wanted = strings.ToLower(wanted)
	typed := []rune(wanted)
	allowed := max(1, len(typed)/lettersForEachEdit)

	type candidate struct {
		name  string
		edits int
	}
	var candidates []candidate
	for i := range fields {
		name := fields[i].Name
		if len(name) > maxComparedName {
			continue
		}
		lower := strings.ToLower(name)
		edits := editDistance(typed, []rune(lower))
		if edits <= allowed || len(typed) >= lettersForEachEdit && strings.Contains(lower, wanted) {
			candidates = append(candidates, candidate{name: name, edits: edits})
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.edits, b.edits), cmp.Compare(a.name, b.name))
	})
	candidates = slices.Compact(candidates)

	var names []string
	for _, c := range candidates[:min(len(candidates), maxSuggestions)] {
		names = append(names, strconv.Quote(c.name))
	}
	return names
}

// editDistance counts the insertions, deletions, changes and swaps of neighbours
// that turn a into b: the restricted Damerau-Levenshtein distance, by Wagner and Fischer's
// table. Neither is longer than maxComparedName.
func editDistance(a, b []rune) int {
	// Entry j of a row is the distance from a prefix of a to b[:j].
	var rows [3][maxComparedName + 1]int
	row, above, twoAbove := &rows[0], &rows[1], &rows[2]
	for j := range len(b) + 1 {
		row[j] = j
	}
	for i := range a {
		row, above, twoAbove = twoAbove, row, above
		row[0] = i + 1
		for j := range b {
			best := 1 + min(above[j], above[j+1], row[j])
			if a[i] == b[j] {
				best = above[j]
			} else if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				best = min(best, 1+twoAbove[j-1])
			}
			row[j+1] = best
		}
	}
	return row[len(b)]
}
