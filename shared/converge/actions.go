package converge

import (
	"slices"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
)

// commands lists the actions that run a command when a deploy of the component succeeds. Waits only read.
func commands(component v1alpha1.ZarfComponent) []v1alpha1.ZarfComponentAction {
	actions := component.Actions.OnDeploy
	return slices.DeleteFunc(slices.Concat(actions.Before, actions.After, actions.OnSuccess),
		func(action v1alpha1.ZarfComponentAction) bool { return action.Wait != nil })
}

// isOpaque says that a deploy of the component has effects that cannot be observed.
func isOpaque(component v1alpha1.ZarfComponent) bool {
	return len(commands(component)) > 0 || len(component.DataInjections) > 0
}

// setsInputs says that the component's actions set variables or values, which later components then read.
func setsInputs(component v1alpha1.ZarfComponent) bool {
	return slices.ContainsFunc(commands(component), func(action v1alpha1.ZarfComponentAction) bool {
		return len(action.SetVariables) > 0 || len(action.SetValues) > 0
	})
}

// setsSecrets says that the component's actions set a variable that is sensitive, by their own word or the package's.
func setsSecrets(pkg v1alpha1.ZarfPackage, component v1alpha1.ZarfComponent) bool {
	for _, action := range slices.Concat(commands(component), component.Actions.OnDeploy.OnFailure) {
		for _, set := range action.SetVariables {
			declared := func(variable v1alpha1.InteractiveVariable) bool {
				return variable.Name == set.Name && variable.Sensitive
			}
			if set.Sensitive || slices.ContainsFunc(pkg.Variables, declared) {
				return true
			}
		}
	}
	return false
}
