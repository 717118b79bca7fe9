// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package workload

// Trade is a row of [Ticks] without its two timestamps, which arreflect cannot write.
type Trade struct {
	Seq      int64    `arrow:"seq"`
	Symbol   string   `arrow:"symbol,dict"`
	Price    float64  `arrow:"price"`
	Bid      float64  `arrow:"bid"`
	Size     int64    `arrow:"size"`
	Account  int64    `arrow:"account"`
	IsBuy    bool     `arrow:"is_buy"`
	Kind     string   `arrow:"kind"`
	OrderID  string   `arrow:"order_id"`
	Levels   []int32  `arrow:"levels"`
	Parent   *int64   `arrow:"parent"`
	Fee      *float64 `arrow:"fee"`
	IsOddLot *bool    `arrow:"is_odd_lot"`
	Note     *string  `arrow:"note"`
}
