package site

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/rollingback"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/planfile"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/revert"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

var errNotBack = errors.New("it was not rolled back, and the next run takes it up again")

// passedToRollback are the stack's parameters that both modules of a rollback take.
var passedToRollback = []string{
	"timeout", "lock_timeout", "force_conflicts", "take_ownership", "recover_pending", "ignore_drift", "plain_http",
	"insecure_skip_tls_verify", "ca_file",
}

// fail takes the site back, if it may, and returns the failure with what became of the site.
func (r *run) fail(ctx context.Context, failure error) error {
	if !r.settings.Rollback || ctx.Err() != nil {
		return errors.Join(failure, errNotBack)
	}
	r.task.Progress.Step("rolling back")
	if err := r.goBack(ctx); err != nil {
		if r.look(ctx); r.stack != nil {
			r.describeVersions()
		}
		return fmt.Errorf("%w\nIts rollback failed too, and the next run takes it up again: %w", failure, err)
	}
	return errors.Join(failure, r.confirmBack(ctx))
}

// failDeploy leaves the undo of this run to the stack. What an earlier run left is still to go back.
func (r *run) failDeploy(ctx context.Context, answer module.Answer) error {
	failure := failureOf(answer)
	undone, _ := answer.Keys["rollback"].(map[string]any)
	switch {
	case r.isResumed:
		r.noteRun(answer)
		return r.fail(ctx, failure)
	case !answer.Changed:
		r.unproven = nil
		return errors.Join(failure, r.storeProgress(ctx))
	case undone["complete"] == true:
		return errors.Join(failure, r.confirmBack(ctx))
	}
	r.noteRun(answer)
	return errors.Join(failure, r.storeProgress(ctx))
}

// confirmBack drops the note of each package that no longer has the release. Any other would pass for done.
func (r *run) confirmBack(ctx context.Context) error {
	if answer := r.look(ctx); r.stack == nil {
		return fmt.Errorf("its rollback could not be checked: %s", answer.Msg)
	}
	r.describeVersions()
	r.unproven = slices.DeleteFunc(r.unproven, func(entry unproven) bool {
		return slices.ContainsFunc(r.stack.Members, func(m Member) bool {
			return m.Subject == entry.subject() && m.Line.Action != planfile.OK &&
				m.DeployedVersion == entry.Before.Version
		})
	})
	if err := r.storeProgress(ctx); err != nil {
		return err
	}
	var left []string
	for _, entry := range r.unproven {
		left = append(left, entry.Package)
	}
	if len(left) > 0 {
		return fmt.Errorf("%s did not go back, and the next run takes it up again. A rollback cannot undo an init, "+
			"a removal, a repair of drift, or what a package does on a host", strings.Join(left, ", "))
	}
	r.found.RolledBack = true
	return nil
}

// goBack goes through the history of a named stack, so that this tells the truth afterwards.
// A stack with no name has only the histories of its packages.
func (r *run) goBack(ctx context.Context) error {
	var runs []int
	for _, entry := range r.unproven {
		if entry.Before.Run != nil && entry.Before.Stack == r.stack.Name {
			runs = append(runs, *entry.Before.Run)
		}
	}
	if len(runs) > 0 && len(runs) == len(r.unproven) {
		return r.returnStack(ctx, slices.Min(runs))
	}
	var failures []error
	for _, subject := range slices.Backward(r.stack.subjects()) {
		m := r.stack.Members[slices.IndexFunc(r.stack.Members, func(m Member) bool { return m.Subject == subject })]
		if entry := r.entryOf(subject); entry != nil && m.NeedsCluster && !m.IsInit {
			failures = append(failures, r.returnPackage(ctx, m, entry.Before))
		}
	}
	return errors.Join(failures...)
}

// returnStack is what zarf_stack_rollback does.
func (r *run) returnStack(ctx context.Context, number int) error {
	rollback := module.Define(module.Spec{Name: "zarf_stack_rollback"},
		func(ctx context.Context, task *module.Task, p *rollingback.Params, result *revert.Result) error {
			return r.stack.Visit(ctx, func(ctx context.Context, client *kube.Client) error {
				request := revert.Request{Name: r.stack.Name, To: revert.Destination{Number: &number}, Params: p}
				return revert.Run(ctx, task, client, request, result)
			})
		})
	return r.undo(ctx, rollback, pick(r.stack.Args, passedToRollback...))
}

func (r *run) returnPackage(ctx context.Context, m Member, was before) error {
	if !was.Deployed {
		args := pick(m.Args, "timeout", "lock_timeout")
		args["package"], args["namespace"] = m.Subject.Package, m.Subject.Namespace
		return r.undo(ctx, r.modules.Remove, args)
	}
	var past *history.History
	err := r.stack.Visit(ctx, func(ctx context.Context, client *kube.Client) (err error) {
		past, err = history.Load(ctx, client, m.Subject)
		return err
	})
	if err != nil {
		return err
	}
	number := was.target(past.Entries)
	if number == 0 {
		return nil
	}
	args := pick(m.Args, passedToRollback...)
	args["package"], args["namespace"], args["to_number"] = m.Subject.Package, m.Subject.Namespace, number
	return r.undo(ctx, r.modules.PackageRollback, args)
}

// target is the deploy that was running before the rollout, or 0 if there is none or no other has followed it.
// One that left no entry of its own got the next number when the rollout found it.
func (b before) target(entries []*history.Entry) int {
	if len(entries) == 0 || entries[0].Number == b.Deploy {
		return 0
	}
	for _, entry := range entries {
		wasFound := entry.Number == b.Deploy+1 && entry.Action == history.ActionFound
		if entry.Outcome == history.Succeeded && (entry.Number <= b.Deploy || wasFound) {
			return entry.Number
		}
	}
	return 0
}

func (r *run) undo(ctx context.Context, with module.Module, args map[string]any) error {
	return r.relay(r.task.Run(ctx, module.Subtask{Module: with, Args: args, Label: "rollback"}))
}
