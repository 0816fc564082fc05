package outcome

import (
	"cmp"
	"context"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/plan"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

// begin voids the receipts that the step outdates.
func (r *run) begin(ctx context.Context, step flow.Step) error {
	if part, isPrune := step.Work.(plan.PrunePart); isPrune {
		return r.beginPrune(ctx, part)
	}
	if r.Client != nil {
		// Receipts from a time without a cluster must not outlive what this run does to the host.
		if err := r.Store().ForgetHost(ctx); err != nil {
			return err
		}
		r.seen.Receipts.Note(receipt.Underway{OpenEntry: true})
	}
	voided, _ := step.Work.(plan.Receipts)
	voidReceipts(r.Desired, r.seen.Contents, voided)
	if err := r.Store().BeginDeploy(ctx, r.seen.Contents,
		describeDeploy(r.Desired, r.plan), r.Desired.IsInit()); err != nil {
		return err
	}
	r.Task.Changed = true
	for _, release := range r.plan.Unsettled {
		r.Task.Warn("the Helm %s was %s; revision %d is now marked failed", release, release.Status, release.Revision)
	}
	return nil
}

func (r *run) note(ctx context.Context, step flow.Step) error {
	return r.Store().Note(ctx, cmp.Or(r.pruning.Receipts, r.seen.Receipts), step)
}

func (r *run) prepareInit(ctx context.Context, _ flow.Step) error {
	return r.plan.Prepare.Run(ctx, r.Client, r.command)
}

func (r *run) restoreLayers(ctx context.Context, _ flow.Step) error {
	checker := r.Artifacts(r.seen)
	defer checker.Close()
	return checker.RepairLayers(ctx, r.Package, r.plan.Layers)
}

func (r *run) pullSecrets(ctx context.Context, step flow.Step) error {
	if broken, areKnown := step.Work.([]drift.PullSecret); areKnown {
		return drift.RepairPullSecrets(ctx, r.Client, r.seen.State, broken)
	}
	return r.ensurePullSecrets(ctx, r.seen)
}

// ensurePullSecrets writes those of the selected components' namespaces that are missing or stale by now.
func (r *run) ensurePullSecrets(ctx context.Context, s *observed.Snapshot) error {
	var releases []*kube.Release
	for _, component := range r.Desired.Components {
		if !s.Rules.Components[component.Name].OnlyWhenNeeded {
			releases = append(releases, s.Stored(component.Name)...)
		}
	}
	broken, err := r.Checker().PullSecrets(ctx, s.State, releases...)
	if err != nil {
		return err
	}
	return drift.RepairPullSecrets(ctx, r.Client, s.State, broken)
}
