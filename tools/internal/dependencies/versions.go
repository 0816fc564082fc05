package dependencies

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/semver"

	"github.com/zarf-ansible/zarf-ansible/tools/internal/repository"
)

// versions maps module paths to versions.
type versions map[string]string

// list returns the modules that go compiles for some packages and their tests.
func list(ctx context.Context, dir string, env []string, args ...string) (versions, error) {
	output, err := repository.Go(ctx, dir, env,
		append([]string{"list", "-deps", "-test", "-f", "{{with .Module}}{{.Path}} {{.Version}}{{end}}"}, args...)...)
	found := versions{}
	for line := range strings.Lines(output) {
		path, version, _ := strings.Cut(strings.TrimSpace(line), " ")
		found[path] = version
	}
	return found, err
}

func listWorkspace(ctx context.Context, repo *repository.Repository) (versions, error) {
	return list(ctx, repo.Root, nil, "work")
}

// required returns the highest version of each third party that a go.mod of the workspace names.
func required(repo *repository.Repository) versions {
	found := versions{}
	for _, m := range repo.Workspace() {
		found.raise(repo, requirements(m.File))
	}
	return found
}

func requirements(file *modfile.File) versions {
	found := versions{}
	for _, requirement := range file.Require {
		found[requirement.Mod.Path] = requirement.Mod.Version
	}
	return found
}

// raise takes the third parties that are new or higher in other.
func (v versions) raise(repo *repository.Repository, other versions) {
	for path, version := range other {
		if repo.Owner(path) == nil && semver.Compare(version, v[path]) > 0 {
			v[path] = version
		}
	}
}

func (v versions) differences(repo *repository.Repository, want versions) error {
	var problems []error
	for _, path := range slices.Sorted(maps.Keys(v)) {
		if repo.Owner(path) == nil && v[path] != want[path] {
			problems = append(problems, fmt.Errorf("%s is %s, not %s", path, v[path], want[path]))
		}
	}
	return errors.Join(problems...)
}
