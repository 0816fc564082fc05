// Command zarf_update_creds is the Ansible module of that name.
package main

import (
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfmain"
	_ "github.com/zarf-ansible/zarf-ansible/modules/updatecreds/cmd/zarf_update_creds/worker"
	"github.com/zarf-ansible/zarf-ansible/shared/entry"
)

func main() {
	entry.Run(zarfmain.Run)
}
