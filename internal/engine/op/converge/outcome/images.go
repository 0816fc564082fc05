package outcome

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/zarfstate"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/plan"
)

// pushFirst takes a push that comes before zarf.
// If its repository is missing, an earlier component may yet create that.
func (r *run) pushFirst(ctx context.Context, step flow.Step) error {
	planned, _ := step.Work.(plan.Push)
	err := push(ctx, r.Access, r.seen, planned, func() { r.Task.Changed = true })
	if errors.Is(err, artifact.ErrNoRepository) && planned.Otherwise != nil {
		r.lateImages = append(r.lateImages, planned.Otherwise...)
	} else if err != nil {
		return withStoppedServer(ctx, r.Client, r.seen.State, err)
	}
	return nil
}

// pushDuring reads zarf's state afresh, as an action may have changed the registry's login, or made the cluster.
func pushDuring(ctx context.Context, o *observed.Access, pushes []plan.Push, component string) error {
	late := &observed.Access{Task: o.Task, Package: o.Package, Desired: o.Desired, Client: o.Client}
	if err := late.Connect(); err != nil {
		return err
	}
	state, err := zarfstate.Load(ctx, late.Client.Zarf, o.Task.Secrets)
	at := slices.IndexFunc(pushes, func(step plan.Push) bool { return step.During == component })
	if err != nil || at < 0 {
		return cmp.Or(err, errors.New("internal error: no push is planned for "+component))
	}
	return push(ctx, late, &observed.Snapshot{State: state}, pushes[at], func() {})
}

func push(ctx context.Context, o *observed.Access, seen *observed.Snapshot, step plan.Push, writing func()) error {
	checker := o.Artifacts(seen)
	if checker == nil {
		return errors.New("unable to push images: zarf has not been initialised on this cluster; run zarf_init first")
	}
	defer checker.Close()
	return checker.Push(ctx, o.Package, step.Images, step.Missing, writing)
}
