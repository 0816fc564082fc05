package plan

import (
	"path"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/base/phrase"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
)

// findLeftovers names what is deployed and the task no longer describes. Only prune removes it.
func (p *Plan) findLeftovers(want *desired.Desired, seen *observed.Snapshot) {
	if seen.Record == nil {
		return
	}
	var releases []string
	for _, deployed := range seen.Record.DeployedComponents {
		switch {
		case p.Prune.Takes(deployed.Name):
		case !slices.Contains(want.Order(), deployed.Name):
			if !allUninstalled(seen, deployed) {
				p.Leftovers = append(p.Leftovers, "component "+deployed.Name)
			}
		case seen.Components[deployed.Name] == nil:
			if excluded(want, deployed.Name) && (!want.Prune || !excludedByName(want, deployed.Name)) {
				p.warn("component %s is deployed, and this task excludes it, so it stays as it is; %s",
					deployed.Name, howToRemove(want, deployed.Name))
			}
		case !seen.Rules.Components[deployed.Name].SkippedByZarf:
			for _, release := range recordedReleases(deployed) {
				if !slices.Contains(want.Releases, release) && !seen.Uninstalled[release] && !p.Prune.drops(release) {
					releases = append(releases, "release "+release.String())
				}
			}
		}
	}
	// Under prune, each one that stays has had a warning that says why.
	if p.Leftovers = append(p.Leftovers, releases...); len(p.Leftovers) > 0 && !want.Prune {
		is, it := "is", "it"
		if len(p.Leftovers) > 1 {
			is, it = "are", "them"
		}
		names := strings.ReplaceAll(strings.Join(phrase.Abridge(p.Leftovers, 10), ", "), "release ", "Helm release ")
		p.warn("%s %s deployed, but this build of %s no longer has %s; %s",
			names, is, want.Subject.Package, it, howToRemove(want, ""))
	}
}

// howToRemove is the cure for what the package has dropped, or else for the excluded component.
func howToRemove(want *desired.Desired, excluded string) string {
	switch {
	case want.IsInit():
		return "to remove a component with its releases, " +
			"name it in the components of zarf_package_remove, which keeps volume claims and CRDs"
	case excluded != "" && !excludedByName(want, excluded):
		return "prune takes no glob, so to remove it, add -" + excluded + " to components and set prune: true"
	}
	return "set prune: true to uninstall what is not wanted, which keeps volume claims and CRDs"
}

func recordedReleases(deployed state.DeployedComponent) []kube.ReleaseName {
	var releases []kube.ReleaseName
	for _, chart := range deployed.InstalledCharts {
		releases = append(releases, kube.RecordedName(chart))
	}
	return releases
}

// allUninstalled is false for a component that had no release: what its actions did may remain.
func allUninstalled(seen *observed.Snapshot, deployed state.DeployedComponent) bool {
	releases := recordedReleases(deployed)
	return len(releases) > 0 &&
		!slices.ContainsFunc(releases, func(release kube.ReleaseName) bool { return !seen.Uninstalled[release] })
}

// excluded is about a component that the task names with a minus.
// One that is merely not selected may be another phase's.
func excluded(want *desired.Desired, component string) bool {
	return slices.ContainsFunc(want.Params.Components, func(pattern string) bool {
		glob, isExclusion := strings.CutPrefix(pattern, "-")
		matches, _ := path.Match(strings.ToLower(glob), component)
		return isExclusion && matches
	})
}
