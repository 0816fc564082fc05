package outcome

import (
	"context"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
)

// additions is what a deploy knows beforehand of the fields that kubectl may add during it.
type additions struct {
	// components are those whose objects may get any, and earlier names the fields that these have already.
	components, earlier []string
}

// readAdditions comes before the first write, so that no field that is there already passes for the deploy's work.
// Where nobody has noted the package's own, all are taken for such.
func (r *results) readAdditions(ctx context.Context) (err error) {
	isUnsure := r.seen.OwnAdditions().Unsure
	r.additions.components = r.mayGetAdditions(isUnsure)
	if r.Client != nil && !isUnsure {
		r.additions.earlier, err = r.additions.read(ctx, r.Client, r.seen)
	}
	return err
}

// noteAdditions takes what kubectl has added during a deploy for the work of its actions and hooks, or for
// a part of what it adopted.
func (r *results) noteAdditions(ctx context.Context, after *observed.Snapshot) error {
	if len(r.out.Started) == 0 || r.Client == nil {
		return nil
	}
	found, err := r.additions.read(ctx, r.Client, after)
	if err != nil {
		return err
	}
	isEarlier := func(name string) bool { return slices.Contains(r.additions.earlier, name) }
	known := append([]string{}, after.Receipts.Additions...)
	known = append(known, slices.DeleteFunc(found, isEarlier)...)
	slices.Sort(known)
	after.Receipts.Additions = slices.Compact(known)
	return nil
}

func (a additions) read(ctx context.Context, client *kube.Client, s *observed.Snapshot) ([]string, error) {
	var stored []*kube.Release
	for _, name := range a.components {
		stored = append(stored, s.Stored(name)...)
	}
	return drift.Additions(ctx, client, stored...)
}

// mayGetAdditions names all components if anything that runs may use kubectl, and otherwise those that adopt an object.
func (r *results) mayGetAdditions(isUnsure bool) (adopting []string) {
	deploying := r.Desired.Named(r.plan.Deploy...)
	mayRun := isUnsure || store.MayRunKubectl(desired.Definitions(deploying), touchedReleases(r.seen, r.plan))
	for _, component := range deploying {
		for _, release := range r.seen.Releases(component.Name) {
			report := r.seen.Preview.Components[component.Name].Reports[release.ReleaseName]
			if report == nil { // It could not be rendered, so its hooks are not known.
				mayRun = true
			} else if report.Adopts {
				adopting = append(adopting, component.Name)
			}
		}
	}
	if mayRun {
		return desired.Names(desired.Definitions(r.Desired.Components))
	}
	return slices.Compact(adopting)
}
