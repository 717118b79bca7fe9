// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Arrowwire shows, checks, converts and benchmarks Apache Arrow IPC streams and
// files. Run "arrowwire help" for its commands.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/escape"
	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/input"
	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/progress"
)

const (
	exitFailure = 1
	exitUsage   = 2
	exitSignal  = 128 // plus the signal, as shells report it
)

var (
	errClosedPipe = errors.New("standard output was closed")
	// errEnough stops the reading of an input early.
	errEnough = errors.New("no more is wanted")
	// errReported ends a command that has already said what went wrong.
	errReported = errors.New("already reported")
)

// usageError is a mistake in the command line that cobra cannot see.
type usageError string

func (e usageError) Error() string { return string(e) }

// app is what the commands share.
type app struct {
	// out is standard output. It keeps its first error for Flush to return.
	out      *bufio.Writer
	noLimits bool
}

func main() { os.Exit(run()) }

func run() int {
	survivePipes()
	a := &app{out: bufio.NewWriterSize(standardOutput{}, 64<<10)}
	root := a.rootCommand()
	parsed := false // an error before that is one of usage
	root.PersistentPreRun = func(*cobra.Command, []string) { parsed = true }
	cmd, err := root.ExecuteC()
	if flushed := a.out.Flush(); err == nil {
		err = flushed
	}

	_, isUsage := errors.AsType[usageError](err)
	stopped, isStopped := errors.AsType[interrupted](err)
	switch {
	case isStopped:
		return stopped.raise()
	case err == nil || errors.Is(err, errClosedPipe):
		return 0
	case isUsage || !parsed:
		// cobra's suggestions take several lines.
		say(strings.Join(strings.Fields(err.Error()), " "))
		fmt.Fprintf(os.Stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
		return exitUsage
	case !errors.Is(err, errReported):
		say(explain(err))
	}
	return exitFailure
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "arrowwire",
		Short: "Show, check, convert and benchmark Arrow IPC data",
		Long: `Show, check, convert and benchmark Apache Arrow IPC data.

Each command takes a stream or a file, tells them apart by their first bytes, and
reads standard input for "-". The exit status is 0 for success, 1 for bad data or
failed I/O, and 2 for bad usage.`,
		Example: `  arrowwire schema trips.arrow
  arrowwire cat --limit 10 trips.arrow
  arrowwire convert --codec zstd trips.arrow trips.arrows`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(*cobra.Command, []string) error {
			return usageError("name a command: schema, cat, inspect, validate, convert, bench or shim")
		},
	}
	root.SetOut(a.out)
	root.PersistentFlags().BoolVar(&a.noLimits, "no-limits", false, "lift the limits on sizes and nesting, for data that you trust")
	root.AddCommand(a.schemaCommand(), a.catCommand(), a.inspectCommand(), a.validateCommand(), a.convertCommand(), a.benchCommand(), a.shimCommand())
	refuseUnknownTopics(root)
	return root
}

// refuseUnknownTopics makes bad usage of what cobra's own commands would answer with
// their help and a success, which a script would save as its completion.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Args = func(_ *cobra.Command, topic []string) error {
				_, _, err := root.Find(topic)
				return err
			}
		case "completion":
			cmd.RunE = func(*cobra.Command, []string) error {
				return usageError("name a shell: bash, zsh, fish or powershell")
			}
		}
	}
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// say prints a message on standard error. Any of it may come from the data.
func say(message string) { fmt.Fprintln(os.Stderr, "arrowwire:", escape.Terminal(message)) }

// read opens an input, hands each of its parts to each, and names the input in any error. The bar
// may be nil.
func (a *app) read(path string, bar *progress.Bar, options input.Options, each func(*input.Input, *input.Part) error) error {
	in, err := input.Open(path, bar)
	if err != nil {
		return err
	}
	defer in.Close()
	options.Read.Limits = a.limits()
	for part, err := range in.Parts(options) {
		if err == nil {
			err = each(in, part)
		}
		if err != nil {
			return input.Wrap(in.Name, err)
		}
	}
	return nil
}

// barBesideOutput returns a bar for a command that prints as it goes, unless what
// it prints could reach the same terminal, even through a pipe.
func barBesideOutput() *progress.Bar {
	if info, err := os.Stdout.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	return progress.New("reading", true)
}

// standardOutput tells a reader that has had enough from a write that failed.
type standardOutput struct{}

func (standardOutput) Write(p []byte) (int, error) {
	n, err := os.Stdout.Write(p)
	if isClosedPipe(err) {
		err = errClosedPipe
	}
	return n, err
}

// print sends text to standard output at once.
func (a *app) print(text string) error {
	_, _ = a.out.WriteString(text)
	return a.out.Flush()
}
