// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"bytes"
	"math"
	"slices"

	"github.com/arrowwire/arrowwire/internal/codec"
	"github.com/arrowwire/arrowwire/internal/columnar"
	"github.com/arrowwire/arrowwire/internal/flatbuf"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// Decoding a batch copies nothing where it can help it. The metadata lists each buffer's place in the
// body, so one loop over the plan points the arrays there, and the checks then run on those.

// loader points a table at the buffers of a message. It holds the scratch for
// that, so one goroutine uses it at a time.
type loader struct {
	plan *plan // that the message was counted against
	// variadicBefore[i] counts the variadic buffers of the view columns before the ith.
	variadicBefore []int
	isV4           bool

	moved  flatbuf.BufferVector // where unpack put each buffer
	queue  codec.Queue
	proved int // the largest body decompressed so far

	metadata []KeyValue // of the last batch
	lent     batchLoan
}

// loadOptions is how one message is to be loaded.
type loadOptions struct {
	cfg             *ReadConfig // with resolved limits
	swap            bool        // the body is big-endian
	outlivesMessage bool        // the table is needed after the source's next message
	// otherDictionaries is the bytes that the other dictionaries take, or notADictionary.
	otherDictionaries int64
}

const notADictionary = -1

// load binds t to m and checks all but dictionary indexes. It returns the size
// of the bytes that t points into.
func (l *loader) load(t *columnar.Table, p *plan, m *Message, how loadOptions) (int, *Error) {
	t.Release()
	if err := l.count(p, m); err != nil {
		return 0, err
	}
	if !how.allowsInPlace(p, m) {
		return l.loadUnpacked(t, m, how)
	}
	if err := how.checkDictionarySize(len(m.Body)); err != nil {
		return 0, err
	}
	aligned, err := l.bind(t, m, m.buffers, m.Body)
	if err != nil {
		return 0, err
	}
	if !aligned {
		return l.loadUnpacked(t, m, how)
	}
	clean, err := checkAt(how.cfg.Check, t)
	if err != nil {
		return 0, err
	}
	if !clean {
		return l.loadUnpacked(t, m, how)
	}
	t.Lasting = how.cfg.Allocator != nil && !m.inInput
	t.Owner = m.Owner
	if t.Owner != nil {
		t.Owner.Retain()
	}
	return len(m.Body), nil
}

// loadMetadata returns m's custom metadata. If that must outlive the message, the
// collector owns it. No earlier batch's entries show in its spare capacity.
func (l *loader) loadMetadata(m *Message, how loadOptions) (entries []KeyValue, err *Error) {
	switch {
	case !m.hasMetadata:
	case how.outlivesMessage:
		entries, err = appendCustomMetadata(nil, bytes.Clone(m.Metadata))
	default:
		entries, err = appendCustomMetadata(l.metadata[:0], m.Metadata)
		l.metadata = entries
	}
	return slices.Clip(entries), err
}

// trim lets go of what the last message pointed into.
func (l *loader) trim() {
	clear(l.metadata[:cap(l.metadata)])
	l.lent.free()
}

// loadUnpacked is load for bytes that cannot be used where they lie, or not as they are.
func (l *loader) loadUnpacked(t *columnar.Table, m *Message, how loadOptions) (int, *Error) {
	body, err := l.unpack(t, m, how)
	if err != nil {
		return 0, err
	}
	if _, err := l.bind(t, m, l.moved, body); err != nil {
		return 0, err
	}
	t.Lasting = how.cfg.Allocator != nil
	if how.swap {
		swapBytes(t)
	}
	clean, err := checkAt(how.cfg.Check, t)
	if err == nil && !clean {
		t.ClearNullViews()
	}
	return len(body), err
}

// allowsInPlace reports whether a table may point into m's body. One that outlives
// the message would keep all of the body alive, with any columns that it skips.
// The caller's own input is alive in any case.
func (how loadOptions) allowsInPlace(p *plan, m *Message) bool {
	if m.Codec != Uncompressed || how.swap {
		return false
	}
	keepsNoOthers := m.inInput || m.onlySelected || !p.skipsColumns()
	return !how.outlivesMessage || m.Stable && keepsNoOthers
}

func (how loadOptions) checkDictionarySize(size int) *Error {
	if how.otherDictionaries == notADictionary {
		return nil
	}
	if total, limit := how.otherDictionaries+int64(size), how.cfg.Limits.DictionarySize; total > limit {
		return overLimit("size of dictionaries", total, limit, "DictionarySize")
	}
	return nil
}

// count verifies that m has as many nodes and buffers as p needs, and readies l to
// find each step's buffers.
func (l *loader) count(p *plan, m *Message) *Error {
	if m.Rows < 0 || m.Rows > math.MaxInt {
		return invalid("batch has %d rows", m.Rows)
	}
	if m.nodes.Len() != int(p.total.node) {
		return invalid("field count disagrees with the schema: the message has %d, not %d", m.nodes.Len(), p.total.node)
	}
	if m.variadic.Len() < int(p.total.views) {
		return invalid("message has %d variadic buffer counts for %d view columns", m.variadic.Len(), p.total.views)
	}
	l.plan = p
	l.isV4 = m.Version == 4
	l.variadicBefore = append(l.variadicBefore[:0], 0)
	variadic := 0
	for i := range int(p.total.views) {
		n := m.variadic.At(i)
		if n < 0 || n > int64(m.buffers.Len()-variadic) {
			return invalid("buffer count disagrees with the message: a view column declares %d, of %d in all", n, m.buffers.Len())
		}
		variadic += int(n)
		l.variadicBefore = append(l.variadicBefore, variadic)
	}
	need := int(p.total.buffer) + variadic
	if l.isV4 {
		need += int(p.total.legacy)
	}
	if m.buffers.Len() != need {
		return invalid("buffer count disagrees with the message: the schema needs %d, and it has %d", need, m.buffers.Len())
	}
	return nil
}

// firstBuffer returns the index of a step's first buffer, after any that only V4 has.
func (l *loader) firstBuffer(s *columnar.Step) int {
	at := &l.plan.positions[s.Place]
	first := int(at.buffer) + l.variadicBefore[at.views]
	if l.isV4 {
		first += int(at.legacy)
		if s.Layout.DefersToChildren() {
			first++
		}
	}
	return first
}

// span returns the indexes of all of a step's buffers.
func (l *loader) span(s *columnar.Step) (first, end int) {
	first = l.firstBuffer(s)
	end = first + int(s.Buffers)
	if s.HasValidity {
		end++
	}
	if s.Layout == columnar.LayoutView {
		views := l.plan.positions[s.Place].views
		end += l.variadicBefore[views+1] - l.variadicBefore[views]
	}
	return first, end
}

// window returns the bytes of a buffer, if they lie in the body. An empty buffer
// may claim to be anywhere.
func window(b flatbuf.Buffer, body []byte) ([]byte, bool) {
	start, end := uint64(b.Offset), uint64(b.Offset+b.Length)
	if end > uint64(len(body)) || start > end {
		return nil, b.Length == 0
	}
	return body[start:end:end], true
}

func errOutside(b flatbuf.Buffer, bodySize int, s *columnar.Step) *Error {
	return invalid("buffer lies outside the body: %d bytes at %d, in a body of %d", b.Length, b.Offset, bodySize).in(s)
}

// checkOverlap lets buffers share bytes, but not so as to multiply the work.
func checkOverlap(total int64, body []byte) *Error {
	const timesShared, allowedAlways = 2, 64 << 10
	if total > timesShared*int64(len(body))+allowedAlways {
		return invalid("buffers overlap: they total %d bytes, in a body of %d", total, len(body))
	}
	return nil
}

// bind points the arrays into body, and reports whether every buffer is aligned.
// This is the loop that small batches spend their time in: but for views and errors it
// calls nothing that does not inline, and it touches no byte of the body.
func (l *loader) bind(t *columnar.Table, m *Message, buffers flatbuf.BufferVector, body []byte) (aligned bool, err *Error) {
	steps, nodes := t.Plan.Steps, m.nodes
	arrays, positions := t.Arrays[:len(steps)], l.plan.positions[:len(steps)]
	shifted := l.isV4 || l.plan.total.views != 0 // the plan's buffer indexes need adjusting
	if l.plan.total.views != 0 {
		t.Variadic = slices.Grow(t.Variadic[:0], l.variadicBefore[len(l.variadicBefore)-1])
	}
	startBits := int64(mem.Address(body)) // of the body and of each offset, ORed together
	var total int64

	for i := range steps {
		s, a := &steps[i], &arrays[i]
		node := nodes.At(int(positions[i].node))
		if uint64(node.Length) > s.MaxRows || uint64(node.NullCount) > uint64(node.Length) {
			return false, invalid("impossible length %d or null count %d", node.Length, node.NullCount).in(s)
		}
		a.Length = int(node.Length)
		a.Nulls = int(node.NullCount)
		k := int(positions[i].buffer)
		if shifted {
			k = l.firstBuffer(s)
		}
		switch {
		case s.HasValidity:
			b := buffers.At(k)
			k++
			if b.Length == 0 {
				a.Validity = nil
				break
			}
			validity, inside := window(b, body)
			if !inside {
				return false, errOutside(b, len(body), s)
			}
			a.Validity = validity
			total += b.Length
		case s.Layout == columnar.LayoutNull:
			a.Nulls = a.Length
			continue
		case !l.isV4:
			a.Nulls = 0 // whatever was declared, there is no bitmap to mark any
		}
		if s.Buffers > 0 {
			b := buffers.At(k)
			values, inside := window(b, body)
			if !inside {
				return false, errOutside(b, len(body), s)
			}
			a.Values = values
			startBits |= b.Offset
			total += b.Length
		}
		if s.Buffers > 1 {
			b := buffers.At(k + 1)
			data, inside := window(b, body)
			if !inside {
				return false, errOutside(b, len(body), s)
			}
			a.Data = data
			startBits |= b.Offset
			total += b.Length
		} else if s.Layout == columnar.LayoutView {
			size, err := l.bindVariadic(a, buffers, body)
			if err != nil {
				return false, err
			}
			total += size
		}
		if !a.Fits(s, uint64(node.Length)) {
			if !a.IsBoolOfOnlyNulls() {
				return false, inColumn(a.ExplainShort())
			}
			a.Values = a.Validity // which is as long, and is in the body
		}
		if node.Length == 0 && s.Layout.HasOffsets() {
			size := min(len(a.Values)/s.Width, 1) * s.Width
			a.Values = columnar.NoOffsets[:size:size]
		}
	}
	if err := checkOverlap(total, body); err != nil {
		return false, err
	}
	return startBits&7 == 0 || len(body) == 0, inColumn(t.CheckShape(m.Rows))
}

func (l *loader) bindVariadic(a *columnar.Array, buffers flatbuf.BufferVector, body []byte) (total int64, err *Error) {
	t := a.Table
	start := len(t.Variadic)
	first, end := l.span(a.Step)
	for k := first + 2; k < end; k++ {
		b := buffers.At(k)
		data, inside := window(b, body)
		if !inside {
			return 0, errOutside(b, len(body), a.Step)
		}
		t.Variadic = append(t.Variadic, data)
		total += b.Length
	}
	a.Variadic = t.Variadic[start:]
	return total, nil
}
