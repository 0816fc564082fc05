// Package release sets the versions of a release, builds that of one folder under modules/, and tells which need one.
package release

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
	"github.com/zarf-ansible/zarf-ansible/tools/internal/changelog"
	"github.com/zarf-ansible/zarf-ansible/tools/internal/collection"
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
		version, err := textfile.Read(repo.Path(m.dir, "VERSION"))
		if err != nil {
			return nil, fmt.Errorf("every module needs a VERSION: %w", err)
		}
		m.Version = strings.TrimSpace(string(version))
		if !changelog.IsVersion(m.Version) {
			return nil, fmt.Errorf("%s/VERSION holds %q; write a version such as 1.2.3", m.dir, m.Version)
		}
		modules = append(modules, m)
	}
	return modules, nil
}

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

// Check fails unless the changelog is sound and current, and every module has a program and a version that it lists.
func Check(repo *repository.Repository) error {
	log, err := changelog.Read(repo.Root)
	if err != nil {
		return err
	}
	galaxy, err := collection.ReadGalaxy(repo.Root)
	if err != nil {
		return err
	}
	modules, err := All(repo)
	problems := []error{err, log.CheckReadable()}
	if galaxy.Version != log.Latest() {
		problems = append(problems, fmt.Errorf(
			"%s holds %s, but the latest release in %s is %s; set versions with make version",
			collection.GalaxyFile, galaxy.Version, changelog.DataFile, log.Latest()))
	}
	for _, m := range modules {
		_, noNotes := m.notes()
		_, noPrograms := m.programs()
		problems = append(problems, noNotes, noPrograms)
	}
	return errors.Join(problems...)
}

// Tag returns the git tag of the module's present version.
func (m *Module) Tag() string { return m.dir + "/v" + m.Version }

// notes returns the changelog's entry for the present version.
func (m *Module) notes() (string, error) {
	log, err := changelog.Read(m.repo.Root)
	if err != nil {
		return "", err
	}
	notes, found := log.Notes(m.Version)
	if !found {
		return "", fmt.Errorf("%s/VERSION holds %s, which %s lacks; set versions with make version",
			m.dir, m.Version, changelog.DataFile)
	}
	return notes, nil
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
