package remove

import (
	"cmp"
	"fmt"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
)

// componentRefusal says why a component cannot be removed by this task.
func componentRefusal(have inventory, c component, force bool) error {
	switch {
	case !c.runsHere():
		return fmt.Errorf("component %s is for %s alone; remove it from such a host, or exclude it in components",
			c.Name, c.Only.LocalOS)
	case c.onHost && !c.defined && !force:
		return fmt.Errorf("component %s of %s is deployed on this host, and its removal actions are not on record; "+
			"set package to the package's file or address, or set force: true to forget it without running them",
			c.Name, have.name)
	case c.wrongCluster != nil:
		return c.wrongCluster
	case c.loss != nil:
		return c.loss
	case c.actionFault == nil:
		return nil
	}
	cure := "set package to the package's file or address, which brings its default values"
	if have.fromSource {
		cure = "set package to a build in which the action is corrected"
	}
	return fmt.Errorf("a removal action of component %s would fail: "+
		"%w\nGive what it reads in values or set_values, or %s", c.Name, c.actionFault, cure)
}

// versionRefusal is zarf's own, which would come only after the component had been marked as being removed.
func versionRefusal(have inventory) error {
	if err := cmp.Or(zarfcli.CheckVersion(have.name, have.requirements), have.unsupported); err != nil {
		return fmt.Errorf("%w, or set skip_version_check: true to remove it with this one", err)
	}
	return nil
}
