// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/shim"
)

const cloneAdvice = `If Go cannot fetch arrowwire, point it at a clone, and run this again:
  go mod edit -replace github.com/arrowwire/arrowwire=PATH/TO/CLONE
`

func (a *app) shimCommand() *cobra.Command {
	var undo bool
	cmd := &cobra.Command{
		Use:   "shim DIR",
		Short: "Make a Go module's dependencies use arrowwire in place of arrow-go's ipc",
		Long: `Make a Go module's dependencies use arrowwire in place of arrow-go's ipc, with no
change to their code. Run it in the module.

It makes the module require arrowwire, which may raise its arrow-go. It copies that
version of arrow-go into DIR, with an ipc package that only forwards to arrowwire's,
and adds a replace to go.mod. A failure changes nothing.

Only that version is replaced, so after an upgrade of arrow-go the shim is not used
until this is run again.

It never removes a file that it did not write, or that has changed: it refuses a
DIR that holds one. It also refuses a module that does not use arrow-go v18, a
vendored module, a workspace, an arrow-go that something else replaces, and an
arrow-go whose ipc exports a name that arrowwire lacks.`,
		Example: `  arrowwire shim third_party/arrow-go
  arrowwire shim --undo third_party/arrow-go`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(_ *cobra.Command, args []string) error {
			if args[0] == "" || args[0] == "-" {
				return usageError("name a directory for the copy of arrow-go")
			}
			work := applyShim
			if undo {
				work = undoShim
			}
			return untilStopped(func(ctx context.Context) error { return work(ctx, args[0]) })
		},
	}
	cmd.Flags().BoolVar(&undo, "undo", false, "remove DIR and the replace")
	return cmd
}

// untilStopped cancels work at a signal, and lets it clean up before the process ends.
func untilStopped(work func(context.Context) error) error {
	stop := listenForStop()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	done := make(chan error, 1)
	go func() { done <- work(ctx) }()
	select {
	case err := <-done:
		return err
	case s := <-stop:
		cancel()
		<-done
		return interrupted(s.(syscall.Signal))
	}
}

func applyShim(ctx context.Context, dir string) error {
	result, err := shim.Apply(ctx, dir)
	if errors.Is(err, shim.ErrUnresolved) && ctx.Err() == nil {
		say(err.Error())
		fmt.Fprint(os.Stderr, cloneAdvice)
		return errReported
	}
	if err != nil {
		return err
	}
	sayChanges(result)
	say(fmt.Sprintf("replaced arrow-go %s with a copy in %s, whose ipc is arrowwire's", result.ArrowGo, dir))
	if result.Unused {
		say("nothing in this module imports the ipc of arrow-go v18 yet, so the shim has no effect")
	}
	say("an upgrade of arrow-go needs a refresh: Go uses a new version without the shim until you run this again")
	return nil
}

func undoShim(ctx context.Context, dir string) error {
	result, err := shim.Undo(ctx, dir)
	if err != nil {
		return err
	}
	sayChanges(result)
	say(fmt.Sprintf("removed the shim in %s; versions that it raised stay as they are", dir))
	return nil
}

func sayChanges(result shim.Result) {
	for _, change := range result.Changes {
		say("go.mod: " + change)
	}
}
