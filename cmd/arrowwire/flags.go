// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/input"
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
	c := &choice{value: fallback, words: words}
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
		distinct := slices.Compact(slices.Sorted(slices.Values(*columns)))
		if len(distinct) < len(*columns) {
			return usageError("--columns names a column twice")
		}
		return nil
	}
}

// addWindowFlags leaves it to the command to set HasLimit, as a limit may be zero.
func addWindowFlags(cmd *cobra.Command, window *input.Window) {
	cmd.Flags().Uint64Var(&window.Skip, "skip", 0, "leave out this many `rows` at the start")
	cmd.Flags().Uint64VarP(&window.Limit, "limit", "n", 0, "stop after this many `rows` (default all)")
}

func checkStandardInputOnce(paths []string) error {
	if first := slices.Index(paths, "-"); first >= 0 && slices.Contains(paths[first+1:], "-") {
		return usageError(`standard input can be read only once, and "-" is given twice`)
	}
	return nil
}

// limits returns what --no-limits asks for.
func (a *app) limits() wire.Limits {
	if !a.noLimits {
		return wire.Limits{}
	}
	return input.NoLimits
}

var limitAdvice = regexp.MustCompile(`\(raise Limits\.[^)]*\)`)

// explain returns an error's text, with the library's advice to programmers
// turned into the flag that does the same.
func explain(err error) string {
	text := strings.TrimPrefix(err.Error(), "arrowwire: ")
	if errors.Is(err, wire.ErrLimit) {
		return limitAdvice.ReplaceAllLiteralString(text, "(--no-limits lifts it)")
	}
	return text
}
