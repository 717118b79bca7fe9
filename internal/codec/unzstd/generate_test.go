// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package unzstd

import (
	"bufio"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/cespare/xxhash/v2"
	klauspost "github.com/klauspost/compress/zstd"

	"github.com/arrowwire/arrowwire/internal/codec/zstd"
	"github.com/arrowwire/arrowwire/internal/testkit/columns"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
)

// source gives a valid frame for each seed, and the size of its content.
type source func(seed uint64) (frame []byte, size int)

// upTo returns a number below 2^log, as likely to be short as long.
func upTo(rng *rand.Rand, log int) int { return rng.IntN(1 << rng.IntN(log+1)) }

// composed gives frames of random sequences, whose lengths and offsets crowd around
// the sizes at which the kernels change their way.
func composed(seed uint64) ([]byte, int) {
	c := newComposer(seed)
	recent := [3]int{1, 4, 8}
	for range 1 + upTo(c.rng, 3) {
		c.rawLiterals = c.rng.IntN(3) == 0
		switch c.rng.IntN(12) {
		case 0:
			c.raw(upTo(c.rng, 12))
		case 1:
			c.run(upTo(c.rng, 17))
		case 2:
			c.compressed(1 + upTo(c.rng, 16))
		case 3:
			c.unevenLiterals()
		case 4, 5:
			c.alikeSequences(recent[0])
		default:
			c.randomSequences(&recent)
		}
	}
	return c.frame(20), c.size
}

// unevenLiterals has quarters whose codes differ in length, so that lanes end far apart.
func (c *composer) unevenLiterals() {
	var literals []byte
	for range laneCount {
		literals = append(literals, c.text(1000+upTo(c.rng, 12), 1+upTo(c.rng, 6))...)
	}
	c.compressedText(literals)
}

func (c *composer) alikeSequences(offset int) {
	s := sequence{literals: 1 + upTo(c.rng, 4), offsetValue: 1, match: minMatch + upTo(c.rng, 4)}
	if offset <= c.size+s.literals {
		count := 1 + c.rng.IntN(100)
		c.compressed(count*s.literals+upTo(c.rng, 3), slices.Repeat([]sequence{s}, count)...)
	} else {
		c.raw(offset)
	}
}

func (c *composer) randomSequences(recent *[3]int) {
	logs := []int{2, 3, 4, 5, 5, 7, 16}
	pickLog := func() int { return logs[c.rng.IntN(len(logs))] }
	literalLog, matchLog, offsetLog, repeatsIn4 := pickLog(), pickLog(), 1+pickLog(), c.rng.IntN(5)

	var sequences []sequence
	literals, size := 0, 0
	for range 1 + upTo(c.rng, 10) {
		s := sequence{literals: upTo(c.rng, literalLog), match: minMatch + upTo(c.rng, matchLog)}
		if c.size+size == 0 {
			s.literals++
		}
		if size+s.literals+s.match > blockMax-1000 || literals+s.literals > blockMax*3/4 {
			break
		}
		reach := c.size + size + s.literals
		s.offsetValue = 1 + c.rng.IntN(3)
		next := afterSequence(*recent, s)
		if c.rng.IntN(4) >= repeatsIn4 || next[0] < 1 || next[0] > reach {
			s.offsetValue = back(min(reach, 1+upTo(c.rng, offsetLog)))
			next = afterSequence(*recent, s)
		}
		*recent = next
		sequences = append(sequences, s)
		literals += s.literals
		size += s.literals + s.match
	}
	c.compressed(literals+c.rng.IntN(2)*upTo(c.rng, 7), sequences...)
}

// afterSequence returns the recent offsets, of which the first is the sequence's own.
func afterSequence(r [3]int, s sequence) [3]int {
	if s.offsetValue > 3 {
		return [3]int{s.offsetValue - 3, r[0], r[1]}
	}
	moves := [][3]int{r, {r[1], r[0], r[2]}, {r[2], r[0], r[1]}, {r[0] - 1, r[0], r[1]}}
	return moves[s.offsetValue-min(s.literals, 1)]
}

// column returns a buffer like a real one. One in 16 has several blocks.
func column(rng *rand.Rand, width int) []byte {
	if rng.IntN(16) == 0 {
		return columns.Changing(rng.Uint64(), blockMax+rng.IntN(3*blockMax), width)
	}
	return columns.New(rng.Uint64(), 1+rng.IntN(1<<(6+rng.IntN(10))), width)
}

func ourEncoder() source {
	encoder := new(zstd.Encoder)
	return func(seed uint64) ([]byte, int) {
		rng := rand.New(rand.NewPCG(seed, 2))
		hint := columns.Hints[rng.IntN(len(columns.Hints))]
		data := column(rng, int(hint.Width))
		frame := encoder.Append(nil, data, hint, []zstd.Effort{zstd.Fast, zstd.Thorough}[rng.IntN(2)])
		if rng.IntN(4) == 0 {
			frame = zstd.AddChecksum(frame, 0, uint32(xxhash.Sum64(data)))
		}
		return frame, len(data)
	}
}

func anyColumn(seed uint64) []byte {
	rng := rand.New(rand.NewPCG(seed, 3))
	return column(rng, []int{0, 0, 1, 2, 4, 8, 8, 16}[rng.IntN(8)])
}

// klauspostEncoder gives the frames that arrow-go writes, and some without a checksum.
func klauspostEncoder(t testing.TB) source {
	var encoders [2]*klauspost.Encoder
	for i := range encoders {
		var err error
		encoders[i], err = klauspost.NewWriter(nil, klauspost.WithEncoderConcurrency(1), klauspost.WithEncoderCRC(i == 0))
		fixture.Must(t, err)
	}
	return func(seed uint64) ([]byte, int) {
		data := anyColumn(seed)
		return encoders[seed%2].EncodeAll(data, nil), len(data)
	}
}

const libzstdServer = `
import struct, sys, pyarrow
while request := sys.stdin.buffer.read(8):
    level, size = struct.unpack("<ii", request)
    frame = pyarrow.Codec("zstd", level).compress(sys.stdin.buffer.read(size), asbytes=True)
    sys.stdout.buffer.write(struct.pack("<i", len(frame)) + frame)
    sys.stdout.buffer.flush()
`

// libzstd gives frames of the reference encoder, which pyarrow has, at each level in turn.
func libzstd(t testing.TB) source {
	const lowestLevel, levels = -5, 25
	cmd := exec.Command(fixture.Python(t), "-c", libzstdServer)
	cmd.Stderr = os.Stderr
	requests, err := cmd.StdinPipe()
	fixture.Must(t, err)
	stdout, err := cmd.StdoutPipe()
	fixture.Must(t, err)
	fixture.Must(t, cmd.Start())
	t.Cleanup(func() {
		fixture.Must(t, requests.Close())
		fixture.Must(t, cmd.Wait())
	})

	replies := bufio.NewReader(stdout)
	read := func(size int) []byte {
		reply := make([]byte, size)
		_, err := io.ReadFull(replies, reply)
		fixture.Must(t, err)
		return reply
	}
	return func(seed uint64) ([]byte, int) {
		data, level := anyColumn(seed), lowestLevel+int32(seed%levels)
		request := le.AppendUint32(le.AppendUint32(nil, uint32(level)), uint32(len(data)))
		_, err := requests.Write(append(request, data...))
		fixture.Must(t, err)
		return read(int(le.Uint32(read(4)))), len(data)
	}
}

// damage returns a copy of a frame with a few faults. Many fall just after the start
// of a block or of its sequences, where the headers and tables are.
func damage(rng *rand.Rand, frame []byte, landmarks []int) []byte {
	frame = slices.Clone(frame)
	for range 1 + upTo(rng, 2) {
		at := rng.IntN(len(frame))
		if rng.IntN(3) > 0 {
			at = min(landmarks[rng.IntN(len(landmarks))]+upTo(rng, 6), len(frame)-1)
		}
		switch rng.IntN(12) {
		case 0:
			frame = frame[:at+1]
		case 1:
			fill(frame[at:min(len(frame), at+upTo(rng, 5))], []byte{0, 0xFF}[rng.IntN(2)])
		case 2:
			copy(frame[at:min(len(frame), at+upTo(rng, 5))], frame[rng.IntN(len(frame)):])
		case 3, 4:
			frame[at] = byte(rng.Uint32())
		case 5, 6:
			frame[at] += byte(rng.IntN(5) - 2)
		default:
			frame[at] ^= 1 << rng.IntN(8)
		}
	}
	return frame
}

// landmarksOf returns where the parts of a valid frame start.
func landmarksOf(t testing.TB, frame []byte) []int {
	var header klauspost.Header
	fixture.Must(t, header.Decode(frame))
	landmarks := []int{4}
	for at, last := header.HeaderSize, false; !last; {
		fields := int(le.Uint16(frame[at:])) | int(frame[at+2])<<16
		last = fields&1 != 0
		landmarks = append(landmarks, at)
		at += blockHeaderSize
		size := fields >> 3
		switch fields >> 1 & 3 {
		case runBlock:
			size = 1
		case compressedBlock:
			_, sequences, _ := cutLiterals(frame[at : at+size])
			landmarks = append(landmarks, at, at+size-len(sequences), at+size-1)
		}
		at += size
	}
	return landmarks
}
