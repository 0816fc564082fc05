package converge

import (
	"github.com/zarf-ansible/zarf-ansible/shared/converge/inputs"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/desired"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/observed"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/plan"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/render"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// describeOutputs masks them itself, since the task may ask to see them. pending lists the components yet to deploy.
func (r *Result) describeOutputs(task *module.Task, want *desired.Desired, seen *observed.Snapshot, pending []string) {
	known, unknown := plan.Outputs(want, seen, pending)
	r.Outputs, r.OutputsUnknown = map[string]string{}, unknown
	for _, name := range unknown {
		r.Outputs[name] = render.ActionMarker(name)
	}
	for name, output := range known {
		isSecret := output.Sensitive || want.IsSecretOutput(name, output.Value) || inputs.HasAddressPassword(output.Value) || task.Secrets.Contains(output.Value)
		if r.Outputs[name] = output.Value; isSecret && !want.Params.IncludeCredentials {
			r.Outputs[name] = redact.Placeholder
		}
	}
}
