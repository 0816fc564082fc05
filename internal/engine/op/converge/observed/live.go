package observed

import (
	"context"

	"golang.org/x/sync/errgroup"
	"k8s.io/utils/ptr"

	"github.com/zarf-ansible/zarf-ansible/internal/base/memo"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/stuckpods"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
)

// Checker returns a new drift.Checker with the task's settings.
func (o *Access) Checker() *drift.Checker {
	params := o.Desired.Params
	return &drift.Checker{
		Client: o.Client, Ignore: params.IgnoreDrift, UpgradeCRDs: params.UpgradeCRDs, Logins: o.PullLogins(),
		ForceConflicts: ptr.Deref(params.ForceConflicts, false), TakeOwnership: ptr.Deref(params.TakeOwnership, false),
		MayTake: ownership.MayTake(o.Client, o.Desired.Subject, o.Desired.Moves.Takes),
	}
}

func (o *Observer) inspectLive(ctx context.Context, s *Snapshot, expectations []Expectation) error {
	expected, names := map[string]Expectation{}, []string{}
	for _, expectation := range expectations {
		expected[expectation.Component] = expectation
		names = append(names, expectation.Component)
	}
	// Components have namespaces, pull Secrets and layers in common.
	ctx = memo.WithDefault(ctx, &memo.Table{})
	objects := o.Checker()
	objects.Own = s.OwnAdditions()
	artifacts, err := o.reader(ctx, s, objects.Logins)
	if err != nil {
		return err
	}
	if artifacts != nil {
		defer artifacts.Close()
	}
	places := make(chan struct{}, parallelArtifacts)
	return askEach(ctx, o.Desired.Named(names...), func(ctx context.Context, component desired.Component) error {
		live := &Live{}
		s.Components[component.Name].Live = live
		group, ctx := errgroup.WithContext(ctx)
		group.Go(func() error { return live.inspectObjects(ctx, objects, s, expected[component.Name]) })
		group.Go(func() (err error) {
			asked := expected[component.Name].Capabilities
			live.Capabilities, err = o.CapabilityChanges(ctx, s, component, asked, nil)
			return err
		})
		if artifacts != nil {
			group.Go(func() error {
				places <- struct{}{}
				defer func() { <-places }()
				return o.inspectArtifacts(ctx, artifacts, s, component, live)
			})
		}
		return group.Wait()
	})
}

func (l *Live) inspectObjects(
	ctx context.Context, checker *drift.Checker, s *Snapshot, expected Expectation,
) (err error) {
	if l.AlteredFiles, err = drift.CheckFiles(expected.Files); err != nil {
		return err
	}
	stored := s.Stored(expected.Component)
	for _, release := range stored {
		for _, name := range expected.Namespaces[release.Key()] {
			release.Namespaces = append(release.Namespaces, drift.BareNamespace(name))
		}
	}
	reports, crds := make([]*drift.Report, len(stored)), make([]*drift.Report, len(stored))
	advice := make([][]string, len(stored))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(1 + 3*parallelReleases)
	group.Go(func() (err error) {
		l.PullSecrets, err = checker.PullSecrets(ctx, s.State, stored...)
		return err
	})
	for i, release := range stored {
		group.Go(func() (err error) {
			reports[i], err = checker.Detect(ctx, release)
			return err
		})
		group.Go(func() (err error) {
			crds[i], err = checker.DetectCRDs(ctx, release, expected.CRDs[release.Key()])
			return err
		})
		group.Go(func() error {
			advice[i] = stuckpods.Advice(ctx, checker.Client.Typed, release)
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for i, release := range stored {
		reports[i].Warnings = append(reports[i].Warnings, advice[i]...)
		dropOverruled(reports[i], release.FullName(), s.Shared)
		l.Reports = append(l.Reports, reports[i], crds[i])
	}
	return nil
}
