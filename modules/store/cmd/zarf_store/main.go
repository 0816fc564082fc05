// Command zarf_store is the Ansible module airgap.zarf.zarf_store.
package main

import (
	"github.com/zarf-ansible/zarf-ansible/modules/store"
	"github.com/zarf-ansible/zarf-ansible/shared/entry"
)

func main() {
	entry.Main(store.Modules()...)
}
