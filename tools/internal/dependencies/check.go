// Package dependencies keeps every module of the workspace on the same third-party versions, which follow zarf's.
package dependencies

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/tools/internal/repository"
)

// outsider cannot join the workspace: k3d does not compile with the docker/cli that zarf needs.
const outsider = "e2e/k3d"

// Check fails for whatever the go.mod files, the pin of zarf and Dependabot's settings disagree on. It only reads them.
func Check(repo *repository.Repository) error {
	return errors.Join(checkMembers(repo), checkAgreement(repo), checkPin(repo), checkDependabot(repo))
}

func checkMembers(repo *repository.Repository) error {
	var problems []error
	for _, m := range repo.Modules {
		if !m.InWorkspace && m.Dir != outsider {
			problems = append(problems, fmt.Errorf("go.work leaves out %s; run go work use ./%[1]s", m.Dir))
		}
	}
	return errors.Join(problems...)
}

// votes holds, for each subject, the modules that give each answer.
type votes map[string]map[string][]string

func (v votes) add(subject, answer string, m *repository.Module) {
	if v[subject] == nil {
		v[subject] = map[string][]string{}
	}
	v[subject][answer] = append(v[subject][answer], m.Dir)
}

func (v votes) disagreements(cure string) error {
	var problems []error
	for _, subject := range slices.Sorted(maps.Keys(v)) {
		var sides []string
		for _, answer := range slices.Sorted(maps.Keys(v[subject])) {
			sides = append(sides, answer+" in "+strings.Join(v[subject][answer], ", "))
		}
		if len(sides) > 1 {
			problems = append(problems, fmt.Errorf("%s is %s; %s", subject, strings.Join(sides, ", but "), cure))
		}
	}
	return errors.Join(problems...)
}

func checkAgreement(repo *repository.Repository) error {
	required, replaced := votes{}, votes{}
	everyReplacement := map[string]string{}
	for _, m := range repo.Workspace() {
		maps.Copy(everyReplacement, replacements(repo, m))
	}
	for _, m := range repo.Workspace() {
		required.add("go", m.File.Go.Version, m)
		for _, requirement := range m.File.Require {
			if repo.Owner(requirement.Mod.Path) == nil {
				required.add(requirement.Mod.Path, requirement.Mod.Version, m)
			}
		}
		own := replacements(repo, m)
		for old := range everyReplacement {
			answer := "not replaced"
			if own[old] != "" {
				answer = "replaced by " + own[old]
			}
			replaced.add(old, answer, m)
		}
	}
	return errors.Join(
		required.disagreements("make tidy moves them all to the highest"),
		replaced.disagreements("give every go.mod the same replace line"))
}

// replacements returns a module's replace lines for third parties.
func replacements(repo *repository.Repository, m *repository.Module) map[string]string {
	lines := map[string]string{}
	for _, line := range m.File.Replace {
		if repo.Owner(line.Old.Path) == nil {
			lines[line.Old.String()] = line.New.String()
		}
	}
	return lines
}

// CheckAlone compiles each module and its tests without the workspace, which can hide a missing or stale requirement.
// It links nothing.
func CheckAlone(ctx context.Context, repo *repository.Repository) error {
	shared, err := listWorkspace(ctx, repo)
	if err != nil {
		return err
	}
	return compareAlone(ctx, repo, shared, "-export")
}

func compareAlone(ctx context.Context, repo *repository.Repository, shared versions, flags ...string) error {
	var problems []error
	for _, m := range repo.Workspace() {
		own, err := list(ctx, repo.Path(m.Dir), []string{repository.Alone}, append(flags, "./...")...)
		if err == nil {
			err = own.differences(repo, shared)
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("%s does not build with %s as it does in the workspace; "+
				"try make tidy: %w", m.Dir, repository.Alone, err))
		}
	}
	return errors.Join(problems...)
}
