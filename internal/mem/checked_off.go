// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build !arrowwire_checked && !purego

package mem

const checked = false
