package definitionedit

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
)

const (
	// checksDescription names the action that waits for the health checks.
	checksDescription = zarfcli.OwnAction + "runs the health checks"
	// checksPrefix starts the variable of that action that holds them, and has the format's number.
	checksPrefix = "ZARF_ANSIBLE_CHECKS_1="
)

// alwaysHealthy stands in where only its checks make a component need the cluster.
var alwaysHealthy = v1alpha1.NamespacedObjectKindReference{APIVersion: "v1", Kind: "Namespace", Name: "default"}

// HideChecks returns the component with a shell command, if there is one, in place of its health checks.
// zarf's own pass a Job that has merely started.
func HideChecks(component v1alpha1.ZarfComponent, await string) v1alpha1.ZarfComponent {
	if await == "" {
		return component
	}
	text, _ := json.Marshal(component.HealthChecks) // Text cannot fail.
	action := awaiting(checksDescription, await)
	action.Env = []string{checksPrefix + string(text)}
	component.Actions.OnDeploy.After = append(slices.Clip(component.Actions.OnDeploy.After), action)
	component.HealthChecks = nil
	if !component.RequiresCluster() {
		component.HealthChecks = append(component.HealthChecks, alwaysHealthy)
	}
	return component
}

func restoreChecks(component *v1alpha1.ZarfComponent) bool {
	after := &component.Actions.OnDeploy.After
	last := len(*after) - 1
	if last < 0 || len((*after)[last].Env) != 1 {
		return false
	}
	var checks []v1alpha1.NamespacedObjectKindReference
	text, isHidden := strings.CutPrefix((*after)[last].Env[0], checksPrefix)
	if !isHidden || json.Unmarshal([]byte(text), &checks) != nil {
		return false
	}
	component.HealthChecks = checks
	*after = append([]v1alpha1.ZarfComponentAction(nil), (*after)[:last]...)
	return true
}
