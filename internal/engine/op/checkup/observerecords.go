package checkup

import (
	"context"
	"slices"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
)

func (o *observer) readRecords(ctx context.Context) []state.DeployedPackage {
	records, err := record.List(ctx, o.client.Zarf)
	o.got("zarf's records of deployed packages", err)
	return records
}

// hasDeployed reports whether an init package's record has any of the components.
func (o *observer) hasDeployed(components ...string) bool {
	return slices.ContainsFunc(o.records(), func(deployed state.DeployedPackage) bool {
		return deployed.Data.IsInitConfig() && slices.ContainsFunc(components, func(name string) bool {
			return record.Component(&deployed, name) != nil
		})
	})
}

// component is one that a package has deployed.
type component struct {
	v1alpha1.ZarfComponent
	owner  string
	charts []state.InstalledChart
}

// airGappedComponents are those that rely on zarf's registry and git server.
func (o *observer) airGappedComponents() (components []component) {
	for _, deployed := range o.records() {
		if deployed.GetPackageConnectivity() == state.PackageConnectivityConnected {
			continue
		}
		for _, recorded := range deployed.DeployedComponents {
			if definition := record.Definition(&deployed, recorded.Name); definition != nil {
				components = append(components, component{*definition, deployed.Name, recorded.InstalledCharts})
			}
		}
	}
	return components
}
