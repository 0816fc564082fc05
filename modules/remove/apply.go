package remove

import (
	"context"
	"errors"
	"fmt"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/removing"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/imagelist"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
)

// errTimeout has zarf killed, since Helm's uninstall ignores an interrupt.
var errTimeout = fmt.Errorf("timed out, and %w", zarfcli.ErrStopNow)

// hands are the runner's for one removal. A step's Work is the place of its component among those that go.
type hands struct {
	*removal
	runner *flow.Runner
	seen   *observed
	plan   plan
	// beyondLock is the task's own context, which outlasts the Lease.
	beyondLock context.Context
	// mayHaveEndedCluster says that the last component's commands have run, which for k3s remove the cluster itself.
	mayHaveEndedCluster bool
}

func (r *removal) apply(ctx context.Context, lock *lease.Lock, s *observed, p plan) error {
	if confirm := stackitem.From(ctx).ConfirmPrune; confirm != nil {
		if err := confirm(lock.Context); err != nil {
			return err
		}
	}
	if err := r.prepareUndo(lock.Context, s, p); err != nil {
		return err
	}
	r.report(p)
	client := s.main().Client
	if client != nil {
		r.command.PassArg(r.subject.Package)
	} else if r.pkg != nil {
		if err := r.pkg.HandoffPart(lock.Context, r.command); err != nil {
			return err
		}
	}
	h := &hands{removal: r, seen: s, plan: p, beyondLock: ctx}
	h.runner = &flow.Runner{Task: r.task, Lock: lock, Client: client, Hands: map[flow.Kind]flow.Hand{
		flow.NoteImages: h.noteImages,
		flow.Remove:     h.remove,
		flow.Begin:      h.begin,
		flow.Note:       h.note,
		flow.Zarf:       h.zarf,
		flow.Record:     h.record,
	}}
	if err := h.runner.Run(lock.Context, p.Steps...); err != nil || !r.task.WantDiff {
		return err
	}
	deleted, err := removing.Happened(ctx, client, p.removal.Deletions)
	if err != nil && !kube.Unreachable(err) {
		return err
	}
	return r.addDiffs(s, deleted, p)
}

func (h *hands) componentOf(step flow.Step) (going component, isLast bool) {
	place, _ := step.Work.(int)
	return h.plan.going[place], place == len(h.plan.going)-1
}

func (h *hands) noteImages(ctx context.Context, _ flow.Step) error {
	return imagelist.Learn(ctx, h.seen.main().Store, h.seen.main().Contents)
}

func (h *hands) remove(ctx context.Context, step flow.Step) error {
	place, _ := step.Work.(int)
	h.task.Progress.Component(place+1, len(h.plan.going), step.Component)
	h.task.Progress.Step("removing")
	err := h.runner.Run(ctx, step.Steps...)
	switch {
	case err == nil:
		return nil
	case h.mayHaveEndedCluster && kube.Unreachable(err):
		h.task.Warn("the cluster no longer answers now that %s is removed; if it comes back, run the task again",
			step.Component)
		return nil
	}
	return fmt.Errorf("component %s: %w\nOnce the cause is put right, run the task again, and it carries on from here",
		step.Component, kube.Explain(err))
}

func (h *hands) begin(ctx context.Context, step flow.Step) error {
	going, _ := h.componentOf(step)
	return h.removal.begin(ctx, h.seen, going)
}

func (h *hands) note(ctx context.Context, step flow.Step) error {
	return h.seen.main().Note(ctx, h.seen.main().Receipts, step)
}

func (h *hands) zarf(ctx context.Context, step flow.Step) error {
	going, isLast := h.componentOf(step)
	// A component such as k3s removes the cluster itself, and the Lease with it.
	mayEndCluster := isLast && !going.RequiresCluster() && going.runsCommands()
	if mayEndCluster {
		ctx = h.beyondLock
	}
	if err := h.runZarf(ctx, h.seen.main().Client, going, h.plan.removal.Deletions); err != nil {
		return err
	}
	h.mayHaveEndedCluster = mayEndCluster
	for _, uninstall := range step.Steps {
		h.runner.Done(uninstall.Targets...)
	}
	return nil
}

func (h *hands) record(ctx context.Context, step flow.Step) error {
	s := h.seen
	if len(h.plan.going) == 0 {
		h.task.Changed = true
		s.main().Record = nil
		s.forgetPackage()
	} else if !h.runner.HasFailed() {
		going, isLast := h.componentOf(step)
		s.forget(going)
		if isLast && len(h.plan.remaining) == 0 {
			s.forgetPackage()
		}
	}
	s.main().Settle(ctx, s.main().Receipts, h.runner)
	return s.commit(ctx)
}

func (r *removal) runZarf(
	ctx context.Context, client *kube.Client, step component, deletions []removing.Deletion,
) error {
	command := r.command
	switch {
	case client != nil:
		r.command.PassFlag("components", step.Name+","+removing.Anchor.Name)
	case r.pkg != nil && step.runsCommands():
		r.command.PassFlag("components", step.Name)
	case step.runsCommands():
		var err error
		if command, err = r.commandFromReceipt(step); err != nil {
			return err
		}
	default:
		return nil
	}
	r.result.ComponentsRan = append(r.result.ComponentsRan, step.Name)
	r.guardSecrets(ctx, client, command, step)
	limited := ctx
	if r.params.Timeout > 0 {
		var stop context.CancelFunc
		limited, stop = context.WithTimeoutCause(ctx, r.params.Timeout, errTimeout)
		defer stop()
	}
	_, err := zarfcli.Run(limited, r.task, command)
	if err != nil && errors.Is(context.Cause(limited), errTimeout) {
		return timedOut(ctx, client, r.params.Timeout, deletions)
	}
	return err
}
