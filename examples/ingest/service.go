// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"sync"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/apache/arrow-go/v18/arrow/flight"
)

// service keeps each upload in a file, under the name that the client chose.
type service struct {
	flight.BaseFlightServer
	dir     *os.Root
	workers sync.Pool // of idle *worker
}

var validName = regexp.MustCompile(`^[\w-]{1,100}$`)

func fileOf(name string) (string, error) {
	if !validName.MatchString(name) {
		return "", status.Errorf(codes.InvalidArgument, "the name %.100q is not 1 to 100 letters, digits, dashes and underscores", name)
	}
	return name + ".arrow", nil
}

// withWorker lends use a worker for one call.
func (s *service) withWorker(use func(*worker) error) error {
	w, ok := s.workers.Get().(*worker)
	if !ok {
		var err error
		w, err = newWorker()
		if err != nil {
			return err
		}
	}
	defer s.workers.Put(w)
	return use(w)
}

// DoPut stores the plausible readings under the descriptor's path. The file gets
// its name only once it is whole, so a failed upload leaves any older one as it was.
func (s *service) DoPut(stream flight.FlightService_DoPutServer) error {
	return s.withWorker(func(w *worker) error {
		name, err := w.accept(stream)
		if err != nil {
			return err
		}
		final, err := fileOf(name)
		if err != nil {
			return err
		}
		partial := final + "." + rand.Text()
		file, err := s.dir.Create(partial)
		if err != nil {
			return err
		}
		defer func() { _ = s.dir.Remove(partial) }()

		counts, err := w.store(file)
		if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
			return err
		}
		if err := s.dir.Rename(partial, final); err != nil {
			return err
		}
		return stream.Send(&flight.PutResult{AppMetadata: fmt.Appendf(nil, "kept %d of %d readings", counts.kept, counts.received)})
	})
}

// DoGet sends the readings that were stored under the ticket's name.
func (s *service) DoGet(ticket *flight.Ticket, stream flight.FlightService_DoGetServer) error {
	name, err := fileOf(string(ticket.Ticket))
	if err != nil {
		return err
	}
	file, err := s.dir.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return status.Errorf(codes.NotFound, "nothing was put as %q", ticket.Ticket)
	}
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return s.withWorker(func(w *worker) error { return w.fetch(stream, file, info.Size()) })
}
