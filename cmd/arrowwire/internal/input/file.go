// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package input

import (
	"iter"

	"github.com/arrowwire/arrowwire/wire"
)

// filePart reads a file through its footer.
type filePart struct {
	Part
	file          *wire.File
	schemaMessage *wire.Message // or nil
}

func (in *Input) filePart(options Options) (*Part, error) {
	src := trackingReaderAt{src: in.whole, bar: in.bar}
	if options.Salvage != SalvageEverything {
		part, err := openFile(src, in.whole.Size(), options.Read)
		if !IsDamage(err) {
			return part, err
		}
		if options.Salvage == SalvageNothing {
			return nil, suggestSalvage(err)
		}
	}
	salvager, err := wire.SalvageFile(src, in.whole.Size(), options.Read)
	if err != nil {
		return nil, err
	}
	return newSalvagedPart(Part{Number: 1, IsFile: true}, salvager, options), nil
}

func openFile(src trackingReaderAt, size int64, cfg wire.ReadConfig) (*Part, error) {
	file, err := wire.OpenFile(src, size, cfg)
	if err != nil {
		return nil, err
	}
	layout, err := file.Layout()
	if err != nil {
		return nil, err
	}
	p := &filePart{file: file, schemaMessage: layout.Schema}
	p.Part = Part{
		Number:         1,
		IsFile:         true,
		Schema:         file.Schema(),
		Footer:         &Footer{Offset: layout.FooterOffset, Size: layout.FooterSize},
		FooterMetadata: file.FooterMetadata(),
		Batches:        p.batches,
		Messages:       p.messages,
	}
	return &p.Part, nil
}

func (p *filePart) batches(yield func(*wire.Batch, error) bool) {
	for m, err := range p.file.Messages() {
		if err == nil { // reading the batches meets any error again
			p.observe(m)
		}
		if p.sawBatch {
			break
		}
	}
	p.file.All()(yield)
}

func (p *filePart) messages(decode bool) iter.Seq2[Message, error] {
	return func(yield func(Message, error) bool) {
		if p.schemaMessage != nil && !yield(Message{Message: p.schemaMessage}, nil) {
			return
		}
		var batch wire.Batch
		batches := 0
		for m, err := range p.file.Messages() {
			if err != nil {
				yield(Message{}, err)
				return
			}
			decoded := Message{Message: m}
			if decode && m.Kind == wire.BatchMessage {
				decoded.Batch = &batch
				err = p.file.ReadBatch(batches, &batch)
				batches++
			}
			if !yieldDecoded(yield, decoded, err) {
				return
			}
		}
	}
}

// yieldDecoded yields a message, and then any error of decoding it. It reports
// whether to go on.
func yieldDecoded(yield func(Message, error) bool, m Message, err error) bool {
	if err == nil {
		return yield(m, nil)
	}
	if yield(Message{Message: m.Message}, nil) {
		yield(Message{}, err)
	}
	return false
}
