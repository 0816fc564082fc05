package restore

import (
	"cmp"
	"slices"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/render"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/removing"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
)

// Added is what has come since the point, and goes again. Whatever else has come since stays.
type Added struct {
	// Releases are named by their Key, in the order of their deployment.
	Components, Releases []string
}

// AddedSince lists all that a package has now, and did not have at the point. That includes the releases which a deploy
// may have begun and not recorded.
func AddedSince(point *history.Point, now store.Contents) Added {
	var added Added
	earlier := releasesOnRecord(point.Record)
	add := func(key string) {
		if !earlier[key] && !slices.Contains(added.Releases, key) {
			added.Releases = append(added.Releases, key)
		}
	}
	for _, name := range componentsOnRecord(now.Record) {
		if record.Component(point.Record, name) == nil {
			added.Components = append(added.Components, name)
		}
		component, definition := record.Component(now.Record, name), record.Definition(now.Record, name)
		for _, chart := range component.InstalledCharts {
			if chart.ChartName != "" {
				add(kube.RecordedName(chart).Key())
			}
		}
		if definition == nil || component.Status == state.ComponentStatusSucceeded {
			continue
		}
		for _, release := range render.Names(now.Record.Name, *definition) {
			release.Namespace = cmp.Or(now.Record.NamespaceOverride, release.Namespace)
			add(release.Key())
		}
	}
	return added
}

// uninstalls are the added releases that are still the package's own, last first.
func uninstalls(request Request, seen *Observed) []*kube.Release {
	releases := slices.DeleteFunc(slices.Clone(seen.Installed), func(latest *kube.Release) bool {
		return removing.TitleTo(latest, request.Subject) != removing.Ours || request.Stack.wants(latest)
	})
	slices.Reverse(releases)
	return releases
}

// planAdded takes what has come since the point off the record. Its releases go too, unless they have changed hands.
func (p *Plan) planAdded(request Request, seen *Observed) {
	onRecord, going := releasesOnRecord(seen.Record), uninstalls(request, seen)
	for _, name := range request.Added.Components {
		p.Components = append(p.Components, name)
		p.recordReason = append(p.recordReason, because(name, "added", "component %s has been added since", name)...)
	}
	for _, key := range request.Added.Releases {
		if onRecord[key] || slices.ContainsFunc(going, func(latest *kube.Release) bool { return latest.Key() == key }) {
			reason := because("", "added", "Helm release %s has been added since", key)
			p.recordReason = append(p.recordReason, reason...)
		}
	}
	for _, latest := range seen.Installed {
		if !slices.Contains(going, latest) && !request.Stack.wants(latest) {
			p.warn("Helm release %s stays, because its objects no longer bear this package's label", latest.Key())
		}
	}
}

// WithRemovalActions names those of the components whose removal would run commands, which a restore does not.
func WithRemovalActions(deployed *state.DeployedPackage, components []string) []string {
	return slices.DeleteFunc(slices.Clone(components), func(name string) bool {
		definition := record.Definition(deployed, name)
		return definition == nil || !removing.RunsCommands(*definition)
	})
}
