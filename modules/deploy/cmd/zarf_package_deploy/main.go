// Command zarf_package_deploy is the Ansible module of that name.
package main

import (
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfmain"
	_ "github.com/zarf-ansible/zarf-ansible/modules/deploy/cmd/zarf_package_deploy/worker"
	"github.com/zarf-ansible/zarf-ansible/shared/entry"
)

func main() {
	entry.Run(zarfmain.Run)
}
