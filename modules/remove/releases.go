package remove

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/render"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/removing"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
)

// findReleases also finds the releases that the record lacks, after a killed deploy or a phase by hand.
func (r *removal) findReleases(ctx context.Context, s *observed, c *component) error {
	var candidates []release
	if deployed := record.Component(s.main().Record, c.Name); deployed != nil {
		for _, chart := range deployed.InstalledCharts {
			candidates = append(candidates, release{namespace: chart.Namespace, name: chart.ChartName})
		}
	}
	recorded := len(candidates)
	defined := render.Names(r.subject.Package, c.ZarfComponent)
	for _, name := range defined {
		candidates = append(candidates, release{namespace: name.Namespace, name: name.Name})
	}
	// The task's package may be another build than the one that is deployed.
	if deployed := record.Definition(s.main().Record, c.Name); deployed != nil {
		defined = append(defined, render.Names(r.subject.Package, *deployed)...)
	}
	if have := s.main().Receipts.Receipts[c.Name]; have != nil {
		for _, key := range slices.Sorted(maps.Keys(have.Releases)) {
			namespace, name, _ := strings.Cut(key, "/")
			candidates = append(candidates, release{namespace: namespace, name: name})
		}
	}
	// A removal that failed midway leaves blanks in the record, on which zarf would fail again.
	asked := map[string]bool{release{}.String(): true}
	for i, candidate := range candidates {
		if asked[candidate.String()] {
			continue
		}
		asked[candidate.String()] = true
		latest, err := s.main().Client.LastRelease(ctx, candidate.namespace, candidate.name)
		if err != nil {
			return err
		}
		owner := removing.OwnerOf(latest)
		if i >= recorded && (owner != r.subject || (!c.recorded && s.accountsFor(c.Name, candidate))) {
			continue
		}
		candidate.latest = latest
		candidate.current = !c.defined ||
			slices.ContainsFunc(defined, func(name render.Name) bool { return name.Name == candidate.name })
		c.releases = append(c.releases, candidate)
	}
	return nil
}

// accountsFor says that the record lists a release under another component, so that it is no trace of this one.
// The seed's is no such account: the permanent registry may have taken it over in a phase that the record has lost.
func (s *observed) accountsFor(name string, found release) bool {
	if s.main().Record == nil {
		return false
	}
	isIt := func(chart state.InstalledChart) bool {
		return chart.Namespace == found.namespace && chart.ChartName == found.name
	}
	return slices.ContainsFunc(s.main().Record.DeployedComponents, func(other state.DeployedComponent) bool {
		return slices.ContainsFunc(other.InstalledCharts, isIt) &&
			(other.Name != seed || s.main().Receipts.Receipts[name] == nil)
	})
}
