// Command zarf_support_bundle is the Ansible module airgap.zarf.zarf_support_bundle.
package main

import (
	"github.com/zarf-ansible/zarf-ansible/modules/support"
	"github.com/zarf-ansible/zarf-ansible/shared/entry"
)

func main() {
	entry.Main(support.Modules()...)
}
