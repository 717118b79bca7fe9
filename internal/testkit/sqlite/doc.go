// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package sqlite tests sqlio with real clients against arrow-go's example SQLite
// server, and wants what arrow-go's own Flight SQL service gives. It is a module of
// its own, to keep SQLite out of arrowwire's go.mod.
package sqlite
