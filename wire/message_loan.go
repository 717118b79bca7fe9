// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"sync"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// Builds with the arrowwire_scramble tag make a caller's test fail if it keeps a slice or
// a string for too long. Overwriting a reader's own memory would not do: that may be the
// caller's input, or a dictionary that is still needed, or be filled again at once with
// values that look right. So in those builds a reader shows only loans: copies in new
// memory, which are overwritten when their life ends, and never used again.

// lender knows the loans that have not ended. It is safe for concurrent use, and the
// zero value is ready.
type lender struct {
	mu   sync.Mutex
	open map[*loan]struct{}
}

// loan is some copies whose lives end together.
type loan struct {
	lender *lender
	pieces [][]byte
}

func (l *lender) newLoan() *loan {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.open == nil {
		l.open = make(map[*loan]struct{})
	}
	made := &loan{lender: l}
	l.open[made] = struct{}{}
	return made
}

// endLoans ends every loan. In other builds it compiles to nothing.
func (l *lender) endLoans() {
	if !mem.Scrambling {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for open := range l.open {
		open.scramble()
	}
	clear(l.open)
}

// end ends the loan, which may be nil or have ended already.
func (l *loan) end() {
	if l == nil {
		return
	}
	l.lender.mu.Lock()
	defer l.lender.mu.Unlock()
	l.scramble()
	delete(l.lender.open, l)
}

func (l *loan) scramble() {
	for _, piece := range l.pieces {
		mem.Scramble(piece)
	}
	l.pieces = nil
}

// take adds n new, aligned bytes to the loan.
func (l *loan) take(n int) []byte {
	piece := mem.Aligned(n)
	l.pieces = append(l.pieces, piece)
	return piece
}

func (l *loan) copyBytes(b []byte) []byte { return append(l.take(len(b))[:0], b...) }

func (l *loan) copyString(s string) string { return mem.String(append(l.take(len(s))[:0], s...)) }

func (l *loan) copyMetadata(metadata []KeyValue) []KeyValue {
	return copyMetadata(metadata, l.copyString)
}

// lendMessage swaps the bytes of m that end with it for a loan.
func (l *lender) lendMessage(m *Message) {
	if m.inInput {
		return
	}
	lent := l.newLoan()
	m.Metadata = lent.copyBytes(m.Metadata)
	if !m.Stable && m.Body != nil { // a body that was skipped must stay nil
		m.Body = lent.copyBytes(m.Body)
	}
}
