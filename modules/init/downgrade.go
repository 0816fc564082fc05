package zarfinit

import (
	"context"
	"fmt"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/extension"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// observeDowngrade returns the refusal that any deploy would meet. It reads every record, since the newer init package
// may have another name. One that cannot be read may be that package's.
func (r *request) observeDowngrade(ctx context.Context, cluster extension.Cluster) error {
	if cluster.Client == nil || cluster.State == nil || r.given.Force {
		return nil
	}
	records, err := record.List(ctx, cluster.Client.Zarf)
	if err != nil {
		return fmt.Errorf("cannot tell whether a newer zarf initialised this cluster: "+
			"%w. To deploy all the same, set force: true", err)
	}
	return downgradeRefusal(records)
}

func downgradeRefusal(records []state.DeployedPackage) error {
	for i := range records {
		if version, isNewer := record.ByNewerZarf(&records[i]); isNewer && records[i].Data.IsInitConfig() {
			return fmt.Errorf("zarf %s initialised this cluster, with the package %s, "+
				"and deploying with this module's zarf %s would downgrade it; "+
				"use that zarf or upgrade the collection, or set force: true to downgrade",
				version, records[i].Name, module.ZarfVersion)
		}
	}
	return nil
}
