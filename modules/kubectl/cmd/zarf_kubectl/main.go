// Command zarf_kubectl is the program of the module airgap.zarf.zarf_kubectl.
package main

import (
	"github.com/zarf-ansible/zarf-ansible/modules/kubectl"
	"github.com/zarf-ansible/zarf-ansible/shared/entry"
)

func main() {
	entry.Main(kubectl.Modules()...)
}
