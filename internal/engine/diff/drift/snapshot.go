package drift

import (
	"context"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// Snapshot holds live objects from before a deploy, so that what it really did can be told afterwards.
type Snapshot struct {
	releases []*kube.Release
	// bases holds the revisions that the deploy upgrades, by their String.
	bases map[string]*kube.Release
	live  map[kube.Ref]*unstructured.Unstructured
	hooks liveHooks
	// updated holds the objects that the plan updates, which a Repair may do in fields that zarf does not manage.
	updated map[kube.Ref]bool
}

// Snapshot reads the objects that a deploy of the rendered releases may touch:
// theirs, and those of their stored revisions.
func (c *Checker) Snapshot(ctx context.Context, planned []Change, rendered ...*kube.Release) (*Snapshot, error) {
	snapshot := &Snapshot{
		releases: slices.Clone(rendered), bases: map[string]*kube.Release{},
		live: map[kube.Ref]*unstructured.Unstructured{}, hooks: liveHooks{}, updated: map[kube.Ref]bool{},
	}
	for _, change := range planned {
		snapshot.updated[change.Ref] = change.Action == Update
	}
	if c.Client == nil {
		return snapshot, nil
	}
	for _, release := range rendered {
		base, err := c.Client.BaseRelease(ctx, release.FullName())
		if err != nil {
			return nil, err
		}
		if err := snapshot.hooks.read(ctx, c.Client, base, release); err != nil {
			return nil, err
		}
		if base != nil {
			snapshot.bases[base.String()] = base
			snapshot.releases = append(snapshot.releases, base)
		}
	}
	targets, err := locateAll(c.Client, snapshot.releases)
	if err != nil {
		return nil, err
	}
	var mutex sync.Mutex
	return snapshot, new(Report).
		inspect(ctx, targets, func(_ context.Context, t target, live *unstructured.Unstructured) (Report, error) {
			mutex.Lock()
			defer mutex.Unlock()
			snapshot.live[t.ref] = live
			return Report{}, nil
		})
}

// Changes reads the cluster again, and returns what has been created, updated and deleted since the snapshot.
func (s *Snapshot) Changes(ctx context.Context, client *kube.Client) ([]Change, error) {
	client.Refresh()
	var releases []*kube.Release
	read := map[string]bool{}
	for _, release := range s.releases {
		if read[release.String()] {
			continue
		}
		read[release.String()] = true
		stored, err := client.LastRelease(ctx, release.FullName())
		if err != nil {
			return nil, err
		}
		if stored != nil {
			stored.Namespaces = release.Namespaces
			releases = append(releases, stored)
		}
	}
	targets, err := locateAll(client, append(releases, s.releases...))
	if err != nil {
		return nil, err
	}
	var report Report
	if err := report.inspect(ctx, targets, s.compare); err != nil {
		return nil, err
	}
	for _, stored := range releases {
		if base := s.bases[stored.String()]; base == nil || base.Revision < stored.Revision {
			report.Changes = append(report.Changes, hookChanges(base, stored, s.hooks)...)
		}
	}
	return slices.DeleteFunc(report.Changes, isUnread), nil
}

func (s *Snapshot) compare(_ context.Context, t target, live *unstructured.Unstructured) (report Report, _ error) {
	before := s.live[t.ref]
	switch {
	case before == nil && live == nil:
	case before == nil:
		return t.creation(), nil
	case live == nil || (live.GetDeletionTimestamp() != nil && before.GetDeletionTimestamp() == nil):
		report.Changes = []Change{{Ref: t.ref, Action: Delete, Before: before}}
	case groupKind(t.ref) == "Namespace":
		return relabelling(t.ref, before, live), nil
	default:
		paths := changedFields(before, live)
		if len(paths) == 0 && s.updated[t.ref] {
			paths = differences(kube.Content(before).Object, kube.Content(live).Object, "")
		}
		if len(paths) > 0 {
			report.Changes = []Change{{Ref: t.ref, Action: Update, Paths: paths, Before: before, After: live}}
		}
	}
	return report, nil
}

// locateAll finds each object of the releases once, as the first release to hold it has it.
func locateAll(client *kube.Client, releases []*kube.Release) ([]target, error) {
	var all []target
	seen := map[kube.Ref]bool{}
	for _, release := range releases {
		targets, err := locate(client, release, slices.Concat(release.Namespaces, release.CRDs, release.Objects))
		if err != nil {
			return nil, err
		}
		for _, t := range targets {
			if !seen[t.ref] {
				seen[t.ref] = true
				all = append(all, t)
			}
		}
	}
	return all, nil
}
