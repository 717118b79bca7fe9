// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"bytes"
	"errors"
	"io"

	"github.com/arrowwire/arrowwire/internal/eof"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// MessageReader splits a stream into messages, and never reads past the one
// that it returns. After the end of a stream it goes on into any that follows, and its
// offsets still count from the start of the input. The zero value has the default limits,
// and awaits a Reset.
type MessageReader struct {
	// Detach is for adapters, such as package ipc. With an allocator and an
	// [io.Reader], it puts all of each message in one allocation, so that a copy of
	// the [Message] lasts while its Owner is retained.
	Detach bool
	// SkipBody, unless nil, is for tools such as the command. It says whether a message can
	// do without its body. If the source can Discard, as a [bufio.Reader] does, the body is
	// then passed over, and [Message.Body] is nil.
	SkipBody func(*Message) bool

	src    io.Reader
	data   []byte // what is left of the input, if src is nil
	offset int64

	limits     Limits
	allocator  Allocator
	projected  bool // the configuration selects columns
	requireEnd bool
	proved     int // the largest part that has arrived whole

	start      int64 // of the stream at hand, which may follow others
	endMarker  int64 // where the last call found one, or zero
	oldFraming bool  // the stream started without a continuation word

	message        Message
	allocatorError *Error // on its way from oneMessageWriter to takeWhole
	prefix         [prefixSize]byte
	metadata, body mem.Scratch
	lender         lender
}

// Configure sets the limits and the allocator, which provides the bodies that
// are not compressed. It provides none if cfg selects columns, as a [Decoder] then
// copies just those to it.
func (r *MessageReader) Configure(cfg ReadConfig) {
	r.limits = cfg.Limits.resolved()
	r.metadata.LeanAbove = mem.LeanAbove(r.limits.MetadataSize, 0)
	r.body.LeanAbove = mem.LeanAbove(r.limits.BodySize, 0)
	r.allocator = cfg.Allocator
	r.projected = cfg.selectsColumns()
	r.requireEnd = cfg.RequireEnd
}

// Reset starts on src. Reset(nil) lets go of the input and of large buffers.
func (r *MessageReader) Reset(src io.Reader) {
	r.ResetBytes(nil)
	r.src = src
	if src == nil {
		r.message = Message{}
		r.metadata.Trim()
		r.body.Trim()
	}
}

// ResetBytes starts on data, which the messages then alias.
func (r *MessageReader) ResetBytes(data []byte) {
	r.lender.endLoans()
	release(&r.message.Owner)
	if r.limits.Depth == 0 { // never configured
		r.Configure(ReadConfig{})
	}
	r.src = nil
	r.data = data
	r.offset = 0
	r.proved = 0
	r.start = 0
	r.endMarker = 0
	r.oldFraming = false
}

// EndMarker returns the offset of the end marker for which Next has just returned
// [io.EOF], or zero if the input ended without one.
func (r *MessageReader) EndMarker() int64 { return r.endMarker }

// Next returns the next message, which is valid until the next call. It returns
// [io.EOF] at an end marker, and where the input ends between messages.
func (r *MessageReader) Next() (*Message, error) {
	start := r.offset
	r.endMarker = 0
	r.lender.endLoans()
	release(&r.message.Owner)
	found, err := r.takeWhole()
	if !found {
		found, err = r.readMessage()
	}
	if err != nil {
		release(&r.message.Owner)
		return nil, err.at(start, -1)
	}
	if !found {
		if r.offset > start {
			r.endMarker = start
			r.start = r.offset
			r.oldFraming = false
		}
		if r.projected && r.allocator != nil {
			r.body.Trim() // the last trace of the skipped columns
		}
		return nil, io.EOF
	}
	r.message.Offset = start
	if mem.Scrambling && !r.detaches() {
		r.lender.lendMessage(&r.message)
	}
	return &r.message, nil
}

// readMessage is the long way, for any source. It finds no message at the end.
func (r *MessageReader) readMessage() (found bool, err *Error) {
	size, err := r.readPrefix()
	if err != nil || size == 0 {
		return false, err
	}
	metadata, err := r.read("metadata", 0, size, &r.metadata, nil)
	if err != nil {
		return false, err
	}
	if err := r.message.parse(metadata); err != nil {
		return false, err
	}
	return true, r.readBody()
}

// readPrefix returns the size of the metadata, or zero at the end.
func (r *MessageReader) readPrefix() (int, *Error) {
	first := r.offset == r.start
	have, err := r.readFull(r.prefix[:oldPrefixSize])
	if have == 0 && eof.IsBare(err) {
		if r.requireEnd && !first {
			return 0, truncated("the stream has no end marker, so it may have been cut between batches")
		}
		return 0, nil
	}
	length, size := parsePrefix(r.prefix[:have])
	if length == oldPrefixSize && (err == nil || first && errors.Is(err, io.ErrUnexpectedEOF)) {
		if wrong := r.checkOldPrefix(r.prefix[:have], first); wrong != nil {
			return 0, wrong
		}
	} else if err == nil {
		var more int
		more, err = r.readFull(r.prefix[have:length])
		have += more
		_, size = parsePrefix(r.prefix[:have])
	}
	if err != nil {
		return 0, readError("message prefix", have, length, err)
	}
	if size < 0 || size > 0 && size < 4 {
		return 0, invalid("invalid message metadata length %d", size)
	}
	return size, r.limits.checkMetadata(int64(size))
}

// checkOldPrefix tells the framing from before Arrow 0.15, which has no mark of its own,
// from bytes that are no message at all. Only a stream's first prefix may be cut short.
func (r *MessageReader) checkOldPrefix(prefix []byte, first bool) *Error {
	_, size := parsePrefix(prefix)
	switch {
	case string(prefix) == fileMagic[:oldPrefixSize] && r.offset == oldPrefixSize:
		return invalid("the input is an Arrow file, not a stream; open it with a file reader")
	case string(prefix) == fileMagic[:oldPrefixSize]:
		return errJoinedFile()
	case size == 0 && len(prefix) == oldPrefixSize && !r.oldFraming:
		return r.checkOldEndMarker()
	case first:
		r.oldFraming = true
		wrong := nameForeign(prefix)
		if wrong != nil && errors.Is(wrong, errText) {
			return invalid("%v: %q", wrong.Err, r.readText(prefix))
		}
		return wrong
	case isText(prefix):
		return invalid("no message starts here: the bytes are %q", r.readText(prefix))
	case !r.oldFraming && (size < 0 || int64(size) > r.limits.MetadataSize):
		return invalid("no message starts here: the bytes are %q", prefix)
	}
	return nil
}

// checkOldEndMarker judges a zero word in a stream that has continuation words. Some
// writers end a stream so, but a crash leaves zeros too. The word is an end only if the
// input ends there, or another stream follows.
func (r *MessageReader) checkOldEndMarker() *Error {
	next, data := r.prefix[:1], r.data
	_, err := r.readFull(next)
	switch {
	case eof.IsBare(err):
		return nil
	case err != nil:
		return readError("message prefix", oldPrefixSize, prefixSize, err)
	case next[0] != continuationWord[0]:
		return errZeros()
	}
	if src, ok := r.src.(io.ByteScanner); r.src == nil || ok && src.UnreadByte() == nil {
		r.data = data
		r.offset--
	}
	return nil
}

// readText returns the text that starts with head, as a server sends its failure.
func (r *MessageReader) readText(head []byte) []byte {
	text := make([]byte, quotedSize)
	have := copy(text, head)
	more, _ := r.readFull(text[have:])
	return bytes.TrimSpace(text[:have+more])
}

func (r *MessageReader) readBody() (err *Error) {
	m := &r.message
	if err := m.checkBodySize(&r.limits); err != nil {
		return err
	}
	if r.SkipBody != nil {
		if src, ok := r.src.(discarder); ok && r.SkipBody(m) {
			return r.discard(src, int(m.BodySize))
		}
	}
	m.inInput = r.src == nil
	if r.detaches() {
		return r.readDetached()
	}
	if m.BodySize == 0 {
		m.Stable = true
		return nil
	}
	allocator := r.bodyAllocator()
	m.Stable = r.src == nil || allocator != nil
	m.Body, err = r.read("body", 0, int(m.BodySize), &r.body, allocator)
	return err
}

type discarder interface{ Discard(n int) (int, error) }

func (r *MessageReader) discard(src discarder, size int) *Error {
	got, err := src.Discard(size)
	r.offset += int64(got)
	if err != nil {
		return readError("body", got, size, err)
	}
	return nil
}

// bodyAllocator returns the allocator, or nil if no batch will point into the body.
func (r *MessageReader) bodyAllocator() Allocator {
	if r.message.Codec != Uncompressed || r.projected {
		return nil
	}
	return r.allocator
}

func (r *MessageReader) detaches() bool { return r.Detach && r.allocator != nil && r.src != nil }

func (r *MessageReader) readDetached() *Error {
	m := &r.message
	size := len(m.Metadata)
	start := mem.Pad64(size)
	whole, err := r.read("body", start, int(m.BodySize), &r.body, r.allocator)
	if err != nil {
		return err
	}
	copy(whole, m.Metadata)
	owner := m.Owner // which parse forgets
	err = m.parse(whole[:size:size])
	m.Body = whole[start:]
	m.Stable = true
	m.Owner = owner
	return err
}

// read returns the next n bytes after skip bytes of room: in place, from the
// allocator, or in scratch.
func (r *MessageReader) read(part string, skip, n int, scratch *mem.Scratch, allocator Allocator) ([]byte, *Error) {
	if r.src == nil {
		data := r.cut(n)
		if len(data) < n {
			return nil, readError(part, len(data), n, io.EOF)
		}
		return data, nil
	}

	// A size that is not believed yet must be earned, by bytes that arrive.
	staged := mem.Scratch{LeanAbove: scratch.LeanAbove}
	defer staged.Free()
	var head []byte
	for n > trustedSize && n/trustRatio > max(len(head), r.proved) {
		have := len(head)
		head = staged.Grow(have, min(max(trustedSize, trustRatio*have), n/trustRatio))
		got, err := r.readFull(head[have:])
		if err != nil {
			return nil, readError(part, have+got, n, err)
		}
	}
	data, failed := allocate(allocator, scratch, skip+n, &r.message.Owner)
	if failed != nil {
		return nil, failed
	}
	have := len(head)
	mem.Copy(data[skip:], head)
	got, err := r.readFull(data[skip+have:])
	if err != nil {
		return nil, readError(part, have+got, n, err)
	}
	r.proved = max(r.proved, n)
	return data, nil
}

// cut consumes the next n bytes of an input in memory, or all that are left.
func (r *MessageReader) cut(n int) []byte {
	n = min(n, len(r.data))
	data := r.data[:n:n]
	r.data = r.data[n:]
	r.offset += int64(n)
	return data
}

// readFull is [io.ReadFull] for either kind of input.
func (r *MessageReader) readFull(dst []byte) (int, error) {
	if r.src != nil {
		n, err := io.ReadFull(r.src, dst)
		r.offset += int64(n)
		return n, err
	}
	n := copy(dst, r.cut(len(dst)))
	switch n {
	case len(dst):
		return n, nil
	case 0:
		return 0, io.EOF
	}
	return n, io.ErrUnexpectedEOF
}
