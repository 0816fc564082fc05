package plan

import (
	"maps"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/placeholders"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

// ChangedInputs names, for the history, the inputs that differ from what the components were last deployed with.
// Unlike the reasons, it also looks when the package itself has changed.
func ChangedInputs(want *desired.Desired, seen *observed.Snapshot, deploy []string) (names []string) {
	for _, component := range want.Named(deploy...) {
		for _, key := range seen.ReceiptKeys(component) {
			if have := seen.Receipt(key.Key); have != nil && have.Inputs[desired.ValuesInput] != "" {
				names = append(names, changedInputs(want, component.Name,
					Inputs(want, seen, component, key), placeholders.StateInputs(seen.NextState()), have)...)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func changedInputs(
	want *desired.Desired, component string, given, fromState map[string]string, have *receipt.Receipt,
) (names []string) {
	for name, value := range given {
		var keys []string
		switch {
		case have.HasInput(name, value):
			continue
		case name == desired.ValuesInput:
			keys = keysThatChanged(want.ValueKeys(), have, have.HasInput(name, "{}"))
		case strings.HasPrefix(name, desired.OverridesPrefix):
			keys = keysThatChanged(want.OverrideKeys(component, strings.TrimPrefix(name, desired.OverridesPrefix)),
				have, have.Inputs[name] == "")
		}
		names = append(names, keys...)
		if len(keys) == 0 {
			names = append(names, name)
		}
	}
	for name := range maps.Keys(have.Inputs) {
		_, stillGiven := given[name]
		value, isState := fromState[name]
		if (isState && !have.HasInput(name, value)) ||
			(!stillGiven &&
				(strings.HasPrefix(name, desired.VariablePrefix) || strings.HasPrefix(name, desired.OverridesPrefix))) {
			names = append(names, name)
		}
	}
	return names
}
