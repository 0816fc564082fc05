// Command zarf_package_sbom is the Ansible module airgap.zarf.zarf_package_sbom.
package main

import (
	"github.com/zarf-ansible/zarf-ansible/modules/sbom"
	"github.com/zarf-ansible/zarf-ansible/shared/entry"
)

func main() {
	entry.Main(sbom.Modules()...)
}
