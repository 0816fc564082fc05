// Package environ gives each task a working directory and environment variables of its own,
// so that tasks can run side by side in one process.
package environ

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Env is a working directory and a set of variables. It is immutable. The zero Env stands for the process's own.
type Env struct {
	dir       string
	variables []string
}

// New returns the process's directory with these variables, each written NAME=value.
func New(variables ...string) Env {
	return Env{variables: append([]string{}, variables...)}
}

// Variables lists the variables, for a child process.
func (e Env) Variables() []string {
	if e.variables == nil {
		return os.Environ() //nolint:forbidigo // The zero Env is the process's.
	}
	return slices.Clone(e.variables)
}

// Lookup returns a variable's value, and whether it is set.
func (e Env) Lookup(name string) (string, bool) {
	for _, entry := range slices.Backward(e.Variables()) {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value, true
		}
	}
	return "", false
}

// Get returns a variable's value, which is empty if it is not set.
func (e Env) Get(name string) string {
	value, _ := e.Lookup(name)
	return value
}

// Names lists the variables whose names start with prefix.
func (e Env) Names(prefix string) []string {
	var names []string
	for _, entry := range e.Variables() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, prefix) {
			names = append(names, name)
		}
	}
	return names
}

// With returns a copy in which the variable is set.
func (e Env) With(name, value string) Env {
	e = e.Without(name)
	e.variables = append(e.variables, name+"="+value)
	return e
}

// Without returns a copy in which the variables are not set.
func (e Env) Without(names ...string) Env {
	e.variables = slices.DeleteFunc(e.Variables(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(names, name)
	})
	return e
}

// Dir is the working directory. It is empty only if that is the process's, and has been deleted.
func (e Env) Dir() string {
	if e.dir != "" {
		return e.dir
	}
	dir, _ := os.Getwd() //nolint:forbidigo // The zero Env is the process's.
	return dir
}

// Enter returns a copy whose working directory is the folder. Like os.Getwd, it names the folder without
// symbolic links unless PWD already names it; receipts hold that name.
func (e Env) Enter(folder string) (Env, error) {
	folder = e.Abs(folder)
	// The dot makes a file, or a folder that this user may not enter, an error.
	info, err := os.Stat(folder + "/.")
	if cause, failed := errors.AsType[*fs.PathError](err); failed {
		return e, &fs.PathError{Op: "cannot enter", Path: folder, Err: cause.Err}
	}
	e.dir = e.Get("PWD")
	if current, err := os.Stat(e.dir); err != nil || !filepath.IsAbs(e.dir) || !os.SameFile(info, current) {
		if e.dir, err = filepath.EvalSymlinks(folder); err != nil {
			return e, err
		}
	}
	return e.With("PWD", e.dir), nil
}

// Abs makes a path absolute, starting from the working directory. An empty path stays empty.
func (e Env) Abs(path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	dir := e.Dir()
	// As for the kernel, ".." is the parent of the folder, and not of a link to it.
	if !filepath.IsLocal(path) {
		if physical, err := filepath.EvalSymlinks(dir); err == nil {
			dir = physical
		}
	}
	return filepath.Join(dir, path)
}
