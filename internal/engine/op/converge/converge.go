// Package converge brings a package's components into a cluster and onto a host, and does nothing when they are there.
//
// It joins four stages, each a package below this one: desired, observed, plan and outcome.
// See docs/contributing/architecture.md.
package converge

import (
	"cmp"
	"context"
	"errors"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/outcome"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/plan"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/extension"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Params are the parameters that init and deploy share.
type Params desired.Params

// Validate implements params.Validator.
func (p *Params) Validate() []error { return (*desired.Params)(p).Validate() }

// Deployment is one task's request.
type Deployment struct {
	Params  *Params
	Package *source.Package
	// Command is the zarf command that deploys, with the module's own parameters on it.
	Command   *zarfcli.Command
	Namespace string
	Connected bool
	// Prune and RollbackOnFailure are for an ordinary package.
	Prune, RollbackOnFailure bool
	// PlanDigest binds the task to one plan. Settings are the module's own inputs to that plan, as plain data.
	PlanDigest stackitem.PlanDigest
	Settings   any
	// Extension is nil for an ordinary package.
	Extension extension.Observer
}

// Run converges the deployment, or in check mode says what that would take.
func Run(ctx context.Context, task *module.Task, deployment Deployment, result *Result) error {
	pkg, stack := deployment.Package, stackitem.From(ctx)
	result.Package = PackageResult{
		Name: pkg.Definition.Metadata.Name, Version: pkg.Definition.Metadata.Version, Identity: pkg.Identity,
	}
	want, err := desired.Resolve(ctx, task, desired.Request{
		Params: (*desired.Params)(deployment.Params), Package: pkg, Command: deployment.Command,
		Namespace: deployment.Namespace, Connected: deployment.Connected,
		Prune: deployment.Prune, RollbackOnFailure: deployment.RollbackOnFailure,
		Settings: deployment.Settings, Stack: stack,
	})
	result.Command = deployment.Command.String()
	if err != nil {
		if len(stack.Pending) == 0 {
			stack.Summary.Fault = stackitem.UnlessActedOn
		}
		return err
	}
	result.Package.Components = desired.Names(desired.Definitions(want.Components))

	observer := &observed.Observer{
		Access: &observed.Access{Task: task, Package: pkg, Desired: want}, Extension: deployment.Extension,
	}
	if stack.AsDeployed {
		seen, err := observer.Observe(ctx)
		if err == nil {
			stack.Summary.Outputs = result.describeOutputs(task, want, seen, nil)
		}
		return kube.Explain(err)
	}
	var latest *observed.Snapshot
	err = flow.Run(ctx, task, &result.Report, flow.Stages[*observed.Snapshot, *plan.Plan]{
		Observe: observer.Observe,
		Plan:    func(seen *observed.Snapshot) *plan.Plan { return plan.For(want, seen) },
		Deepen: func(ctx context.Context, seen *observed.Snapshot, p *plan.Plan) (*observed.Snapshot, error) {
			return seen, observer.Deepen(ctx, seen, p.Request)
		},
		Review: func(seen *observed.Snapshot, p *plan.Plan) error {
			latest = seen
			if p.Refusal != nil && stack.IsStacked && task.CheckMode {
				if err := foresee(task, stack, want, seen, p); err != nil {
					return err
				}
			}
			if err := result.review(stack, deployment.PlanDigest, want, seen, p); err != nil {
				return err
			}
			return checkZarfFirst(ctx, observer.Access, stack, seen, p)
		},
		Lock: func(*observed.Snapshot) flow.Locker {
			return observer.Store().Locker(task, want.Params.Locking, want.IsInit())
		},
		OnContended:  func() { stack.Summary.Contended = true },
		StillCurrent: observer.StillCurrent,
		Report: func(_ context.Context, seen *observed.Snapshot, p *plan.Plan) error {
			result.describePlan(task, want, seen, p)
			stack.Summary.Outputs = result.describeOutputs(task, want, seen, p.Deploy)
			result.describePrune(task, want, p)
			result.describeKept(task, &stack.Summary, p.AllKept(want, seen))
			return errors.Join(showDiff(task, p, p.Diff.Changes, p.Diff.Unknowns),
				showPruned(task, p, p.Prune.Deletions))
		},
		Apply: func(lock *lease.Lock, seen *observed.Snapshot, p *plan.Plan) error {
			result.describePlan(task, want, seen, p)
			stack.Summary.Outputs = result.describeOutputs(task, want, seen, p.Deploy)
			result.describePrune(task, want, p)
			out, err := outcome.Apply(lock, observer, deployment.Command, seen, p)
			latest = cmp.Or(out.After, seen)
			result.Package.Pruned = out.Pruned
			result.describeUndo(out.Undone)
			stack.Summary.Undone = out.Undone
			if out.Reversal != nil {
				stack.Summary.Reversal = out.Reversal
			}
			result.describeKept(task, &stack.Summary, out.Kept)
			result.describeOutcome(task, want, out, &stack.Summary)
			if err != nil {
				return err
			}
			return errors.Join(showOutcome(task, p, out), showPruned(task, p, out.Deletions))
		},
	})
	if stack.CheckHealth && latest != nil {
		stack.Summary.Unhealthy = observer.Unhealthy(ctx, latest)
	}
	return kube.Explain(err)
}
