package outcome

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/inputs"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/desired"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/helm"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/library"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/observed"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/plan"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/lease"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/ownership"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/record"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/removing"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/store"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/zarfcli"
)

// prune takes the plan's last steps. Each stays in zarf's record until it is done, so a later run finds it again.
func (out *Outcome) prune(lock *lease.Lock, o *observed.Observer, p plan.Prune) error {
	if len(p.Steps) == 0 {
		return nil
	}
	ctx := lock.Context
	for i, step := range p.Steps {
		o.Task.Changed = true
		o.Task.Progress.Component(i+1, len(p.Steps), step.Component.Name)
		o.Task.Progress.Step("pruning")
		if err := pruneOne(lock, o, p, step); err != nil {
			return fmt.Errorf("the package is deployed, but %s could not be pruned: %w\nOnce the cause is put right, run the task again, and it carries on from here",
				strings.Join(step.Names(), ", "), kube.Explain(err))
		}
		out.Pruned = append(out.Pruned, step.Names()...)
	}
	after, err := o.ObserveStored(ctx)
	if err != nil {
		return err
	}
	if out.After = after; o.Task.WantDiff {
		out.Deletions, err = removing.Happened(ctx, o.Client, p.Deletions)
	}
	return err
}

func pruneOne(lock *lease.Lock, o *observed.Observer, p plan.Prune, step plan.PruneStep) error {
	ctx, stored := lock.Context, o.Store()
	contents, err := stored.Load(ctx, o.Desired.Order())
	if err != nil {
		return err
	}
	if entry := record.Component(contents.Record, step.Component.Name); step.Whole {
		for _, key := range append([]string{step.Component.Name}, step.HostKeys...) {
			if contents.Receipts.Receipts[key] != nil {
				contents.Receipts.Void(key)
			}
		}
		if entry != nil {
			entry.Status = state.ComponentStatusRemoving
		}
	}
	if err := stored.Begin(ctx, contents); err != nil {
		return err
	}
	failure := uninstall(ctx, o, contents, p, step)
	if failure == nil {
		forget(&contents, step)
	}
	if lost := lock.Lost(); lost != nil {
		return errors.Join(failure, lost)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTime)
	defer cancel()
	if failure != nil {
		failure = errors.Join(failure, ownership.Readmit(ctx, o.Client, step.Uninstalls...))
	}
	if contents.Record == nil {
		failure = errors.Join(failure, stored.DeleteRecord(ctx))
	}
	return errors.Join(failure, stored.Commit(ctx, contents))
}

func uninstall(ctx context.Context, o *observed.Observer, contents store.Contents, p plan.Prune, step plan.PruneStep) error {
	// The deploy may have taken over more than its preview showed, so the objects' owners are read again. Nothing goes that the plan kept.
	unplanned := func(ref kube.Ref) bool {
		return !slices.ContainsFunc(p.Deletions, func(planned removing.Deletion) bool { return planned.Ref == ref })
	}
	if _, err := ownership.PrepareUninstalls(ctx, o.Client, step.Uninstalls, p.Uninstalls(), unplanned); err != nil {
		return err
	}
	if actions := step.Component.Actions.OnRemove; len(removing.Actions(step.Component))+len(actions.OnFailure) > 0 {
		return removeWithActions(ctx, o, contents.Record, step)
	}
	for _, release := range step.Uninstalls {
		if err := helm.Uninstall(ctx, o.Client, release, o.Desired.Params.Timeout); err != nil {
			return err
		}
	}
	return nil
}

// removeWithActions has zarf remove a component, which uninstalls the releases that its record lists.
func removeWithActions(ctx context.Context, o *observed.Observer, deployed *state.DeployedPackage, step plan.PruneStep) (err error) {
	want := o.Desired
	request := &library.Removal{Namespace: want.Subject.Namespace, Timeout: want.Params.Timeout, IsRecorded: deployed != nil}
	request.Definition.Metadata.Name, request.Definition.Components = want.Subject.Package, []v1alpha1.ZarfComponent{step.Component}
	if request.Values, err = inputs.Stage(o.Task, want.Values); err != nil {
		return err
	}
	if request.IsRecorded {
		request.Definition.Components = append(request.Definition.Components, removing.Anchor)
		entry := state.DeployedComponent{Name: step.Component.Name, Status: state.ComponentStatusRemoving}
		for _, release := range slices.Backward(step.Uninstalls) {
			entry.InstalledCharts = append(entry.InstalledCharts, state.InstalledChart{Namespace: release.Namespace, ChartName: release.Name})
		}
		marked := *deployed
		marked.DeployedComponents = append(slices.DeleteFunc(slices.Clone(deployed.DeployedComponents), func(c state.DeployedComponent) bool { return c.Name == entry.Name }), entry)
		if err := o.Store().SaveRecord(ctx, &marked); err != nil {
			return err
		}
	}
	private, err := o.Task.TempDir("request")
	if err != nil {
		return err
	}
	if o.Client == nil {
		record.LearnCredentials(ctx, o.Task)
	}
	command := zarfcli.New("package", "remove")
	command.Arg(want.Subject.Package)
	if want.Params.Sensitive().SetByRemoval(step.Component) {
		command.SecretiveFromStart = step.Component.Name
	}
	if err := (&library.Request{Removal: request}).Send(command, private); err != nil {
		return err
	}
	_, err = zarfcli.Run(ctx, o.Task, command)
	return err
}

// forget takes what was pruned out of the record and the receipts.
func forget(contents *store.Contents, step plan.PruneStep) {
	name := step.Component.Name
	contents.Record = record.Without(contents.Record, func(component string) bool { return step.Whole && component == name },
		func(component string, chart state.InstalledChart) bool {
			return component == name && slices.Contains(step.Releases, desired.Release{Namespace: chart.Namespace, Name: chart.ChartName})
		})
	if !step.Whole {
		return
	}
	before := maps.Clone(contents.Receipts.Receipts)
	contents.Receipts.Drop(name)
	for key, have := range before {
		// Its removal actions have yet to run on the other hosts.
		if strings.HasPrefix(key, name+"@") && !slices.Contains(step.HostKeys, key) && !step.Component.RequiresCluster() && removing.RunsCommands(step.Component) {
			have.Void, contents.Receipts.Receipts[key] = true, have
		}
	}
	contents.Receipts.Void(receipt.Key(name, removing.RemovedMark))
}
