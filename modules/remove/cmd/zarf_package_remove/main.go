// Command zarf_package_remove is the Ansible module of that name.
package main

import (
	"github.com/zarf-ansible/zarf-ansible/modules/remove"
	"github.com/zarf-ansible/zarf-ansible/shared/entry"
)

func main() {
	entry.Main(remove.Modules()...)
}
