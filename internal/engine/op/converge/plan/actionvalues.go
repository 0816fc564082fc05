package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/pkg/value"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/placeholders"
)

// checkActionValues fails, as zarf does before it deploys, on a templated action that reads a value which neither the
// task, the package nor an earlier action sets. Rendering finds the same fault in manifests and files.
func checkActionValues(components []desired.Component, values value.Values) error {
	var set []string
	var problems []error
	for _, component := range components {
		actions := component.Actions.OnDeploy
		for _, action := range slices.Concat(actions.Before, actions.After, actions.OnSuccess, actions.OnFailure) {
			required, err := placeholders.RequiredValues(action)
			if err != nil {
				problems = append(problems, inComponent(component.Name,
					fmt.Errorf("an action is not a valid template; correct the package: %w", err)))
			}
			for _, path := range required {
				isSet := slices.ContainsFunc(set, func(key string) bool { return strings.HasPrefix(path+".", key) })
				if _, err := values.Extract(value.Path(path)); err != nil && !isSet {
					problems = append(problems, fmt.Errorf("an action of component %s reads .Values%s, "+
						"which is not set; give it in values or set_values",
						component.Name, path))
				}
			}
			for _, setter := range action.SetValues {
				set = append(set, strings.TrimSuffix(setter.Key, ".")+".")
			}
		}
	}
	return errors.Join(problems...)
}
