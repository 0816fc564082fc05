// Command zarf_init is the Ansible module of that name.
package main

import (
	zarfinit "github.com/zarf-ansible/zarf-ansible/modules/init"
	"github.com/zarf-ansible/zarf-ansible/shared/entry"
)

func main() {
	entry.Main(zarfinit.Modules()...)
}
