// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package input

import (
	"iter"

	"github.com/arrowwire/arrowwire/wire"
)

// filePart reads a file through its footer, and only the messages that are asked for.
type filePart struct {
	Part
	survey *wire.Survey
}

func (in *Input) filePart(options Options) (*Part, error) {
	src := trackingReaderAt{src: in.whole, bar: in.bar}
	var unopened error
	if options.Salvage != SalvageEverything {
		part, err := openFile(src, in.whole.Size(), options.Read)
		if !salvageMayHelp(err) {
			return part, err
		}
		unopened = suggestSalvage(err)
		if options.Salvage == SalvageNothing {
			return nil, unopened
		}
	}
	salvager, err := wire.SalvageFile(src, in.whole.Size(), options.Read)
	if err != nil {
		return nil, err
	}
	return newSalvagedPart(Part{Number: 1, IsFile: true, Unopened: unopened}, salvager, options), nil
}

func openFile(src trackingReaderAt, size int64, cfg wire.ReadConfig) (*Part, error) {
	survey, err := wire.SurveyFile(src, size, cfg)
	if err != nil {
		return nil, err
	}
	footerOffset, footerSize := survey.Footer()
	p := &filePart{survey: survey}
	p.Part = Part{
		Number:         1,
		IsFile:         true,
		Schema:         survey.Schema(),
		Footer:         &Footer{Offset: footerOffset, Size: footerSize},
		FooterMetadata: survey.FooterMetadata(),
		Batches:        p.batches,
		LastBatches:    p.lastBatches,
		Headers:        p.headers,
		Check:          p.check,
	}
	return &p.Part, nil
}

// findCodec passes over an error, which reading the batches meets again.
func (p *filePart) findCodec() {
	for m, err := range p.survey.Headers() {
		if err == nil && m.Kind == wire.BatchMessage {
			p.Codec = m.Codec
			return
		}
	}
}

func (p *filePart) batches(yield func(*wire.Batch, error) bool) {
	p.findCodec()
	first := 0
	for ; first < p.survey.NumBatches() && p.window.isSkipping(); first++ {
		rows, err := p.survey.BatchLen(first)
		if err != nil {
			yield(nil, err)
			return
		}
		if !p.window.passOver(int64(rows)) {
			break
		}
	}
	p.batchesFrom(first)(yield)
}

func (p *filePart) lastBatches(wanted uint64) (batches iter.Seq2[*wire.Batch, error], rows uint64, err error) {
	first := p.survey.NumBatches()
	for ; first > 0 && rows < wanted; first-- {
		n, err := p.survey.BatchLen(first - 1)
		if err != nil {
			return nil, 0, err
		}
		rows += uint64(n)
	}
	return p.batchesFrom(first), rows, nil
}

func (p *filePart) batchesFrom(first int) iter.Seq2[*wire.Batch, error] {
	return func(yield func(*wire.Batch, error) bool) {
		file, err := p.survey.Open()
		if err != nil {
			yield(nil, suggestSalvage(err))
			return
		}
		yieldListed(p.survey, file.Range(first, file.NumBatches()), yield)
	}
}

func (p *filePart) headers(yield func(*wire.Message, error) bool) {
	yieldListed(p.survey, p.survey.Headers(), yield)
}

// yieldListed passes on what the footer lists, and then fails if that is not all of the batches.
func yieldListed[T any](survey *wire.Survey, listed iter.Seq2[*T, error], yield func(*T, error) bool) {
	for item, err := range listed {
		if !yield(item, err) || err != nil {
			return
		}
	}
	if err := survey.CheckFooter(); err != nil {
		yield(nil, suggestSalvage(err))
	}
}

func (p *filePart) check(yield func(*wire.Message, error) bool) {
	wanted := true
	err := p.survey.Check(func(m *wire.Message) { wanted = wanted && yield(m, nil) })
	if wanted && err != nil {
		yield(nil, suggestSalvage(err))
	}
}
