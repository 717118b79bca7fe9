// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package conformance

import (
	"compress/gzip"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

// The JSON form of the Arrow project's integration tests.
type (
	goldFile struct {
		Schema struct {
			Fields   []goldField
			Metadata []wire.KeyValue
		}
		Dictionaries []struct {
			ID   int64
			Data goldBatch
		}
		Batches []goldBatch
	}
	goldField struct {
		Name       string
		Nullable   bool
		Type       goldType
		Children   []goldField
		Metadata   []wire.KeyValue
		Dictionary *struct {
			ID        int64
			IndexType goldType
			IsOrdered bool
		}
	}
	goldType struct {
		Name, Unit, Timezone, Mode           string
		BitWidth, ByteWidth, ListSize, Scale int
		IsSigned, KeysSorted                 bool
		Precision                            json.RawMessage
		TypeIDs                              []int8
	}
	goldBatch struct {
		Count   int
		Columns []goldColumn
	}
	goldColumn struct {
		Count        int
		Validity     []int
		Data         []json.RawMessage
		Offset, Size []json.RawMessage
		Type         []int8
		TypeID       []int8   `json:"TYPE_ID"`
		Variadic     []string `json:"VARIADIC_DATA_BUFFERS"`
		Children     []goldColumn
		Views        []struct {
			Size, Offset int
			Inlined      string
			Buffer       int `json:"BUFFER_INDEX"`
		}
	}
)

// field returns the field that a reader should report.
func (f goldField) field() wire.Field {
	out := f.Type.field()
	out.Name, out.Nullable, out.Metadata = f.Name, f.Nullable, f.Metadata
	for _, child := range f.Children {
		out.Children = append(out.Children, child.field())
	}
	if d := f.Dictionary; d != nil {
		out.Dictionary = wire.Dictionary{Index: d.IndexType.field().Kind, Ordered: d.IsOrdered}
	}
	return out
}

func (t goldType) field() wire.Field {
	name := strings.Replace(t.Name, "utf8", "string", 1)
	f := wire.Field{
		Size: int32(t.ByteWidth + t.ListSize), Scale: int32(t.Scale), TimeZone: t.Timezone, KeysSorted: t.KeysSorted, TypeIDs: t.TypeIDs,
	}
	switch name {
	case "int", "time":
		name = fmt.Sprint(name, t.BitWidth)
		if t.Name == "int" && !t.IsSigned {
			name = "u" + name
		}
	case "floatingpoint":
		name = map[string]string{`"HALF"`: "float16", `"SINGLE"`: "float32", `"DOUBLE"`: "float64"}[string(t.Precision)]
	case "decimal":
		name, f.Precision = fmt.Sprint(name, t.bits()), int32(number(t.Precision).Int64())
	case "date":
		name = fmt.Sprint(name, t.bits())
	case "interval":
		name += t.Unit
	case "union":
		name = t.Mode + name
	}
	if unit := slices.Index([]string{"SECOND", "MILLISECOND", "MICROSECOND", "NANOSECOND"}, t.Unit); unit > 0 && t.Name != "date" {
		f.Unit = wire.TimeUnit(unit)
	}
	for _, k := range allKinds() {
		if strings.EqualFold(strings.ReplaceAll(k.String(), "_", ""), strings.ReplaceAll(name, "_", "")) {
			f.Kind = k
		}
	}
	return f
}

func (t goldType) bits() int {
	switch {
	case t.BitWidth != 0:
		return t.BitWidth
	case t.Name == "decimal":
		return 128
	case t.Unit == "DAY" || t.Unit == "YEAR_MONTH":
		return 32
	}
	return 64
}

func number(raw json.RawMessage) *big.Int {
	n, _ := new(big.Int).SetString(strings.Trim(string(raw), `"`), 10)
	return n
}

func littleEndian(raw json.RawMessage, bits int) string {
	n := number(raw)
	b := n.Mod(n, new(big.Int).Lsh(big.NewInt(1), uint(bits))).FillBytes(make([]byte, bits/8))
	slices.Reverse(b)
	return hex.EncodeToString(b)
}

// rows spells a column in canon's form.
func (g *goldFile) rows(f goldField, c goldColumn) []string {
	var children [][]string
	if d := f.Dictionary; d != nil {
		f.Dictionary = nil
		for _, dictionary := range g.Dictionaries {
			if dictionary.ID == d.ID {
				children = [][]string{g.rows(f, dictionary.Data.Columns[0])}
			}
		}
		f.Type.Name = "dictionary"
	}
	for i, child := range c.Children {
		children = append(children, g.rows(f.Children[i], child))
	}
	rows := make([]string, c.Count)
	for i := range rows {
		rows[i] = "null"
		if f.Type.Name != "null" && (len(c.Validity) == 0 || c.Validity[i] == 1) {
			rows[i] = c.value(f.Type, children, i)
		}
	}
	return rows
}

func joined(rows []string) string { return strings.Join(append(slices.Clone(rows), ""), ",") }

func (c goldColumn) value(t goldType, children [][]string, i int) string {
	at := func(list []json.RawMessage, i int) int { return int(number(list[i]).Int64()) }
	switch t.Name {
	case "dictionary":
		return children[0][at(c.Data, i)]
	case "list", "largelist", "map":
		return "[" + joined(children[0][at(c.Offset, i):at(c.Offset, i+1)]) + "]"
	case "listview", "largelistview":
		return "[" + joined(children[0][at(c.Offset, i):][:at(c.Size, i)]) + "]"
	case "fixedsizelist":
		return "[" + joined(children[0][i*t.ListSize:][:t.ListSize]) + "]"
	case "struct":
		var members []string
		for _, child := range children {
			members = append(members, child[i])
		}
		return "{" + joined(members) + "}"
	case "union":
		child := children[slices.Index(t.TypeIDs, slices.Concat(c.Type, c.TypeID)[i])]
		if t.Mode == "DENSE" {
			i = at(c.Offset, i)
		}
		return child[i]
	case "runendencoded":
		return children[1][slices.IndexFunc(c.Children[0].Data, func(end json.RawMessage) bool { return number(end).Int64() > int64(i) })]
	case "binaryview", "utf8view":
		switch v := c.Views[i]; {
		case v.Size > 12:
			return strings.ToLower(c.Variadic[v.Buffer][2*v.Offset:][:2*v.Size])
		case t.Name == "utf8view":
			return hex.EncodeToString([]byte(v.Inlined))
		default:
			return strings.ToLower(v.Inlined)
		}
	}
	return t.scalar(c.Data[i])
}

func (t goldType) scalar(raw json.RawMessage) string {
	var text string
	var parts struct{ Months, Days, Milliseconds, Nanoseconds json.RawMessage }
	switch {
	case t.Name == "bool":
		return strconv.FormatBool(string(raw) == "true" || string(raw) == "1")
	case strings.HasSuffix(t.Name, "utf8") && json.Unmarshal(raw, &text) == nil:
		return hex.EncodeToString([]byte(text))
	case strings.HasSuffix(t.Name, "binary"):
		return strings.ToLower(strings.Trim(string(raw), `"`))
	case t.Name == "floatingpoint":
		v, _ := strconv.ParseFloat(string(raw), 64)
		if string(t.Precision) == `"SINGLE"` {
			return hex.EncodeToString(binary.LittleEndian.AppendUint32(nil, math.Float32bits(float32(v))))
		}
		return hex.EncodeToString(binary.LittleEndian.AppendUint64(nil, math.Float64bits(v)))
	case t.Unit == "DAY_TIME" && json.Unmarshal(raw, &parts) == nil:
		return littleEndian(parts.Days, 32) + littleEndian(parts.Milliseconds, 32)
	case t.Unit == "MONTH_DAY_NANO" && json.Unmarshal(raw, &parts) == nil:
		return littleEndian(parts.Months, 32) + littleEndian(parts.Days, 32) + littleEndian(parts.Nanoseconds, 64)
	}
	return littleEndian(raw, t.bits())
}

func readGold(t *testing.T, in fixture.Input) *goldFile {
	f, err := os.Open(strings.TrimSuffix(in.Path, filepath.Ext(in.Path)) + ".json.gz")
	fixture.Must(t, err)
	defer func() { _ = f.Close() }()
	unzipped, err := gzip.NewReader(f)
	fixture.Must(t, err)
	gold := new(goldFile)
	fixture.Must(t, json.NewDecoder(unzipped).Decode(gold))
	return gold
}

// comparableFields drops what a writer may choose: the order of metadata, and the
// names of a map's children.
func comparableFields(fields []wire.Field, inMap int) []wire.Field {
	fields = slices.Clone(fields)
	for i := range fields {
		f := &fields[i]
		f.Metadata = slices.SortedFunc(slices.Values(f.Metadata), func(a, b wire.KeyValue) int { return strings.Compare(a.Key, b.Key) })
		if inMap > 0 {
			f.Name = ""
		}
		if f.Kind == wire.Map {
			f.Children = comparableFields(f.Children, 2)
		} else {
			f.Children = comparableFields(f.Children, inMap-1)
		}
	}
	return fields
}

func TestGoldFilesGiveTheirJSON(t *testing.T) {
	for _, in := range fixture.Gold(t) {
		t.Run(in.Name, func(t *testing.T) {
			gold, schema := readGold(t, in), wireSchema(t, in.Data)
			var fields []wire.Field
			for _, f := range gold.Schema.Fields {
				fields = append(fields, f.field())
			}
			if got, want := comparableFields(schema.Fields(), 0), comparableFields(fields, 0); !slices.EqualFunc(got, want,
				func(a, b wire.Field) bool { return a.Equal(&b) }) || !slices.Equal(schema.Metadata(), gold.Schema.Metadata) {
				t.Fatalf("schema:\n got %+v\nwant %+v", got, want)
			}

			var want strings.Builder
			for _, b := range gold.Batches {
				for i, c := range b.Columns {
					want.WriteString(joined(gold.rows(gold.Schema.Fields[i], c)) + "\n")
				}
			}
			for _, w := range ways {
				for _, level := range levels {
					got := w.read(t, in.Data, wire.ReadConfig{Check: level})
					fixture.Must(t, got.err)
					same(t, w.name, got.text(), want.String())
					if len(got.batches) != len(gold.Batches) {
						t.Fatalf("%s: %d batches, want %d", w.name, len(got.batches), len(gold.Batches))
					}
				}
			}
		})
	}
}

func TestFutureVersionIsUnsupported(t *testing.T) {
	data, err := os.ReadFile(filepath.Join(fixture.GoldDir(t), "forward-compatibility", "schema_v6.arrow"))
	fixture.Must(t, err)
	for _, w := range ways {
		if err := w.read(t, data, wire.ReadConfig{}).err; !errors.Is(err, wire.ErrUnsupported) || !strings.Contains(err.Error(), "V6") {
			t.Errorf("%s: %v", w.name, err)
		}
	}
}
