// Command zarf_package_pull is the Ansible module airgap.zarf.zarf_package_pull.
package main

import (
	"github.com/zarf-ansible/zarf-ansible/modules/pull"
	"github.com/zarf-ansible/zarf-ansible/shared/entry"
)

func main() {
	entry.Main(pull.Modules()...)
}
