package converge

import (
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/render"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/plan"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// describeOutputs masks them itself, since the task may ask to see them, and returns them unmasked.
// pending lists the components yet to deploy.
func (r *Result) describeOutputs(
	task *module.Task, want *desired.Desired, seen *observed.Snapshot, pending []string,
) map[string]stackitem.Output {
	known, unknown := plan.Outputs(want, seen, pending)
	outputs := map[string]stackitem.Output{}
	for _, name := range unknown {
		outputs[name] = stackitem.Output{
			Value:     render.ActionMarker(name),
			Sensitive: want.IsSecretOutput(name, render.ActionMarker(name)), Unknown: true,
		}
	}
	for name, output := range known {
		isSecret := output.Sensitive || want.IsSecretOutput(name, output.Value) ||
			slices.Contains(seen.Sensitive(want).Variables, name) ||
			inputs.HasAddressPassword(output.Value) || task.Secrets.Contains(output.Value)
		outputs[name] = stackitem.Output{
			Value: output.Value, Sensitive: isSecret,
			Unknown: slices.Contains(want.Pending, name) && render.HasMarker(output.Value),
		}
	}
	r.Outputs = map[string]string{}
	r.OutputsUnknown = slices.DeleteFunc(slices.Clone(want.Outputs), func(name string) bool {
		return !outputs[name].Unknown
	})
	for name, output := range outputs {
		r.Outputs[name] = output.Value
		if output.Sensitive && !output.Unknown && !want.Params.IncludeCredentials {
			r.Outputs[name] = redact.Placeholder
		}
	}
	return outputs
}
