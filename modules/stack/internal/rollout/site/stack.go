package site

import (
	"context"
	"maps"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/planfile"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Stack is what zarf_stack shows of itself once it has previewed every item, and before it writes anything.
type Stack struct {
	Name    string
	Head    planfile.Head
	Details string
	// IsRefused says that it will write nothing.
	IsRefused bool
	// Members are the items that are not skipped, in order.
	Members []Member
	// LacksLabel says that its history has yet to note the release's label.
	LacksLabel bool
	// Args are the defaults of its items' deploys.
	Args map[string]any
	// KeepParts has a run under rollback_on_failure prune no component and no chart.
	KeepParts func()
	// Visit connects to the cluster of its items.
	Visit func(context.Context, func(context.Context, *kube.Client) error) error
}

// Member is one item.
type Member struct {
	// Place is its index in the stack's result.
	Place   int
	Line    planfile.Package
	Subject receipt.Subject
	// Args are the parameters of its deploy.
	Args                           map[string]any
	IsInit, IsAbsent, NeedsCluster bool
	Version, DeployedVersion       string
	// DropsParts says that it prunes components or charts.
	DropsParts bool
	Unhealthy  []string
	// Postpone has this run of the stack skip the item.
	Postpone func()
}

func (m Member) isPruned() bool { return m.Line.Action == planfile.Prune }

// wanted is empty for a package that is to go.
func (m Member) wanted() string {
	if m.IsAbsent {
		return ""
	}
	return m.Version
}

// Reviewer sees a stack's plan, and may refuse it.
type Reviewer func(context.Context, *Stack) error

type reviewerKey struct{}

// ReviewerOf is nil for a stack that is no part of a rollout.
func ReviewerOf(ctx context.Context) Reviewer {
	review, _ := ctx.Value(reviewerKey{}).(Reviewer)
	return review
}

// runStack runs zarf_stack with some more parameters. It leaves what the stack showed in r.stack, if it got so far.
func (r *run) runStack(ctx context.Context, sub module.Subtask, review Reviewer) module.Answer {
	args := pick(r.task.Given.Args)
	maps.Copy(args, r.params.Stack)
	delete(args, "status_file")
	if r.settings.Rollback {
		args["rollback_on_failure"] = true
	}
	maps.Copy(args, sub.Args)
	sub.Module, sub.Args = r.modules.Stack, args
	return r.task.Run(context.WithValue(ctx, reviewerKey{}, Reviewer(func(ctx context.Context, stack *Stack) error {
		r.stack = stack
		if review == nil || stack.IsRefused {
			return nil
		}
		return review(ctx, stack)
	})), sub)
}

// unbound are the parameters that belong to the first preview and to the deploy.
var unbound = map[string]any{"plan_digest": nil, "plan_file": nil}

// look previews the stack again, only to learn its items.
func (r *run) look(ctx context.Context) module.Answer {
	r.stack = nil
	return r.runStack(ctx, module.Subtask{Args: unbound, CheckMode: true}, nil)
}

// pick returns the arguments that have one of the names, or that every module takes.
func pick(args map[string]any, names ...string) map[string]any {
	names = append(names, "kubeconfig", "context", "directory", "tmpdir", "log_file", "log_level")
	picked := map[string]any{}
	for name, value := range args {
		if slices.Contains(names, name) {
			picked[name] = value
		}
	}
	return picked
}
