package desired

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// Sets reports whether an action gives the variable a value when a deploy of the component succeeds.
func (c Component) Sets(variable string) bool {
	return slices.Contains(c.setVariables(), variable)
}

func (c Component) setVariables() (names []string) {
	for _, action := range c.Commands() {
		for _, set := range action.SetVariables {
			names = append(names, set.Name)
		}
	}
	return names
}

// IsSecretOutput reports whether a variable is secret by its name, or by the word of the task,
// the package or any action.
func (d *Desired) IsSecretOutput(name, value string) bool {
	mentions := []v1alpha1.Variable{{Name: name}}
	for _, variable := range d.Definition.Variables {
		mentions = append(mentions, variable.Variable)
	}
	for _, component := range d.Components {
		for _, action := range component.Commands() {
			mentions = append(mentions, action.SetVariables...)
		}
	}
	return slices.ContainsFunc(mentions, func(variable v1alpha1.Variable) bool {
		return variable.Name == name &&
			d.Params.Sensitive().Covers(v1alpha1.SetVariable{Variable: variable, Value: value})
	})
}

// resolveOutputs refuses a name to which the selected components would never give a value.
func (d *Desired) resolveOutputs() error {
	var known []string
	for _, variable := range d.Definition.Variables {
		known = append(known, variable.Name)
	}
	for _, component := range d.Components {
		known = append(known, component.setVariables()...)
	}
	if d.Params.Bundled != nil { // A bundle's package may export any variable that it is given.
		known = slices.AppendSeq(known, maps.Keys(d.Variables))
	}
	known = slices.Compact(slices.Sorted(slices.Values(known)))
	var problems []error
	for _, given := range d.Params.Outputs {
		name := strings.ToUpper(strings.TrimSpace(given))
		setter := slices.IndexFunc(d.Definition.Components, func(c v1alpha1.ZarfComponent) bool {
			return Component{ZarfComponent: c}.Sets(name)
		})
		switch {
		case slices.Contains(d.Outputs, name):
		case slices.Contains(known, name):
			d.Outputs = append(d.Outputs, name)
		case setter >= 0:
			problems = append(problems,
				fmt.Errorf("outputs: only component %s sets %s, and the task does not select it; add it to components",
					d.Definition.Components[setter].Name, name))
		default:
			problems = append(problems, fmt.Errorf("outputs: the package neither declares nor sets a variable %s; %s",
				name, params.Suggest(name, known)))
		}
	}
	return errors.Join(problems...)
}
