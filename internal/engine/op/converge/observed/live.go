package observed

import (
	"context"

	"golang.org/x/sync/errgroup"
	"k8s.io/utils/ptr"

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
	objects := o.Checker()
	objects.Own = s.OwnAdditions()
	artifacts, err := o.reader(ctx, s, objects.Logins)
	if err != nil {
		return err
	}
	if artifacts != nil {
		defer artifacts.Close()
	}
	return eachComponent(ctx, o.Desired.Named(names...), func(ctx context.Context, component desired.Component) error {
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
			group.Go(func() error { return o.inspectArtifacts(ctx, artifacts, s, component, live) })
		}
		return group.Wait()
	})
}

func (l *Live) inspectObjects(
	ctx context.Context, checker *drift.Checker, s *Snapshot, expected Expectation,
) (err error) {
	for _, release := range s.Releases(expected.Component) {
		for _, name := range expected.Namespaces[release.String()] {
			release.Latest.Namespaces = append(release.Latest.Namespaces, drift.BareNamespace(name))
		}
		report, err := checker.Detect(ctx, release.Latest)
		if err != nil {
			return err
		}
		report.Warnings = append(report.Warnings, stuckpods.Advice(ctx, checker.Client.Typed, release.Latest)...)
		dropOverruled(report, release.ReleaseName, s.Shared)
		crds, err := checker.DetectCRDs(ctx, release.Latest, expected.CRDs[release.String()])
		if err != nil {
			return err
		}
		l.Reports = append(l.Reports, report, crds)
	}
	if l.AlteredFiles, err = drift.CheckFiles(expected.Files); err != nil {
		return err
	}
	l.PullSecrets, err = checker.PullSecrets(ctx, s.State, s.Stored(expected.Component)...)
	return err
}
