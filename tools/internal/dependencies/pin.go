package dependencies

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/semver"

	"github.com/zarf-ansible/zarf-ansible/tools/internal/repository"
)

const (
	zarfModule = "github.com/zarf-dev/zarf"
	// pinFile holds the version that the modules report, and give to zarf as its own.
	pinFile = "shared/module/module.go"
)

var pinConstant = regexp.MustCompile(`(\bZarfVersion\s*= ")([^"]*)`)

// readPin returns the text of pinFile, and the version in it.
func readPin(repo *repository.Repository) ([]byte, string, error) {
	source, err := os.ReadFile(repo.Path(pinFile))
	if err != nil {
		return nil, "", err
	}
	match := pinConstant.FindSubmatch(source)
	if match == nil {
		return nil, "", fmt.Errorf("%s must hold the constant ZarfVersion", pinFile)
	}
	return source, string(match[2]), nil
}

func checkPin(repo *repository.Repository) error {
	_, pinned, err := readPin(repo)
	if err != nil {
		return err
	}
	var problems []error
	for _, m := range repo.Modules {
		if own := requirements(m.File)[zarfModule]; own != "" && own != pinned {
			problems = append(problems,
				fmt.Errorf("%s requires zarf %s, but ZarfVersion in %s is %s; run make pin-zarf ZARF=<version>",
					m.GoMod(), own, pinFile, pinned))
		}
	}
	return errors.Join(problems...)
}

// Pin moves every module, and ZarfVersion, to a release of zarf, with that release's requirements and replace lines.
// It returns the replace lines that are ours and not zarf's, which it keeps. If it fails, it changes nothing.
func Pin(ctx context.Context, repo *repository.Repository, version string) ([]string, error) {
	if version == "" || semver.Canonical(version) != version {
		return nil, fmt.Errorf("%q is not an exact version of zarf; write one such as v1.2.3", version)
	}
	source, pinned, err := readPin(repo)
	if err != nil {
		return nil, err
	}
	old, err := zarfGoMod(ctx, pinned)
	if err != nil {
		return nil, err
	}
	next, err := zarfGoMod(ctx, version)
	if err != nil {
		return nil, err
	}
	wanted := required(repo)
	// What only the old release needed must not hold the new one's requirements up.
	for path, version := range requirements(old) {
		if wanted[path] == version && !requiredDirectly(repo, path) {
			delete(wanted, path)
		}
	}
	maps.Copy(wanted, requirements(next))
	wanted[zarfModule] = version

	ours := map[string]string{}
	err = undoOnFailure(repo, func() error {
		for _, m := range repo.Workspace() {
			if err := followZarf(repo, m, old, next, wanted, ours); err != nil {
				return err
			}
		}
		if err := tidyWorkspace(ctx, repo, wanted, next.Go.Version); err != nil {
			return err
		}
		if err := os.WriteFile(repo.Path(pinFile),
			pinConstant.ReplaceAll(source, []byte("${1}"+version)), 0o644); err != nil {
			return err
		}
		tidied, err := repository.Open(repo.Root)
		if err != nil {
			return err
		}
		return errors.Join(checkAgreement(tidied), checkPin(tidied))
	})
	var kept []string
	for _, path := range slices.Sorted(maps.Keys(ours)) {
		kept = append(kept, path+" => "+ours[path])
	}
	return kept, err
}

func requiredDirectly(repo *repository.Repository, path string) bool {
	return slices.ContainsFunc(repo.Workspace(), func(m *repository.Module) bool {
		return slices.ContainsFunc(m.File.Require, func(line *modfile.Require) bool {
			return line.Mod.Path == path && !line.Indirect
		})
	})
}

// followZarf swaps one release's replace lines, which go does not inherit, for another's, and drops the requirements
// that are no longer wanted. It edits only the parsed file, and adds the remaining replace lines to ours.
func followZarf(
	repo *repository.Repository, m *repository.Module, old, next *modfile.File, wanted versions, ours map[string]string,
) error {
	var problems []error
	for _, line := range slices.Concat(old.Replace, next.Replace) {
		problems = append(problems, m.File.DropReplace(line.Old.Path, line.Old.Version))
	}
	for path := range requirements(m.File) {
		if wanted[path] == "" && repo.Owner(path) == nil {
			problems = append(problems, m.File.DropRequire(path))
		}
	}
	m.File.Cleanup()
	maps.Copy(ours, replacements(repo, m))
	for _, line := range next.Replace {
		problems = append(problems, m.File.AddReplace(line.Old.Path, line.Old.Version, line.New.Path, line.New.Version))
	}
	return errors.Join(problems...)
}

// zarfGoMod reads the go.mod of a release of zarf, from the module cache or else the proxy.
func zarfGoMod(ctx context.Context, version string) (*modfile.File, error) {
	output, err := repository.Go(ctx, os.TempDir(), []string{repository.Alone},
		"mod", "download", "-json", zarfModule+"@"+version)
	if err != nil {
		return nil, fmt.Errorf("cannot get zarf %s: %w", version, err)
	}
	var download struct{ GoMod string }
	if err := json.Unmarshal([]byte(output), &download); err != nil {
		return nil, err
	}
	text, err := os.ReadFile(download.GoMod)
	if err != nil {
		return nil, err
	}
	return modfile.Parse(download.GoMod, text, nil)
}
