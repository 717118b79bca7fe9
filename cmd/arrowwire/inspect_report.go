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
	summaryOnly bool
	messages    *render.Grid
}

func (r *tableReport) begin(part *input.Part) error {
	title := formatOf(part) + "\n\n"
	if part.Number > 1 {
		title = fmt.Sprintf("\nstream %d\n\n", part.Number)
	}
	if r.summaryOnly {
		return r.print(title)
	}
	r.messages = render.NewGrid(r.out, render.Right, render.Left, render.Right, render.Left, render.Right, render.Right)
	return cmp.Or(r.print(title), r.messages.Row("offset", "kind", "rows", "codec", "metadata", "body"))
}

func (r *tableReport) message(m messageLine) error {
	if r.summaryOnly {
		return nil
	}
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
	nulls := "nulls"
	if !r.summaryOnly {
		nulls = ""
		if err := cmp.Or(r.messages.Flush(), r.print("\n")); err != nil {
			return err
		}
	}
	columns := render.NewGrid(r.out, render.Left, render.Left, render.Right, render.Right, render.Right, render.Right)
	err := columns.Row("column", "type", "stored", "uncompressed", "ratio", nulls)
	for _, c := range sum.Columns {
		ratio := "-"
		if c.Ratio != nil {
			ratio = fmt.Sprintf("%.2f", *c.Ratio)
		}
		if c.Nulls != nil {
			nulls = decimal(*c.Nulls)
		}
		name, kind := escape.Terminal(string(c.Name)), escape.Terminal(string(c.Type))
		err = cmp.Or(err, columns.Row(name, kind, decimal(c.StoredBytes), decimal(c.UncompressedBytes), ratio, nulls))
	}
	return cmp.Or(err, columns.Flush(), r.print("\n"+countRows(sum.Batches, sum.Rows)+"\n"))
}

func (r *tableReport) close(error) error { return nil }

func decimal(n int64) string { return strconv.FormatInt(n, 10) }

// jsonReport writes one document piece by piece, as the messages may be countless.
type jsonReport struct {
	out         *bufio.Writer
	summaryOnly bool
	begun       bool
	separator   string // goes before the next message
}

func (r *jsonReport) begin(part *input.Part) error {
	opening := ","
	if !r.begun {
		opening = `{"parts":[`
	}
	r.begun = true
	r.separator = ""
	_, err := fmt.Fprintf(r.out, "%s\n"+`{"format":%q,"offset":%d`, opening, formatOf(part), part.Offset)
	if err == nil && !r.summaryOnly {
		_, err = r.out.WriteString(`,"messages":[`)
	}
	return err
}

func (r *jsonReport) message(m messageLine) error {
	if r.summaryOnly {
		return nil
	}
	text, err := json.Marshal(m)
	if err == nil {
		_, err = fmt.Fprintf(r.out, "%s\n%s", r.separator, text)
	}
	r.separator = ","
	return err
}

func (r *jsonReport) end(sum totals) error {
	endOfMessages := "\n]"
	if r.summaryOnly {
		endOfMessages = ""
	}
	text, err := json.Marshal(sum)
	if err == nil {
		// The totals are more members of the object that begin opened.
		_, err = fmt.Fprintf(r.out, "%s,%s", endOfMessages, text[1:])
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
