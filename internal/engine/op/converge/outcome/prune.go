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

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/zarfstate"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/plan"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/removing"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/deployoptions"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
)

// prune takes one part out of the package.
func (r *run) prune(ctx context.Context, step flow.Step) error {
	part, _ := step.Work.(plan.PrunePart)
	if len(r.out.Pruned) == 0 {
		r.out.Kept = slices.Concat(r.out.Kept, r.plan.Prune.Data.Kept)
	}
	place := slices.IndexFunc(r.plan.Prune.Parts, func(other plan.PrunePart) bool {
		return other.Component.Name == part.Component.Name
	})
	r.Task.Progress.Component(place+1, len(r.plan.Prune.Parts), part.Component.Name)
	r.Task.Progress.Step("pruning")
	if err := r.runner.Run(ctx, step.Steps...); err != nil {
		return fmt.Errorf("the package is deployed, but %s could not be pruned: %w\n"+
			"Once the cause is put right, run the task again, and it carries on from here",
			strings.Join(part.Names(), ", "), kube.Explain(err))
	}
	r.out.Pruned = append(r.out.Pruned, part.Names()...)
	return nil
}

func (r *results) readPruned(ctx context.Context) (err error) {
	r.readAfter(ctx)
	if r.Task.WantDiff {
		r.out.Deletions, err = removing.Happened(ctx, r.Client, r.plan.Prune.Deletions)
	}
	return err
}

func (r *run) beginPrune(ctx context.Context, part plan.PrunePart) error {
	contents, err := r.Store().Load(ctx, r.Desired.Order())
	if err != nil {
		return err
	}
	entry := record.Component(contents.Record, part.Component.Name)
	if part.Whole {
		for _, key := range append([]string{part.Component.Name}, part.HostKeys...) {
			if contents.Receipts.Receipts[key] != nil {
				contents.Receipts.Void(key)
			}
		}
		if entry != nil {
			entry.Status = state.ComponentStatusRemoving
		}
	}
	r.pruning = contents
	return r.Store().Begin(ctx, contents)
}

func (r *results) recordPrune(ctx context.Context, part plan.PrunePart) error {
	contents, stored := r.pruning, r.Store()
	if !r.runner.HasFailed() {
		forget(&contents, part)
	}
	var err error
	if contents.Record == nil {
		err = stored.DeleteRecord(ctx)
	}
	stored.Settle(ctx, contents.Receipts, r.runner)
	return errors.Join(err, stored.Commit(ctx, contents))
}

// removeWithActions has zarf remove a component, which uninstalls the releases that its record lists.
func (r *run) removeWithActions(ctx context.Context, part plan.PrunePart) (err error) {
	o, deployed := r.Access, r.pruning.Record
	want := o.Desired
	request := &deployoptions.Removal{
		Namespace: want.Subject.Namespace, Timeout: want.Params.Timeout, IsRecorded: deployed != nil,
	}
	request.Definition.Metadata.Name = want.Subject.Package
	request.Definition.Components = []v1alpha1.ZarfComponent{part.Component}
	if request.Values, err = inputs.Stage(o.Task, want.Values); err != nil {
		return err
	}
	if request.IsRecorded {
		request.Definition.Components = append(request.Definition.Components, removing.Anchor)
		entry := state.DeployedComponent{Name: part.Component.Name, Status: state.ComponentStatusRemoving}
		for _, release := range slices.Backward(part.Uninstalls) {
			entry.InstalledCharts = append(entry.InstalledCharts, state.InstalledChart{
				Namespace: release.Namespace, ChartName: release.Name,
			})
		}
		marked := *deployed
		marked.DeployedComponents = append(slices.DeleteFunc(slices.Clone(deployed.DeployedComponents),
			func(c state.DeployedComponent) bool { return c.Name == entry.Name }), entry)
		if err := o.Store().SaveRecord(ctx, &marked); err != nil {
			return err
		}
	}
	private, err := o.Task.TempDir("request")
	if err != nil {
		return err
	}
	if o.Client == nil {
		zarfstate.LearnCredentials(ctx, o.Task)
	}
	command := zarfcli.New("package", "remove")
	command.Arg(want.Subject.Package)
	command.Timeout = want.Params.Timeout
	if want.Params.Sensitive().SetByRemoval(part.Component) {
		command.SecretiveFromStart = part.Component.Name
	}
	if err := (&deployoptions.Request{Removal: request}).Send(command, private); err != nil {
		return err
	}
	_, err = zarfcli.Run(ctx, o.Task, command)
	return err
}

// forget takes what was pruned out of the record and the receipts.
func forget(contents *store.Contents, part plan.PrunePart) {
	name := part.Component.Name
	contents.Record = record.Without(contents.Record, func(component string) bool {
		return part.Whole && component == name
	},
		func(component string, chart state.InstalledChart) bool {
			return component == name &&
				slices.Contains(part.Releases, kube.RecordedName(chart))
		})
	if !part.Whole {
		return
	}
	before := maps.Clone(contents.Receipts.Receipts)
	contents.Receipts.Drop(name)
	for key, have := range before {
		// Its removal actions have yet to run on the other hosts.
		parsed := receipt.ParseKey(key)
		isElsewhere := parsed.Component == name && parsed.Place != "" && !slices.Contains(part.HostKeys, key)
		if isElsewhere && !part.Component.RequiresCluster() && removing.RunsCommands(part.Component) {
			have.Void, contents.Receipts.Receipts[key] = true, have
		}
	}
	contents.Receipts.Void(receipt.Key(name, receipt.Removed))
}
