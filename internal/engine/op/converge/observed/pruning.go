package observed

import (
	"context"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/removing"
)

// Dropped is a deployed component that the task no longer wants, or some of whose releases it does not.
type Dropped struct {
	// Component is as it was deployed if it goes Whole, and otherwise only a name.
	Component v1alpha1.ZarfComponent
	Whole     bool
	Releases  []kube.ReleaseName
	// HostKeys are those of its receipts for this host.
	HostKeys []string
}

// Pruning is what removing the dropped would meet.
type Pruning struct {
	// Latest has no entry for a release that Helm no longer has.
	Latest  map[kube.ReleaseName]*kube.Release
	Objects ownership.Observed
	// ActionFaults says, by component, why zarf could not fill in its removal actions' templates.
	ActionFaults map[string]error
}

func (o *Observer) observePruning(ctx context.Context, s *Snapshot, dropped []Dropped) (_ *Pruning, err error) {
	pruning := &Pruning{Latest: map[kube.ReleaseName]*kube.Release{}, ActionFaults: map[string]error{}}
	var releases []*kube.Release
	for _, candidate := range dropped {
		pruning.ActionFaults[candidate.Component.Name] = removing.RenderActions(ctx,
			candidate.Component, o.Desired.Values, s.State)
		for _, name := range candidate.Releases {
			latest, err := o.Client.LastRelease(ctx, name)
			if err != nil {
				return nil, err
			}
			if latest != nil && pruning.Latest[name] == nil {
				pruning.Latest[name] = latest
				releases = append(releases, latest)
			}
		}
	}
	if len(releases) > 0 {
		pruning.Objects, err = ownership.ObserveUninstalls(ctx, o.Client, releases)
	}
	return pruning, err
}
