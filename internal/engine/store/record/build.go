package record

import (
	"slices"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// OfBuild returns a copy of a record, which may be nil, as zarf would leave it after a deploy of the build's components
// that changed no release. The other components keep their definitions.
func OfBuild(deployed *state.DeployedPackage, build v1alpha1.ZarfPackage, digest string) *state.DeployedPackage {
	if deployed == nil {
		return nil
	}
	renewed := *deployed
	renewed.Data = build
	renewed.Data.Components = slices.Clone(deployed.Data.Components)
	for _, component := range build.Components {
		if definition := Definition(&renewed, component.Name); definition != nil {
			*definition = component
		}
	}
	if deployed.Digest != digest {
		renewed.Digest, renewed.CLIVersion = digest, module.ZarfVersion
		renewed.Generation++
	}
	return &renewed
}
