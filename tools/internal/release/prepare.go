package release

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"regexp"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/tools/internal/changelog"
	"github.com/zarf-ansible/zarf-ansible/tools/internal/collection"
	"github.com/zarf-ansible/zarf-ansible/tools/internal/repository"
)

var (
	galaxyVersion = regexp.MustCompile(`(?m)^version:.*$`)
	// beforeVersion are the texts that the collection's version follows, in the manual and in the MetalSoft extension.
	beforeVersion = []string{"airgap-zarf-", "zarf-metalsoft-", `"extensionVersion": "`}
)

// Prepare gives a version to the collection and to the named modules, or to all, and moves the changelog's
// fragments into it. It can be run again for the same version, until that has a tag.
func Prepare(ctx context.Context, repo *repository.Repository, version, date string, names []string) error {
	modules, err := chosen(repo, names)
	if err != nil {
		return err
	}
	tags, err := repo.Git(ctx, "tag", "--list", "v"+version, "modules/*/v"+version)
	if err != nil {
		return err
	}
	if tags != "" {
		return fmt.Errorf("%s is already released, as %s; choose a higher version", version, strings.Fields(tags)[0])
	}
	edits, err := collectionEdits(ctx, repo, version)
	if err != nil {
		return err
	}
	for _, m := range modules {
		edits[path.Join(m.dir, "VERSION")] = []byte(version + "\n")
	}
	log, err := changelog.Read(repo.Root)
	if err != nil {
		return err
	}
	if err := log.Release(version, date); err != nil {
		return err
	}
	var problems []error
	for name, text := range edits {
		problems = append(problems, os.WriteFile(repo.Path(name), text, 0o644))
	}
	return errors.Join(problems...)
}

func chosen(repo *repository.Repository, names []string) ([]*Module, error) {
	if len(names) == 0 {
		return All(repo)
	}
	var modules []*Module
	for _, name := range names {
		m, err := Find(repo, name)
		if err != nil {
			return nil, err
		}
		modules = append(modules, m)
	}
	return modules, nil
}

// collectionEdits returns the new text of each file that holds the collection's version.
func collectionEdits(ctx context.Context, repo *repository.Repository, version string) (map[string][]byte, error) {
	galaxy, err := collection.ReadGalaxy(repo.Root)
	if err != nil {
		return nil, err
	}
	// A changelog speaks of the versions of its own time.
	listing, err := repo.Git(ctx, "ls-files", "-z", "*.md", "*.json", "*.yml",
		":!*CHANGELOG.md", ":!"+changelog.Folder, ":!*/testdata/*")
	if err != nil {
		return nil, err
	}
	edits := map[string][]byte{}
	for _, name := range strings.FieldsFunc(listing, func(r rune) bool { return r == 0 }) {
		text, err := os.ReadFile(repo.Path(name))
		if err != nil {
			return nil, err
		}
		edited := text
		for _, prefix := range beforeVersion {
			edited = bytes.ReplaceAll(edited, []byte(prefix+galaxy.Version), []byte(prefix+version))
		}
		if name == collection.GalaxyFile {
			edited = galaxyVersion.ReplaceAllLiteral(edited, []byte("version: "+version))
		}
		if !bytes.Equal(edited, text) {
			edits[name] = edited
		}
	}
	return edits, nil
}
