// Command zarf_update_creds is the Ansible module of that name.
package main

import (
	"github.com/zarf-ansible/zarf-ansible/modules/updatecreds"
	"github.com/zarf-ansible/zarf-ansible/shared/entry"
)

func main() {
	entry.Main(updatecreds.Modules()...)
}
