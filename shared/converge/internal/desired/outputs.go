package desired

import (
	"errors"
	"fmt"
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

// Declared returns the package's own entry for a variable.
func (d *Desired) Declared(name string) (v1alpha1.Variable, bool) {
	for _, variable := range d.Definition.Variables {
		if variable.Name == name {
			return variable.Variable, true
		}
	}
	return v1alpha1.Variable{Name: name}, false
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
	known = slices.Compact(slices.Sorted(slices.Values(known)))
	var problems []error
	for _, given := range d.Params.Outputs {
		name := strings.ToUpper(strings.TrimSpace(given))
		setter := slices.IndexFunc(d.Definition.Components, func(c v1alpha1.ZarfComponent) bool { return Component{ZarfComponent: c}.Sets(name) })
		switch {
		case slices.Contains(d.Outputs, name):
		case slices.Contains(known, name):
			d.Outputs = append(d.Outputs, name)
		case setter >= 0:
			problems = append(problems, fmt.Errorf("outputs: only component %s sets %s, and the task does not select it; add it to components",
				d.Definition.Components[setter].Name, name))
		default:
			problems = append(problems, fmt.Errorf("outputs: the package neither declares nor sets a variable %s; %s", name, params.Suggest(name, known)))
		}
	}
	return errors.Join(problems...)
}
