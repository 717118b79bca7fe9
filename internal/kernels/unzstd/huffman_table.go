// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"   //nolint:revive // so that it reads as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // so that it reads as assembly
	"github.com/mmcloughlin/avo/reg"

	"github.com/arrowwire/arrowwire/internal/kernels/emit"
)

// decodeWeights reads the weights of a Huffman code from a stream in which two
// FSE states take turns. It returns their number, which may be just over
// maxWeights, or 0. Only the low four bits of each byte are the weight. The
// caller has built the FSE table, and ensures that 7 bytes before the stream can be read.
func decodeWeights() {
	const unrolled = 8 // weights to a peek, at 6 bits or fewer each

	emit.Kernel("decodeWeights", "func(w *workspace, stream []byte, position int, log int) (count int)")
	w := loadWorkspace()
	stream, position := load(baseOf("stream")), load(arg("position"))
	count := zero()

	first, log := peek(stream, position), load(arg("log"))
	var states [2]reg.GPVirtual
	for i := range states {
		states[i] = take(first, log)
		ADDQ(imm(weightCells), states[i])
		SUBQ(log, position)
	}
	JS(to("refuse"))

	// putWeight stores the weight of the state whose turn is i, and returns its cell.
	putWeight := func(i int) reg.GPVirtual {
		cell := load32(w.field("cells").Idx(states[i%2], 4))
		weight := GP64()
		RORXQ(U8(cellValue), cell, weight)
		MOVB(weight.As8(), w.field("weights").Idx(count, 1).Offset(i))
		return cell
	}

	needed := GP64()
	Label("weights")
	bits := peek(stream, position)
	for i := range unrolled {
		cell := putWeight(i)
		MOVBLZX(cell.As8(), needed.As32())
		SUBQ(needed, position)
		JB(to(fmt.Sprint("spent_", i)))
		low := take(bits, cell)
		SHRQ(U8(cellNext), cell)
		LEAQ(sum(cell, low, 0), states[i%2])
	}
	repeatBelow("weights", count, unrolled, imm(maxWeights))
	JMP(to("refuse"))

	// When a state finds too few bits, the other gives the last weight.
	for i := range unrolled {
		Label(fmt.Sprint("spent_", i))
		putWeight(i + 1)
		ADDQ(imm(i+2), count)
		JMP(to("spent"))
	}
	Label("spent")
	ADDQ(needed, position)
	JNZ(to("refuse")) // some bits were left over
	MOVQ(count, result("count"))
	RET()

	Label("refuse")
	MOVQ(imm(0), result("count"))
	RET()
}

// huffmanBuilder turns weights into a table. A symbol of weight n has 2^(n-1)
// cells, and the lightest come first. It works in vectors, since on a small
// buffer a loop over the symbols would cost more than decoding them.
//
//	weights    a:2 b:0 c:1 d:3       packUsed, which drops b
//	           a:2 c:1 d:3 e:1       addLastWeight, which completes a power of two
//	weight 1   c e    -> c e         pick, stretch
//	weight 2   a      -> a a
//	weight 3   d      -> d d d d
type huffmanBuilder struct {
	w    workspace
	used reg.GPVirtual // symbols that have a weight
}

// buildHuffman returns the length of the longest code, or 0. The caller ensures
// that count is from 1 to maxWeights.
func buildHuffman() {
	emit.Kernel("buildHuffman", "func(w *workspace, count int) (log int)")
	b := huffmanBuilder{w: loadWorkspace(), used: zero()}
	count := load(arg("count"))
	log := b.addLastWeight(b.packUsed(count), count)
	MOVQ(log, result("log"))

	// The cells add up to 2^log, so no weight is over log, and the loop ends by then.
	cells := lea(b.w.field("singles"))
	unplaced := load(b.used)
	weight := zero()
	weights := emit.Zero()
	lengths := broadcast(VPBROADCASTW, log)
	Label("weight")
	INCQ(weight)
	VPADDB(words(0x01010101), weights, weights)
	picked := b.pick(weights)
	b.stretch(cells, picked, weight, lengths)
	VPSUBW(words(0x00010001), lengths, lengths)
	SUBQ(picked, unplaced)
	JNZ(to("weight"))
	VZEROUPPER()
	RET()

	Label("refuse")
	MOVQ(imm(0), result("log"))
	VZEROUPPER()
	RET()
}

// list is where keepMarked takes bytes from, and where it appends them.
type list struct{ from, to Mem }

// keepMarked appends to each list those of 32 bytes that marks has set. All
// lists have the same length. It stores up to 8 bytes too many.
func (b *huffmanBuilder) keepMarked(marks reg.VecVirtual, length reg.Register, lists ...list) {
	mask := GP64()
	VPMOVMSKB(marks, mask.As32())
	for part := 0; part < wideVector; part += 8 {
		eight := lowByte(mask.As8())
		SHRQ(U8(8), mask)
		for _, l := range lists {
			kept := XMM()
			VMOVQ(l.from.Offset(part), kept)
			VPSHUFB(b.w.shuffle("setBits").Idx(eight, 8), kept, kept)
			VMOVQ(kept, l.to.Idx(length, 1))
		}
		POPCNTQ(eight, eight)
		ADDQ(eight, length)
	}
}

// packUsed lists the symbols that have a weight, and returns how many cells they take.
func (b *huffmanBuilder) packUsed(count reg.Register) reg.GPVirtual {
	// By weight, the low and the high byte of its number of cells.
	lowCells := emit.Y(emit.Load, words(0x04020100, 0x40201008, 0x80, 0))
	highCells := emit.Y(emit.Load, words(0, 0, 0x04020100, 0x40201008))
	none, totals := emit.Zero(), emit.Zero()
	VMOVDQU(none, b.w.field("weights").Idx(count, 1))

	symbol := zero()
	Label("pack")
	place := b.w.field("weights").Idx(symbol, 1)
	weights := emit.Y(emit.And, words(0x0F0F0F0F), emit.Y(emit.Load, place))
	VMOVDQU(weights, place)
	low := emit.Y(emit.Binary(VPSADBW), none, emit.Y(shuffleBy, weights, lowCells))
	high := emit.Y(emit.Binary(VPSADBW), none, emit.Y(shuffleBy, weights, highCells))
	VPADDQ(low, totals, totals)
	VPADDQ(emit.Y(VPSLLQ, U8(8), high), totals, totals)
	b.keepMarked(emit.Y(VPCMPGTB, none, weights), b.used,
		list{from: place, to: b.w.field("usedWeights")},
		list{from: b.w.shuffle("ramp").Idx(symbol, 1), to: b.w.field("usedSymbols")})
	repeatBelow("pack", symbol, wideVector, count)
	return addQuadwords(totals)
}

// addQuadwords adds up the four 64-bit lanes of a vector.
func addQuadwords(lanes reg.VecVirtual) reg.GPVirtual {
	half := XMM()
	VEXTRACTI128(U8(1), lanes, half)
	VPADDQ(lanes.AsX(), half, half)
	VPADDQ(emit.X(VPUNPCKHQDQ, half, half), half, half)
	total := GP64()
	VMOVQ(half, total)
	return total
}

// addLastWeight appends the symbol whose weight is implied: it takes the cells
// that are missing from a power of two. It returns the logarithm of that.
func (b *huffmanBuilder) addLastWeight(cells, symbol reg.GPVirtual) reg.GPVirtual {
	TESTQ(cells, cells)
	JZ(to("refuse"))
	CMPQ(cells, imm(1<<maxCodeLength))
	JAE(to("refuse"))
	log, above := load(imm(64)), GP64()
	LZCNTQ(cells, above)
	SUBQ(above, log)

	missing := load(cells)
	NEGQ(missing)
	BZHIQ(log, missing, missing)
	BLSRQ(missing, GP64())
	JNZ(to("refuse")) // no one weight has that many

	// The zeros after the weight hide what an earlier code left in the list.
	weight, padded := GP64(), YMM()
	TZCNTQ(missing, weight)
	INCQ(weight)
	VPXOR(padded, padded, padded)
	VMOVQ(weight, padded.AsX())
	VMOVDQU(padded, b.w.field("usedWeights").Idx(b.used, 1))
	MOVB(symbol.As8(), b.w.field("usedSymbols").Idx(b.used, 1))
	INCQ(b.used)
	return log
}

// pick lists the symbols of one weight, and returns their number.
func (b *huffmanBuilder) pick(weights reg.VecVirtual) reg.GPVirtual {
	index, picked := zero(), zero()
	Label("pick")
	b.keepMarked(emit.Y(VPCMPEQB, b.w.field("usedWeights").Idx(index, 1), weights), picked,
		list{from: b.w.field("usedSymbols").Idx(index, 1), to: b.w.field("picked")})
	repeatBelow("pick", index, wideVector, b.used)
	return picked
}

// stretch appends the cells of the picked symbols, and at most a wide vector more.
func (b *huffmanBuilder) stretch(cells, picked, weight reg.Register, lengths reg.VecVirtual) {
	row := load(weight)
	SHLQ(U8(5), row)
	order := emit.Y(emit.Load, b.w.shuffle("stretch").Idx(row, 1))
	size := GP64() // in bytes, at two for a cell
	SHLXQ(weight, picked, size)

	done := zero()
	Label("stretch")
	index, symbols := GP64(), YMM()
	SHRXQ(weight, done, index)
	VBROADCASTI128(b.w.field("picked").Idx(index, 1), symbols)
	VMOVDQU(emit.Y(emit.Or, lengths, emit.Y(shuffleBy, order, symbols)), sum(cells, done, 0))
	repeatBelow("stretch", done, wideVector, size)
	ADDQ(size, cells)
}
