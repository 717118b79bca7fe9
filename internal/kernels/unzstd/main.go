// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Command unzstd writes the kernels of package unzstd.
//
// The kernels read strangers' bytes. The comment on each says what its caller
// must ensure, and the steps say why their loads and stores stay in bounds. A
// value from the input is checked after it is loaded, so input that changes
// meanwhile does no harm.
//
// The kernels use no PDEP, PEXT, BSR, SHLD or gather, each of which is slow on some
// AMD processors.
package main

import (
	. "github.com/mmcloughlin/avo/build" //nolint:revive // so that it reads as assembly

	"github.com/arrowwire/arrowwire/internal/kernels/emit"
)

func main() {
	Package(layoutFile)
	ConstraintExpr("!purego")
	buildFSE()
	decodeWeights()
	buildHuffman()
	decodeStream()
	decodeSingles()
	decodePairs()
	runSequences()
	runAlike()
	declareVectors()
	emit.Files()
}
