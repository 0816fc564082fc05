package remove

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/lease"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/ledger"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/ownership"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/removing"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/zarfcli"
)

// commitTime bounds the bookkeeping after zarf, which goes on after an interrupt.
const commitTime = 2 * time.Minute

// errTimeout has zarf killed, since Helm's uninstall ignores an interrupt.
var errTimeout = fmt.Errorf("timed out, and %w", zarfcli.ErrStopNow)

// apply runs zarf once for each component: it logs nothing by which to tell how far a removal got.
func (r *removal) apply(ctx context.Context, lock *lease.Lock, s *observed, p plan) error {
	r.report(p)
	client := s.main().Client
	if client != nil {
		r.command.PassArg(r.subject.Package)
	} else if r.pkg != nil {
		if err := r.pkg.Handoff(lock.Context, r.command); err != nil {
			return err
		}
	}
	if err := ledger.Learn(lock.Context, s.main().Store, s.main().Contents); err != nil {
		return err
	}
	r.task.Changed = true
	if len(p.steps) == 0 {
		s.main().Record = nil
		s.forgetPackage()
		return errors.Join(s.commit(lock.Context), r.addDiffs(s, nil, p.Reasons))
	}
	for i, step := range p.steps {
		r.task.Progress.Component(i+1, len(p.steps), step.Name)
		r.task.Progress.Step("removing")
		if err := r.removeOne(ctx, lock, s, p, i); err != nil {
			return fmt.Errorf("component %s: %w\nOnce the cause is put right, run the task again, and it carries on from here", step.Name, kube.Explain(err))
		}
	}
	if !r.task.WantDiff {
		return nil
	}
	deleted, err := removing.Happened(ctx, client, p.deletions)
	if err != nil && !kube.Unreachable(err) {
		return err
	}
	return r.addDiffs(s, deleted, p.Reasons)
}

func (r *removal) removeOne(ctx context.Context, lock *lease.Lock, s *observed, p plan, index int) error {
	step, last, client := p.steps[index], index == len(p.steps)-1, s.main().Client
	if err := r.begin(lock.Context, s, step); err != nil {
		return err
	}
	if err := p.data.ReleaseClaims(lock.Context, client); err != nil {
		return err
	}
	for _, going := range step.releases {
		// A release that two components share went with the first.
		if err := ownership.Omit(lock.Context, client, going.latest, p.kept[going.String()]); err != nil {
			return err
		}
		delete(p.kept, going.String())
	}
	// A component such as k3s removes the cluster itself, and the Lease with it.
	mayEndCluster := last && !step.RequiresCluster() && step.runsCommands()
	if !mayEndCluster {
		ctx = lock.Context
	}
	failure := r.runZarf(ctx, client, step, p.deletions)
	if failure == nil {
		if s.forget(step); last && len(p.remaining) == 0 {
			s.forgetPackage()
		}
	}
	err := lock.Lost()
	if err == nil {
		committing, stop := context.WithTimeout(context.WithoutCancel(ctx), commitTime)
		defer stop()
		err = s.commit(committing)
		if failure != nil && r.params.KeepData {
			err = errors.Join(err, ownership.Readmit(committing, client, (&plan{steps: []component{step}}).uninstalls()...))
		}
	}
	if failure == nil && mayEndCluster && kube.Unreachable(err) {
		r.task.Warn("the cluster no longer answers now that %s is removed; if it comes back, run the task again", step.Name)
		return nil
	}
	return errors.Join(failure, err)
}

func (r *removal) runZarf(ctx context.Context, client *kube.Client, step component, deletions []removing.Deletion) error {
	switch {
	case client != nil:
		r.command.PassFlag("components", step.Name+","+removing.Anchor.Name)
	case r.pkg != nil && step.runsCommands():
		r.command.PassFlag("components", step.Name)
	default:
		return nil
	}
	r.result.ComponentsRan = append(r.result.ComponentsRan, step.Name)
	r.guardSecrets(ctx, client, step)
	limited := ctx
	if r.params.Timeout > 0 {
		var stop context.CancelFunc
		limited, stop = context.WithTimeoutCause(ctx, r.params.Timeout, errTimeout)
		defer stop()
	}
	_, err := zarfcli.Run(limited, r.task, r.command)
	if err != nil && errors.Is(context.Cause(limited), errTimeout) {
		return timedOut(ctx, client, r.params.Timeout, deletions)
	}
	return err
}
