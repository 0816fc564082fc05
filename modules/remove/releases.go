package remove

import (
	"context"
	"maps"
	"slices"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/render"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/removing"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
)

// findReleases also finds the releases that the record lacks, after a killed deploy or a phase by hand.
func (r *removal) findReleases(ctx context.Context, s *observed, c *component) error {
	var candidates []kube.ReleaseName
	if deployed := record.Component(s.main().Record, c.Name); deployed != nil {
		for _, chart := range deployed.InstalledCharts {
			candidates = append(candidates, kube.RecordedName(chart))
		}
	}
	recorded := len(candidates)
	defined := render.Names(r.subject.Package, c.ZarfComponent)
	candidates = append(candidates, defined...)
	// The task's package may be another build than the one that is deployed.
	if deployed := record.Definition(s.main().Record, c.Name); deployed != nil {
		defined = append(defined, render.Names(r.subject.Package, *deployed)...)
	}
	if have := s.main().Receipts.Receipts[c.Name]; have != nil {
		for _, key := range slices.Sorted(maps.Keys(have.Releases)) {
			candidates = append(candidates, kube.ParseReleaseKey(key))
		}
	}
	// A removal that failed midway leaves blanks in the record, on which zarf would fail again.
	asked := map[kube.ReleaseName]bool{{}: true}
	for i, candidate := range candidates {
		if asked[candidate] {
			continue
		}
		asked[candidate] = true
		latest, err := s.main().Client.LastRelease(ctx, candidate)
		if err != nil {
			return err
		}
		owner := removing.OwnerOf(latest)
		if i >= recorded && (owner != r.subject || (!c.recorded && s.accountsFor(c.Name, candidate))) {
			continue
		}
		current := !c.defined ||
			slices.ContainsFunc(defined, func(name kube.ReleaseName) bool { return name.Name == candidate.Name })
		c.releases = append(c.releases, release{ReleaseName: candidate, latest: latest, current: current})
	}
	return nil
}

// accountsFor says that the record lists a release under another component, so that it is no trace of this one.
// The seed's is no such account: the permanent registry may have taken it over in a phase that the record has lost.
func (s *observed) accountsFor(name string, found kube.ReleaseName) bool {
	if s.main().Record == nil {
		return false
	}
	isIt := func(chart state.InstalledChart) bool { return kube.RecordedName(chart) == found }
	return slices.ContainsFunc(s.main().Record.DeployedComponents, func(other state.DeployedComponent) bool {
		return slices.ContainsFunc(other.InstalledCharts, isIt) &&
			(other.Name != seed || s.main().Receipts.Receipts[name] == nil)
	})
}
