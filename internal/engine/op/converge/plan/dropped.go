package plan

import (
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/render"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
)

// findDropped lists what is deployed and no longer wanted, in the order of deployment. A component that is merely not
// selected is another phase's, with all of its releases.
func (p *Plan) findDropped(want *desired.Desired, seen *observed.Snapshot) (dropped []observed.Dropped) {
	for _, name := range deployedComponents(seen) {
		candidate := observed.Dropped{
			Component: v1alpha1.ZarfComponent{Name: name}, Releases: releasesOnRecord(want, seen, name),
		}
		switch {
		case seen.Components[name] != nil:
			candidate.Releases = slices.DeleteFunc(candidate.Releases, func(release kube.ReleaseName) bool {
				return slices.Contains(want.Releases, release)
			})
			if len(candidate.Releases) > 0 {
				dropped = append(dropped, candidate)
			}
		case !slices.Contains(want.Order(), name), excludedByName(want, name):
			candidate.Whole = true
			if p.mayRemove(want, seen, &candidate) {
				dropped = append(dropped, candidate)
			}
		}
	}
	return dropped
}

// excludedByName does not count a glob, which may match more than its writer had in mind.
func excludedByName(want *desired.Desired, component string) bool {
	return slices.ContainsFunc(want.Params.Components, func(pattern string) bool {
		return strings.ToLower(pattern) == "-"+component
	})
}

// deployedComponents adds to the record's those that only this host's receipts know.
func deployedComponents(seen *observed.Snapshot) (names []string) {
	for i := 0; seen.Record != nil && i < len(seen.Record.DeployedComponents); i++ {
		names = append(names, seen.Record.DeployedComponents[i].Name)
	}
	receipts := seen.Receipts.Receipts
	for _, key := range slices.Sorted(maps.Keys(receipts)) {
		parsed := receipt.ParseKey(key)
		name := parsed.Component
		// A receipt that relies on zarf's record is stale: the command line removes only the record.
		isStale := !receipts[key].Void && receipts[key].Recorded
		if slices.Contains(seen.Places, parsed.Place) && !isStale &&
			receipts[name] == nil && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// releasesOnRecord adds, for a component that zarf did not finish, the releases that it may have
// installed without recording them.
func releasesOnRecord(want *desired.Desired, seen *observed.Snapshot, component string) []kube.ReleaseName {
	deployed := record.Component(seen.Record, component)
	if deployed == nil {
		return nil
	}
	releases := slices.DeleteFunc(recordedReleases(*deployed), func(release kube.ReleaseName) bool {
		return release.Name == ""
	})
	if definition := record.Definition(seen.Record, component); definition != nil && compareRecord(deployed) != nil {
		for _, release := range render.Names(want.Subject.Package, *definition) {
			if !slices.Contains(releases, release) {
				releases = append(releases, release)
			}
		}
	}
	return releases
}

// mayRemove fills in the definition of a component that goes whole, or says why it stays.
func (p *Plan) mayRemove(want *desired.Desired, seen *observed.Snapshot, candidate *observed.Dropped) bool {
	name := candidate.Component.Name
	definition, onOtherHosts := record.Definition(seen.Record, name), false
	for _, key := range slices.Sorted(maps.Keys(seen.Receipts.Receipts)) {
		parsed := receipt.ParseKey(key)
		switch have := seen.Receipts.Receipts[key]; {
		case parsed.Component != name, !parsed.IsOnHost():
		case !slices.Contains(seen.Places, parsed.Place):
			onOtherHosts = true
		default:
			candidate.HostKeys = append(candidate.HostKeys, key)
			if definition == nil && have.OnRemove != nil {
				definition = &v1alpha1.ZarfComponent{
					Name: name, Actions: v1alpha1.ZarfComponentActions{OnRemove: *have.OnRemove},
				}
			}
		}
	}
	if at := slices.Index(want.Order(), name); definition == nil && at >= 0 {
		definition = &want.Definition.Components[at]
	}
	switch {
	case definition == nil:
		p.warn("component %s is not pruned, because its removal actions are not on record; "+
			"remove it with zarf_package_remove and the earlier build's file", name)
	case definition.Only.LocalOS != "" && definition.Only.LocalOS != runtime.GOOS:
		p.warn("component %s is not pruned, because it is for %s alone; prune it from such a host",
			name, definition.Only.LocalOS)
	// It is for those hosts to prune.
	case !definition.RequiresCluster() && onOtherHosts && len(candidate.HostKeys) == 0:
	case slices.ContainsFunc(candidate.Releases, func(release kube.ReleaseName) bool {
		return awaitsAnotherPhase(want, seen, release, name)
	}):
		p.warn("component %s is not pruned yet, "+
			"because its Helm release now belongs to a component that is not deployed; deploy that one first", name)
	default:
		candidate.Component = *definition
		return true
	}
	return false
}

// awaitsAnotherPhase says that the package gives the release to a component that has yet to take it over.
func awaitsAnotherPhase(want *desired.Desired, seen *observed.Snapshot, release kube.ReleaseName, holder string) bool {
	return slices.ContainsFunc(want.Definition.Components, func(other v1alpha1.ZarfComponent) bool {
		return other.Name != holder && seen.Components[other.Name] == nil && !excludedByName(want, other.Name) &&
			slices.Contains(want.ReleasesOf(other), release) &&
			!slices.Contains(releasesOnRecord(want, seen, other.Name), release)
	})
}

// isHeldByAnother says that a component which stays deploys the release, or has it on record.
func isHeldByAnother(
	want *desired.Desired, seen *observed.Snapshot, release kube.ReleaseName, dropped []observed.Dropped,
) bool {
	if slices.ContainsFunc(want.Components, func(selected desired.Component) bool {
		return slices.Contains(selected.Releases, release)
	}) {
		return true
	}
	return slices.ContainsFunc(deployedComponents(seen), func(name string) bool {
		drops := func(going observed.Dropped) bool {
			return going.Component.Name == name && slices.Contains(going.Releases, release)
		}
		return slices.Contains(releasesOnRecord(want, seen, name), release) && !slices.ContainsFunc(dropped, drops)
	})
}
