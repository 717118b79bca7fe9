// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

func TestAFileThatDoesNotReadBackReplacesNothing(t *testing.T) {
	dir := t.TempDir()
	out := filepath.Join(dir, "out.arrows")
	fixture.Must(t, os.WriteFile(out, []byte("old"), 0o666))
	var stderr bytes.Buffer
	f := startFeed(t, &stderr, "convert", "-", out)
	f.send(f.batch)
	f.send(f.batch) // more than a pipe holds, so the first is written

	paths, err := filepath.Glob(filepath.Join(dir, temporaries))
	fixture.Must(t, err)
	temporary, err := os.OpenFile(paths[0], os.O_WRONLY, 0)
	fixture.Must(t, err)
	_, err = temporary.WriteAt([]byte{1}, 4096) // among the values
	fixture.Must(t, errors.Join(err, temporary.Close()))

	f.send([]byte(endMarker))
	fixture.Must(t, f.stdin.Close())
	_ = f.Wait()
	kept, _ := os.ReadFile(out)
	if f.ProcessState.ExitCode() != exitFailure || string(kept) != "old" || !strings.Contains(stderr.String(), "its rows are not those that were written") {
		t.Errorf("%v, with %d bytes in the output, and the message %q", f.ProcessState, len(kept), &stderr)
	}
}

func TestSignalEndsAPipeInAFailure(t *testing.T) {
	r, w, err := os.Pipe()
	fixture.Must(t, err)
	t.Cleanup(func() { _ = r.Close() })
	f := startFeedTo(t, w, nil, "convert", "-", "-")
	fixture.Must(t, w.Close())
	f.send(f.batch)
	reader := wire.NewReader(r, wire.ReadConfig{})
	if !reader.Next() {
		t.Fatal(reader.Err())
	}
	fixture.Must(t, f.Process.Signal(syscall.SIGTERM))
	if reader.Next() || reader.Err() == nil {
		t.Error("the stream seems to end well")
	}
	_ = f.Wait()
}

// Nobody has these IDs, and the kernel does not mind.
const someUser, someGroup, otherUser, otherGroup = 54321, 54322, 54323, 54324

type access struct {
	user, group int
	mode        fs.FileMode
}

func accessOf(t *testing.T, path string) access {
	info, err := os.Stat(path)
	fixture.Must(t, err)
	stat := info.Sys().(*syscall.Stat_t)
	return access{user: int(stat.Uid), group: int(stat.Gid), mode: info.Mode()}
}

// fileWith returns the path of a sound file in a directory of its own.
func fileWith(t *testing.T, a access) string {
	path := filepath.Join(t.TempDir(), "private.arrow")
	fixture.Must(t, os.WriteFile(path, fixture.Read(t, "valid/dict_delta.arrow"), 0o600))
	if err := os.Chown(path, a.user, a.group); err != nil {
		t.Skip(err)
	}
	fixture.Must(t, os.Chmod(path, a.mode))
	return path
}

func TestReplacingKeepsOwnerGroupAndMode(t *testing.T) {
	for _, want := range []access{{user: os.Getuid(), group: os.Getgid(), mode: 0o660}, {user: someUser, group: someGroup, mode: 0o640}} {
		path := fileWith(t, want)
		arrowwire(t, nil, "convert", "--codec", "zstd", path, path)
		if got := accessOf(t, path); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestReplacingNarrowsTheModeWhereTheGroupCannotBeKept(t *testing.T) {
	for _, test := range []struct {
		groups    []uint32
		old, want access
	}{
		{old: access{otherUser, someGroup, 0o640}, want: access{otherUser, otherGroup, 0o600}},
		{old: access{otherUser, someGroup, 0o604}, want: access{otherUser, otherGroup, 0o600}},
		{old: access{someUser, someGroup, 0o664}, want: access{otherUser, otherGroup, 0o644}},
		{groups: []uint32{someGroup}, old: access{someUser, someGroup, 0o660}, want: access{otherUser, someGroup, 0o660}},
	} {
		t.Run(fmt.Sprintf("%#o", test.old.mode), func(t *testing.T) {
			path := fileWith(t, test.old)
			fixture.Must(t, os.Chmod(filepath.Dir(path), 0o777))
			// That user can reach neither the test's binary nor its directory by a full path.
			cmd := exec.CommandContext(t.Context(), "/proc/self/exe", "convert", "private.arrow", "private.arrow")
			cmd.Args[0] = "arrowwire"
			t.Chdir(filepath.Dir(path))
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: otherUser, Gid: otherGroup, Groups: test.groups}}
			said, err := cmd.CombinedOutput()
			if cmd.ProcessState == nil {
				t.Skip(err)
			}
			if got := accessOf(t, path); err != nil || got != test.want || !bytes.Contains(said, []byte("you may not give it")) {
				t.Errorf("%+v became %+v, with %v and the message %q", test.old, got, err, said)
			}
		})
	}
}

func TestANewFileIsNoMoreOpenThanItsInputs(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o002))
	me, mine := os.Getuid(), os.Getgid()
	for _, test := range []struct {
		inputs []access
		want   fs.FileMode
	}{
		{inputs: []access{{me, mine, 0o777}}, want: 0o664},
		{inputs: []access{{me, mine, 0o640}}, want: 0o640},
		{inputs: []access{{me, mine, 0o644}, {me, mine, 0o600}}, want: 0o600},
		{inputs: []access{{me, someGroup, 0o640}}, want: 0o600},
	} {
		out := filepath.Join(t.TempDir(), "new.arrow")
		args := []string{"convert", "-o", out}
		for _, in := range test.inputs {
			args = append(args, fileWith(t, in))
		}
		arrowwire(t, nil, args...)
		if got := accessOf(t, out).mode; got != test.want {
			t.Errorf("%+v gave %v, want %v", test.inputs, got, test.want)
		}
	}
}

// The mode of this file says 0640, and yet its group may not read it.
func TestAnAccessControlListIsHeeded(t *testing.T) {
	const name = "system.posix_acl_access"
	const owner, namedUser, group, mask, others, noID = 1, 2, 4, 0x10, 0x20, 1<<32 - 1
	acl := binary.LittleEndian.AppendUint32(nil, 2) // the version
	for _, entry := range [][3]uint64{{owner, 6, noID}, {namedUser, 4, someUser}, {group, 0, noID}, {mask, 4, noID}, {others, 0, noID}} {
		acl = binary.LittleEndian.AppendUint64(acl, entry[0]|entry[1]<<16|entry[2]<<32)
	}
	path := fileWith(t, access{user: os.Getuid(), group: os.Getgid(), mode: 0o600})
	if err := unix.Setxattr(path, name, acl, 0); err != nil {
		t.Skip(err)
	}
	arrowwire(t, nil, "convert", path, path)
	got := make([]byte, len(acl))
	if _, err := unix.Getxattr(path, name, got); err != nil || !bytes.Equal(got, acl) {
		t.Errorf("the list became %x, %v", got, err)
	}
	arrowwire(t, nil, "convert", path, path+"s")
	if mode := accessOf(t, path+"s").mode; mode != 0o600 {
		t.Errorf("a new file has the mode %v", mode)
	}
}

func TestSplittingAHardLinkIsAnnounced(t *testing.T) {
	path := fileWith(t, access{user: os.Getuid(), group: os.Getgid(), mode: 0o600})
	fixture.Must(t, os.Link(path, path+".link"))
	said, err := exec.CommandContext(t.Context(), "arrowwire", "convert", path, path).CombinedOutput()
	if err != nil || !bytes.Contains(said, []byte("had other hard links, which keep the old content")) {
		t.Errorf("%v, and the message %q", err, said)
	}
}

func TestARegularFileGetsChecksums(t *testing.T) {
	in, out := fixture.Path(t, "testdata/corpus/valid/everyday_pyarrow.arrows"), filepath.Join(t.TempDir(), "out.arrows")
	for _, codec := range []string{"lz4", "zstd"} {
		arrowwire(t, nil, "convert", "--codec", codec, in, out)
		named, err := os.ReadFile(out)
		fixture.Must(t, err)
		// Both codecs keep the flag in the same bit of the byte after their magic.
		magic := map[string]string{"lz4": "\x04\x22\x4d\x18", "zstd": "\x28\xb5\x2f\xfd"}[codec]
		frames := bytes.Split(named, []byte(magic))[1:]
		if len(frames) == 0 || slices.ContainsFunc(frames, func(frame []byte) bool { return frame[0]&4 == 0 }) {
			t.Errorf("%s: not all of %d frames have a checksum", codec, len(frames))
		}

		redirected, err := os.Create(out)
		fixture.Must(t, err)
		cmd := exec.CommandContext(t.Context(), "arrowwire", "convert", "--codec", codec, in, "-")
		cmd.Stdout = redirected
		fixture.Must(t, errors.Join(cmd.Run(), redirected.Close()))
		if got, err := os.ReadFile(out); !bytes.Equal(got, named) {
			t.Errorf("%s: through standard output the file differs, %v", codec, err)
		}
	}
}

func TestAnInputIsNotWrittenOverThroughStandardOutput(t *testing.T) {
	data, path := fixture.Read(t, "valid/everyday_pyarrow.arrows"), filepath.Join(t.TempDir(), "in.arrows")
	fixture.Must(t, os.WriteFile(path, data, 0o666))
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	fixture.Must(t, err)
	cmd := exec.CommandContext(t.Context(), "arrowwire", "convert", "--codec", "zstd", path, "-")
	cmd.Stdout = file
	failure := cmd.Run()
	fixture.Must(t, file.Close())
	after, err := os.ReadFile(path)
	fixture.Must(t, err)
	if failure == nil || !bytes.Equal(after, data) {
		t.Errorf("got %v, and the input is whole: %v", failure, bytes.Equal(after, data))
	}
}
