package outcome

import (
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/deployoptions"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// learnOutputs also makes secrets of what the actions set, so that an output which is built from one is sensitive too.
func (out *Outcome) learnOutputs(o *observed.Access, reply deployoptions.Reply) {
	o.Task.Secrets.AddUnlessWord(redact.Find(reply.Values, o.Desired.Params.Sensitive().Paths())...)
	for name, variable := range reply.Variables {
		if o.Desired.IsSecretOutput(name, variable.Value) && variable.Value != o.Desired.Variables[name].Value {
			o.Task.Secrets.Add(variable.Value)
		}
	}
	out.Outputs = map[string]store.Output{}
	for name, variable := range reply.Variables {
		out.Outputs[name] = store.Output{
			Value:     variable.Value,
			Sensitive: o.Desired.IsSecretOutput(name, variable.Value) || o.Task.Secrets.Contains(variable.Value),
		}
	}
}
