package info

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/stackhistory"
	"github.com/zarf-ansible/zarf-ansible/modules/info/internal/observe"
	"github.com/zarf-ansible/zarf-ansible/modules/info/internal/wording"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

var stackInfoSpec = module.Spec{
	Name:  "zarf_stack_info",
	Short: "Read the history of a named stack",
	Description: `Lists a stack's last ten runs that changed something, and says at which it stands.
Without name, it lists the stacks that have a history. It changes nothing, runs in check mode, and needs no init.`,
	Examples: `
- name: Read the platform's history
  airgap.zarf.zarf_stack_info:
    name: platform
  register: platform

- name: Show the releases to which it can return
  ansible.builtin.debug:
    msg: "{{ platform.history | selectattr('outcome', 'eq', 'succeeded') | map(attribute='label') }}"
`,
}

type stackInfoParams struct {
	Name string `param:"name" doc:"The stack's name, as its zarf_stack task has it."`
}

type stackInfoResult struct {
	Exists bool `json:"exists" doc:"With name, whether that stack has a history."`
	stackhistory.Standing
	History []stackRun   `json:"history" doc:"With name, that stack's last ten runs, newest first. Otherwise empty."`
	Stacks  []namedStack `json:"stacks" doc:"Every stack that has a history, by name. With name, only that one."`
}

type stackRun struct {
	stackhistory.Summary
	Packages []stackhistory.Deploy `json:"packages" doc:"Each of the stack's packages, changed by the run or not. Empty for a run that is unfinished."`
}

type namedStack struct {
	Name string `json:"name" result:"verbatim" doc:"The stack's name."`
	stackhistory.Standing
}

func stackInfo(ctx context.Context, task *module.Task, p *stackInfoParams, result *stackInfoResult) error {
	cluster, err := observe.Connect(task)
	if err != nil {
		return err
	}
	name := strings.TrimSpace(p.Name)
	if name == "" {
		all, err := stackhistory.All(ctx, cluster.Typed)
		for _, past := range all {
			result.Stacks = append(result.Stacks, namedStack{past.Name, past.Standing()})
		}
		slices.SortFunc(result.Stacks, func(a, b namedStack) int { return strings.Compare(a.Name, b.Name) })
		task.Msg = wording.Count(len(all), "stack") + " with a history"
		return kube.Explain(err)
	}
	past, err := stackhistory.Load(ctx, cluster.Typed, name)
	if err != nil {
		return kube.Explain(err)
	}
	result.describe(past)
	switch {
	case !result.Exists:
		task.Msg = fmt.Sprintf("no stack named %q has a history", name)
	case result.Number == 0:
		task.Msg = fmt.Sprintf("stack %s stands at no run, and the outcome of its last is %s", name, result.Outcome)
	default:
		task.Msg = strings.TrimSuffix(fmt.Sprintf("stack %s is at run %d, %s", name, result.Number, result.Label), ", ")
	}
	return nil
}

func (r *stackInfoResult) describe(past *stackhistory.History) {
	r.Exists = len(past.Runs) > 0
	r.Standing = past.Standing()
	if r.Exists {
		r.Stacks = []namedStack{{past.Name, r.Standing}}
	}
	for _, run := range past.Shown() {
		shown := stackRun{Summary: run.Summary}
		for _, deployed := range run.Packages {
			shown.Packages = append(shown.Packages, deployed.Deploy)
		}
		r.History = append(r.History, shown)
	}
}
