// Package release builds the release of one folder under modules/, and tells which need one.
package release

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
	"github.com/zarf-ansible/zarf-ansible/tools/internal/repository"
)

// Module is a folder under modules/.
type Module struct {
	Name string
	// Version has no leading v.
	Version string

	dir  string
	repo *repository.Repository
}

// All returns every module that can be released.
func All(repo *repository.Repository) ([]*Module, error) {
	var modules []*Module
	for _, found := range repo.Modules {
		if path.Dir(found.Dir) != "modules" {
			continue
		}
		m := &Module{Name: path.Base(found.Dir), dir: found.Dir, repo: repo}
		version, err := m.read("VERSION")
		if err != nil {
			return nil, err
		}
		if m.Version = strings.TrimSpace(version); !isVersion("v" + m.Version) {
			return nil, fmt.Errorf("%s/VERSION holds %q; write a version such as 1.2.3", m.dir, m.Version)
		}
		modules = append(modules, m)
	}
	return modules, nil
}

func isVersion(version string) bool { return semver.Canonical(version) == version && version != "" }

// Find takes a module's name, its folder, or the tag of its present version.
func Find(repo *repository.Repository, name string) (*Module, error) {
	modules, err := All(repo)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, m := range modules {
		if slices.Contains([]string{m.Name, m.dir, m.Tag()}, path.Clean(name)) {
			return m, nil
		}
		if strings.HasPrefix(name, m.dir+"/v") {
			return nil, fmt.Errorf("the tag is %s, but %s/VERSION holds %s; tag a commit in which they agree",
				name, m.dir, m.Version)
		}
		names = append(names, m.Name)
	}
	return nil, fmt.Errorf("there is no module %q; choose one of: %s", name, strings.Join(names, ", "))
}

// Check fails unless every module has a version, a changelog entry for it, and a program.
func Check(repo *repository.Repository) error {
	modules, err := All(repo)
	problems := []error{err}
	for _, m := range modules {
		_, noNotes := m.notes()
		_, noPrograms := m.programs()
		problems = append(problems, noNotes, noPrograms)
	}
	return errors.Join(problems...)
}

// Tag returns the git tag of the module's present version.
func (m *Module) Tag() string { return m.dir + "/v" + m.Version }

func (m *Module) read(name string) (string, error) {
	text, err := textfile.Read(m.repo.Path(m.dir, name))
	if err != nil {
		return "", fmt.Errorf("every module needs a %s: %w", name, err)
	}
	return string(text), nil
}

// notes returns the changelog's entry for the present version.
func (m *Module) notes() (string, error) {
	changelog, err := m.read("CHANGELOG.md")
	if err != nil {
		return "", err
	}
	for _, section := range strings.Split("\n"+changelog, "\n## ")[1:] {
		heading, entry, _ := strings.Cut(section, "\n")
		version, _, _ := strings.Cut(heading, " ")
		if entry = strings.TrimSpace(entry); version == m.Version && entry != "" {
			return entry + "\n", nil
		}
	}
	return "", fmt.Errorf("%s/CHANGELOG.md does not say what is new; add an entry under \"## %s\"", m.dir, m.Version)
}

// programs returns the folders of the module's main packages, relative to the root.
func (m *Module) programs() ([]string, error) {
	entries, err := os.ReadDir(m.repo.Path(m.dir, "cmd"))
	var programs []string
	for _, entry := range entries {
		if entry.IsDir() {
			programs = append(programs, filepath.Join(m.dir, "cmd", entry.Name()))
		}
	}
	if len(programs) == 0 {
		return nil, errors.Join(fmt.Errorf("%s has no program; put its main package in cmd/<program name>", m.dir), err)
	}
	return programs, nil
}
