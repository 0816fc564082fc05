package mirror

import (
	"context"
	"errors"
	"fmt"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// locker takes a Lease only in a cluster that is zarf's: a task with its own targets stores nothing in one.
func (r *run) locker([]observation) flow.Locker {
	if r.target.Cluster == nil {
		return nil
	}
	if r.fromState == (kinds{}) {
		return flow.Unleased(r.task, r.params.Locking, r.target.Cluster.Clientset)
	}
	return flow.OnLease(r.task, r.params.Locking, r.target.Cluster.Clientset,
		"zarf-ansible.mirror."+r.pkg.Definition.Metadata.Name)
}

func (r *run) apply(lock *lease.Lock, _ []observation, decided plan) error {
	if err := r.check(lock.Context, decided); err != nil {
		return err
	}
	if err := r.noteImages(lock.Context); err != nil {
		return err
	}
	if len(decided.withRepos) > 0 {
		if err := r.pkg.HandoffPart(lock.Context, r.command, r.named(decided.withRepos)...); err != nil {
			return err
		}
	}
	err := r.push(lock.Context, decided)
	return errors.Join(lock.Lost(), err)
}

// push asks the target afterwards what arrived, after a failure too.
func (r *run) push(ctx context.Context, decided plan) error {
	decided.narrow(r.command)
	// zarf would otherwise wait on, and list the services of, any cluster that the host knows.
	r.command.NoCluster = r.target.Cluster == nil
	r.task.Changed, r.result.ComponentsRan = true, decided.components
	checker := artifact.NewChecker(r.task, r.target)
	defer checker.Close()
	pushErr := checker.RepairLayers(ctx, r.pkg, decided.layers)
	if pushErr == nil {
		images := artifact.Images{Components: r.named(decided.withImages), Tags: r.tags(), Again: r.params.Force}
		pushErr = checker.Push(ctx, r.pkg, images, nil, func() {})
	}
	if pushErr == nil && len(decided.withRepos) > 0 {
		r.task.Progress.Step("loading the package")
		_, pushErr = zarfcli.Run(ctx, r.task, r.command)
	}
	after, err := r.observe(ctx)
	if err != nil {
		r.result.ChangedSignal = module.SignalUnknown
		return errors.Join(pushErr, err)
	}
	left := decide(after, false)
	for _, warning := range left.Warnings {
		r.task.Warn("%s", warning)
	}
	pushed := decided.settledBy(left)
	r.describe("pushed", pushed)
	r.result.ImagesPushed = names(pushed, artifact.KindImage)
	r.result.ReposPushed = names(pushed, artifact.KindRepo)
	if pushErr != nil {
		r.task.Changed = len(pushed) > 0
		return pushErr
	}
	if left.Changes() {
		return fmt.Errorf("the push succeeded, but %s; check whether the target rewrites or removes what is pushed",
			left.Reasons[0].Detail)
	}
	return nil
}
