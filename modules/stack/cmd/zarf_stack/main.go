// Command zarf_stack is the Ansible module of that name.
package main

import (
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfmain"
	_ "github.com/zarf-ansible/zarf-ansible/modules/stack/cmd/zarf_stack/worker"
	"github.com/zarf-ansible/zarf-ansible/shared/entry"
)

func main() {
	entry.Run(zarfmain.Run)
}
