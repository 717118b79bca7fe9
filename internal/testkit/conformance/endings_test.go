// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package conformance

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

// grownCase is a column whose dictionary has one more value in each batch.
type grownCase struct {
	name  string
	field wire.Field
	set   func(c wire.ColumnBuilder, values []string)
	peers string
}

// setLast makes c one row, which is the last of the values.
func setLast(c wire.ColumnBuilder, values []string) {
	c.Dictionary().SetStrings(values)
	wire.SetValues(c, []int32{int32(len(values) - 1)})
}

func grownCases() []grownCase {
	const everyPeer = fixture.AllPeers + " pyarrow-stream"
	encoded := func(kind wire.Kind, children ...wire.Field) wire.Field {
		return wire.Field{Name: "d", Kind: kind, Nullable: true, Children: children, Dictionary: wire.Dictionary{Index: wire.Int32}}
	}
	return []grownCase{
		{name: "string", field: encoded(wire.String), set: setLast, peers: everyPeer},
		{name: "view", field: encoded(wire.StringView), set: setLast, peers: everyPeer},
		{
			name: "in a list", field: wire.Field{Name: "l", Kind: wire.List, Nullable: true, Children: []wire.Field{encoded(wire.String)}}, peers: everyPeer,
			set: func(c wire.ColumnBuilder, values []string) {
				wire.SetOffsets(c, []int32{0, 1})
				setLast(c.Child(0), values)
			},
		},
		{
			// polars has no such type, and Arrow C++ no delta with a dictionary in it.
			name: "in a dictionary", field: encoded(wire.Struct, encoded(wire.String)), peers: "pyarrow arro3",
			set: func(c wire.ColumnBuilder, values []string) {
				inner := c.Dictionary().Child(0)
				inner.Dictionary().SetStrings(values)
				wire.SetValues(inner, []int32{0, 1, 2}[:len(values)])
				c.Dictionary().SetLen(len(values))
				wire.SetValues(c, []int32{int32(len(values) - 1)})
			},
		},
	}
}

// write writes the first batches of the case, beside a dictionary that never grows.
func (c grownCase) write(t *testing.T, cfg wire.WriteConfig, batches int, end func(*wire.Writer)) []byte {
	values := []string{"ash", "an elm with a very long name", "oak"}
	b := wire.NewBuilder(mustSchema(t, c.field, wire.Field{Name: "fixed", Kind: wire.String, Nullable: true, Dictionary: wire.Dictionary{Index: wire.Int32}}))
	var out bytes.Buffer
	w := wire.NewWriter(&out, b.Schema(), cfg)
	for i := range batches {
		c.set(b.Column(0), values[:i+1])
		setLast(b.Column(1), values)
		fixture.Must(t, w.Write(mustBatch(t, b, 1)))
	}
	end(w)
	return out.Bytes()
}

func closing(t *testing.T) func(*wire.Writer) {
	return func(w *wire.Writer) { fixture.Must(t, w.Close()) }
}

// eachGrownFile calls check with files from both writers, and a stream of the same rows.
func eachGrownFile(t *testing.T, check func(c grownCase, name string, stream, file []byte)) {
	for _, c := range grownCases() {
		stream := c.write(t, wire.WriteConfig{}, 3, closing(t))
		schema, records := ipcRecords(t, stream)
		for _, codec := range codecs {
			cfg := wire.WriteConfig{File: true, Codec: codec}
			var byIPC bytes.Buffer
			fixture.Must(t, writeAll(ipcWriter(t, &byIPC, schema, cfg), records))
			check(c, fmt.Sprint(c.name, " ", codec, " ipc"), stream, byIPC.Bytes())
			check(c, fmt.Sprint(c.name, " ", codec, " wire"), stream, c.write(t, cfg, 3, closing(t)))
		}
	}
}

func TestAGrownDictionaryIsListedWhole(t *testing.T) {
	eachGrownFile(t, func(c grownCase, name string, stream, file []byte) {
		want := mustRead(t, stream).text()
		same(t, name, mustRead(t, file).text(), want)
		same(t, name+" as a stream", mustRead(t, file[8:]).text(), want)
		byStock := readStock(file)
		fixture.Must(t, byStock.err)
		same(t, name+" by arrow-go", byStock.text(), want)

		f, err := wire.OpenFileBytes(file, wire.ReadConfig{})
		fixture.Must(t, err)
		if nested := c.name == "in a dictionary"; !nested && f.NumDictionaries() != 2 || nested && f.NumDictionaries() != 3 {
			t.Errorf("%s: the footer lists %d dictionaries", name, f.NumDictionaries())
		}
		s, err := wire.SalvageFile(bytes.NewReader(file), int64(len(file)), wire.ReadConfig{})
		fixture.Must(t, err)
		for m, err := range s.All() {
			if err != nil || m.Lost != nil || m.Doubt != nil || s.Schema().IrregularitiesIn(m.Message) != nil {
				t.Errorf("%s is not sound: %v, %v, %v", name, err, m.Lost, m.Doubt)
			}
		}
	})
}

func TestOtherLibrariesReadAGrownDictionary(t *testing.T) {
	p := fixture.NewPeers(t)
	eachGrownFile(t, func(c grownCase, name string, stream, file []byte) {
		p.Expect(p.Save(t, name+".arrows", stream), p.Save(t, name+".arrow", file), c.peers)
	})
	p.Compare(t)
}

// eachAborted calls check with each point at which an output can be aborted.
func eachAborted(t *testing.T, check func(name string, whole, aborted []byte)) {
	c := grownCases()[0]
	for _, isFile := range []bool{false, true} {
		cfg := wire.WriteConfig{File: isFile}
		for batches := range 3 {
			check(fmt.Sprint("file ", isFile, ", after ", batches), c.write(t, cfg, 1, closing(t)), c.write(t, cfg, batches, (*wire.Writer).Abort))
		}
	}
}

func TestEveryGoReaderFailsOnAnAbortedOutput(t *testing.T) {
	eachAborted(t, func(name string, _, aborted []byte) {
		if readStock(aborted).err == nil {
			t.Errorf("%s: arrow-go takes it for whole", name)
		}
		for _, w := range ways {
			mustBeOurs(t, w.read(t, aborted, wire.ReadConfig{}).err)
		}
	})
}

func TestOtherLibrariesFailOnAnAbortedOutput(t *testing.T) {
	p := fixture.NewPeers(t)
	eachAborted(t, func(name string, whole, aborted []byte) {
		p.Expect(p.Save(t, name+".whole", whole), p.Save(t, name+".aborted", aborted), "refused")
	})
	p.Compare(t)
}
