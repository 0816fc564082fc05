package inputs

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

const maskedCure = "if it comes from another task's result, set include_credentials: true and no_log: true on that task"

// RefuseMasked keeps the mask from being deployed in a secret's place, which a diff would show as a rotation.
// Where the input is no secret, asterisks may be meant, and only get a warning.
func (s Sensitive) RefuseMasked(
	task *module.Task, pkg v1alpha1.ZarfPackage, variables Variables, values map[string]any, overrides ChartOverrides,
) error {
	var problems []error
	check := func(input string, tree map[string]any, paths []string) {
		secrets := slices.Concat(redact.Find(tree, paths), redact.AddressPasswords(tree))
		switch {
		case slices.Contains(secrets, redact.Placeholder):
			problems = append(problems,
				fmt.Errorf("%s has the mask %s in the place of a secret; %s", input, redact.Placeholder, maskedCure))
		case slices.Contains(redact.Find(tree, []string{""}), redact.Placeholder):
			task.Warn("%s has the value %s, which is how a secret is masked; %s", input, redact.Placeholder, maskedCure)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		var paths []string
		if s.lists(name) || slices.ContainsFunc(pkg.Variables, func(v v1alpha1.InteractiveVariable) bool {
			return v.Name == name && v.Sensitive
		}) {
			paths = []string{""}
		}
		check("variable "+name, map[string]any{name: variables[name]}, paths)
	}
	check("values or set_values", values, s.Paths())
	for _, component := range slices.Sorted(maps.Keys(overrides)) {
		for _, chart := range slices.Sorted(maps.Keys(overrides[component])) {
			check("chart_overrides of "+chart, overrides[component][chart], s.ChartPaths(component, chart))
		}
	}
	return errors.Join(problems...)
}
