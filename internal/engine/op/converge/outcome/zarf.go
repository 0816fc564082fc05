package outcome

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/stuckpods"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/plan"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
)

// zarf runs the child, and takes the parts of the step while it waits.
func (r *run) zarf(ctx context.Context, step flow.Step) error {
	if part, isPrune := step.Work.(plan.PrunePart); isPrune {
		return r.removeWithActions(ctx, part)
	}
	child, err := newZarfRun(ctx, r.Access, r.command, r.plan, r.pusher)
	if err != nil {
		return err
	}
	defer child.checks.stop()
	if r.Client != nil {
		_ = child.checks.follow(ctx) // It has the connection that it needs.
	}
	r.command.BeforeHelm = func(operation zarfcli.HelmOperation) error {
		return errors.Join(child.checks.follow(ctx), r.beforeHelm(ctx, step.Steps, operation))
	}
	replacer := stuckpods.Start(ctx, r.Client, r.Task.Warn)
	defer replacer.Finish()
	r.runner.Hands[flow.ReplacePods] = flow.ReplacePodsHand(replacer)
	if r.Desired.IsInit() && slices.Contains(r.plan.Deploy, "k3s") {
		r.runner.Lock.ExpectOutage()
	}
	stopKeeping, err := r.PullLogins().Keep(ctx, r.seen.State, touchedReleases(r.seen, r.plan)...)
	if err != nil {
		return err
	}
	usedState, err := followState(ctx, r.Access, r.seen)
	if err != nil {
		return errors.Join(err, stopKeeping())
	}
	r.pods = watchPods(ctx, r.Access, r.plan)
	ran, reply, failure := child.run(ctx, r.Access)
	r.pusher.stop()
	r.out.learnOutputs(r.Access, reply)
	r.out.Started = ran.Started
	r.out.Finished = ran.Finished
	r.usedState = usedState()
	r.pods.Stop()
	failure = errors.Join(failure, stopKeeping())
	if lost := r.runner.Lock.Lost(); lost != nil {
		// zarf may have generated passwords that we cannot learn now, so its words are not safe to show.
		return fmt.Errorf("%w. Run the task again, and it carries on from here", lost)
	}
	for _, release := range releasesOf(r.seen, ran.Finished) {
		r.runner.Done(flow.OfRelease(release))
	}
	if err := r.Package.Unchanged(); err != nil {
		r.out.Finished = nil
		failure = errors.Join(failure, err)
	}
	r.zarfFailed = failure != nil
	return failure
}

// beforeHelm goes on after an interrupt, since zarf still rolls back then.
func (r *run) beforeHelm(ctx context.Context, components flow.Sequence, operation zarfcli.HelmOperation) error {
	var releases flow.Sequence
	for step := range components.All() {
		if step.Component == operation.Component && (step.Kind == flow.Install || step.Kind == flow.Upgrade) {
			releases = append(releases, step)
		}
	}
	if operation.Release >= len(releases) {
		return fmt.Errorf("internal error: zarf deploys more releases in component %s than were planned",
			operation.Component)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), flow.CleanUpTime)
	defer cancel()
	step := releases[operation.Release]
	if !operation.IsRollback {
		return r.runner.Take(ctx, step.Steps...)
	}
	if err := r.runner.Take(ctx, step.CleanUp...); err != nil {
		return fmt.Errorf("the upgrade of Helm %s failed, and zarf was stopped before its rollback, which might have "+
			"deleted data: %w", step.Targets[0], kube.Explain(err))
	}
	return nil
}

// guardRollback plans for the rollback that zarf is about to make.
func (r *results) guardRollback(ctx context.Context, step flow.Step) error {
	work, _ := step.Work.(plan.ZarfsRollback)
	failed, err := r.Client.LastRelease(ctx, work.ReleaseName)
	if failed == nil {
		return err
	}
	deployed, err := r.Client.BaseRelease(ctx, work.ReleaseName)
	if deployed == nil {
		return err
	}
	r.Client.Refresh()
	rollback := ownership.Rollback{From: failed, To: deployed}
	objects, err := ownership.ObserveRollbacks(ctx, r.Client, []ownership.Rollback{rollback})
	if err != nil {
		return err
	}
	steps, kept, refusal := plan.ForZarfsRollback(r.Desired, r.seen, work, rollback, objects)
	if refusal != nil {
		return refusal
	}
	r.out.Kept = slices.Concat(r.out.Kept, kept)
	return r.runner.Take(ctx, steps...)
}

// touchedReleases lists the releases that the plan deploys, both as stored and as rendered.
func touchedReleases(seen *observed.Snapshot, p *plan.Plan) (releases []*kube.Release) {
	for _, name := range p.Deploy {
		releases = slices.Concat(releases, seen.Stored(name), seen.Preview.Components[name].Rendered())
	}
	return releases
}
