package converge

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"slices"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"
	"golang.org/x/sync/errgroup"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/drift"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/record"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/render"
	"github.com/zarf-ansible/zarf-ansible/shared/kubeconfig"
)

// Situation is what the cluster and the host say of a package, at one moment.
type Situation struct {
	// Client is nil if the package needs no cluster, or has yet to create it.
	Client *kube.Client
	// State is zarf's state, or nil. Next is what it will be once zarf has run, which only an init changes.
	State, Next *state.State
	// Provisional says that Next holds stand-ins for what zarf will generate.
	Provisional bool
	// Record is zarf's record of the package with every phase in it, or nil.
	Record     *state.DeployedPackage
	Components []*Component

	store receipt.Store
	book  *receipt.Book
	// fingerprint changes whenever any run has written to the state, the record or the book.
	fingerprint [sha256.Size]byte
}

// Component is a selected component, and what is known of it.
type Component struct {
	v1alpha1.ZarfComponent
	// Exempt components are not judged, even by force. They run only when another needs them, or zarf requires them.
	Exempt bool
	// Inert components are those that zarf records but skips.
	Inert bool
	// PushesNoImages is set where zarf hands the images over by other means.
	PushesNoImages bool
	// Needs names the components that must run whenever this one does.
	Needs []string
	// Guesses are the sets of variables that its actions may have set. With them it can be adopted despite its actions.
	Guesses []map[string]string
	// Causes are the reasons to deploy it. It is converged if there are none.
	Causes []Cause

	releases    []storedRelease
	pullSecrets []drift.PullSecret
	warnings    []string
	// adopted is set if it was found converged without a receipt.
	adopted *rendering
}

// Find returns the selected component of that name, or nil.
func (s *Situation) Find(name string) *Component {
	if i := slices.IndexFunc(s.Components, func(c *Component) bool { return c.Name == name }); i >= 0 {
		return s.Components[i]
	}
	return nil
}

func (s *Situation) needsBookkeeping() bool {
	return len(s.book.EarlierRecord) > 0 || slices.ContainsFunc(s.Components, func(c *Component) bool { return c.adopted != nil })
}

func (c *Component) stored() []*kube.Release {
	var stored []*kube.Release
	for _, release := range c.releases {
		if release.latest != nil {
			stored = append(stored, release.latest)
		}
	}
	return stored
}

// look reads zarf's state, its record and our receipts.
func (r *run) look(ctx context.Context) (*Situation, error) {
	s, err := r.lookAtCluster(ctx)
	if err != nil {
		if !r.canDoWithout(err) {
			return nil, err
		}
		r.client = nil
	}
	if r.client == nil {
		s = &Situation{store: receipt.OnHost(r.task.Env, r.subject)}
		if s.book, err = s.store.Load(ctx); err != nil {
			return nil, err
		}
	}
	seen, err := json.Marshal([]any{s.State, s.Record, s.book})
	if err != nil {
		return nil, err
	}
	s.fingerprint, s.Next = sha256.Sum256(seen), s.State
	if s.Record, err = record.Mended(s.Record, s.book, componentNames(r.Package.Definition.Components)); err != nil {
		return nil, err
	}
	for _, definition := range r.selected {
		component := &Component{ZarfComponent: definition}
		for _, name := range render.Names(r.subject.Package, definition) {
			component.releases = append(component.releases, storedRelease{namespace: name.Namespace, name: name.Name})
		}
		s.Components = append(s.Components, component)
	}
	return s, nil
}

func (r *run) lookAtCluster(ctx context.Context) (*Situation, error) {
	if !r.mayNeedCluster {
		return nil, nil
	}
	if r.client == nil {
		config, err := r.task.RESTConfig()
		if err != nil {
			return nil, err
		}
		if r.client, err = kube.New(config); err != nil {
			return nil, err
		}
	}
	s := &Situation{Client: r.client, store: receipt.InCluster(r.client.Typed, r.subject)}
	var group errgroup.Group
	group.Go(func() (err error) { s.State, err = record.State(ctx, r.client.Zarf, r.task.Secrets); return err })
	group.Go(func() (err error) { s.Record, err = record.Load(ctx, r.client.Zarf, r.subject); return err })
	group.Go(func() (err error) { s.book, err = s.store.Load(ctx); return err })
	return s, group.Wait()
}

// canDoWithout says that a cluster's absence is no error: no selected component needs one, or the first may create it.
func (r *run) canDoWithout(err error) bool {
	absent := errors.Is(err, kubeconfig.ErrNotFound)
	switch {
	case !absent && !kube.Unreachable(err):
		return false
	case !r.needsCluster:
		return true
	}
	// A cluster that is merely down may hold a record and a registry, which a plan made without it would overwrite.
	return absent && !r.selected[0].RequiresCluster() && len(commands(r.selected[0])) > 0
}
