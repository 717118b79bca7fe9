// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/escape"
	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/input"
	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/render"
)

func formatOf(part *input.Part) string {
	if part.IsFile {
		return "file"
	}
	return "stream"
}

type tableReport struct {
	*app
	messages *render.Grid
}

func (r *tableReport) begin(part *input.Part) error {
	title := formatOf(part) + "\n\n"
	if part.Number > 1 {
		title = fmt.Sprintf("\nstream %d\n\n", part.Number)
	}
	r.messages = render.NewGrid(r.out, true, false, true, false, true, true)
	return cmp.Or(r.print(title), r.messages.Row("offset", "kind", "rows", "codec", "metadata", "body"))
}

func (r *tableReport) message(m messageLine) error {
	kind, rows := m.Kind, ""
	if m.DictionaryID != nil {
		kind += " " + decimal(*m.DictionaryID)
	}
	if m.Delta {
		kind += " (delta)"
	}
	if m.Rows != nil {
		rows = decimal(*m.Rows)
	}
	return r.messages.Row(decimal(m.Offset), kind, rows, m.Codec, decimal(m.MetadataBytes), decimal(m.BodyBytes))
}

func (r *tableReport) end(sum totals) error {
	columns := render.NewGrid(r.out, false, false, true, true, true)
	err := cmp.Or(r.messages.Flush(), r.print("\n"), columns.Row("column", "type", "stored", "uncompressed", "ratio"))
	for _, c := range sum.Columns {
		ratio := "-"
		if c.Ratio != nil {
			ratio = fmt.Sprintf("%.2f", *c.Ratio)
		}
		name, kind := escape.Terminal(string(c.Name)), escape.Terminal(string(c.Type))
		err = cmp.Or(err, columns.Row(name, kind, decimal(c.StoredBytes), decimal(c.UncompressedBytes), ratio))
	}
	return cmp.Or(err, columns.Flush(), r.print("\n"+countRows(sum.Batches, sum.Rows)+"\n"))
}

func (r *tableReport) close(error) error { return nil }

func decimal(n int64) string { return strconv.FormatInt(n, 10) }

// jsonReport writes one document piece by piece, as the messages may be countless.
type jsonReport struct {
	out       *bufio.Writer
	begun     bool
	separator string // goes before the next message
}

func (r *jsonReport) begin(part *input.Part) error {
	opening := ","
	if !r.begun {
		opening = `{"parts":[`
	}
	r.begun, r.separator = true, ""
	_, err := fmt.Fprintf(r.out, "%s\n"+`{"format":%q,"offset":%d,"messages":[`, opening, formatOf(part), part.Offset)
	return err
}

func (r *jsonReport) message(m messageLine) error {
	text, err := json.Marshal(m)
	if err == nil {
		_, err = fmt.Fprintf(r.out, "%s\n%s", r.separator, text)
	}
	r.separator = ","
	return err
}

func (r *jsonReport) end(sum totals) error {
	text, err := json.Marshal(sum)
	if err == nil {
		// The totals are more members of the object that begin opened.
		_, err = fmt.Fprintf(r.out, "\n],%s", text[1:])
	}
	return err
}

func (r *jsonReport) close(failure error) error {
	opening, cause := "", []byte("null")
	if !r.begun {
		opening = `{"parts":[`
	}
	if failure != nil {
		cause = escape.AppendJSON(nil, explain(failure))
	}
	_, err := fmt.Fprintf(r.out, "%s\n"+`],"error":%s}`+"\n", opening, cause)
	return err
}
