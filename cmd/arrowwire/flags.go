// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/arrowwire/arrowwire/wire"
)

// choice is a flag that takes one of a few words.
type choice struct {
	value string
	words []string
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return strings.Join(c.words, "|") }

func (c *choice) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("choose from %s", strings.Join(c.words, ", "))
	}
	c.value = word
	return nil
}

func addChoice(cmd *cobra.Command, name, fallback, usage string, words ...string) *choice {
	c := &choice{fallback, words}
	cmd.Flags().Var(c, name, usage)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
	return c
}

func addColumnsFlag(cmd *cobra.Command, columns *[]string) {
	cmd.Flags().StringSliceVarP(columns, "columns", "c", nil, "keep only the columns with these `names`, in this order, separated by commas")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if *columns != nil && len(*columns) == 0 {
			return usageError("--columns needs at least one name")
		}
		return nil
	}
}

// byteSize is a flag such as 4096, 512K or 8GiB.
type byteSize int64

var sizeSyntax = regexp.MustCompile(`^(-1|\d+)(?:([KMGT])(?:iB)?)?$`)

func (s *byteSize) String() string { return strconv.FormatInt(int64(*s), 10) }
func (s *byteSize) Type() string   { return "size" }

func (s *byteSize) Set(text string) error {
	match := sizeSyntax.FindStringSubmatch(text)
	if match == nil {
		return errors.New("give bytes, or a size such as 512MiB or 8GiB, or -1 for no limit")
	}
	shift := 10 * slices.Index([]string{"", "K", "M", "G", "T"}, match[2])
	n, err := strconv.ParseInt(match[1], 10, 64)
	if err != nil || n > math.MaxInt64>>shift {
		return errors.New("the size is too large")
	}
	*s = byteSize(n << shift)
	return nil
}

// limitFlags gives the flag for each field of [wire.Limits].
var limitFlags = map[string]string{
	"MetadataSize":   "max-metadata-size",
	"BodySize":       "max-body-size",
	"DictionarySize": "max-dictionary-size",
	"Depth":          "max-depth",
	"Fields":         "max-fields",
}

func addLimitFlags(root *cobra.Command, l *wire.Limits) {
	flags := root.PersistentFlags()
	flags.Var((*byteSize)(&l.MetadataSize), limitFlags["MetadataSize"], "limit on one message's metadata (default 64MiB)")
	flags.Var((*byteSize)(&l.BodySize), limitFlags["BodySize"], "limit on one message's body, also once decompressed (default 2GiB)")
	flags.Var((*byteSize)(&l.DictionarySize), limitFlags["DictionarySize"], "limit on all dictionaries held at once (default 2GiB)")
	flags.IntVar(&l.Depth, limitFlags["Depth"], 0, "limit on how deep fields nest (default 128)")
	flags.IntVar(&l.Fields, limitFlags["Fields"], 0, "limit on the fields of a schema (default 1000000)")
}

var limitAdvice = regexp.MustCompile(`\(raise Limits\.(\w+)[^)]*\)$`)

// explain returns an error's text, with the library's advice to programmers
// turned into the flag that does the same.
func explain(err error) string {
	text := strings.TrimPrefix(err.Error(), "arrowwire: ")
	if match := limitAdvice.FindStringSubmatch(text); match != nil && errors.Is(err, wire.ErrLimit) {
		return strings.TrimSuffix(text, match[0]) + "(raise --" + limitFlags[match[1]] + ")"
	}
	return text
}
