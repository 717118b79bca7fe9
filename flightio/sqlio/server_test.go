// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package sqlio_test

import (
	"errors"
	"reflect"
	"testing"

	"google.golang.org/grpc/codes"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/flightio/sqlio"
)

func TestTheServerHasEveryMethodOfArrowGos(t *testing.T) {
	ours := reflect.TypeOf(sqlio.NewFlightServer(new(producer), sqlio.Config{}))
	for method := range reflect.TypeOf(flightsql.NewFlightServer(new(producer))).Methods() {
		if _, ok := ours.MethodByName(method.Name); !ok {
			t.Errorf("%s is hidden", method.Name)
		}
	}
}

type denyAll struct{}

func (denyAll) Authenticate(flight.AuthConn) error { return errors.New("denied") }
func (denyAll) IsValid(string) (any, error)        { return nil, errors.New("denied") }

func TestACallerWithoutATokenIsRefused(t *testing.T) {
	service := sqlio.NewFlightServer(producerOf(textBatch(memory.DefaultAllocator, "secret")), sqlio.Config{})
	service.(interface {
		SetAuthHandler(flight.ServerAuthHandler)
	}).SetAuthHandler(denyAll{})
	_, err := fetchText(t, connect(t, service), statementTicket(t))
	wantStatus(t, err, codes.Unauthenticated, "denied")
}
