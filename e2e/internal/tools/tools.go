// Package tools finds, builds and runs the programs that the tests need.
package tools

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
)

var root = sync.OnceValue(func() string {
	dir, err := os.Getwd()
	for ; err == nil && dir != "/"; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.work")); err == nil {
			return dir
		}
	}
	panic("the harness must run inside the repository: no folder above this one holds go.work")
})

// Root returns a path below the repository's root.
func Root(elem ...string) string {
	return filepath.Join(append([]string{root()}, elem...)...)
}

// Path returns a path below .tools, such as "debian/ssh/launch/sshd". mk/tools.mk says what is there.
func Path(elem ...string) string {
	dir := Root(".tools")
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	return filepath.Join(append([]string{dir}, elem...)...)
}

// Fetch runs one of mk/tools.mk's targets.
func Fetch(target string) error {
	cmd := exec.Command("make", "--no-print-directory", "-C", Root(), target)
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
	return cmd.Run()
}

// Go runs the go command at the repository's root, with the Makefile's settings, and returns what it printed.
func Go(t suite.T, args ...string) string {
	t.Helper()
	cmd := Command("go", args...)
	cmd.Dir = Root()
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOFLAGS=-trimpath -buildvcs=false")
	return strings.TrimSpace(Run(t, cmd).OK(t))
}

// Program builds e2e/cmd/<name>, unless its sources are unchanged, and returns the binary.
func Program(t suite.T, name string) string {
	t.Helper()
	key := Key(t, HashTree(t, Root("e2e/cmd", name)), HashTree(t, Root("e2e/internal/relay")), ZarfVersion(t))
	return filepath.Join(Cached(t, name, key, func(dir string) {
		Go(t, "build", "-ldflags=-s -w", "-o", dir+"/", "./e2e/cmd/"+name)
	}), name)
}

// WriteFiles writes each text to its path below dir. A text that starts with "#!" is made executable.
func WriteFiles(t suite.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path, mode := filepath.Join(dir, name), os.FileMode(0o644)
		if strings.HasPrefix(text, "#!") {
			mode = 0o755
		}
		assert.NilError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		assert.NilError(t, os.WriteFile(path, []byte(text), mode))
	}
}

// ReadFile returns a file's text.
func ReadFile(t suite.T, elem ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(elem...))
	assert.NilError(t, err)
	return string(text)
}
