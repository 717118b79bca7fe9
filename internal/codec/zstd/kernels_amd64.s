// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// These follow addMatches, encode and putGroups in Go step by step. They take far fewer
// instructions, as they keep every variable in a register and shift by any of them.
// unchecked.go argues for their bounds.

// COUNT stores the symbol in BX or DX, and counts it.
#define COUNT(symbol, field, coder) \
	MOVB symbol, field(R10); \
	INCL (coder+symbolCoder_counts)(DI)(symbol*4)

// SPLIT turns the length in BX into its symbol, and adds its extra bits to CX and DX.
#define SPLIT(code) \
	LEAQ    code(SB), BP; \
	MOVL    $127, R9; \
	CMPL    BX, R9; \
	CMOVLCS BX, R9; \
	MOVBLZX lengthCode_short(BP)(R9*1), R9; \
	CMPL    BX, $128; \
	JCS     4(PC); \
	BSRL    BX, R9; \
	SUBL    $6, R9; \
	ADDB    (lengthCode_short+127)(BP), R9; \
	MOVBLZX lengthCode_extraBits(BP)(R9*1), BP; \
	SHLXQ   BP, CX, CX; \
	BZHIL   BP, BX, BX; \
	ORQ     BX, CX; \
	ADDL    BP, DX; \
	MOVL    R9, BX

// func collectBMI2(s *sequenceSection, first *byte, matches []match)
//
//	DI  s           R8   the match      R12  anchor          AX  literals
//	SI  the source  R10  the sequence   R13  recent.first    CX  extra
//	                R11  the literals   R14  recent.second   DX  extraBits
TEXT ·collectBMI2(SB), NOSPLIT, $8-40
	MOVQ  s+0(FP), DI
	MOVQ  first+8(FP), SI
	MOVQ  matches_base+16(FP), R8
	MOVQ  matches_len+24(FP), AX
	MOVQ  sequenceSection_count(DI), R10
	ADDQ  AX, sequenceSection_count(DI)
	IMULQ $match__size, AX
	ADDQ  R8, AX
	MOVQ  AX, end-8(SP)
	IMULQ $sequence__size, R10
	LEAQ  sequenceSection_sequences(DI)(R10*1), R10
	MOVQ  sequenceSection_literalCount(DI), R11
	LEAQ  sequenceSection_literalBytes(DI)(R11*1), R11
	MOVL  sequenceSection_anchor(DI), R12
	MOVL  (sequenceSection_recent+recentOffsets_first)(DI), R13
	MOVL  (sequenceSection_recent+recentOffsets_second)(DI), R14

next:
	MOVL   match_position(R8), AX
	SUBL   R12, AX
	MOVOU  (SI), X0
	MOVOU  X0, (R11)
	CMPL   AX, $16
	JHI    manyLiterals

copied:
	ADDQ AX, R11

	// recentOffsets.use. DX is all ones if there are no literals.
	MOVL    match_offset(R8), BX
	CMPL    AX, $1
	SBBL    DX, DX
	LEAL    3(BX), CX
	LEAL    2(DX), R9
	CMPL    BX, R14
	CMOVLEQ R9, CX
	ORL     R13, DX
	CMPL    BX, DX
	MOVL    $1, R9
	CMOVLEQ R9, CX
	CMOVLNE R13, R14
	MOVL    BX, R13

	BSRL CX, DX
	BTRL DX, CX
	COUNT(DX, sequence_offset, sequenceSection_offset)

	MOVL match_length(R8), BX
	LEAL (AX)(BX*1), R9
	ADDL R9, R12
	ADDQ R9, SI
	SUBL $const_minMatch, BX
	CMPL BX, $const_plainMatchLengths
	JCC  longMatch

matchSplit:
	COUNT(BX, sequence_matchLength, sequenceSection_matchLength)
	MOVL AX, BX
	CMPL AX, $const_plainLiteralLengths
	JCC  longLiterals

literalsSplit:
	COUNT(BX, sequence_literalLength, sequenceSection_literalLength)
	MOVQ CX, sequence_extra(R10)
	MOVB DX, sequence_extraBits(R10)
	ADDQ $sequence__size, R10
	ADDQ $match__size, R8
	CMPQ R8, end-8(SP)
	JCS  next

	LEAQ sequenceSection_literalBytes(DI), AX
	SUBQ AX, R11
	MOVQ R11, sequenceSection_literalCount(DI)
	MOVL R12, sequenceSection_anchor(DI)
	MOVL R13, (sequenceSection_recent+recentOffsets_first)(DI)
	MOVL R14, (sequenceSection_recent+recentOffsets_second)(DI)
	RET

manyLiterals:
	MOVL $16, BX

copyMore:
	MOVOU (SI)(BX*1), X0
	MOVOU X0, (R11)(BX*1)
	ADDL  $16, BX
	CMPL  BX, AX
	JCS   copyMore
	JMP   copied

longMatch:
	SPLIT(·matchLengths)
	JMP matchSplit

longLiterals:
	SPLIT(·literalLengths)
	JMP literalsSplit

// ENCODE is fseTable.encode for one symbol of the sequence.
#define ENCODE(state, field, coder) \
	MOVBLZX field(SI), AX; \
	MOVL    (coder+symbolCoder_table+fseTable_symbols+fseSymbol_bitsBias)(DI)(AX*fseSymbol__size), BX; \
	ADDL    state, BX; \
	SHRL    $16, BX; \
	BZHIL   BX, state, CX; \
	SHRXL   BX, state, state; \
	ADDL    (coder+symbolCoder_table+fseTable_symbols+fseSymbol_indexBias)(DI)(AX*fseSymbol__size), state; \
	MOVWLZX (coder+symbolCoder_table+fseTable_states)(DI)(state*2), state; \
	SHLXQ   R9, CX, CX; \
	ORQ     CX, R8; \
	ADDL    BX, R9

// FLUSH is bitWriter.flush.
#define FLUSH \
	MOVQ  R8, (R10); \
	MOVL  R9, BX; \
	ANDL  $7, R9; \
	SUBL  R9, BX; \
	SHRXQ BX, R8, R8; \
	SHRL  $3, BX; \
	ADDQ  BX, R10

// func encodeBMI2(s *sequenceSection, out *byte, sequences []sequence, stream *sequenceStream)
//
//	DI  s             R8   pending bits   R11  literal length state
//	SI  the sequence  R9   their count    R12  offset state
//	DX  the first     R10  the output     R13  match length state
TEXT ·encodeBMI2(SB), NOSPLIT, $0-48
	MOVQ  s+0(FP), DI
	MOVQ  sequences_base+16(FP), DX
	MOVQ  sequences_len+24(FP), SI
	IMULQ $sequence__size, SI
	ADDQ  DX, SI
	MOVQ  stream+40(FP), R14
	MOVQ  (sequenceStream_writer+bitWriter_pending)(R14), R8
	MOVQ  (sequenceStream_writer+bitWriter_count)(R14), R9
	MOVQ  out+8(FP), R10
	ADDQ  (sequenceStream_writer+bitWriter_at)(R14), R10
	MOVL  sequenceStream_literalLength(R14), R11
	MOVL  sequenceStream_offset(R14), R12
	MOVL  sequenceStream_matchLength(R14), R13

next:
	SUBQ    $sequence__size, SI
	ENCODE(R12, sequence_offset, sequenceSection_offset)
	ENCODE(R13, sequence_matchLength, sequenceSection_matchLength)
	ENCODE(R11, sequence_literalLength, sequenceSection_literalLength)
	MOVBLZX sequence_extraBits(SI), AX
	CMPL    AX, $const_roomAfterStates
	JHI     makeRoom

hasRoom:
	SHLXQ R9, sequence_extra(SI), CX
	ORQ   CX, R8
	ADDL  AX, R9
	FLUSH
	CMPQ  SI, DX
	JHI   next

	SUBQ out+8(FP), R10
	MOVQ R8, (sequenceStream_writer+bitWriter_pending)(R14)
	MOVQ R9, (sequenceStream_writer+bitWriter_count)(R14)
	MOVQ R10, (sequenceStream_writer+bitWriter_at)(R14)
	MOVL R11, sequenceStream_literalLength(R14)
	MOVL R12, sequenceStream_offset(R14)
	MOVL R13, sequenceStream_matchLength(R14)
	RET

makeRoom:
	FLUSH
	JMP hasRoom

// JOIN is huffmanCode.join for one literal of the group. It subtracts the length, as
// the shift that follows wants it negated.
#define JOIN(index) \
	MOVBLZX index(SI), AX; \
	MOVQ    huffmanCode_entries(DI)(AX*8), AX; \
	SHRXQ   AX, CX, CX; \
	ORQ     AX, CX; \
	SUBL    AX, BX

// func putGroupsBMI2(c *huffmanCode, out *byte, literals []byte, stream *bitWriter) (ok bool)
//
//	DI  c           R8   pending bits                             CX  the group's codes
//	SI  the group   R9   their count, and above it missingCodes   BX  minus their length
//	DX  the first   R10  the output
TEXT ·putGroupsBMI2(SB), NOSPLIT, $0-49
	MOVQ c+0(FP), DI
	MOVQ literals_base+16(FP), DX
	MOVQ literals_len+24(FP), SI
	ADDQ DX, SI
	MOVQ stream+40(FP), R14
	MOVQ bitWriter_pending(R14), R8
	MOVQ bitWriter_count(R14), R9
	MOVQ out+8(FP), R10
	ADDQ bitWriter_at(R14), R10

	PCALIGN $32

next:
	SUBQ    $const_groupSize, SI
	MOVBLZX 4(SI), AX
	MOVQ    huffmanCode_entries(DI)(AX*8), CX
	MOVL    CX, BX
	NEGL    BX
	JOIN(3)
	JOIN(2)
	JOIN(1)
	JOIN(0)
	SHRXQ   BX, CX, CX
	SHLXQ   R9, CX, CX
	ORQ     CX, R8
	SUBL    BX, R9

	// bitWriter.flush, which leaves the missingCodes in the count.
	MOVQ  R8, (R10)
	MOVL  R9, BX
	ANDL  $56, BX
	ANDL  $-57, R9 // all but 56
	SHRXQ BX, R8, R8
	SHRL  $3, BX
	ADDQ  BX, R10
	CMPQ  SI, DX
	JHI   next

	CMPL  R9, $const_missingCode
	SETCS ok+48(FP)
	ANDL  $7, R9
	SUBQ  out+8(FP), R10
	MOVQ  R8, bitWriter_pending(R14)
	MOVQ  R9, bitWriter_count(R14)
	MOVQ  R10, bitWriter_at(R14)
	RET
