// Command zarf_package_pull is the Ansible module airgap.zarf.zarf_package_pull.
package main

import (
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfmain"
	_ "github.com/zarf-ansible/zarf-ansible/modules/pull/cmd/zarf_package_pull/worker"
	"github.com/zarf-ansible/zarf-ansible/shared/entry"
)

func main() {
	entry.Run(zarfmain.Run)
}
