package plan

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// checkOmittedSecrets refuses a deploy that would empty a secret, or put its default back, because the task no longer
// gives it. zarf remembers no variable, and in a masked diff the loss looks like a rotation.
func checkOmittedSecrets(want *desired.Desired, seen *observed.Snapshot, deploy []string) error {
	var problems []error
	sensitive := seen.Sensitive(want)
	for _, variable := range slices.Concat(want.Definition.Variables, undeclared(want, seen, deploy)) {
		// A default such as false shows that CREATE_SECRET is a switch.
		isSecret := sensitive.MayBeSecret(variable.Variable) && (variable.Default == "" ||
			sensitive.Covers(v1alpha1.SetVariable{Variable: variable.Variable, Value: variable.Default}))
		if _, given := want.Params.SetVariables[variable.Name]; given || !isSecret {
			continue
		}
		for _, component := range want.Named(deploy...) {
			if setsVariable(component.CommandsBefore(), variable.Name) {
				break
			}
			if uses(seen, component, variable.Name) && mayHaveHad(want, seen, component, variable) {
				problems = append(problems, omitted(want, component, variable))
				break
			}
			if setsVariable(component.CommandsAfter(), variable.Name) {
				break
			}
		}
	}
	return errors.Join(problems...)
}

// undeclared lists the variables that the components read by name, and that the package does not declare.
func undeclared(want *desired.Desired, seen *observed.Snapshot, deploy []string) []v1alpha1.InteractiveVariable {
	var found []v1alpha1.InteractiveVariable
	var names []string
	for _, component := range deploy {
		names = append(names, seen.Components[component].Reads.VariableNames()...)
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if declaration(want.Definition, name) == nil {
			found = append(found, v1alpha1.InteractiveVariable{Variable: v1alpha1.Variable{Name: name}})
		}
	}
	return found
}

func declaration(definition v1alpha1.ZarfPackage, name string) *v1alpha1.InteractiveVariable {
	for _, variable := range definition.Variables {
		if variable.Name == name {
			return &variable
		}
	}
	return nil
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

// mayHaveHad says that the component's last deploy had a value for the variable that this one would lose,
// or that this cannot be ruled out.
func mayHaveHad(
	want *desired.Desired, seen *observed.Snapshot, component desired.Component, variable v1alpha1.InteractiveVariable,
) bool {
	var earlier *v1alpha1.InteractiveVariable
	if seen.Record != nil {
		earlier = declaration(seen.Record.Data, variable.Name)
	}
	for _, key := range seen.ReceiptKeys(component) {
		have := seen.Receipt(key.Key)
		if have == nil || len(have.Inputs) == 0 {
			continue
		}
		if wasGiven(want, have, variable, earlier) {
			return true
		}
		if !isOvertaken(have, seen.Releases(component.Name)) {
			return false
		}
	}
	// With no receipt to go by, a name that only sounds secret is too little to refuse on.
	if !variable.Sensitive || record.Component(seen.Record, component.Name) == nil || earlier == nil {
		return false
	}
	// A rollback restores a record that holds no secret default.
	return variable.Default == "" || !hadDefault(seen, cmp.Or(earlier.Default, variable.Default), variable.Default)
}

// wasGiven says that a receipt's deploy had a value for the variable that this one would lose.
func wasGiven(
	want *desired.Desired, have *receipt.Receipt, variable v1alpha1.InteractiveVariable,
	earlier *v1alpha1.InteractiveVariable,
) bool {
	input, origin := desired.VariablePrefix+variable.Name, desired.OriginPrefix+variable.Name
	switch {
	case have.Inputs[input] == "", have.HasInput(input, ""), have.HasInput(input, want.VariableInput(variable.Name)):
		return false
	case variable.Default == "":
		return true
	// A package is free to change a default that no task has replaced.
	case have.Inputs[origin] != "":
		return !have.HasInput(origin, desired.FromDefault)
	default:
		return earlier == nil || !have.HasInput(input, earlier.Default)
	}
}

// isOvertaken says that someone else has deployed one of the component's releases since the receipt was written.
// Under a void receipt, the newer revision may be that of our own failed deploy.
func isOvertaken(have *receipt.Receipt, releases []observed.Release) bool {
	return !have.Void && slices.ContainsFunc(releases, func(release observed.Release) bool {
		hash, isListed := have.Releases[release.String()]
		return isListed && release.Latest != nil && hash != release.Hash
	})
}

func omitted(want *desired.Desired, component desired.Component, variable v1alpha1.InteractiveVariable) error {
	name, hint := variable.Name, ""
	for _, given := range slices.Sorted(maps.Keys(want.Params.SetVariables)) {
		if declaration(want.Definition, given) == nil && params.DidYouMean(given, []string{name}) != "" {
			hint = fmt.Sprintf(" The task sets %s, which the package does not declare: is that a misspelling?", given)
		}
	}
	if variable.Default != "" {
		return fmt.Errorf("the sensitive variable %s is not set, so deploying component %s again would put the "+
			"package's default in place of what it may have been given.%s Set %[1]s in set_variables, "+
			"to the default in the package's zarf.yaml if that is meant", name, component.Name, hint)
	}
	return fmt.Errorf(
		"the sensitive variable %s is not set and has no default, so deploying component %s again would empty it.%s "+
			"Set %[1]s in set_variables, to \"\" if it is meant to be empty", name, component.Name, hint)
}
