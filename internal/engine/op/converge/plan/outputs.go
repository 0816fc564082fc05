package plan

import (
	"maps"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
)

// Setter is the component whose actions have the last word on a variable, if any set it.
func Setter(want *desired.Desired, seen *observed.Snapshot, variable string) (desired.Component, bool) {
	for _, component := range slices.Backward(want.Components) {
		if constraint := seen.Rules.Components[component.Name]; component.Sets(variable) &&
			!constraint.SkippedByZarf && !constraint.OnlyWhenNeeded {
			return component, true
		}
	}
	return desired.Component{}, false
}

// OutputsKey is the key of the receipt that vouches for a component's outputs.
func OutputsKey(seen *observed.Snapshot, component desired.Component) string {
	return seen.ReceiptKeys(component)[0].Key
}

// Outputs returns the task's outputs as far as they are known, given the components that have yet to deploy.
// One that no action sets is the task's own value or the package's default, and needs no storing.
func Outputs(
	want *desired.Desired, seen *observed.Snapshot, pending []string,
) (known map[string]store.Output, unknown []string) {
	known = map[string]store.Output{}
	for _, name := range want.Outputs {
		setter, isSetByAction := Setter(want, seen, name)
		if !isSetByAction {
			known[name] = store.Output{Value: want.Variables[name].Value}
		} else if output, isStored := seen.Output(OutputsKey(seen, setter), name); isStored &&
			!slices.Contains(pending, setter.Name) {
			known[name] = output
		} else {
			unknown = append(unknown, name)
		}
	}
	return known, unknown
}

func missingOutputs(want *desired.Desired, seen *observed.Snapshot, component desired.Component) (causes []cause) {
	_, unknown := Outputs(want, seen, nil)
	for _, name := range unknown {
		if setter, _ := Setter(want, seen, name); setter.Name == component.Name {
			causes = append(causes,
				because(reasonOutput, "the output %s has not been stored, and only a deploy can tell it", name)...)
		}
	}
	return causes
}

// outputsToStore adds those that other tasks have asked for, which would otherwise cost each of them a deploy.
func outputsToStore(want *desired.Desired, seen *observed.Snapshot, deploy []string) map[string][]string {
	byComponent := map[string][]string{}
	for _, component := range want.Named(deploy...) {
		names := slices.AppendSeq(slices.Clone(want.Outputs), maps.Keys(seen.Outputs[OutputsKey(seen, component)]))
		for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
			if setter, isSet := Setter(want, seen, name); isSet && setter.Name == component.Name {
				byComponent[component.Name] = append(byComponent[component.Name], name)
			}
		}
	}
	return byComponent
}
