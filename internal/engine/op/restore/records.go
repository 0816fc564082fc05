package restore

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/placeholders"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
)

func componentsOnRecord(deployed *state.DeployedPackage) (names []string) {
	for i := 0; deployed != nil && i < len(deployed.DeployedComponents); i++ {
		names = append(names, deployed.DeployedComponents[i].Name)
	}
	return names
}

func releasesOnRecord(deployed *state.DeployedPackage) map[string]bool {
	keys := map[string]bool{}
	for _, name := range componentsOnRecord(deployed) {
		for _, chart := range record.Component(deployed, name).InstalledCharts {
			keys[kube.RecordedName(chart).Key()] = true
		}
	}
	return keys
}

// planRecords decides whose record and receipts return. A component that has been removed since, and has no release
// to bring it back, must not pass for deployed.
func (p *Plan) planRecords(request Request, seen *Observed) {
	point := request.Point
	for _, name := range componentsOnRecord(point.Record) {
		hasRelease := slices.ContainsFunc(point.Releases, func(release history.Release) bool {
			return release.Component == name
		})
		if hasRelease || record.Component(seen.Record, name) != nil {
			p.Components = append(p.Components, name)
		} else {
			p.warn("component %s has been removed since, "+
				"and has no Helm release to restore; deploy it again if it is needed", name)
		}
	}
	if request.Undo != nil {
		p.Components = slices.Compact(
			slices.Sorted(slices.Values(slices.Concat(p.Components, request.Undo.Components))))
		return
	}
	for _, name := range componentsOnRecord(seen.Record) {
		if slices.Contains(request.Added.Components, name) {
			continue
		}
		if record.Component(point.Record, name) == nil {
			p.Leftovers = append(p.Leftovers, "component "+name)
			continue
		}
		for _, chart := range record.Component(seen.Record, name).InstalledCharts {
			key := kube.RecordedName(chart).Key()
			if !releasesOnRecord(point.Record)[key] && !slices.Contains(request.Added.Releases, key) {
				p.Leftovers = append(p.Leftovers, "release "+key)
			}
		}
	}
	at := slices.IndexFunc(p.Components,
		func(name string) bool { return differs(point, seen.Contents, name) })
	if at >= 0 &&
		len(p.Rollbacks)+len(p.Retags) == 0 {
		p.recordReason = because(p.Components[at], "record", "component %s is on record as another deploy left it",
			p.Components[at])
	}
	p.planAdded(request, seen)
	// The stored revisions hold zarf's state as it was then.
	now := placeholders.StateInputs(seen.State)
	for _, name := range slices.Sorted(maps.Keys(now)) {
		if slices.ContainsFunc(p.Rollbacks, func(release Release) bool {
			had := point.Receipts[release.Component]
			return had != nil && had.Inputs[name] != "" && !had.HasInput(name, now[name])
		}) {
			p.warn("the %s in zarf's state has changed since that deploy, "+
				"whose objects hold the old one; run its deploy task to bring them up to date",
				strings.TrimPrefix(name, placeholders.StatePrefix))
		}
	}
}

// differs goes by the receipts' salts, which every deploy replaces.
func differs(point *history.Point, now store.Contents, component string) bool {
	entry := record.Component(now.Record, component)
	if entry == nil || now.Unfinished() || !isSameBuild(now.Record, point.Record) ||
		entry.Status != record.Component(point.Record, component).Status {
		return true
	}
	for key, had := range point.Receipts {
		if have := now.Receipt(key); receipt.ParseKey(key).Component == component &&
			!had.Void && (have == nil || have.Void || have.Salt != had.Salt) {
			return true
		}
	}
	return false
}

// restored is what the store holds at the point.
func (p *Plan) restored(point *history.Point, request Request, contents store.Contents) store.Contents {
	undo := request.Undo
	rest := record.Without(contents.Record,
		func(name string) bool { return slices.Contains(request.Added.Components, name) },
		func(_ string, chart state.InstalledChart) bool {
			return slices.Contains(request.Added.Releases, kube.RecordedName(chart).Key())
		})
	earlier := record.Without(point.Record, func(name string) bool { return !slices.Contains(p.Components, name) },
		func(string, state.InstalledChart) bool { return false })
	later := contents.Record
	contents.Record = record.Merge(rest, earlier, nil)
	if contents.Record == nil {
		contents.Receipts.RecordDigest = ""
	} else if undo == nil && later != nil {
		contents.Record.Generation = later.Generation + 1
	}
	// A Namespace is not rolled back, so it still holds the secrets that a later deploy gave it.
	stillSecret := contents.Receipts.NamespaceSecrets()
	for _, name := range p.Components {
		contents.Receipts.Drop(name)
	}
	for key, had := range point.Receipts {
		if slices.Contains(p.Components, receipt.ParseKey(key).Component) {
			back := had.Under(contents.Receipts.Marks)
			back.Sensitive = slices.Compact(slices.Sorted(slices.Values(slices.Concat(had.Sensitive, stillSecret))))
			contents.Receipts.Put(key, *back)
		}
	}
	for i := 0; undo != nil && i < len(undo.Unfinished); i++ {
		contents.Receipts.Void(undo.Unfinished[i])
	}
	return contents
}

// moved returns the point with its releases at other revisions.
// A receipt that vouched for one exact revision vouches for its copy.
func moved(point *history.Point, revisions map[string]int) *history.Point {
	now := *point
	now.Releases = slices.Clone(point.Releases)
	now.Receipts = map[string]*receipt.Receipt{}
	for key, had := range point.Receipts {
		copied := *had
		copied.Inputs = maps.Clone(had.Inputs)
		now.Receipts[key] = &copied
		for _, release := range point.Releases {
			if name := desired.RevisionPrefix + release.Key(); had.HasInput(name, strconv.Itoa(release.Revision)) {
				copied.SetInput(name, strconv.Itoa(revisions[release.Key()]))
			}
		}
	}
	for i, release := range point.Releases {
		now.Releases[i].Revision = revisions[release.Key()]
	}
	return &now
}
