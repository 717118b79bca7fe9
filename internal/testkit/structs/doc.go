// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package structs tries rowio with the types of pgx, google/uuid and shopspring/decimal,
// and runs the manual's HTTP recipe on SQLite. It is a module of its own, to keep those
// libraries out of users' builds.
package structs
