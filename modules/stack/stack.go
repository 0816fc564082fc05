// Package stack is the Ansible module zarf_stack.
//
// Each item is a subtask of zarf_init, zarf_package_deploy or zarf_package_remove. All are previewed first, in check
// mode, and a real run then applies those that need it. See docs/contributing/architecture.md.
package stack

import (
	"context"
	_ "embed"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/zarf-ansible/zarf-ansible/internal/base/memo"
	"github.com/zarf-ansible/zarf-ansible/modules/deploy"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/order"
	zarfinit "github.com/zarf-ansible/zarf-ansible/modules/init"
	"github.com/zarf-ansible/zarf-ansible/modules/remove"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/audit"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/membership"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/plan"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

//go:embed VERSION
var version string

//go:embed examples.yml
var examples string

const description = `
Converges a whole stack of zarf packages in one task: a list, a folder, or a UDS bundle. Each package is handled as
zarf_init, zarf_package_deploy or zarf_package_remove would handle it, and their parameters on this task are defaults
for every item.

All packages are observed at once, and only those that need it are deployed, side by side if parallel allows. A fault
that a preview is sure of refuses the whole stack before any write. After any other, what is running finishes and
nothing new starts.

Check mode judges every package, counting on what the earlier ones will supply, and fails at the end with the full
list. Every run returns a digest of its plan. Given that as plan_digest, a later run applies exactly that plan, or
fails before any write.

A stack with a name notes in the cluster which packages it has deployed. With prune, it removes those that it no
longer lists. The cluster also keeps its last ten runs, which zarf_stack_info lists and zarf_stack_rollback returns to.

With rollback_on_failure, a run that fails is undone whole.`

var deployModule, initModule, removeModule = deploy.Modules()[0], zarfinit.Modules()[0], remove.Modules()[0]

// Modules returns zarf_stack, and the modules that audit a fleet of them and roll a release out to it.
func Modules() []module.Module {
	stack := module.Define(module.Spec{
		Name: "zarf_stack", Version: version, Short: "Converge a list, a folder or a UDS bundle of zarf packages",
		Description: description, Examples: examples,
		Subtasks: []module.Module{deployModule, initModule, removeModule},
		Withheld: []string{"package", "init_package"},
	}, run)
	return append([]module.Module{stack, audit.Module(version)}, rolloutModules(stack)...)
}

// stack is one run.
type stack struct {
	task   *module.Task
	params *parameters
	// items are in the order in which they run, once they are arranged.
	items []*item
	// waits and after are as in package schedule.
	waits, after [][]int
	// cluster is what the task's cluster has deployed. It is read on first use.
	cluster  func() ([]order.Deployed, error)
	observer *membership.Observer
	// members is what that cluster said of its stacks before the run. It too is read on first use.
	members func() (membership.Snapshot, error)
	// bundle is empty unless the items are a bundle's.
	bundle membership.Bundle
	// dropped are the packages that the stack deployed and no longer lists.
	dropped []membership.Dropped
	// plan is made once every item has been previewed.
	plan    plan.Plan
	history chronicle
	// applied are the items that a real run has applied, in the order in which they ended.
	applied []*item
	// isCommitted says that every listed item has succeeded, so that nothing is undone any more.
	isCommitted bool
	// keepsParts leaves what the builds have dropped for a later run to prune.
	keepsParts bool
	// undone is set once the run has been undone.
	undone *rollbackResult
	// strays names the folder's files that are no packages.
	strays []string
	// answers are by login. See firstAnswers.
	answers map[string]*memo.Table
	// readers has room for the subtasks that only read.
	readers chan struct{}
}

// parallelReaders bounds memory, and lets a usual stack wait for a distant cluster all at once.
// Each reader checks its objects in parallel too.
const parallelReaders = 24

func run(ctx context.Context, task *module.Task, p *parameters, result *result) error {
	p.Name = strings.TrimSpace(p.Name)
	result.Name = p.Name
	s := &stack{task: task, params: p, answers: map[string]*memo.Table{}, readers: make(chan struct{}, parallelReaders)}
	s.observer = &membership.Observer{Name: p.Name}
	s.members = sync.OnceValues(func() (membership.Snapshot, error) { return s.observeMembers(ctx, s.listing()) })
	if err := s.gather(ctx); err != nil {
		return err
	}
	if err := s.arrange(ctx); err != nil {
		return err
	}
	if err := s.planPrune(); err != nil {
		return err
	}
	defer s.inspect(ctx, result)()
	s.previewAll(ctx)
	s.refuseRivals()
	if err := errors.Join(s.guardRemovals(), s.guardPrune()); err != nil {
		return err
	}
	s.findJoiners()
	s.loadHistory(ctx)
	refusal := s.review(ctx, result)
	if task.CheckMode || refusal != nil {
		s.endWithPreviews()
	} else {
		s.applyAll(ctx)
		s.end(ctx)
		if slices.ContainsFunc(s.items, func(it *item) bool { return it.status == statusBlocked }) {
			refusal = context.Cause(ctx)
		}
	}
	result.Run = s.standing(ctx, refusal != nil)
	return errors.Join(s.report(result), refusal, s.saveLogs(ctx))
}

// read runs a function when there is room for another reader.
func (s *stack) read(work func()) {
	s.readers <- struct{}{}
	defer func() { <-s.readers }()
	work()
}
