package outcome

import (
	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/observed"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/store"
)

// learnOutputs also makes secrets of what the actions set, so that an output which is built from one is sensitive too.
func (out *Outcome) learnOutputs(o *observed.Observer, variables map[string]v1alpha1.SetVariable) {
	sensitive := map[string]bool{}
	for name, variable := range variables {
		declared, _ := o.Desired.Declared(name)
		variable.Sensitive = variable.Sensitive || declared.Sensitive
		if sensitive[name] = o.Desired.Params.Sensitive().Covers(variable); sensitive[name] && variable.Value != o.Desired.Variables[name].Value {
			o.Task.Secrets.Add(variable.Value)
		}
	}
	out.Outputs = map[string]store.Output{}
	for name, variable := range variables {
		out.Outputs[name] = store.Output{Value: variable.Value, Sensitive: sensitive[name] || o.Task.Secrets.Contains(variable.Value)}
	}
}
