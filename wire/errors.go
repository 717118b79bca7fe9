// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/arrowwire/arrowwire/internal/eof"
)

// An error starts as a cause, and gains its place as it rises: the column in a parent, and the batch
// and the byte in a reader or writer. Inner functions return an *Error, so that they can add to it.

// An [Error] about the data matches one of these with [errors.Is].
var (
	// ErrInvalid is data, or a request, that breaks the format's rules.
	ErrInvalid = errors.New("invalid Arrow data")
	// ErrTruncated is input that was cut short. It comes with
	// [io.ErrUnexpectedEOF].
	ErrTruncated = errors.New("truncated Arrow data")
	// ErrUnsupported is data that may be valid, but that this package cannot use.
	ErrUnsupported = errors.New("unsupported Arrow data")
	// ErrLimit is data over one of the [Limits].
	ErrLimit = errors.New("over a limit")
	// ErrFull is rows that cannot join those that an [Accumulator] holds, but may fit once it is
	// cleared. It comes with [ErrInvalid].
	ErrFull = errors.New("the accumulator is full")
)

// These mark an error for this package's own use.
var (
	errUnknownColumn = errors.New("unknown column") // a fault of the request, which lies at no byte of the input
	errAbsurd        = errors.New("absurd size")    // an ErrLimit that damage explains better than large data does
)

// Error says where reading or writing failed, and why.
type Error struct {
	// Offset is the byte at which the failing message starts, or at which a
	// destination failed. It is -1 if there is none.
	Offset int64
	// Batch counts the record batches before the failing one, or is -1.
	Batch int
	// Column is the dotted path of the failing column, or empty. A path of over 256 bytes
	// is cut to "..." and its end.
	Column string
	// Err is the cause. It wraps any error of the source, the destination or the
	// allocator, but matches [io.EOF] only for an input that was empty.
	Err error
}

// Error returns the place and the cause. Names from the data are quoted.
func (e *Error) Error() string {
	var place []string
	if e.Batch >= 0 {
		place = append(place, "batch "+strconv.Itoa(e.Batch))
	}
	if e.Offset >= 0 {
		place = append(place, "at byte "+strconv.FormatInt(e.Offset, 10))
	}
	where := strings.Join(place, " ")
	if e.Column != "" {
		where = strings.TrimPrefix(where+", column "+strconv.Quote(e.Column), ", ")
	}
	if where == "" {
		return "arrowwire: " + e.Err.Error()
	}
	return "arrowwire: " + where + ": " + e.Err.Error()
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// cause is a message that matches sentinels without repeating their text.
type cause struct {
	text    string
	matches []error
}

func (c *cause) Error() string   { return c.text }
func (c *cause) Unwrap() []error { return c.matches }

func newError(text string, matches ...error) *Error {
	return &Error{Offset: -1, Batch: -1, Err: &cause{text: text, matches: matches}}
}

func invalid(format string, args ...any) *Error {
	return newError(fmt.Sprintf(format, args...), ErrInvalid)
}

func unsupported(format string, args ...any) *Error {
	return newError(fmt.Sprintf(format, args...), ErrUnsupported)
}

func truncated(format string, args ...any) *Error {
	return newError(fmt.Sprintf(format, args...), ErrTruncated, io.ErrUnexpectedEOF)
}

// failure wraps an error that is not ours.
func failure(doing string, err error) *Error {
	return newError(doing+": "+err.Error(), eof.Hide(err))
}

// sourceFailure is what a decoder reports when its source fails with err, before
// the given batch. The source may keep or share err, so that is never changed.
func sourceFailure(err error, batch int) error {
	located, isOurs := err.(*Error) //nolint:errorlint // a wrapped one's text is fixed already
	switch {
	case isOurs && located.Batch < 0:
		relocated := newError(located.Err.Error(), eof.Hide(err)).at(located.Offset, batch)
		relocated.Column = located.Column
		return relocated
	case errors.Is(err, io.EOF):
		return cutShort("truncated stream", err).at(-1, batch)
	}
	return err
}

// cutShort reports input that ended too soon, with the error that ended it.
func cutShort(text string, err error) *Error {
	switch {
	case eof.IsBare(err):
		return newError(text, ErrTruncated, io.ErrUnexpectedEOF)
	case errors.Is(err, io.EOF):
		text += ": " + err.Error()
	}
	return newError(text, ErrTruncated, io.ErrUnexpectedEOF, eof.Hide(err))
}

func ranOut(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) }

// readError explains a read that gave fewer bytes than were wanted.
func readError(part string, got, want int, err error) *Error {
	if !ranOut(err) {
		return failure("reading "+part, err)
	}
	return cutShort(fmt.Sprintf("truncated %s: the input ends after %d of its %d bytes", part, got, want), err)
}

// overLimit names the limit as both packages set it.
func overLimit(what string, size, limit int64, name string) *Error {
	return overLimitBecause(what, size, limit, name, "")
}

// overLimitBecause is overLimit, with the reason to think the size absurd if there is one.
func overLimitBecause(what string, size, limit int64, name, absurdity string) *Error {
	text := fmt.Sprintf("%s %d exceeds limit %d", what, size, limit)
	advice := fmt.Sprintf(" (raise Limits.%s, or ipc.With%[1]sLimit)", name)
	switch {
	case limit >= math.MaxInt64/2: // lifted already
		return invalid("%s %d is impossible", what, size)
	case absurdity != "":
		return newError("the data is probably damaged, as "+absurdity+": "+text+advice, ErrLimit, errAbsurd)
	}
	return newError(text+advice, ErrLimit)
}

func (l *Limits) checkMetadata(size int64) *Error {
	if size <= l.MetadataSize {
		return nil
	}
	return l.metadataError(size) // apart, so that the check of every message inlines
}

func (l *Limits) metadataError(size int64) *Error {
	if size > absurdMetadataSize {
		return overLimitBecause("message metadata length", size, l.MetadataSize, "MetadataSize", "metadata is hardly ever so long")
	}
	return overLimit("message metadata length", size, l.MetadataSize, "MetadataSize")
}

// absurdMetadataSize is over what the most fields that are allowed by default would take.
const absurdMetadataSize = 256 << 20

func (l *Limits) checkBody(size int64) *Error {
	if size > l.BodySize {
		return overLimit("message body length", size, l.BodySize, "BodySize")
	}
	return nil
}

// under puts a parent's name before the column's, as an error rises through fields.
func (e *Error) under(name string) *Error {
	e.Column = joinPath(name, e.Column)
	return e
}

// maxPathSize bounds the path in an error. Every child of a field repeats its name, so
// errors about many children could otherwise cost the square of their schema's size.
const maxPathSize = 256

// joinPath returns a dotted path that owns its bytes. Either part may be empty.
func joinPath(parent, child string) string {
	const ellipsis = "..."
	switch {
	case len(child) > maxPathSize:
		return ellipsis + child[len(child)-maxPathSize:]
	case parent == "":
		return strings.Clone(child)
	case child == "":
		return joinPath("", parent)
	}
	return joinPath("", parent[max(0, len(parent)-maxPathSize):]+"."+child)
}

// about starts the cause with the thing that it concerns.
func (e *Error) about(format string, args ...any) *Error {
	e.Err = fmt.Errorf("%s: %w", fmt.Sprintf(format, args...), e.Err)
	return e
}

// at says where in the input or the output the error arose, if it arose there.
func (e *Error) at(offset int64, batch int) *Error {
	if errors.Is(e.Err, errUnknownColumn) {
		return e
	}
	e.Offset = offset
	e.Batch = batch
	return e
}

// orNil keeps a nil *Error from becoming a non-nil error.
func (e *Error) orNil() error {
	if e == nil {
		return nil
	}
	return e
}
