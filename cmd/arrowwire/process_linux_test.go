// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

// feed is the command, reading a stream that the test sends a batch at a time.
type feed struct {
	*exec.Cmd
	t     *testing.T
	stdin io.WriteCloser
	batch []byte
}

// startFeed sends the schema. Each batch has 1 MiB of values.
func startFeed(t *testing.T, stderr io.Writer, args ...string) *feed {
	return startFeedTo(t, nil, stderr, args...)
}

func startFeedTo(t *testing.T, stdout, stderr io.Writer, args ...string) *feed {
	schema, err := wire.NewSchema([]wire.Field{{Name: "n", Kind: wire.Int64}}, nil)
	fixture.Must(t, err)
	builder, values := wire.NewBuilder(schema), make([]int64, 1<<17)
	wire.SetValues(builder.Column(0), values)
	batch, err := builder.Batch(len(values), wire.CheckBounds)
	fixture.Must(t, err)

	f := &feed{Cmd: exec.CommandContext(t.Context(), "arrowwire", args...), t: t}
	f.Stdout, f.Stderr = stdout, stderr
	f.batch, err = wire.AppendBatch(nil, batch, wire.WriteConfig{})
	fixture.Must(t, err)
	f.stdin, err = f.StdinPipe()
	fixture.Must(t, err)
	fixture.Must(t, f.Start())
	f.send(wire.AppendSchema(nil, schema))
	return f
}

func (f *feed) send(data []byte) {
	_, err := f.stdin.Write(data)
	fixture.Must(f.t, err)
}

func (f *feed) finish() {
	f.send([]byte(endMarker))
	fixture.Must(f.t, f.stdin.Close())
	fixture.Must(f.t, f.Wait())
}

// peak returns the most memory that the process has held, in KiB.
func (f *feed) peak() int {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", f.Process.Pid))
	fixture.Must(f.t, err)
	size, err := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))
	fixture.Must(f.t, err)
	return size
}

func TestSignalKeepsTheOldOutput(t *testing.T) {
	for _, s := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(s.String(), func(t *testing.T) {
			if signal.Ignored(s) {
				t.Skip("the command would inherit that this signal is ignored")
			}
			dir := t.TempDir()
			out := filepath.Join(dir, "out.arrow")
			fixture.Must(t, os.WriteFile(out, []byte("old"), 0o666))
			f := startFeed(t, nil, "convert", "-", out)
			f.send(f.batch) // more than a pipe holds, so the command is at work
			fixture.Must(t, f.Process.Signal(s))
			_ = f.Wait()

			if status := f.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != s {
				t.Errorf("it ended with %v, and not by the signal", f.ProcessState)
			}
			if data, err := os.ReadFile(out); string(data) != "old" {
				t.Errorf("the output has %d bytes, and error %v", len(data), err)
			}
			if left, _ := filepath.Glob(filepath.Join(dir, temporaries)); len(left) > 0 {
				t.Errorf("left behind: %v", left)
			}
		})
	}
}

func TestClosedPipeEndsQuietly(t *testing.T) {
	good, bad := fixture.Path(t, "testdata/corpus/valid/dict_delta.arrow"), fixture.Path(t, "testdata/corpus/invalid/empty.bin")
	for _, test := range []struct {
		args   []string
		status int
	}{
		{[]string{"schema", good}, 0},
		{[]string{"cat", good}, 0},
		{[]string{"cat", "--format", "jsonl", good}, 0},
		{[]string{"inspect", good}, 0},
		{[]string{"inspect", "--format", "json", good}, 0},
		{[]string{"convert", good, "-"}, 0},
		{[]string{"bench", "--time", "1ns", good}, 0},
		{[]string{"--help"}, 0},
		{[]string{"--version"}, 0},
		{[]string{"completion", "bash"}, 0},
		{[]string{"validate", good}, 0},
		{[]string{"validate", good, bad}, exitFailure},
	} {
		r, w, err := os.Pipe()
		fixture.Must(t, err)
		fixture.Must(t, r.Close())
		var stderr bytes.Buffer
		cmd := exec.CommandContext(t.Context(), "arrowwire", test.args...)
		cmd.Stdout, cmd.Stderr = w, &stderr
		_ = cmd.Run()
		fixture.Must(t, w.Close())
		if got := cmd.ProcessState.ExitCode(); got != test.status || got == 0 && stderr.Len() > 0 {
			t.Errorf("%v: status %d, and message %q", test.args, got, &stderr)
		}
	}
}

func TestFullDiskIsAFailure(t *testing.T) {
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip(err)
	}
	t.Cleanup(func() { _ = full.Close() })
	for _, command := range []string{"schema", "cat", "inspect", "validate"} {
		var stderr bytes.Buffer
		cmd := exec.CommandContext(t.Context(), "arrowwire", command, fixture.Path(t, "testdata/corpus/valid/dict_delta.arrow"))
		cmd.Stdout, cmd.Stderr = full, &stderr
		if _ = cmd.Run(); cmd.ProcessState.ExitCode() != exitFailure || !strings.Contains(stderr.String(), "no space left") {
			t.Errorf("%s: %v, and message %q", command, cmd.ProcessState, &stderr)
		}
	}
}

func TestMemoryDoesNotGrowWithTheInput(t *testing.T) {
	for _, args := range [][]string{{"schema", "-"}, {"inspect", "-"}, {"validate", "-"}, {"cat", "--tail", "3", "-"}, {"convert", "--format", "file", "-", "-"}} {
		f := startFeed(t, nil, args...)
		peakAfter := func(batches int) int {
			for range batches {
				f.send(f.batch)
			}
			return f.peak()
		}
		if warm, later := peakAfter(8), peakAfter(96); later-warm > 16<<10 {
			t.Errorf("%v: 96 MiB more input took %d KiB more memory", args, later-warm)
		}
		f.finish()
	}
}

// openTerminal returns what a user would read, and what a program writes to.
func openTerminal(t *testing.T) (screen, terminal *os.File) {
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Skip(err)
	}
	t.Cleanup(func() { _ = screen.Close() })
	fixture.Must(t, unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	n, err := unix.IoctlGetUint32(int(screen.Fd()), unix.TIOCGPTN)
	fixture.Must(t, err)
	terminal, err = os.OpenFile(fmt.Sprintf("/dev/pts/%d", n), os.O_RDWR|unix.O_NOCTTY, 0)
	fixture.Must(t, err)
	return screen, terminal
}

func TestProgressShowsOnlyOnATerminal(t *testing.T) {
	screen, terminal := openTerminal(t)
	var piped bytes.Buffer
	feeds := []*feed{startFeed(t, terminal, "validate", "-"), startFeed(t, &piped, "validate", "-")}
	fixture.Must(t, terminal.Close())
	for range 2 {
		for _, f := range feeds {
			f.send(f.batch)
		}
		time.Sleep(400 * time.Millisecond) // only long work gets a bar
	}
	for _, f := range feeds {
		f.finish()
	}
	shown, _ := io.ReadAll(screen) // a terminal ends with an error
	if !bytes.Contains(shown, []byte("validating")) || !bytes.HasSuffix(shown, []byte("\x1b[2K\r")) {
		t.Errorf("the terminal got %q, want a bar that is then wiped", shown)
	}
	if piped.Len() > 0 {
		t.Errorf("a pipe got %q", &piped)
	}
}

func TestConvertRefusesATerminal(t *testing.T) {
	_, terminal := openTerminal(t)
	t.Cleanup(func() { _ = terminal.Close() })
	cmd := exec.CommandContext(t.Context(), "arrowwire", "convert", fixture.Path(t, "testdata/corpus/valid/dict_delta.arrow"), "-")
	cmd.Stdout = terminal
	if _ = cmd.Run(); cmd.ProcessState.ExitCode() != exitUsage {
		t.Errorf("got %v, want bad usage", cmd.ProcessState)
	}
}

func TestTableShowsItsRowsWhenAPipePauses(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), "arrowwire", "cat", "-")
	stdin, err := cmd.StdinPipe()
	fixture.Must(t, err)
	stdout, err := cmd.StdoutPipe()
	fixture.Must(t, err)
	fixture.Must(t, cmd.Start())
	stream := fixture.Fault(t, "dict_grows.arrows")
	_, err = stdin.Write(stream[:len(stream)-8]) // all but the end marker
	fixture.Must(t, err)

	const want = "city\nOslo\nRome\nOslo\nRome\nLima\n"
	got := make([]byte, len(want))
	_, err = io.ReadFull(stdout, got)
	fixture.Must(t, err)
	if string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
	fixture.Must(t, stdin.Close())
	fixture.Must(t, cmd.Wait())
}
