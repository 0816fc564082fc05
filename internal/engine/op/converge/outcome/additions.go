package outcome

import (
	"context"
	"maps"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
)

// readAdditions comes before the first write, so that no field that is there already passes for the deploy's work.
// Where nobody has noted the package's own, all are taken for such.
func (r *results) readAdditions(ctx context.Context) (err error) {
	stored := slices.Collect(maps.Values(latestRevisions(r.seen)))
	mayAdd := runCommands(r.Desired.Components) || r.adopts() ||
		r.seen.MayRunKubectl(slices.Concat(stored, r.plan.Diff.Releases)...)
	if r.Client != nil && mayAdd && !r.seen.OwnAdditions().Unsure {
		r.addedBefore, err = drift.Additions(ctx, r.Client, stored...)
	}
	return err
}

// noteAdditions takes what kubectl has added during a deploy for the work of its actions and hooks, or for
// a part of what it adopted.
func (r *results) noteAdditions(ctx context.Context, after *observed.Snapshot) error {
	if len(r.out.Started) == 0 || r.Client == nil {
		return nil
	}
	stored := slices.Collect(maps.Values(latestRevisions(after)))
	known := append([]string{}, after.Receipts.Additions...)
	if after.MayRunKubectl(stored...) || r.adopts() {
		found, err := drift.Additions(ctx, r.Client, stored...)
		if err != nil {
			return err
		}
		isEarlier := func(name string) bool { return slices.Contains(r.addedBefore, name) }
		known = append(known, slices.DeleteFunc(found, isEarlier)...)
	}
	slices.Sort(known)
	after.Receipts.Additions = slices.Compact(known)
	return nil
}

// adopts is also true where a release could not be rendered.
func (r *results) adopts() bool {
	return slices.ContainsFunc(r.Desired.Named(r.plan.Deploy...), func(component desired.Component) bool {
		return slices.ContainsFunc(r.seen.Releases(component.Name), func(release observed.Release) bool {
			report := r.seen.Preview.Components[component.Name].Reports[release.ReleaseName]
			return report == nil || report.Adopts
		})
	})
}
