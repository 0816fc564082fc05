// Command zarf_package_deploy is the Ansible module of that name.
package main

import (
	"github.com/zarf-ansible/zarf-ansible/modules/deploy"
	"github.com/zarf-ansible/zarf-ansible/shared/entry"
)

func main() {
	entry.Main(deploy.Modules()...)
}
