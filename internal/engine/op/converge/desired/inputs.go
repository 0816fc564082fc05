package desired

import (
	"encoding/json"
	"strconv"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"k8s.io/utils/ptr"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
)

// The names of the inputs in a receipt, or how they start. Package reads has those from zarf's state.
const (
	ValuesInput     = "values"
	VariablePrefix  = "variable "
	OverridesPrefix = "chart_overrides of "
	// ContentInput is for all that a build holds for the component, and ReadValuesInput for the values that it reads.
	ContentInput    = "content"
	ReadValuesInput = "values that it reads"
	// RevisionPrefix is for a Helm release whose exact revision a receipt vouches for.
	RevisionPrefix = "revision of "
	// OriginPrefix is for where a variable that has a default got its value. It is no reason to deploy.
	OriginPrefix = "origin of variable "
)

// FromDefault is the origin of a variable that the task left out, or set to its default.
const FromDefault = "default"

// Inputs lists what a component's receipt must match, beside the package and zarf's state.
func (d *Desired) Inputs(component Component, onHost bool) map[string]string {
	given := map[string]string{ValuesInput: d.ValuesJSON, "connected": strconv.FormatBool(d.Connected)}
	for name := range d.Variables {
		given[VariablePrefix+name] = d.VariableInput(name)
	}
	for chart, values := range d.ChartOverrides[component.Name] {
		given[OverridesPrefix+chart] = jsonText(values)
	}
	if onHost && len(component.Files) > 0 {
		given["the folder that its files go to"] = component.FileBases
	}
	return given
}

// VariableInput is the text that stands for a variable in a receipt.
func (d *Desired) VariableInput(name string) string {
	variable := d.Variables[name]
	if variable.IsFile {
		// Templates get only the content, so the same content in a new temporary file is no change.
		return "content " + variable.FileHash
	}
	return variable.Value
}

// Origins are the inputs that say which of the variables with a default the task gave.
func (d *Desired) Origins() map[string]string {
	origins := map[string]string{}
	for _, variable := range d.Definition.Variables {
		if variable.Default == "" {
			continue
		}
		origins[OriginPrefix+variable.Name] = FromDefault
		if given, isGiven := d.Params.SetVariables[variable.Name]; isGiven && given != variable.Default {
			origins[OriginPrefix+variable.Name] = "task"
		}
	}
	return origins
}

// hashInputs leaves out what only says how to get there, such as a timeout or the package's path.
func (d *Desired) hashInputs(settings any) (string, error) {
	given := map[string]map[string]string{}
	for _, component := range d.Components {
		given[component.Name] = d.Inputs(component, true)
	}
	p := d.Params
	switches := []bool{
		p.Force, ptr.Deref(p.ForceConflicts, false), ptr.Deref(p.TakeOwnership, false),
		p.UpgradeCRDs, p.RecoverPending, p.KeepData,
	}
	return stackitem.Hash(d.Subject, given, switches, settings)
}

// HasInputs reports whether there is any variable or value, which a deploy by hand could have been given otherwise.
func (d *Desired) HasInputs() bool {
	return len(d.Variables) > 0 || len(d.Values) > 0
}

// jsonText cannot fail on a part of the values, since Resolve has encoded them whole.
func jsonText(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// IsSensitive reports whether one of the package's variables is a secret.
func (d *Desired) IsSensitive(variable v1alpha1.InteractiveVariable) bool {
	return d.Params.Sensitive().MayBeSecret(variable.Variable)
}
