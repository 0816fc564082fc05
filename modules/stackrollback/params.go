package stackrollback

import (
	"errors"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/rollingback"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
)

type parameters struct {
	rollingback.Params

	Name     string `param:"name,required" doc:"The stack's name, as its zarf_stack task has it."`
	ToLabel  string `param:"to_label" doc:"Return to the last run with this label that succeeded. Put it in quotes, or YAML reads 1.10 as 1.1."`
	ToNumber *int   `param:"to_number" doc:"Return to the run with this number in the history. 0 is the time before the stack's first run, so all that the stack has added goes."`

	PlanDigest stackitem.PlanDigest `param:"plan_digest,nonempty" doc:"The zarf.planDigest of an earlier run of this task, usually one with --check. The task then applies exactly that plan, or fails before any write. With nothing left to do it is ok."`
}

// Validate implements params.Validator.
func (p *parameters) Validate() []error {
	problems := p.IgnoreDrift.Validate()
	p.Name = strings.TrimSpace(p.Name)
	p.ToLabel = strings.TrimSpace(p.ToLabel)
	if (p.ToLabel == "") == (p.ToNumber == nil) {
		problems = append(problems,
			errors.New("set exactly one of to_label and to_number; zarf_stack_info shows them in the stack's history"))
	}
	return problems
}
