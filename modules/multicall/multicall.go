// Package multicall gathers every module into one binary, for small transfer media.
package multicall

import (
	"slices"

	"github.com/zarf-ansible/zarf-ansible/modules/deploy"
	"github.com/zarf-ansible/zarf-ansible/modules/info"
	zarfinit "github.com/zarf-ansible/zarf-ansible/modules/init"
	"github.com/zarf-ansible/zarf-ansible/modules/kubectl"
	"github.com/zarf-ansible/zarf-ansible/modules/mirror"
	"github.com/zarf-ansible/zarf-ansible/modules/publish"
	"github.com/zarf-ansible/zarf-ansible/modules/pull"
	"github.com/zarf-ansible/zarf-ansible/modules/registryprune"
	"github.com/zarf-ansible/zarf-ansible/modules/remove"
	"github.com/zarf-ansible/zarf-ansible/modules/rollback"
	"github.com/zarf-ansible/zarf-ansible/modules/sbom"
	"github.com/zarf-ansible/zarf-ansible/modules/shipment"
	"github.com/zarf-ansible/zarf-ansible/modules/stack"
	"github.com/zarf-ansible/zarf-ansible/modules/stackrollback"
	"github.com/zarf-ansible/zarf-ansible/modules/store"
	"github.com/zarf-ansible/zarf-ansible/modules/support"
	"github.com/zarf-ansible/zarf-ansible/modules/updatecreds"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Modules is the dispatch table.
func Modules() []module.Module {
	return slices.Concat(
		zarfinit.Modules(),
		deploy.Modules(),
		remove.Modules(),
		rollback.Modules(),
		pull.Modules(),
		publish.Modules(),
		shipment.Modules(),
		store.Modules(),
		sbom.Modules(),
		support.Modules(),
		mirror.Modules(),
		registryprune.Modules(),
		updatecreds.Modules(),
		kubectl.Modules(),
		stack.Modules(),
		stackrollback.Modules(),
		info.Modules(),
	)
}
