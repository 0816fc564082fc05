package converge

import (
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/plan"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// review names the plan, and refuses one other than that to which the task or its stack is bound.
func (r *Result) review(
	stack *stackitem.Context, digest stackitem.PlanDigest, want *desired.Desired, seen *observed.Snapshot, p *plan.Plan,
) (err error) {
	summary := &stack.Summary
	summary.DeployedVersion, summary.Deployed = plan.DeployedVersion(seen)
	r.PlanDigest = ""
	summary.Planned = p.Refusal == nil
	summary.Offer = p.Offer(seen)
	if !summary.Planned {
		// A stand-in may be all that is wrong.
		if len(want.Pending) == 0 {
			summary.Fault = p.Fault
		}
		return nil
	}
	summary.Steps = p.Steps
	summary.Kept = p.AllKept(want, seen)
	summary.Scope = p.Scope(want)
	summary.Supply = p.Supply(want, seen)
	summary.Bookkeeping = p.Bookkeeping
	summary.OwesPrune = p.Prune.IsPutOff
	if summary.Fingerprint, err = p.Fingerprint(want, seen); err != nil {
		return err
	}
	if stack.IsStacked {
		return stack.Bound.Allows(summary.Scope)
	}
	if r.PlanDigest, err = stackitem.Digest("", summary.Fingerprint); err != nil || !p.Changes() {
		return err
	}
	return digest.Allows(r.PlanDigest)
}

// foresee shows a stack's preview what a refused package would change, so that its fault hides
// nothing of it or of later ones.
func foresee(
	task *module.Task, stack *stackitem.Context, want *desired.Desired, seen *observed.Snapshot, refused *plan.Plan,
) error {
	p := refused.Unrefused(want, seen)
	if p == nil {
		return nil
	}
	stack.Summary.Supply = p.Supply(want, seen)
	stack.Summary.Foreseen = true
	return showDiff(task, p, p.Diff.Changes, p.Diff.Unknowns)
}
