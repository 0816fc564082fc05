package plan

import (
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
)

// planMends asks an init what it repairs beside its deploy.
func (p *Plan) planMends(_ *desired.Desired, seen *observed.Snapshot) {
	if seen.Rules.Mender == nil {
		return
	}
	rendered := map[string][]*kube.Release{}
	for _, name := range p.Deploy {
		rendered[name] = seen.Preview.Components[name].Rendered()
	}
	p.Mends = seen.Rules.Mender.Mend(p.Deploy, rendered)
}
