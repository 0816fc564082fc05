// Package repository finds the Go modules of a checkout, and runs go and git in it.
package repository

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// Alone is the setting with which go sees one module and not the workspace.
const Alone = "GOWORK=off"

// Repository is a checkout, as it was when it was opened.
type Repository struct {
	Root    string
	Work    *modfile.WorkFile
	Modules []*Module
}

// Module is a folder with a go.mod.
type Module struct {
	// Dir is relative to the root, with forward slashes.
	Dir         string
	File        *modfile.File
	InWorkspace bool
}

// Path returns the module's import path.
func (m *Module) Path() string { return m.File.Module.Mod.Path }

// GoMod returns the name of the module's go.mod, relative to the root.
func (m *Module) GoMod() string { return path.Join(m.Dir, "go.mod") }

// Open reads go.work and every go.mod below root.
func Open(root string) (*Repository, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	r := &Repository{Root: root}
	text, err := os.ReadFile(r.Path("go.work"))
	if err != nil {
		return nil, fmt.Errorf("%w; run this from the root of the repository", err)
	}
	if r.Work, err = modfile.ParseWork("go.work", text, nil); err != nil {
		return nil, err
	}
	return r, fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && holdsNoSource(entry.Name()):
			return fs.SkipDir
		case entry.Name() == "go.mod":
			return r.addModule(name)
		}
		return nil
	})
}

func holdsNoSource(folder string) bool {
	return strings.HasPrefix(folder, ".") || slices.Contains([]string{"dist", "testdata", "vendor"}, folder)
}

func (r *Repository) addModule(name string) error {
	text, err := os.ReadFile(r.Path(name))
	if err != nil {
		return err
	}
	file, err := modfile.Parse(name, text, nil)
	if err != nil {
		return err
	}
	if file.Module == nil || file.Go == nil {
		return fmt.Errorf("%s needs both a module line and a go line", name)
	}
	dir := path.Dir(name)
	used := slices.ContainsFunc(r.Work.Use, func(use *modfile.Use) bool { return path.Clean(use.Path) == dir })
	r.Modules = append(r.Modules, &Module{Dir: dir, File: file, InWorkspace: used})
	return nil
}

// Path returns the absolute path of a file in the checkout.
func (r *Repository) Path(elem ...string) string {
	return filepath.Join(r.Root, filepath.Join(elem...))
}

// Workspace returns the modules that go.work uses.
func (r *Repository) Workspace() []*Module {
	return slices.DeleteFunc(slices.Clone(r.Modules), func(m *Module) bool { return !m.InWorkspace })
}

// Owner returns the module that holds an import path, or nil if the path is a third party's.
func (r *Repository) Owner(importPath string) *Module {
	var owner *Module
	for _, m := range r.Modules {
		if strings.HasPrefix(importPath+"/", m.Path()+"/") && (owner == nil || len(m.Path()) > len(owner.Path())) {
			owner = m
		}
	}
	return owner
}

// Git runs git at the root, and returns what it printed.
func (r *Repository) Git(ctx context.Context, args ...string) (string, error) {
	return Run(ctx, r.Root, nil, "git", args...)
}

// Go runs go in a folder. It has the Makefile's settings, whatever the caller's are, and then those in env.
func Go(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	settings := []string{"CGO_ENABLED=0", "GOFLAGS=-trimpath -buildvcs=false", "GOWORK=", "GOOS=", "GOARCH="}
	return Run(ctx, dir, append(settings, env...), "go", args...)
}

// Run runs a program in a folder, and returns its standard output. A failure holds all that it printed.
func Run(ctx context.Context, dir string, env []string, program string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(cmd.Environ(), env...)
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s", program, args[0], err, strings.TrimSpace(stderr.String()+string(output)))
	}
	return string(output), nil
}
