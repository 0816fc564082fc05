// Command zarf_stack_rollback is the Ansible module of that name.
package main

import (
	"github.com/zarf-ansible/zarf-ansible/modules/stackrollback"
	"github.com/zarf-ansible/zarf-ansible/shared/entry"
)

func main() {
	entry.Main(stackrollback.Modules()...)
}
