package converge

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/template"
	"github.com/zarf-dev/zarf/src/pkg/value"
)

// checkActionValues fails, as zarf does before it deploys, on a templated action that reads a value which neither the
// task, the package nor an earlier action sets. Rendering finds the same fault in manifests and files.
func checkActionValues(components []v1alpha1.ZarfComponent, values value.Values) error {
	var set []string
	var problems []error
	for _, component := range components {
		actions := component.Actions.OnDeploy
		for _, action := range slices.Concat(actions.Before, actions.After, actions.OnSuccess, actions.OnFailure) {
			read, err := valuesReadBy(action)
			problems = append(problems, inComponent(component.Name, err))
			for _, path := range read {
				isSet := slices.ContainsFunc(set, func(key string) bool { return strings.HasPrefix(path+".", key) })
				if _, err := values.Extract(value.Path(path)); err != nil && !isSet {
					problems = append(problems, fmt.Errorf("an action of component %s reads .Values%s, which is not set; give it in values or set_values",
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

func valuesReadBy(action v1alpha1.ZarfComponentAction) ([]string, error) {
	if !action.ShouldTemplate() {
		return nil, nil
	}
	texts := []string{action.Cmd}
	if wait := action.Wait; wait != nil && wait.Cluster != nil {
		texts = []string{wait.Cluster.Kind, wait.Cluster.Name, wait.Cluster.Namespace, wait.Cluster.Condition}
	} else if wait != nil && wait.Network != nil {
		texts = []string{wait.Network.Protocol, wait.Network.Address}
	}
	found, err := template.ReferencedKeys(strings.Join(texts, "\n"))
	if err != nil {
		return nil, fmt.Errorf("an action is not a valid template; correct the package: %w", err)
	}
	var paths []string
	for _, segments := range found.Values {
		paths = append(paths, "."+strings.Join(segments, "."))
	}
	return paths, nil
}
