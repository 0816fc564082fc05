package outcome

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/artifact"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/observed"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/plan"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/record"
)

// pushFirst takes the pushes that come before zarf, and returns those that components wait for.
func pushFirst(ctx context.Context, o *observed.Observer, seen *observed.Snapshot, p *plan.Plan) (later []plan.Push, _ error) {
	if err := noteImages(ctx, o, seen); err != nil {
		return nil, err
	}
	for _, step := range p.Pushes {
		if step.During != "" {
			later = append(later, step)
			continue
		}
		err := push(ctx, o, seen, step, func() { o.Task.Changed = true })
		if errors.Is(err, artifact.ErrNoRepository) && step.Otherwise != nil {
			later = append(later, step.Otherwise...)
		} else if err != nil {
			return nil, withStoppedServer(ctx, o.Client, seen.State, err)
		}
	}
	return later, nil
}

// pushDuring reads zarf's state afresh, as an action may have changed the registry's login, or made the cluster.
func pushDuring(ctx context.Context, o *observed.Observer, pushes []plan.Push, component string) error {
	late := &observed.Observer{Task: o.Task, Package: o.Package, Desired: o.Desired, Client: o.Client}
	if err := late.Connect(); err != nil {
		return err
	}
	state, err := record.State(ctx, late.Client.Zarf, o.Task.Secrets)
	at := slices.IndexFunc(pushes, func(step plan.Push) bool { return step.During == component })
	if err != nil || at < 0 {
		return cmp.Or(err, errors.New("internal error: no push is planned for "+component))
	}
	return push(ctx, late, &observed.Snapshot{State: state}, pushes[at], func() {})
}

func push(ctx context.Context, o *observed.Observer, seen *observed.Snapshot, step plan.Push, writing func()) error {
	checker := o.Artifacts(seen)
	if checker == nil {
		return errors.New("unable to push images: zarf has not been initialised on this cluster; run zarf_init first")
	}
	defer checker.Close()
	return checker.Push(ctx, o.Package, step.Images, step.Missing, writing)
}
