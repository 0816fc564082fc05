package observed

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/diagnose"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/render"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
)

func (o *Observer) preview(ctx context.Context, s *Snapshot, deploying []desired.Component) (*Preview, error) {
	architectures, err := o.nodeArchitectures(ctx, deploying)
	if err != nil {
		return nil, err
	}
	if err := o.Package.CheckNodes(desired.Definitions(deploying), architectures); err != nil {
		return &Preview{Unusable: err}, nil //nolint:nilerr // The plan refuses it.
	}
	p := &Preview{Components: map[string]*Prediction{}}
	err = o.fill(ctx, s, deploying, p)
	if source.IsUnsound(err) {
		return &Preview{Unusable: err}, nil
	}
	if err != nil {
		return nil, err
	}
	p.Tmpdir, err = o.tmpdirRoom(ctx, deploying, p.Images)
	return p, err
}

// fill reads those parts of a preview that do not wait for each other.
func (o *Observer) fill(ctx context.Context, s *Snapshot, deploying []desired.Component, p *Preview) error {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		use := source.Use{Components: desired.Definitions(deploying), Connected: o.Desired.Connected}
		if p.Images, err = o.observeImages(ctx, s, deploying, &use); err != nil {
			return err
		}
		if err := o.Package.Check(ctx, use); err != nil {
			return err
		}
		p.Pushes, err = o.pushes(ctx, s, deploying, p.Images.Err)
		return err
	})
	group.Go(func() (err error) {
		p.Unused, err = o.unused(ctx)
		return err
	})
	group.Go(func() error {
		p.Denied = o.deniedToZarf(ctx, deploying)
		return nil
	})
	group.Go(func() error {
		if err := o.predict(ctx, s, deploying, p); err != nil {
			return err
		}
		if err := o.observeOwners(ctx, s, deploying, p); err != nil {
			return err
		}
		return o.findBaseImages(ctx, s, p)
	})
	return group.Wait()
}

// nodeArchitectures returns none where they do not matter, or the user may not list nodes.
func (o *Observer) nodeArchitectures(ctx context.Context, deploying []desired.Component) ([]string, error) {
	if o.Client == nil ||
		!slices.ContainsFunc(deploying, func(c desired.Component) bool { return len(c.GetImages()) > 0 }) {
		return nil, nil
	}
	nodes, err := o.Client.Typed.CoreV1().Nodes().List(ctx, metav1.ListOptions{ResourceVersion: "0"})
	if kube.Denied(err) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("listing the nodes: %w", err)
	}
	var architectures []string
	for _, node := range nodes.Items {
		architectures = append(architectures, node.Status.NodeInfo.Architecture)
	}
	return architectures, nil
}

// predict goes through the components in order, since each sees the APIs of those before it.
func (o *Observer) predict(ctx context.Context, s *Snapshot, deploying []desired.Component, p *Preview) error {
	in, err := o.renderInputs(ctx, s, deploying)
	if err != nil {
		return err
	}
	renderer, err := render.New(ctx, in)
	if err != nil {
		return err
	}
	checker, supply := o.Checker(), o.Desired.Supply
	checker.Own = s.OwnAdditions()
	checker.Own.ComeBack = true
	checker.Assume(supply.Changes, supply.CRDs)
	unknowns := drift.Unknowns{State: in.ProvisionalState || in.State == nil, TasksHaveRun: !o.Desired.CheckMode}
	rendered := []*kube.Release{{Objects: supply.Objects("StorageClass", "PersistentVolume")}}
	for _, component := range deploying {
		prediction := &Prediction{Rendering: &Rendering{}}
		p.Components[component.Name] = prediction
		if s.Rules.Components[component.Name].SkippedByZarf {
			continue
		}
		if prediction.Rendering, err = o.render(ctx, renderer, s, component.Name); err != nil || prediction.Err != nil {
			return inComponent(component.Name, err)
		}
		prediction.Occupants = drift.Occupants(prediction.Files)
		o.reproduce(ctx, s, in, component, prediction)
		if prediction.FileChanges, err = o.fileChanges(ctx, renderer, component); err != nil {
			return inComponent(component.Name, err)
		}
		unknowns.Actions = unknowns.Actions || len(component.CommandsBefore()) > 0
		if err := prediction.dryRun(ctx, checker, s.Releases(component.Name), unknowns); err != nil {
			return inComponent(component.Name, err)
		}
		// What could not be rendered is as unknown to later components as an action is.
		unknowns.Actions = unknowns.Actions || len(component.CommandsAfter()) > 0 ||
			len(prediction.Rendered()) < len(component.Releases)
		rendered = append(rendered, prediction.Rendered()...)
	}
	shared := o.sharedObjects(deploying, func(component string) []*kube.Release {
		return p.Components[component].Rendered()
	})
	for _, prediction := range p.Components {
		for release, report := range prediction.Reports {
			dropOverruled(report, release, shared)
		}
	}
	if !o.Desired.CheckMode || o.Client == nil {
		return nil
	}
	if p.StorageWarnings, err = diagnose.Storage(ctx, o.Client.Typed, rendered...); kube.Denied(err) {
		return nil
	}
	return err
}

func (p *Prediction) dryRun(
	ctx context.Context, checker *drift.Checker, releases []Release, unknowns drift.Unknowns,
) (err error) {
	p.Reports, p.StoredReports = map[kube.ReleaseName]*drift.Report{}, map[kube.ReleaseName]*drift.Report{}
	for i, stored := range releases {
		if !p.Releases[i].Unrendered {
			own := unknowns
			own.State = unknowns.State && len(p.Releases[i].Incomplete) > 0
			p.Reports[stored.ReleaseName], err = checker.PredictAfter(ctx, &p.Releases[i].Release.Release, own)
		} else if stored.Latest != nil {
			unrendered := &p.Releases[i].Release.Release
			p.StoredReports[stored.ReleaseName], err = guess(ctx, checker, stored.Latest, unrendered)
		}
		unknowns.Actions = unknowns.Actions || p.Releases[i].Unrendered
		if err != nil {
			return err
		}
		for _, crd := range p.Report(stored.ReleaseName).CRDs {
			p.CRDs[stored.String()][crd.Name] = crd.Fingerprint
		}
	}
	return nil
}

// guess stands in for the dry run of an unrendered release, of which only the crds folder is known.
func guess(ctx context.Context, checker *drift.Checker, stored, unrendered *kube.Release) (*drift.Report, error) {
	report, err := checker.Detect(ctx, stored)
	if err != nil {
		return nil, err
	}
	crds, err := checker.PredictCRDs(ctx, unrendered)
	report.CRDs = crds.CRDs
	report.Refusals = crds.Refusals
	report.Unrepaired = crds.Unrepaired
	report.Losses = crds.Losses
	return report, err
}

// Report is a release's entry in Reports or in StoredReports, or an empty one.
func (p *Prediction) Report(release kube.ReleaseName) *drift.Report {
	return cmp.Or(p.Reports[release], p.StoredReports[release], &drift.Report{})
}
