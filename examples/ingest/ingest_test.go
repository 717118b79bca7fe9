// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/arrowwire/arrowwire/flightio"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/rowio"
	"github.com/arrowwire/arrowwire/wire"
)

// site is a service on loopback, and a client of it.
type site struct {
	*uploader
	server  flight.Server
	dir     fs.FS
	reader  *flightio.WireReader
	decoder *rowio.Decoder[Reading]
}

func start(t *testing.T) *site {
	root, err := os.OpenRoot(t.TempDir())
	fixture.Must(t, err)
	t.Cleanup(func() { _ = root.Close() })
	s := &site{dir: root.FS(), reader: flightio.NewWireReader(nil, wire.ReadConfig{})}
	s.server, err = listen("127.0.0.1:0", root)
	fixture.Must(t, err)
	go func() { _ = s.server.Serve() }()
	t.Cleanup(s.server.Shutdown)

	client, err := dial(s.server.Addr().String())
	fixture.Must(t, err)
	t.Cleanup(func() { _ = client.Close() })
	s.uploader, err = newUploader(client)
	fixture.Must(t, err)
	s.decoder, err = rowio.NewDecoder[Reading](rowio.DecodeConfig{})
	fixture.Must(t, err)
	return s
}

func (s *site) get(ctx context.Context, name string, use func(*wire.Batch) error) error {
	stream, err := s.client.DoGet(ctx, &flight.Ticket{Ticket: []byte(name)})
	if err != nil {
		return err
	}
	s.reader.Reset(stream)
	for batch, err := range s.reader.All() {
		if err != nil {
			return err
		}
		if err := use(batch); err != nil {
			return err
		}
	}
	return nil
}

func (s *site) readings(ctx context.Context, name string) (all []Reading, _ error) {
	err := s.get(ctx, name, func(batch *wire.Batch) (err error) {
		all, err = s.decoder.Decode(all, batch)
		return err
	})
	return all, err
}

func TestWhatIsPutComesBackFilteredAndJoined(t *testing.T) {
	s := start(t)
	for _, rows := range []int{100_010, 0, 10} {
		receipt, err := s.upload(t.Context(), "monday", madeUp(rows))
		fixture.Must(t, err)
		if want := fmt.Sprintf("kept %d of %d readings", rows/10*9, rows); receipt != want {
			t.Errorf("the receipt says %q, want %q", receipt, want)
		}
		got, err := s.readings(t.Context(), "monday")
		fixture.Must(t, err)
		want := slices.DeleteFunc(slices.Collect(madeUp(rows)), func(r Reading) bool { return r.Second%10 == 9 })
		if !slices.Equal(got, want) {
			t.Errorf("the %d readings that came back differ from the %d plausible ones", len(got), len(want))
		}
		s.checkFile(t, "monday.arrow")
	}
}

// checkFile wants zstd, and about 1 MiB in every batch but the last.
func (s *site) checkFile(t *testing.T, name string) {
	data, err := fs.ReadFile(s.dir, name)
	fixture.Must(t, err)
	survey, err := wire.SurveyFile(bytes.NewReader(data), int64(len(data)), wire.ReadConfig{Check: wire.CheckFull})
	fixture.Must(t, err)
	file, err := survey.Open()
	fixture.Must(t, err)
	for message, err := range survey.Headers() {
		fixture.Must(t, err)
		if message.Kind == wire.BatchMessage && message.Codec != wire.Zstd {
			t.Errorf("a batch is stored with the codec %v", message.Codec)
		}
	}
	var batch wire.Batch
	for i := range file.NumBatches() {
		fixture.Must(t, file.ReadBatch(i, &batch))
		size, _, err := wire.EncodedSize(&batch)
		fixture.Must(t, err)
		if last := i == file.NumBatches()-1; size > batchSize*33/32 || size < batchSize*31/32 && !last {
			t.Errorf("batch %d of %d has %d bytes", i, file.NumBatches(), size)
		}
	}
}

func TestAFailedUploadLeavesTheOldFile(t *testing.T) {
	s := start(t)
	_, err := s.upload(t.Context(), "monday", madeUp(3))
	fixture.Must(t, err)
	before, err := fs.ReadFile(s.dir, "monday.arrow")
	fixture.Must(t, err)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err = s.upload(ctx, "monday", func(yield func(Reading) bool) {
		madeUp(20_000)(yield)
		cancel()
	})
	if status.Code(err) != codes.Canceled {
		t.Errorf("the upload gave %v", err)
	}
	s.server.Shutdown() // which waits for the handler

	names, err := fs.Glob(s.dir, "*")
	fixture.Must(t, err)
	after, err := fs.ReadFile(s.dir, "monday.arrow")
	fixture.Must(t, err)
	if len(names) != 1 || !slices.Equal(before, after) {
		t.Errorf("the folder holds %q, and the file went from %d bytes to %d", names, len(before), len(after))
	}
}

func TestBadRequestsGetTheirStatus(t *testing.T) {
	s := start(t)
	wantStatus := func(err error, code codes.Code, text string) {
		t.Helper()
		if status.Code(err) != code || !strings.Contains(err.Error(), text) {
			t.Errorf("got %v, want %v and %q", err, code, text)
		}
	}
	_, err := s.readings(t.Context(), "tuesday")
	wantStatus(err, codes.NotFound, "tuesday")
	_, err = s.upload(t.Context(), "two words", madeUp(100_000))
	wantStatus(err, codes.InvalidArgument, "two words")

	other, err := wire.NewSchema([]wire.Field{{Name: "fahrenheit", Kind: wire.Float64}}, nil)
	fixture.Must(t, err)
	stream, err := s.client.DoPut(t.Context())
	fixture.Must(t, err)
	fixture.Must(t, errors.Join(flightio.NewWireWriter(stream, other, wire.WriteConfig{}).Close(), stream.CloseSend()))
	_, err = stream.Recv()
	wantStatus(err, codes.InvalidArgument, `"fahrenheit", not "sensor"`)
}

// allocationsOutsideGRPC counts all so far that our code caused, unless it did so
// by calling gRPC.
func allocationsOutsideGRPC() (total int64) {
	runtime.GC() // which publishes the profile
	n, _ := runtime.MemProfile(nil, true)
	records := make([]runtime.MemProfileRecord, 2*n)
	n, _ = runtime.MemProfile(records, true)
	for _, record := range records[:n] {
		if isOutsideGRPC(record.Stack()) {
			total += record.AllocObjects
		}
	}
	return total
}

// isOutsideGRPC goes by the innermost caller that is either gRPC's or ours. The
// codec is ours, although gRPC calls it.
func isOutsideGRPC(stack []uintptr) bool {
	frames := runtime.CallersFrames(stack)
	for {
		frame, more := frames.Next()
		switch {
		case strings.Contains(frame.Function, "OutsideGRPC"), strings.HasPrefix(frame.Function, "google.golang.org/grpc"):
			return false
		case strings.Contains(frame.Function, "/arrowwire/"):
			return true
		case !more:
			return false
		}
	}
}

func TestOnlyGRPCAllocatesForABatch(t *testing.T) {
	fixture.SkipUnlessCounting(t)
	if testing.Short() {
		t.Skip("it profiles every allocation")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // a pool keeps one item for each
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	defer func(rate int) { runtime.MemProfileRate = rate }(runtime.MemProfileRate)
	runtime.MemProfileRate = 1

	s := start(t)
	allocations := func(rows int) int64 {
		before := allocationsOutsideGRPC()
		_, err := s.upload(t.Context(), "monday", madeUp(rows))
		fixture.Must(t, err)
		fixture.Must(t, s.get(t.Context(), "monday", func(*wire.Batch) error { return nil }))
		return allocationsOutsideGRPC() - before
	}
	allocations(600_000)
	short, long := allocations(200_000), allocations(600_000)
	// A longer file's list of blocks doubles a few more times, and a pool that the
	// collector empties warms up again. One allocation for each message would be 800.
	const slack = 40
	if long > short+slack {
		t.Errorf("%d allocations for 400 messages, and %d for 1200", short, long)
	}
}
