// Command zarf_package_rollback is the Ansible module of that name.
package main

import (
	"github.com/zarf-ansible/zarf-ansible/modules/rollback"
	"github.com/zarf-ansible/zarf-ansible/shared/entry"
)

func main() {
	entry.Main(rollback.Modules()...)
}
