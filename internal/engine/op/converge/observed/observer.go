package observed

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/pki"

	"github.com/zarf-ansible/zarf-ansible/internal/base/concurrently"
	"github.com/zarf-ansible/zarf-ansible/internal/base/memo"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/zarfstate"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/extension"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/kubeconfig"
)

// Observer takes snapshots for one deployment. It is not safe for concurrent use.
type Observer struct {
	*Access
	// Extension is nil for an ordinary package.
	Extension extension.Observer
}

// Observe takes a first snapshot.
func (o *Observer) Observe(ctx context.Context) (*Snapshot, error) {
	s, err := o.readStore(ctx)
	if err != nil {
		return nil, err
	}
	if o.Client != nil && s.Record != nil {
		o.Client.DiscoverAhead()
	}
	var group sync.WaitGroup
	var idErr error
	group.Go(func() { s.ClusterID, idErr = o.Store().ID(ctx) })
	group.Go(func() { s.GitServerMissing = o.gitServerMissing(ctx, s) })
	group.Go(func() { s.Uninstalled = o.uninstalled(ctx, s) })
	err = o.readComponents(ctx, s)
	group.Wait()
	if err := cmp.Or(err, idErr); err != nil {
		return nil, err
	}
	if o.Desired.Prune {
		s.Places = store.Places(o.Task)
	}
	if o.Extension != nil {
		cluster := extension.Cluster{Client: o.Client, State: cmp.Or(o.Desired.Supply.State, s.State), Record: s.Record}
		s.Rules, err = o.Extension.Observe(ctx, cluster, desired.Definitions(o.Desired.Components))
	}
	o.assumeSupply(s)
	next := s.NextState()
	s.AgentCertExpired = next != nil && next.AgentIsConfigured() && pki.CheckForExpiredCert(ctx, next.AgentTLS) != nil
	s.Shared = o.sharedObjects(o.Desired.Components, s.Stored)
	if err == nil && o.Desired.Params.VerifyLayers {
		err = o.verifyLayers(ctx, s)
	}
	return s, err
}

// ObserveStored reads only what runs store: zarf's state and record, the receipts, and Helm's releases.
func (o *Observer) ObserveStored(ctx context.Context) (*Snapshot, error) {
	s, err := o.readStore(ctx)
	if err != nil {
		return nil, err
	}
	return s, o.readComponents(ctx, s)
}

// readComponents must follow the store's reading. Then no run can have changed a release unseen by StillCurrent.
func (o *Observer) readComponents(ctx context.Context, s *Snapshot) error {
	s.Components = map[string]*Component{}
	for _, component := range o.Desired.Components {
		s.Components[component.Name] = &Component{HostKey: o.hostKey(component)}
	}
	return askEach(ctx, o.Desired.Components,
		func(ctx context.Context, component desired.Component) (err error) {
			s.Components[component.Name].Releases, err = o.readReleases(ctx, component)
			return err
		})
}

// StillCurrent says that no other run has come and gone since a snapshot.
func (o *Observer) StillCurrent(ctx context.Context, earlier *Snapshot) bool {
	now, err := o.readStore(ctx)
	return err == nil && now.fingerprint == earlier.fingerprint
}

func (o *Observer) readStore(ctx context.Context) (*Snapshot, error) {
	s, err := o.readCluster(ctx)
	if err != nil && !o.canDoWithoutCluster(err) {
		return nil, err
	}
	if err != nil || s == nil {
		o.Client, s = nil, (&Snapshot{})
		if kube.Unreachable(err) {
			s.Unreachable = err
		}
		if s.Contents, err = o.Store().Load(ctx, o.Desired.Order()); err != nil {
			return nil, err
		}
	}
	seen, err := json.Marshal([]any{s.State, s.Contents})
	s.fingerprint = sha256.Sum256(seen)
	return s, err
}

// readCluster returns nil for a package of which no component needs one.
func (o *Observer) readCluster(ctx context.Context) (_ *Snapshot, err error) {
	if !slices.ContainsFunc(o.Desired.Definition.Components, v1alpha1.ZarfComponent.RequiresCluster) {
		return nil, nil
	}
	// Each task loads its kubeconfig, to learn its secrets, but a stack's previews share one
	// connection and its discovery.
	if err := o.Connect(); err != nil {
		return nil, err
	}
	o.Client, _ = memo.Get(ctx, "client", func() (*kube.Client, error) { return o.Client, nil })
	s := &Snapshot{HasCluster: true}
	var group errgroup.Group
	group.Go(func() (err error) {
		s.State, err = zarfstate.Load(ctx, o.Client.Zarf, o.Task.Secrets)
		return err
	})
	group.Go(func() (err error) {
		s.Contents, err = o.Store().Load(ctx, o.Desired.Order())
		return err
	})
	return s, group.Wait()
}

// canDoWithoutCluster says that a cluster's absence is no error:
// no selected component needs one, or the first may create it.
func (o *Observer) canDoWithoutCluster(err error) bool {
	absent := errors.Is(err, kubeconfig.ErrNotFound)
	switch {
	case !absent && !kube.Unreachable(err):
		return false
	case !o.Desired.NeedsCluster(), absent && o.Desired.Supply.NewCluster:
		return true
	}
	// A cluster that is merely down may hold a record and a registry, which a plan made without it would overwrite.
	first := o.Desired.Components[0]
	return absent && !first.RequiresCluster() && len(first.Commands()) > 0
}

func (o *Observer) hostKey(component desired.Component) string {
	switch {
	case !component.TouchesHost():
		return ""
	case o.Client == nil:
		return store.LocalKey(o.Task, component.ZarfComponent)
	}
	return receipt.Key(component.Name, receipt.Host())
}

func (o *Observer) readReleases(ctx context.Context, component desired.Component) ([]Release, error) {
	var releases []Release
	for _, name := range component.Releases {
		releases = append(releases, Release{ReleaseName: name})
	}
	if o.Client == nil {
		return releases, nil
	}
	return concurrently.Map(ctx, parallelReleases, releases,
		func(ctx context.Context, release Release) (_ Release, err error) {
			release.Latest, err = o.Client.LastRelease(ctx, release.ReleaseName)
			if release.Latest != nil {
				release.Hash, err = kube.Hash(release.Latest.Objects)
			}
			return release, err
		})
}

// uninstalled leaves out a release that cannot be read: it may well be there.
func (o *Observer) uninstalled(ctx context.Context, s *Snapshot) map[kube.ReleaseName]bool {
	gone := map[kube.ReleaseName]bool{}
	for i := 0; s.Record != nil && i < len(s.Record.DeployedComponents); i++ {
		for _, chart := range s.Record.DeployedComponents[i].InstalledCharts {
			if name := (kube.RecordedName(chart)); !slices.Contains(
				o.Desired.Releases, name) {
				latest, err := o.Client.LastRelease(ctx, name)
				gone[name] = latest == nil && err == nil
			}
		}
	}
	return gone
}

// These bound how much is observed at once. Each release checks its objects in parallel too.
const (
	parallelRenders    = 4
	parallelComponents = 16
	parallelReleases   = 4
	// parallelArtifacts is in components too. zarf's registry hashes a password for each request.
	parallelArtifacts = 8
)

type observation = func(context.Context, desired.Component) error

// eachComponent is for work that takes a processor and memory, and askEach for work that mostly waits for a server.
func eachComponent(ctx context.Context, components []desired.Component, observe observation) error {
	return observeEach(ctx, parallelRenders, components, observe)
}

func askEach(ctx context.Context, components []desired.Component, observe observation) error {
	return observeEach(ctx, parallelComponents, components, observe)
}

func observeEach(ctx context.Context, limit int, components []desired.Component, observe observation) error {
	return concurrently.Each(ctx, limit, components, func(ctx context.Context, component desired.Component) error {
		return inComponent(component.Name, observe(ctx, component))
	})
}

func inComponent(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("component %s: %w", name, err)
}
