// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import "iter"

// Reading is one row.
type Reading struct {
	Sensor  string  `arrow:"sensor"`
	Second  int64   `arrow:"second"`
	Celsius float64 `arrow:"celsius"`
}

// plausible is the test that a row must pass to be kept.
func (r *Reading) plausible() bool { return r.Sensor != "" && r.Celsius >= -90 && r.Celsius <= 60 }

// madeUp yields n readings, of which every tenth is from a broken sensor.
func madeUp(n int) iter.Seq[Reading] {
	sensors := []string{"roof", "cellar", "greenhouse"}
	return func(yield func(Reading) bool) {
		for i := range n {
			r := Reading{Sensor: sensors[i%len(sensors)], Second: int64(i), Celsius: float64(i%300) / 10}
			if i%10 == 9 {
				r.Celsius = -273
			}
			if !yield(r) {
				return
			}
		}
	}
}
