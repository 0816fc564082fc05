package dependencies

import (
	"context"
	"errors"
	"fmt"
	"go/version"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/zarf-ansible/zarf-ansible/tools/internal/repository"
)

// siblingVersion is what a module requires of another in the repository. Its replace line decides what is built.
const siblingVersion = "v0.0.0"

// Tidy tidies every go.mod, and leaves each third party at the version that the workspace compiles.
// If it cannot, it changes nothing.
func Tidy(ctx context.Context, repo *repository.Repository) error {
	return undoOnFailure(repo, func() error {
		before, err := listWorkspace(ctx, repo)
		if err != nil {
			return err
		}
		wanted := required(repo)
		zarf, err := zarfGoMod(ctx, wanted[zarfModule])
		if err != nil {
			return err
		}
		wanted.raise(repo, requirements(zarf))
		wanted.raise(repo, before)
		if err := tidyWorkspace(ctx, repo, wanted, zarf.Go.Version); err != nil {
			return err
		}
		for _, m := range repo.Modules {
			if !m.InWorkspace {
				if err := goModTidy(ctx, repo, m); err != nil {
					return err
				}
			}
		}
		after, err := listWorkspace(ctx, repo)
		if err != nil {
			return err
		}
		if err := after.differences(repo, before); err != nil {
			return fmt.Errorf("tidying would change what the workspace compiles; "+
				"ask for these versions with go get first: %w", err)
		}
		return compareAlone(ctx, repo, before)
	})
}

// tidier gives each module every wanted version before go mod tidy drops those that it does not use.
// Left to itself, go would take the latest release for a new import, or the lowest that the module's own graph allows.
type tidier struct {
	repo      *repository.Repository
	wanted    versions
	goVersion string
	// imports lists the siblings whose packages each module, or a test of it, compiles.
	imports map[*repository.Module][]*repository.Module
	done    map[*repository.Module]bool
}

func tidyWorkspace(ctx context.Context, repo *repository.Repository, wanted versions, goVersion string) error {
	t := tidier{repo, wanted, goVersion, map[*repository.Module][]*repository.Module{}, map[*repository.Module]bool{}}
	for _, m := range repo.Workspace() {
		if version.Compare("go"+m.File.Go.Version, "go"+t.goVersion) > 0 {
			t.goVersion = m.File.Go.Version
		}
		compiled, err := list(ctx, repo.Path(m.Dir), nil, "./...")
		if err != nil {
			return err
		}
		for _, other := range repo.Workspace() {
			if _, used := compiled[other.Path()]; used && other != m {
				t.imports[m] = append(t.imports[m], other)
			}
		}
	}
	for _, m := range repo.Workspace() {
		if err := t.tidy(ctx, m); err != nil {
			return err
		}
	}
	_, err := repository.Go(ctx, repo.Root, nil, "work", "edit", "-go="+t.goVersion)
	return err
}

// tidy does a module's siblings first, since their go.mod files are part of its graph.
func (t *tidier) tidy(ctx context.Context, m *repository.Module) error {
	if t.done[m] {
		return nil
	}
	t.done[m] = true
	for _, sibling := range t.imports[m] {
		if err := t.tidy(ctx, sibling); err != nil {
			return err
		}
	}
	if err := errors.Join(dropPlainRequirements(m), t.pointAtSiblings(m),
		t.requireAll(m), m.File.AddGoStmt(t.goVersion)); err != nil {
		return err
	}
	m.File.Cleanup()
	slices.SortStableFunc(m.File.Syntax.Stmt, func(a, b modfile.Expr) int { return replacesLast(a) - replacesLast(b) })
	text, err := m.File.Format()
	if err != nil {
		return err
	}
	if err := os.WriteFile(t.repo.Path(m.GoMod()), text, 0o644); err != nil {
		return err
	}
	return goModTidy(ctx, t.repo, m)
}

// replacesLast ranks a statement, so that a go.mod reads the same whichever of its lines are new.
func replacesLast(statement modfile.Expr) int {
	var tokens []string
	switch statement := statement.(type) {
	case *modfile.Line:
		tokens = statement.Token
	case *modfile.LineBlock:
		tokens = statement.Token
	}
	if len(tokens) > 0 && tokens[0] == "replace" {
		return 1
	}
	return 0
}

// dropPlainRequirements lets the new lines form one block, which go then splits into direct and indirect ones.
// A line with someone's comment stays where it is.
func dropPlainRequirements(m *repository.Module) error {
	for _, line := range m.File.Require {
		if line.Syntax == nil || len(line.Syntax.Before) > 0 {
			continue
		}
		if suffix := line.Syntax.Suffix; len(suffix) == 0 || strings.TrimSpace(suffix[0].Token) == "// indirect" {
			if err := m.File.DropRequire(line.Mod.Path); err != nil {
				return err
			}
		}
	}
	m.File.Cleanup()
	return nil
}

func (t *tidier) requireAll(m *repository.Module) error {
	present := requirements(m.File)
	for _, path := range slices.Sorted(maps.Keys(t.wanted)) {
		if present[path] == "" {
			m.File.AddNewRequire(path, t.wanted[path], true)
		} else if err := m.File.AddRequire(path, t.wanted[path]); err != nil {
			return err
		}
	}
	return nil
}

// pointAtSiblings also replaces the siblings' siblings, as go obeys only the main module's replace lines.
func (t *tidier) pointAtSiblings(m *repository.Module) error {
	needed := slices.Clone(t.imports[m])
	for i := 0; i < len(needed); i++ {
		for _, next := range t.imports[needed[i]] {
			if !slices.Contains(needed, next) {
				needed = append(needed, next)
			}
		}
	}
	var problems []error
	for _, other := range t.repo.Workspace() {
		if other == m || !slices.Contains(needed, other) {
			problems = append(problems, m.File.DropRequire(other.Path()), m.File.DropReplace(other.Path(), ""))
			continue
		}
		folder, err := filepath.Rel(m.Dir, other.Dir)
		if folder == ".." {
			folder = "../"
		} else if !strings.HasPrefix(folder, "../") {
			folder = "./" + folder
		}
		problems = append(problems, err, m.File.AddRequire(other.Path(), siblingVersion),
			m.File.AddReplace(other.Path(), "", folder, ""))
	}
	return errors.Join(problems...)
}

func goModTidy(ctx context.Context, repo *repository.Repository, m *repository.Module) error {
	if _, err := repository.Go(ctx, repo.Path(m.Dir), []string{repository.Alone}, "mod", "tidy"); err != nil {
		return fmt.Errorf("%s: %w", m.Dir, err)
	}
	return nil
}

// undoOnFailure puts back every file that tidying or pinning writes, unless change succeeds.
func undoOnFailure(repo *repository.Repository, change func() error) error {
	names := []string{"go.work", "go.work.sum", pinFile}
	for _, m := range repo.Modules {
		names = append(names, m.GoMod(), path.Join(m.Dir, "go.sum"))
	}
	saved := map[string][]byte{}
	for _, name := range names {
		text, err := os.ReadFile(repo.Path(name))
		if err == nil {
			saved[name] = text
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	failure := change()
	if failure == nil {
		return nil
	}
	var problems []error
	for _, name := range names {
		if text, existed := saved[name]; existed {
			problems = append(problems, os.WriteFile(repo.Path(name), text, 0o644))
		} else {
			problems = append(problems, os.RemoveAll(repo.Path(name)))
		}
	}
	if err := errors.Join(problems...); err != nil {
		return fmt.Errorf("%w\nand the files could not be put back; restore them with git: %w", failure, err)
	}
	return fmt.Errorf("%w\nnothing was changed", failure)
}
