package soak

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/generate"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
)

const (
	deployModule   = "zarf_package_deploy"
	stackModule    = "zarf_stack"
	rollbackModule = "zarf_package_rollback"
	removeModule   = "zarf_package_remove"
)

// timeout is never reached unless something is wrong, since nothing waits for a workload.
const timeout = "2m"

// operation is a task of one of the modules. None sets keep_data, whose default is what is judged.
type operation struct {
	module string
	// options do not change what a fresh deploy makes.
	args, options ansible.Args
}

func (o operation) converges() bool { return o.module == deployModule || o.module == stackModule }

// trial is an operation in check mode and then for real, with the cluster before and after.
type trial struct {
	operation
	check, run    ansible.Task
	before, after snapshot
}

// convergence is the operation that deploys the present task.
func (s *sequence) convergence(options ansible.Args) operation {
	var items []ansible.Args
	for _, task := range s.Items() {
		item, err := task.Inputs.Args(s.dir)
		assert.NilError(s.t, err)
		if s.Order == generate.NoStack {
			item["package"] = s.build(task.Package)
			return operation{deployModule, item, options}
		}
		item["path"] = s.build(task.Package)
		items = append(items, item)
	}
	return operation{stackModule, ansible.Args{"name": s.Package.Name, "packages": items}, options}
}

func (s *sequence) run(name string, op operation, mode ...ansible.Option) ansible.Task {
	args := ansible.Args{"timeout": timeout}
	maps.Copy(args, op.args)
	maps.Copy(args, op.options)
	mode = append(mode, ansible.On(s.live), ansible.Diff(), ansible.Env(rareCollections))
	result := ansible.Direct(s.t, op.module, args, mode...)
	warnings := slices.DeleteFunc(result.Strings("warnings"), isAboutHealth)
	s.logf("  %s: %s: %s %q", name, result.Status, result.Text("msg"), warnings)
	return result
}

// try runs an operation in check mode, for real and once more, and reports the faults.
func (s *sequence) try(op operation) trial {
	s.logf("  %s %s %s", op.module, scenario.JSON(s.t, op.options), scenario.JSON(s.t, op.args))
	tr := trial{operation: op, before: s.live.snapshot(s.t)}
	tr.check = s.run("check", op, ansible.Check())
	faults := judgeCheckMode(tr.before, s.live.snapshot(s.t))
	tr.run = s.run("run", op)
	tr.after = s.live.snapshot(s.t)
	losses := s.judgeData(tr)
	s.rememberKept(tr)
	if op.module == rollbackModule || len(reported(tr.run, "rollback.complete")) > 0 {
		for _, object := range tr.after.objects {
			s.wentBack[object.GetUID()] = true
		}
	}
	switch {
	case tr.check.Status == ansible.Changed && strings.Contains(tr.run.Text("msg"), generate.Failure):
		if s.converged {
			faults = append(faults, tr.judgeUndone(s.Package.Name, s.edited)...)
		}
	case s.couldNotKnow(tr.check, tr.run):
		s.logf("  check mode could not know, and warned")
	default:
		faults = append(faults, tr.judgeVerdict()...)
	}
	if len(faults) == 0 && tr.run.Status != ansible.Failed {
		faults = s.judgeSuccess(tr)
	}
	s.report(tr, append(losses, faults...))
	// A loss is over once it has happened, but another fault would be found again by each later step.
	s.spoilt = s.spoilt || len(faults) > 0
	return tr
}

func (s *sequence) judgeSuccess(tr trial) []string {
	faults := tr.judgeDiff("check mode's", scenario.Diffs(s.t, tr.check))
	faults = append(faults, tr.judgeDiff("the run's", scenario.Diffs(s.t, tr.run))...)

	// After an ok run that wrote nothing at all, another would be the same run.
	again := tr.run
	if tr.run.Status == ansible.Changed || len(written(tr.before.records, tr.after.records)) > 0 {
		unforced := operation{tr.module, tr.args, maps.Clone(tr.options)}
		delete(unforced.options, "force")
		again = s.run("again", unforced)
		if writes := tr.after.writesUntil(s.live.snapshot(s.t)); again.Status != ansible.OK || len(writes) > 0 {
			return append(faults, fmt.Sprintf("the next run was %s, and wrote to %q", again.Status, writes))
		}
	}
	if !tr.converges() {
		return faults
	}
	return append(faults, s.judgeConverged(tr.after.objects, s.freshDeploy(), again.Strings("warnings"))...)
}

// couldNotKnow excuses a run that fails as check mode warned that it might, where the package leaves room for doubt:
// it has an action, or its custom resources have no CRD, which an earlier task could supply.
func (s *sequence) couldNotKnow(check, run ansible.Task) bool {
	if check.Status != ansible.Changed || run.Status != ansible.Failed {
		return false
	}
	components := slices.Concat(s.Package.Components, s.Peer.Components)
	hasAction := slices.ContainsFunc(components, func(c generate.Component) bool {
		return c.Output != "" || c.Fails
	})
	return slices.ContainsFunc(check.Strings("warnings"), func(warning string) bool {
		name := objectName.FindString(warning)
		doubts := (hasAction && doubtsAction.MatchString(warning)) || doubtsCRD.MatchString(warning)
		return doubts && name != "" && strings.Contains(run.Text("msg"), name)
	})
}

var (
	objectName = regexp.MustCompile(`\b[a-z]+-\d{2,}\b`)
	// A stack puts the package's name first.
	doubtsAction = regexp.MustCompile(`^(\S+: )?Unless [^,]*action`)
	doubtsCRD    = regexp.MustCompile(`Unless an earlier task[^.]* CRD`)
)
