// Command zarf_registry_prune is the Ansible module airgap.zarf.zarf_registry_prune.
package main

import (
	"github.com/zarf-ansible/zarf-ansible/modules/registryprune"
	"github.com/zarf-ansible/zarf-ansible/shared/entry"
)

func main() {
	entry.Main(registryprune.Modules()...)
}
