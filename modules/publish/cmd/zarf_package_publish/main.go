// Command zarf_package_publish is the Ansible module airgap.zarf.zarf_package_publish.
package main

import (
	"github.com/zarf-ansible/zarf-ansible/modules/publish"
	"github.com/zarf-ansible/zarf-ansible/shared/entry"
)

func main() {
	entry.Main(publish.Modules()...)
}
