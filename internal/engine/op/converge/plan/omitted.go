package plan

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// checkOmittedSecrets refuses a deploy that would empty a secret because the task no longer gives it.
// zarf remembers no variable, and in a masked diff the loss looks like a rotation.
func checkOmittedSecrets(want *desired.Desired, seen *observed.Snapshot, deploy []string) error {
	var problems []error
	for _, variable := range want.Definition.Variables {
		if _, given := want.Params.SetVariables[variable.Name]; given ||
			variable.Default != "" || !want.IsSensitive(variable) {
			continue
		}
		for _, component := range want.Named(deploy...) {
			if setsVariable(component.CommandsBefore(), variable.Name) {
				break
			}
			if uses(seen, component, variable.Name) && mayHaveHad(seen, component, variable) {
				problems = append(problems, omitted(want, component, variable.Name))
				break
			}
			if setsVariable(component.CommandsAfter(), variable.Name) {
				break
			}
		}
	}
	return errors.Join(problems...)
}

func setsVariable(actions []v1alpha1.ZarfComponentAction, name string) bool {
	return slices.ContainsFunc(actions, func(action v1alpha1.ZarfComponentAction) bool {
		return slices.ContainsFunc(action.SetVariables, func(set v1alpha1.Variable) bool { return set.Name == name })
	})
}

// uses counts every command, since each gets all variables in its environment and may run any script.
func uses(seen *observed.Snapshot, component desired.Component, variable string) bool {
	return !seen.Rules.Components[component.Name].SkippedByZarf &&
		(len(component.Commands()) > 0 || seen.Components[component.Name].Reads.Variable(variable))
}

// mayHaveHad says that the component's last deploy had a value for the variable, or that this cannot be ruled out.
func mayHaveHad(seen *observed.Snapshot, component desired.Component, variable v1alpha1.InteractiveVariable) bool {
	input := desired.VariablePrefix + variable.Name
	for _, key := range seen.ReceiptKeys(component) {
		if have := seen.Receipt(key.Key); have != nil && len(have.Inputs) > 0 {
			return have.Inputs[input] != "" && !have.HasInput(input, "")
		}
	}
	// With no receipt to go by, a name that only sounds secret is too little to refuse on.
	declared := func(earlier v1alpha1.InteractiveVariable) bool { return earlier.Name == variable.Name }
	return variable.Sensitive && record.Component(seen.Record, component.Name) != nil &&
		slices.ContainsFunc(seen.Record.Data.Variables, declared)
}

func omitted(want *desired.Desired, component desired.Component, name string) error {
	hint := ""
	for _, given := range slices.Sorted(maps.Keys(want.Params.SetVariables)) {
		declared := slices.ContainsFunc(want.Definition.Variables, func(v v1alpha1.InteractiveVariable) bool {
			return v.Name == given
		})
		if !declared && params.DidYouMean(given, []string{name}) != "" {
			hint = fmt.Sprintf(" The task sets %s, which the package does not declare: is that a misspelling?", given)
		}
	}
	return fmt.Errorf(
		"the sensitive variable %s is not set and has no default, so deploying component %s again would empty it.%s "+
			"Set %[1]s in set_variables, to \"\" if it is meant to be empty", name, component.Name, hint)
}
