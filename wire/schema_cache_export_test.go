// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import "github.com/arrowwire/arrowwire/internal/cache"

// EmptySchemaCache lets a test that fills the cache leave room for the others.
func EmptySchemaCache() { schemas = cache.Cache[schemaKey, *Schema]{} }
