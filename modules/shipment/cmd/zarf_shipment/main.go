// Command zarf_shipment is the Ansible module airgap.zarf.zarf_shipment.
package main

import (
	"github.com/zarf-ansible/zarf-ansible/modules/shipment"
	"github.com/zarf-ansible/zarf-ansible/shared/entry"
)

func main() {
	entry.Main(shipment.Modules()...)
}
