package zarfcli

import (
	"github.com/zarf-dev/zarf/src/config"

	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// zarf's own build sets its version with linker flags. Left unset, it would skip packages' version requirements.
func init() {
	config.CLIVersion = module.ZarfVersion
}
