// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package unzstd

import (
	"bytes"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/klauspost/compress/huff0"
)

// Real encoders write few of the frames that the format allows, and none that are
// just outside it. The composer writes whatever sequences it is given.

// sequence has its offset as the format does: 1 to 3 for a repeat, or else plus 3.
type sequence struct{ literals, offsetValue, match int }

func back(offset int) int { return offset + 3 }

// composer builds a frame block by block, and picks each encoding at random.
type composer struct {
	rng       *rand.Rand
	blocks    []byte
	lastBlock int // where it starts
	size      int // of the content
	tables    [tableCount]codeTable
	huffman   *huff0.Scratch

	rawLiterals bool // always
	spareBits   int  // to put below each stream of sequences
}

func newComposer(seed uint64) *composer {
	return &composer{rng: rand.New(rand.NewPCG(seed, 1)), huffman: new(huff0.Scratch)}
}

// frame returns the blocks under a header that has a window and no content size.
func (c *composer) frame(windowLog int) []byte {
	header := append(le.AppendUint32(nil, magic), 0, byte(windowLog-10)<<3)
	frame := slices.Concat(header, c.blocks)
	frame[len(header)+c.lastBlock] |= 1
	return frame
}

func (c *composer) block(kind, size int, body []byte) *composer {
	c.lastBlock = len(c.blocks)
	c.blocks = appendNumber(c.blocks, uint64(size<<3|kind<<1), blockHeaderSize)
	c.blocks = append(c.blocks, body...)
	return c
}

func appendNumber(dst []byte, n uint64, size int) []byte {
	return le.AppendUint64(dst, n)[:len(dst)+size]
}

func (c *composer) raw(size int) *composer {
	c.size += size
	return c.block(rawBlock, size, c.text(size, 256))
}

func (c *composer) run(size int) {
	c.size += size
	c.block(runBlock, size, c.text(1, 256))
}

// text returns bytes of at most that many kinds, some much more common than others.
func (c *composer) text(size, kinds int) []byte {
	text, lowest, skews := make([]byte, size), c.rng.IntN(257-kinds), c.rng.IntN(4)
	for i := range text {
		kind := c.rng.IntN(kinds)
		for range skews {
			kind = c.rng.IntN(kind + 1)
		}
		text[i] = byte(lowest + kind)
	}
	return text
}

// compressed adds a block that has that many literals.
func (c *composer) compressed(literals int, sequences ...sequence) {
	c.compressedText(c.text(literals, 1+c.rng.IntN(1<<c.rng.IntN(9))), sequences...)
}

func (c *composer) compressedText(literals []byte, sequences ...sequence) *composer {
	c.size += len(literals)
	for _, s := range sequences {
		c.size += s.match
	}
	body := c.appendSequences(c.literalsSection(literals), sequences)
	return c.block(compressedBlock, len(body), body)
}

func (c *composer) literalsSection(literals []byte) []byte {
	count := uint64(len(literals))
	plain := func(kind uint64, body []byte) []byte {
		switch {
		case count < 1<<5:
			return append([]byte{byte(count<<3 | kind)}, body...)
		case count < 1<<12:
			return append(appendNumber(nil, count<<4|1<<2|kind, 2), body...)
		}
		return append(appendNumber(nil, count<<4|3<<2|kind, 3), body...)
	}
	switch {
	case count == 0 || c.rawLiterals:
		return plain(rawLiterals, literals)
	case bytes.Count(literals, literals[:1]) == len(literals):
		return plain(runLiterals, literals[:1])
	}

	compress, form := huff0.Compress4X, uint64(max(1, (bits.Len64(count)-3)/4))
	if form == 1 && c.rng.IntN(2) == 0 {
		compress, form = huff0.Compress1X, 0
	}
	c.huffman.TableLog = uint8(8 + c.rng.IntN(4))
	c.huffman.Reuse = []huff0.ReusePolicy{huff0.ReusePolicyAllow, huff0.ReusePolicyPrefer}[c.rng.IntN(2)]
	c.huffman.Out = nil
	body, sameCode, err := compress(literals, c.huffman)
	if err != nil {
		c.huffman = new(huff0.Scratch)
		return plain(rawLiterals, literals)
	}
	kind, width := uint64(newCodeLiterals), max(10, 6+4*form)
	if sameCode {
		kind = sameCodeLiterals
	}
	header := (uint64(len(body))<<width|count)<<4 | form<<2 | kind
	return append(appendNumber(nil, header, int(4+2*width)/8), body...)
}

type bitWriter struct {
	bytes []byte
	size  int
}

func (w *bitWriter) put(value, width int) {
	for i := range width {
		if w.size%8 == 0 {
			w.bytes = append(w.bytes, 0)
		}
		w.bytes[w.size/8] |= byte(value>>i&1) << (w.size % 8)
		w.size++
	}
}

// code is a number as a symbol and extra bits.
type code struct{ symbol, extra, width int }

func codeOf(a *alphabet, n int) code {
	for symbol := a.size - 1; ; symbol-- {
		width := int(uint8(a.cells[symbol]))
		if lowest := int(a.cells[symbol]>>cellValue) << width; lowest <= n {
			return code{symbol: symbol, extra: n - lowest, width: width}
		}
	}
}

func (c *composer) appendSequences(dst []byte, sequences []sequence) []byte {
	switch n := len(sequences); {
	case n == 0:
		return append(dst, 0)
	case n < 128:
		dst = append(dst, byte(n))
	case n < 0x7F00:
		dst = append(dst, byte(128+n>>8), byte(n))
	default:
		dst = le.AppendUint16(append(dst, 255), uint16(n-0x7F00))
	}

	var codes [tableCount][]code
	for _, s := range sequences {
		for i, n := range [tableCount]int{literalTable: s.literals, offsetTable: s.offsetValue, matchTable: s.match - minMatch} {
			codes[i] = append(codes[i], codeOf(&format().sequences[i], n))
		}
	}
	modesAt := len(dst)
	dst = append(dst, 0)
	for i := range c.tables {
		mode, description := c.chooseTable(i, codes[i])
		dst[modesAt] |= byte(mode) << (6 - 2*i)
		dst = append(dst, description...)
	}
	return append(dst, c.stream(codes)...)
}

// stream writes the sequences from the last to the first.
func (c *composer) stream(codes [tableCount][]code) []byte {
	var w bitWriter
	w.put(0, c.spareBits)
	states := [tableCount]int{-1, -1, -1}
	for n := range slices.Backward(codes[0]) {
		for _, i := range []int{offsetTable, matchTable, literalTable} {
			states[i] = c.tables[i].stepBack(&w, codes[i][n].symbol, states[i])
		}
		for _, i := range []int{literalTable, matchTable, offsetTable} {
			w.put(codes[i][n].extra, codes[i][n].width)
		}
	}
	for _, i := range []int{matchTable, offsetTable, literalTable} {
		w.put(states[i], c.tables[i].log)
	}
	w.put(1, 1)
	return w.bytes
}

// codeTable is an FSE table, for writing.
type codeTable struct {
	log    int
	cells  []uint32
	states map[int][]int // by symbol
}

func newCodeTable(a *alphabet, log int, counts []int) codeTable {
	t := codeTable{log: log, cells: a.build(table{log: log}, counts), states: map[int][]int{}}
	for state, cell := range t.cells {
		stateBits := cell >> cellStateBits & 0xFF
		symbol := slices.Index(a.cells[:], cell%(1<<cellNext)-stateBits-stateBits<<cellStateBits)
		t.states[symbol] = append(t.states[symbol], state)
	}
	return t
}

// stepBack returns the state of a symbol that leads to next, or any if next is negative.
func (t codeTable) stepBack(w *bitWriter, symbol, next int) int {
	if next < 0 {
		return t.states[symbol][0]
	}
	for _, state := range t.states[symbol] {
		base, width := int(t.cells[state]>>cellNext), int(uint8(t.cells[state]>>cellStateBits))
		if base <= next && next < base+1<<width {
			w.put(next-base, width)
			return state
		}
	}
	panic("the states of a symbol cover the table")
}

func (t codeTable) covers(codes []code) bool {
	return !slices.ContainsFunc(codes, func(c code) bool { return t.states[c.symbol] == nil })
}

func (c *composer) chooseTable(i int, codes []code) (mode int, description []byte) {
	a, t := &format().sequences[i], &c.tables[i]
	var used []int
	for _, code := range codes {
		if !slices.Contains(used, code.symbol) {
			used = append(used, code.symbol)
		}
	}
	if len(used) == 1 && c.rng.IntN(8) > 0 {
		*t = codeTable{cells: []uint32{0}, states: map[int][]int{used[0]: {0}}}
		return oneSymbolMode, []byte{byte(used[0])}
	}
	if t.covers(codes) && c.rng.IntN(2) == 0 {
		return sameTableMode, nil
	}
	*t = newCodeTable(a, format().predefined[i].log, predefinedCounts[i])
	if tooShort := len(codes) < 2; t.covers(codes) && (tooShort || c.rng.IntN(3) == 0) {
		return predefinedMode, nil
	}
	for {
		log, counts := randomCounts(c.rng, a, used)
		if description = describe(log, counts); len(description) >= minTableInput-1 {
			*t = newCodeTable(a, log, counts)
			return describedMode, description
		}
	}
}

// randomCounts shares the cells of a table out among the used symbols and a few others.
func randomCounts(rng *rand.Rand, a *alphabet, used []int) (log int, counts []int) {
	symbols := slices.Concat(used, rng.Perm(a.size)[:2+rng.IntN(4)])
	slices.Sort(symbols)
	symbols = slices.Compact(symbols)
	log = max(bits.Len(uint(len(symbols))), minTableLog+rng.IntN(a.maxLog-minTableLog+1))
	counts = make([]int, slices.Max(symbols)+1)
	rng.Shuffle(len(symbols), func(i, k int) { symbols[i], symbols[k] = symbols[k], symbols[i] })

	spare, hasRare := 1<<log-len(symbols), rng.IntN(2) == 0
	for _, symbol := range symbols[1:] {
		more := rng.IntN(spare+1) >> rng.IntN(6)
		counts[symbol] = 1 + more
		spare -= more
		if more == 0 && hasRare {
			counts[symbol] = rare
		}
	}
	counts[symbols[0]] = 1 + spare
	return log, counts
}

// describe writes the counts of an FSE table.
func describe(log int, counts []int) []byte {
	var w bitWriter
	w.put(log-minTableLog, 4)
	most := 1<<log + 1
	for i := 0; i < len(counts); i++ {
		value, width := counts[i]+1, bits.Len(uint(most))
		switch spare := 1<<width - 1 - most; {
		case value < spare:
			w.put(value, width-1)
		case value < 1<<(width-1):
			w.put(value, width)
		default:
			w.put(value+spare, width)
		}
		most -= max(counts[i], -counts[i])
		if counts[i] == 0 {
			absent := slices.IndexFunc(counts[i+1:], func(count int) bool { return count != 0 })
			for range absent / 3 {
				w.put(3, 2)
			}
			w.put(absent%3, 2)
			i += absent
		}
	}
	return w.bytes
}
