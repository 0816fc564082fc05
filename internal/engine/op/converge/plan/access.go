package plan

import (
	"fmt"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
)

// OfflineInput marks a receipt on the host that was written while the package's cluster did not answer.
const OfflineInput = "the cluster did not answer"

// checkUnreachable is for a task that selects only host-side components, of a package whose cluster does not answer.
// Their receipts are normally in that cluster, so what this host holds is no proof, and their absence is none either.
// With no receipt here they deploy, since such a component is often what starts the cluster.
func (p *Plan) checkUnreachable(want *desired.Desired, seen *observed.Snapshot) {
	if seen.Unreachable == nil {
		return
	}
	for _, have := range seen.Receipts.Receipts {
		if !have.Void && have.Inputs[OfflineInput] == "" && !want.Params.Force {
			p.refuseAs(stackitem.ForNow,
				fmt.Errorf(
					"this host's receipts of %s are from before it had this cluster, and the cluster's may be newer; "+
						"to deploy the host's components without it, set force: true: %w",
					want.Subject.Package, seen.Unreachable))
			return
		}
	}
	p.warn("the cluster cannot be reached, so only this host's receipts of %s were read: %v",
		want.Subject.Package, seen.Unreachable)
}

// checkRights only warns in check mode, whose user may be meant to have fewer rights than the one that deploys.
func (p *Plan) checkRights(want *desired.Desired, seen *observed.Snapshot) {
	if seen.Preview.Denied == nil {
		return
	}
	err := fmt.Errorf("zarf lists the nodes, and the pods of all namespaces, before it deploys: %w",
		seen.Preview.Denied)
	if want.CheckMode {
		p.warn("a real run as this user would fail, because %v", err)
	} else {
		p.refuseAs(stackitem.ForNow, err)
	}
}
