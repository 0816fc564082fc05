// Package removing is the one removal, which zarf_package_remove, a prune and the undo of a deploy all plan.
package removing

import (
	"context"
	"slices"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"
	"github.com/zarf-dev/zarf/src/pkg/template"
	"github.com/zarf-dev/zarf/src/pkg/value"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/placeholders"
)

// Anchor is a definition that needs a cluster and is never deployed. Selected beside a host-side component, it makes
// zarf work on the real record. Otherwise zarf invents one, and deletes the record of that name with no namespace
// override.
var Anchor = v1alpha1.ZarfComponent{Name: "zarf-ansible-anchor", Images: []string{"none"}}

// Actions lists those that run when a removal of the component succeeds.
func Actions(c v1alpha1.ZarfComponent) []v1alpha1.ZarfComponentAction {
	actions := c.Actions.OnRemove
	return slices.Concat(actions.Before, actions.After, actions.OnSuccess)
}

// RunsCommands says that a removal of the component has effects that cannot be observed. Waits only read.
func RunsCommands(c v1alpha1.ZarfComponent) bool {
	return slices.ContainsFunc(Actions(c), func(action v1alpha1.ZarfComponentAction) bool { return action.Wait == nil })
}

// RenderActions returns the error on which zarf would stop as it fills in the templates of a
// component's removal actions.
func RenderActions(ctx context.Context, c v1alpha1.ZarfComponent, values value.Values, zarfState *state.State) error {
	for _, action := range Actions(c) {
		objects, err := template.NewObjects(values.DeepCopy()).WithConstants(nil).WithVariables(nil).
			WithState(template.StateAccess{State: zarfState, AccessKeys: c.StateAccess})
		if text := placeholders.ActionTemplate(action); err == nil && text != "" {
			_, err = template.Apply(ctx, text, objects)
		}
		// What an action sets, the later ones may read.
		if err != nil || len(action.SetValues)+len(action.SetVariables) > 0 {
			return err
		}
	}
	return nil
}
