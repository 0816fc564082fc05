package plan

import (
	"path"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/drift"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/desired"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/observed"
)

// findLeftovers names what is deployed and the task no longer describes. zarf removes none of it.
func (p *Plan) findLeftovers(want *desired.Desired, seen *observed.Snapshot) {
	if seen.Record == nil {
		return
	}
	var releases []string
	for _, deployed := range seen.Record.DeployedComponents {
		switch {
		case !slices.Contains(want.Order(), deployed.Name):
			if !allUninstalled(seen, deployed) {
				p.Leftovers = append(p.Leftovers, "component "+deployed.Name)
				p.warn("component %s is deployed, but this build of %s no longer has it; to remove it, name it in the components of zarf_package_remove. %s",
					deployed.Name, want.Subject.Package, drift.RemovalCaution)
			}
		case seen.Components[deployed.Name] == nil:
			if excluded(want, deployed.Name) {
				p.warn("component %s is deployed, and this task excludes it, so it stays as it is; to remove it, name it in the components of zarf_package_remove. %s",
					deployed.Name, drift.RemovalCaution)
			}
		case !seen.Rules.Components[deployed.Name].SkippedByZarf:
			for _, release := range recordedReleases(deployed) {
				if !slices.Contains(want.Releases, release) && !seen.Uninstalled[release] {
					releases = append(releases, "release "+release.String())
					p.warn("Helm release %s is deployed, but this build of %s no longer has it; it goes when component %s is removed",
						release, want.Subject.Package, deployed.Name)
				}
			}
		}
	}
	p.Leftovers = append(p.Leftovers, releases...)
}

func recordedReleases(deployed state.DeployedComponent) []desired.Release {
	var releases []desired.Release
	for _, chart := range deployed.InstalledCharts {
		releases = append(releases, desired.Release{Namespace: chart.Namespace, Name: chart.ChartName})
	}
	return releases
}

// allUninstalled is false for a component that had no release: what its actions did may remain.
func allUninstalled(seen *observed.Snapshot, deployed state.DeployedComponent) bool {
	releases := recordedReleases(deployed)
	return len(releases) > 0 && !slices.ContainsFunc(releases, func(release desired.Release) bool { return !seen.Uninstalled[release] })
}

// excluded is about a component that the task names with a minus. One that is merely not selected may be another phase's.
func excluded(want *desired.Desired, component string) bool {
	return slices.ContainsFunc(want.Params.Components, func(pattern string) bool {
		glob, isExclusion := strings.CutPrefix(pattern, "-")
		matches, _ := path.Match(strings.ToLower(glob), component)
		return isExclusion && matches
	})
}
