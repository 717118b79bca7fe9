// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build arrowwire_scramble

package wire_test

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

// twinBatches returns two batches that are alike, so that memory that is merely
// filled again would still look right.
func twinBatches(t *testing.T, cfg wire.WriteConfig) []byte {
	encoded := wire.Field{Name: "encoded", Kind: wire.String, Dictionary: wire.Dictionary{Index: wire.Int8}}
	b := wire.NewBuilder(schemaOf(t, fieldOf("plain", wire.String), fieldOf("view", wire.StringView), encoded))
	b.Column(0).SetStrings([]string{"alive"})
	b.Column(1).SetStrings([]string{"alive, and not inline"})
	b.Column(2).Dictionary().SetStrings([]string{"alive"})
	wire.SetValues(b.Column(2), []int8{0})
	b.SetMetadata([]wire.KeyValue{{Key: "alive", Value: "alive"}})
	batch := built(t, b, 1)
	var out bytes.Buffer
	w := wire.NewWriter(&out, b.Schema(), cfg)
	if cfg.File {
		w.SetFooterMetadata(batch.Metadata())
	}
	fixture.Must(t, w.Write(batch))
	fixture.Must(t, w.Write(batch))
	fixture.Must(t, w.Close())
	return mem.Join(out.Bytes())
}

func stringsOf(b *wire.Batch) []string {
	return []string{b.Column(0).String(0), b.Column(1).String(0), b.Column(2).String(0), b.Metadata()[0].Value}
}

// wantEnds wants the kept strings to be whole until end, and overwritten after it.
func wantEnds(t *testing.T, what string, kept []string, end func()) {
	t.Helper()
	for i, s := range kept {
		if !strings.Contains(s, "alive") {
			t.Errorf("before %s, string %d is %q", what, i, s)
		}
	}
	end()
	for i, s := range kept {
		if s != strings.Repeat("\xA5", len(s)) {
			t.Errorf("after %s, string %d is %q", what, i, s)
		}
	}
}

func TestAReaderOverwritesWhatItDeclaresDead(t *testing.T) {
	for _, codec := range codecs {
		data := twinBatches(t, wire.WriteConfig{Codec: codec})
		r := wire.NewReader(nil, wire.ReadConfig{})
		for _, reset := range []func(){
			func() { r.ResetBytes(data) },
			func() { r.Reset(bytes.NewReader(data)) },
			func() { r.Reset(io.MultiReader(bytes.NewReader(data))) },
		} {
			reset()
			r.Next()
			wantEnds(t, "Next", stringsOf(r.Batch()), func() { r.Next() })
			wantEnds(t, "the end", stringsOf(r.Batch()), func() { r.Next() })
			reset()
			r.Next()
			wantEnds(t, "Reset", stringsOf(r.Batch()), reset)
		}

		var d wire.Decoder
		src := &failingSource{messages: messagesOf(data), err: io.EOF}
		b, err := d.Next(src)
		fixture.Must(t, err)
		wantEnds(t, "Decode", stringsOf(b), func() { b, err = d.Decode(&src.messages[0]) })
		fixture.Must(t, err)
		wantEnds(t, "Configure", stringsOf(b), func() { d.Configure(wire.ReadConfig{}) })
		if !bytes.Equal(data, twinBatches(t, wire.WriteConfig{Codec: codec})) {
			t.Error("the input was changed")
		}
	}
}

func TestAFileOverwritesWhatItDeclaresDead(t *testing.T) {
	data := twinBatches(t, wire.WriteConfig{File: true})
	var f wire.File
	for _, reset := range []func(){
		func() { fixture.Must(t, f.ResetBytes(data)) },
		func() { fixture.Must(t, f.Reset(bytes.NewReader(data), int64(len(data)))) },
	} {
		read := func(b *wire.Batch) []string {
			fixture.Must(t, f.ReadBatch(0, b))
			return stringsOf(b)
		}
		var b, other wire.Batch
		reset()
		kept := read(&other)
		wantEnds(t, "ReadBatch", read(&b), func() { read(&b) })
		wantEnds(t, "Release", read(&b), b.Release)
		wantEnds(t, "Reset", kept, reset)
		wantEnds(t, "Close", append(read(&b), f.FooterMetadata()[0].Value), f.Close)
	}
	if !bytes.Equal(data, twinBatches(t, wire.WriteConfig{File: true})) {
		t.Error("the input was changed")
	}
}

func TestMessagesAreOverwrittenToo(t *testing.T) {
	var r wire.MessageReader
	r.Reset(bytes.NewReader(twinBatches(t, wire.WriteConfig{})))
	next := func() *wire.Message {
		m, err := r.Next()
		fixture.Must(t, err)
		return m
	}
	next() // the schema
	next() // the dictionary
	m := next()
	wantEnds(t, "Next", []string{mem.String(m.Metadata), mem.String(m.Body)}, func() { next() })

	var headers [][]byte
	data := twinBatches(t, wire.WriteConfig{File: true})
	survey, err := wire.SurveyFile(bytes.NewReader(data), int64(len(data)), wire.ReadConfig{})
	fixture.Must(t, err)
	for m, err := range survey.Headers() {
		fixture.Must(t, err)
		headers = append(headers, m.Metadata)
	}
	if all := bytes.Join(headers, nil); len(all) == 0 || bytes.Count(all, []byte{0xA5}) != len(all) {
		t.Errorf("a file's headers are %q", headers)
	}
}

func TestWhatAnAllocatorKeepsIsNotOverwritten(t *testing.T) {
	r := wire.NewReader(bytes.NewReader(twinBatches(t, wire.WriteConfig{})), wire.ReadConfig{Allocator: wire.HeapAllocator{}})
	r.Next()
	kept := stringsOf(r.Batch())
	r.Next()
	r.Reset(nil)
	if got := strings.Join(kept, " "); got != "alive alive, and not inline alive alive" {
		t.Errorf("got %q", got)
	}
}
