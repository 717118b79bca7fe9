// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Command gen writes the kernels of package unzstd. It is a module of its own so
// that avo stays out of users' builds.
//
// The kernels read strangers' bytes. The comment on each says what its caller
// must ensure, and the steps say why their loads and stores stay in bounds. A
// value from the input is checked after it is loaded, so input that changes
// meanwhile does no harm.
//
// Operands are in Go's order, with the destination last. The kernels use no PDEP,
// PEXT, BSR, SHLD or gather, each of which is slow on some AMD processors.
package main

import (
	"bytes"
	"flag"
	"log"
	"os"

	. "github.com/mmcloughlin/avo/build" //nolint:revive // so that it reads as assembly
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
	Generate()

	for _, output := range []string{"out", "stubs"} {
		if err := addHeaders(flag.Lookup(output).Value.String()); err != nil {
			log.Fatal(err)
		}
	}
}

// addHeaders adds the licence, and go_asm.h, in which the compiler gives the
// offsets of fields.
func addHeaders(path string) error {
	const (
		licence = "// Copyright 2026 The arrowwire Authors\n// SPDX-License-Identifier: Apache-2.0\n\n"
		flags   = "#include \"textflag.h\"\n"
		offsets = "#include \"go_asm.h\"\n"
	)
	code, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	code = bytes.Replace(code, []byte(flags), []byte(offsets+flags), 1)
	return os.WriteFile(path, append([]byte(licence), code...), 0o644)
}
