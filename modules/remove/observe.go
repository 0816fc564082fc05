package remove

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/k3s"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/zarfstate"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/render"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/removing"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
	"github.com/zarf-ansible/zarf-ansible/shared/kubeconfig"
)

// observed is what the cluster and the host say of the package, at one moment.
type observed struct {
	inventory
	// stores are the host's, and then the cluster's unless the removal does without one.
	stores []*loadedStore
	// clusterID is that of the main store. Only a stack needs it.
	clusterID string
	// state is zarf's, or nil.
	state *state.State
	// receiptsBefore are the main store's, which a removal drops before its diff is masked.
	receiptsBefore []*receipt.Receipt
}

type loadedStore struct {
	store.Store
	store.Contents
}

// main is the store that has zarf's record, if any does.
func (s *observed) main() *loadedStore { return s.stores[len(s.stores)-1] }

func (r *removal) load(ctx context.Context, client *kube.Client, order []string) (loaded *loadedStore, err error) {
	loaded = &loadedStore{Store: store.Store{Client: client, Subject: r.subject, Env: r.task.Env}}
	loaded.Contents, err = loaded.Load(ctx, order)
	return loaded, err
}

func (r *removal) observe(ctx context.Context) (*observed, error) {
	s := &observed{inventory: inventory{name: r.subject.Package, fromSource: r.pkg != nil}}
	var packaged []v1alpha1.ZarfComponent
	if r.pkg != nil {
		overridden, err := render.WithNamespace(r.pkg.Definition, r.subject.Namespace)
		if err != nil {
			return nil, err
		}
		packaged, s.requirements = overridden.Components, overridden.Build.VersionRequirements
		s.unsupported = r.pkg.CheckSupported()
	}
	onHost, err := r.load(ctx, nil, nil)
	if err != nil {
		return nil, err
	}
	s.stores = []*loadedStore{onHost}
	if err := r.observeCluster(ctx, s, namesOf(packaged)); err != nil && !r.canDoWithout(s, err) {
		return nil, err
	} else if !r.clusterFree() && len(onHost.Receipts.Receipts) == 0 {
		s.clusterNotAsked = err
	}
	if stackitem.From(ctx).IsStacked {
		if s.clusterID, err = s.main().ID(ctx); err != nil {
			return nil, err
		}
	}
	s.hasCluster = s.main().Client != nil
	s.holds = s.main().Receipts.Holds()
	s.receiptsBefore = s.main().Receipts.ForMasking(
		receipt.MarksOf(inputs.Sensitive{Values: r.params.SensitiveValues}), nil)
	r.listComponents(s, packaged)
	for i := range s.components {
		c := &s.components[i]
		c.actionFault = removing.RenderActions(ctx, c.ZarfComponent, r.values, s.state)
		if s.main().Client == nil {
			continue
		}
		c.wrongCluster = r.otherK3s(s.main().Client, c.ZarfComponent)
		if k3s.Is(c.ZarfComponent) && r.params.KeepData {
			c.loss = k3sLoss(ctx, s.main().Client)
		}
		if err := r.findReleases(ctx, s, c); err != nil {
			return s, err
		}
	}
	return s, nil
}

func (r *removal) clusterFree() bool {
	return r.pkg != nil && !slices.ContainsFunc(r.pkg.Definition.Components, v1alpha1.ZarfComponent.RequiresCluster)
}

func (r *removal) observeCluster(ctx context.Context, s *observed, order []string) error {
	config, err := r.task.RESTConfig()
	if err != nil && r.clusterFree() && !r.task.NamesCluster() {
		// The host's kubeconfig is none of this package's concern.
		return fmt.Errorf("%w: %w", kubeconfig.ErrNotFound, err)
	} else if err != nil {
		return err
	}
	client, err := kube.New(config)
	if err != nil {
		return err
	}
	inCluster, err := r.load(ctx, client, order)
	if err != nil {
		return err
	}
	// Removal actions can print the state's credentials, and objects can hold them.
	if s.state, err = zarfstate.Load(ctx, client.Zarf, r.task.Secrets); err != nil {
		return err
	}
	switch {
	case inCluster.Record != nil:
		s.requirements = slices.Concat(s.requirements, inCluster.Record.Data.Build.VersionRequirements)
	case r.pkg == nil && len(inCluster.Receipts.Receipts) == 0 && len(s.main().Receipts.Receipts) > 0:
		return nil // Only this host knows the package.
	case r.clusterFree():
		// Given the package itself, zarf would delete the record of this name that has no namespace override.
		namesake, err := record.Load(ctx, client.Zarf,
			receipt.Subject{Package: r.subject.Package})
		if namesake == nil {
			return err
		}
	}
	s.stores = append(s.stores, inCluster)
	return nil
}

// canDoWithout says that there is no cluster to ask, and that what the task selects is the host's alone.
func (r *removal) canDoWithout(s *observed, err error) bool {
	switch {
	case r.clusterFree():
		return errors.Is(err, kubeconfig.ErrNotFound) || kube.Unreachable(err) || kube.Denied(err)
	case !errors.Is(err, kubeconfig.ErrNotFound):
		return false
	case r.pkg == nil:
		return len(s.main().Receipts.Receipts) > 0
	}
	var packaged inventory
	for _, definition := range r.pkg.Definition.Components {
		packaged.components = append(packaged.components, component{ZarfComponent: definition})
	}
	selected, err := selection(packaged, r.params.Components, false)
	return err == nil && !slices.ContainsFunc(packaged.components, func(c component) bool {
		return selected[c.Name] && c.RequiresCluster()
	})
}
