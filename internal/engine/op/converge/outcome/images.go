package outcome

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/zarfstate"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/plan"
)

// pusher takes a plan's pushes, one at a time and in order.
type pusher struct {
	planned []plan.Push
	// ahead is nil while no layers are uploaded in the background. After a failure there, each component pushes its
	// own images in its turn: an earlier one may create a repository, and only that push can tell whose fault it is.
	ahead *artifact.Uploads
}

// pushFirst takes a push that comes before zarf.
func (r *run) pushFirst(ctx context.Context, step flow.Step) error {
	planned, _ := step.Work.(plan.Push)
	if err := r.pusher.push(ctx, r.Access, r.seen, planned, func() { r.Task.Changed = true }); err != nil {
		return withStoppedServer(ctx, r.Client, r.seen.State, err)
	}
	return nil
}

// waiting names the components that wait for a push.
func (p *pusher) waiting() (components []string) {
	for _, step := range p.planned {
		if step.During != "" {
			components = append(components, step.During)
		}
	}
	return components
}

// pushDuring takes the push for which a component waits.
func (p *pusher) pushDuring(ctx context.Context, o *observed.Access, component string) error {
	at := slices.IndexFunc(p.planned, func(step plan.Push) bool { return step.During == component })
	if at < 0 {
		return errors.New("internal error: no push is planned for " + component)
	}
	if p.planned[at].WasStarted && p.finish(ctx, component) {
		return nil
	}
	// An action may have changed the registry's login, or made the cluster.
	late := &observed.Access{Task: o.Task, Package: o.Package, Desired: o.Desired, Client: o.Client}
	if err := late.Connect(); err != nil {
		return err
	}
	state, err := zarfstate.Load(ctx, late.Client.Zarf, o.Task.Secrets)
	if err == nil {
		err = p.push(ctx, late, &observed.Snapshot{State: state}, p.planned[at], func() {})
	}
	if err != nil {
		return fmt.Errorf("component %s: %w", component, err)
	}
	return nil
}

func (p *pusher) push(
	ctx context.Context, o *observed.Access, seen *observed.Snapshot, step plan.Push, writing func(),
) error {
	p.stop()
	checker := o.Artifacts(seen)
	if checker == nil {
		return errors.New("unable to push images: zarf has not been initialised on this cluster; run zarf_init first")
	}
	missing := step.Missing
	if len(step.Ahead) > 0 {
		p.start(ctx, o, checker, step, writing)
		if own := step.Images.Components; len(own) == 0 || p.finish(ctx, own[0].Name) {
			return nil
		}
		missing = nil // The uploads may have brought some of it.
	}
	defer checker.Close()
	return checker.Push(ctx, o.Package, step.Images, missing, writing)
}

// start leaves a registry that does not answer to each component's own push.
func (p *pusher) start(
	ctx context.Context, o *observed.Access, checker *artifact.Checker, step plan.Push, writing func(),
) {
	all := artifact.Images{Components: slices.Concat(step.Images.Components, step.Ahead), Tags: step.Images.Tags}
	missing := step.Missing
	if missing == nil {
		var err error
		if missing, err = checker.Missing(ctx, o.Package, all); err != nil {
			checker.Close()
			return
		}
	}
	p.ahead = checker.StartUploads(ctx, o.Package, missing, desired.Names(all.Components), writing)
}

// finish reports whether the uploads ahead have brought a component its images.
func (p *pusher) finish(ctx context.Context, component string) bool {
	if p.ahead != nil && p.ahead.Finish(ctx, component) != nil {
		p.stop()
	}
	return p.ahead != nil
}

func (p *pusher) stop() {
	p.ahead.Stop()
	p.ahead = nil
}
