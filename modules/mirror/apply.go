package mirror

import (
	"context"
	"errors"
	"fmt"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/artifact"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// predictFirstPush lets a whole play be checked on a cluster that an earlier task of it would initialise.
func (r *run) predictFirstPush(ctx context.Context) error {
	r.task.Warn("%v yet; a real run needs zarf_init first", errNoState)
	var observations []observation
	for _, component := range r.components {
		seen := observation{component: component.Name}
		expect := func(kind artifact.Kind, names []string) {
			for _, name := range names {
				detail := fmt.Sprintf("%s %s has nowhere to be yet", kind, name)
				seen.findings = append(seen.findings, artifact.Finding{Kind: kind, Name: name, Ref: name, Want: "(new)", Detail: detail, Repairable: true})
			}
		}
		if r.holds(component).images {
			expect(artifact.KindImage, component.GetImages())
		}
		if r.holds(component).repos {
			expect(artifact.KindRepo, component.Repos)
		}
		observations = append(observations, seen)
	}
	decided := decide(observations, false)
	if err := r.check(ctx, decided); err != nil {
		return err
	}
	r.report("would push", decided, decided.pushes)
	r.result.ChangedSignal = module.SignalPartial
	return nil
}

// apply takes a Lease only in a cluster that is zarf's: a task with its own targets writes to no cluster.
func (r *run) apply(ctx context.Context, decided plan) error {
	if err := r.pkg.Handoff(ctx, r.command); err != nil {
		return err
	}
	if r.fromState == (kinds{}) {
		return r.push(ctx, decided)
	}
	lock, err := r.params.Acquire(ctx, r.task, r.target.Cluster.Clientset, "zarf-ansible.mirror."+r.pkg.Definition.Metadata.Name)
	if err != nil {
		return err
	}
	defer lock.Release()
	if decided, err = r.plan(lock.Context, r.params.Force); err != nil || len(decided.components) == 0 {
		return err
	}
	err = r.push(lock.Context, decided)
	return errors.Join(lock.Lost(), err)
}

// push runs zarf, and then asks the target what arrived, after a failure too.
func (r *run) push(ctx context.Context, decided plan) error {
	decided.narrow(r.command)
	// zarf would otherwise wait on, and list the services of, any cluster that the host knows.
	r.command.NoCluster = r.target.Cluster == nil
	r.task.Changed, r.result.Reasons, r.result.ComponentsRan = true, decided.reasons, decided.components
	r.task.Progress.Step("loading the package")
	_, pushErr := zarfcli.Run(ctx, r.task, r.command)
	left, err := r.plan(ctx, false)
	if err != nil {
		r.result.ChangedSignal = module.SignalUnknown
		return errors.Join(pushErr, err)
	}
	pushed := decided.settledBy(left)
	r.report("pushed", decided, pushed)
	r.result.ImagesPushed, r.result.ReposPushed = names(pushed, artifact.KindImage), names(pushed, artifact.KindRepo)
	if pushErr != nil {
		r.task.Changed = len(pushed) > 0
		return pushErr
	}
	if len(left.reasons) > 0 {
		return fmt.Errorf("zarf reported success, but %s; check whether the target rewrites or removes what is pushed", left.reasons[0].Detail)
	}
	return nil
}
