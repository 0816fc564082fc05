// Command zarf_package_mirror_resources is the Ansible module airgap.zarf.zarf_package_mirror_resources.
package main

import (
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfmain"
	_ "github.com/zarf-ansible/zarf-ansible/modules/mirror/cmd/zarf_package_mirror_resources/worker"
	"github.com/zarf-ansible/zarf-ansible/shared/entry"
)

func main() {
	entry.Run(zarfmain.Run)
}
