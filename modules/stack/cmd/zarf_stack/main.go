// Command zarf_stack is the Ansible module of that name.
package main

import (
	"github.com/zarf-ansible/zarf-ansible/modules/stack"
	"github.com/zarf-ansible/zarf-ansible/shared/entry"
)

func main() {
	entry.Main(stack.Modules()...)
}
