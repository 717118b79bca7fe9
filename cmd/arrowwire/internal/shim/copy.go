// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package shim

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// ipcDir is arrow-go's ipc package, within its module.
const ipcDir = "arrow/ipc"

// copyArrowGo copies the module in src to dst, with forwarder as all of its ipc
// package, and makes it require the given version of arrowwire.
func copyArrowGo(dst, src string, forwarder []byte, arrowwireVersion string) error {
	if err := os.CopyFS(dst, withoutExtras{os.DirFS(src)}); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dst, ipcDir, "ipc.go"), forwarder, 0o666); err != nil {
		return err
	}
	goMod, err := os.ReadFile(filepath.Join(src, "go.mod"))
	if err != nil {
		return err
	}
	// arrow-go's licence asks that a changed file say so.
	goMod = fmt.Appendf(goMod, "\n// Added by 'arrowwire shim', for %s.\nrequire %s %s\n", ipcDir, arrowwireModule, arrowwireVersion)
	return os.WriteFile(filepath.Join(dst, "go.mod"), goMod, 0o666)
}

// withoutExtras is arrow-go's module, whose directories list only what is to be copied.
type withoutExtras struct{ fs.FS }

func (f withoutExtras) ReadDir(dir string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(f.FS, dir)
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return isExtra(dir, entry) }), err
}

// isExtra says what to leave out, and not what to keep, since a package may embed or
// include a file of any name.
func isExtra(dir string, entry fs.DirEntry) bool {
	name := entry.Name()
	switch {
	case strings.HasPrefix(name, "."), strings.HasPrefix(name, "_"):
		return true // Go ignores these, and a .gitignore would hide files from the user's repository
	case entry.IsDir():
		return name == "testdata" || dir == "." && (name == "ci" || name == "dev")
	case dir == ".":
		return name != "go.mod" && !strings.HasPrefix(name, "LICENSE") && !strings.HasPrefix(name, "NOTICE") && !isSource(name)
	}
	return dir == ipcDir || strings.Contains(name, "_test.") || path.Ext(name) == ".parquet"
}

func isSource(name string) bool {
	return strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go")
}
