// Package site is the module zarf_rollout_site, which takes one site through one step of a rollout.
package site

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/rollout"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Modules are those that a step runs.
type Modules struct {
	Stack, PackageRollback, Remove module.Module
}

// Module is zarf_rollout_site, at the version of the binary that holds it.
func Module(version string, modules Modules) module.Module {
	return module.Define(module.Spec{
		Name: "zarf_rollout_site", Version: version,
		Short: "Take one site through one step of a rollout",
		Description: `Part of the playbook airgap.zarf.rollout, and not meant for other playbooks. It previews a site's
stack, deploys it, soaks it, or takes the verdict of its gate.

Before a deploy, it notes in the cluster that the site is unproven. The site's last step removes that note. A step
that fails puts the site back as it was, unless zarf_rollout_rollback is false. Only a preview runs in check mode.`,
		Examples: `
- name: Ask whether a rollout has anything left to do on a site
  airgap.zarf.zarf_rollout_site:
    step: preview
    stack:
      folder: /srv/zarf
  register: site
`,
	}, func(ctx context.Context, task *module.Task, p *parameters, result *result) error {
		r := &run{task: task, params: p, modules: modules, found: &result.Findings}
		return r.takeStep(ctx)
	})
}

type parameters struct {
	Step      string         `param:"step,required" choices:"preview,deploy,soak,gate" doc:"What to do."`
	Stack     map[string]any `param:"stack,required" doc:"The parameters of zarf_stack, with the site's kubeconfig."`
	Variables map[string]any `param:"variables" doc:"The site's variables whose names start with zarf_rollout_."`
	Order     order          `param:"order" doc:"For the steps after the preview, the site's order from zarf_rollout_report."`
	Baseline  string         `param:"baseline" doc:"For a soak, the zarf.baseline of the deploy."`
	Elapsed   time.Duration  `param:"elapsed" doc:"For a soak, how much of it has passed since the wave was deployed."`
	Failure   string         `param:"failure" doc:"For a gate, why it failed. Unset, it has passed."`
}

type order struct{ rollout.Order }

// ParamType implements params.Unmarshaler.
func (*order) ParamType() string { return "dict" }

// UnmarshalParam implements params.Unmarshaler.
func (o *order) UnmarshalParam(value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, &o.Order)
}

type result struct {
	module.Report
	rollout.Findings
}

// run is one step.
type run struct {
	task     *module.Task
	params   *parameters
	settings rollout.Settings
	modules  Modules
	found    *rollout.Findings
	// stack is nil until zarf_stack has shown its plan.
	stack *Stack
	// unproven are the stack's entries in the cluster's note. isResumed says that a deploy found some there.
	unproven  []unproven
	isResumed bool
}

// noAnswer is how kube.Explain starts. A subtask's failure is only text.
const noAnswer = "the Kubernetes API cannot be reached"

func (r *run) takeStep(ctx context.Context) (err error) {
	if r.settings, err = rollout.ReadSettings(r.params.Variables); err != nil {
		return err
	}
	if r.task.CheckMode && r.params.Step != rollout.StepPreview {
		return fmt.Errorf("the step %s cannot be previewed; use step: preview in check mode", r.params.Step)
	}
	err = map[string]func(context.Context) error{
		rollout.StepPreview: r.preview, rollout.StepDeploy: r.deploy,
		rollout.StepSoak: r.soak, rollout.StepGate: r.gate,
	}[r.params.Step](ctx)
	r.found.Unproven = len(r.unproven) > 0
	r.found.Unreachable = err != nil && strings.Contains(err.Error(), noAnswer)
	if r.found.RolledBack {
		return fmt.Errorf("%w%s", err, rollout.BackAgain)
	}
	return err
}
