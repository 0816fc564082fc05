package outcome

import (
	"context"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/drift"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/observed"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/plan"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/zarfcli"
)

// prepare does all that must come before zarf. It returns the objects as they are, if a diff is wanted.
func prepare(ctx context.Context, o *observed.Observer, command *zarfcli.Command, seen *observed.Snapshot, p *plan.Plan) (objects *drift.Snapshot, err error) {
	if o.Task.WantDiff {
		if objects, err = o.Checker().Snapshot(ctx, p.Diff.Releases...); err != nil {
			return nil, err
		}
	}
	if o.Client != nil {
		// Receipts from a time without a cluster must not outlive what this run does to the host.
		if err := o.Store().ForgetHost(ctx); err != nil {
			return nil, err
		}
	}
	voidReceipts(o.Desired, seen.Contents, p.Receipts)
	if err := o.Store().BeginDeploy(ctx, seen.Contents, describeDeploy(o.Desired, p), o.Desired.IsInit()); err != nil {
		return nil, err
	}
	o.Task.Changed = true
	for _, release := range p.FailPending {
		if err := o.Client.FailPending(ctx, release); err != nil {
			return nil, err
		}
		o.Task.Warn("the Helm %s was %s; revision %d is now marked failed", release, release.Status, release.Revision)
	}
	if err := p.Ownership.Protect(ctx, o.Client); err != nil {
		return nil, err
	}
	if err := drift.UpgradeCRDs(ctx, o.Client, p.UpgradeCRDs); err != nil {
		return nil, err
	}
	if err := editRevisions(ctx, o.Client, p.Revisions); err != nil {
		return nil, err
	}
	if p.Prepare != nil {
		if err := p.Prepare.Run(ctx, o.Client, command); err != nil {
			return nil, err
		}
	}
	if err := drift.PreparePods(ctx, o.Client, touchedReleases(seen, p)...); err != nil {
		return nil, err
	}
	if err := drift.PrepareWebhooks(ctx, o.Client, touchedReleases(seen, p)...); err != nil {
		return nil, err
	}
	// Pods must be able to pull while zarf waits for them.
	return objects, repairPullSecrets(ctx, o, seen)
}

// touchedReleases lists the releases that the plan deploys, both as stored and as rendered.
func touchedReleases(seen *observed.Snapshot, p *plan.Plan) (releases []*kube.Release) {
	for _, name := range p.Deploy {
		releases = slices.Concat(releases, seen.Stored(name), seen.Preview.Components[name].Rendered())
	}
	return releases
}

func restoreLayers(ctx context.Context, o *observed.Observer, seen *observed.Snapshot, p *plan.Plan) error {
	if len(p.Layers) == 0 {
		return nil
	}
	checker := o.Artifacts(seen)
	defer checker.Close()
	o.Task.Changed = true
	return checker.RepairLayers(ctx, o.Package, p.Layers)
}

func repairPullSecrets(ctx context.Context, o *observed.Observer, s *observed.Snapshot) error {
	var releases []*kube.Release
	for _, component := range o.Desired.Components {
		if !s.Rules.Components[component.Name].OnlyWhenNeeded {
			releases = append(releases, s.Stored(component.Name)...)
		}
	}
	broken, err := o.Checker().PullSecrets(ctx, s.State, releases...)
	if err != nil {
		return err
	}
	return drift.RepairPullSecrets(ctx, o.Client, s.State, broken)
}
