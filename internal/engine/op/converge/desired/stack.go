package desired

import (
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
)

// scaffolding is the part of an init that is never deployed again for its own sake.
var scaffolding = []string{"zarf-injector", "zarf-seed-registry"}

// asks is stackitem.Summary.Asks.
func (d *Desired) asks() (map[string]string, error) {
	asks := map[string]string{}
	for _, component := range d.Components {
		if d.IsInit() && slices.Contains(scaffolding, component.Name) {
			continue
		}
		sum, err := stackitem.Hash(d.Identity, component.Releases, d.Inputs(component, false))
		if err != nil {
			return nil, err
		}
		asks[component.Name] = sum
	}
	return asks, nil
}

// assumeBase has a preview take a differential package for whole, if an earlier item is to push its base's images.
func (d *Desired) assumeBase() {
	base := stackitem.Version{Package: d.Subject.Package, Version: d.Definition.Build.DifferentialPackageVersion}
	if slices.Contains(d.Supply.Deployed, base) {
		d.Definition.Build.Differential = false
	}
}
