package plan

import (
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
)

// Unrefused is a refused plan with the diff that it would have once that is put right, as after a conflict.
// It is nil unless every component has been rendered, since only a render says what the diff must mask.
func (p *Plan) Unrefused(want *desired.Desired, seen *observed.Snapshot) *Plan {
	if len(p.Deploy) == 0 || seen.Preview == nil || seen.Preview.Unusable != nil {
		return nil
	}
	for _, name := range p.Deploy {
		if prediction := seen.Preview.Components[name]; prediction == nil || prediction.Err != nil {
			return nil
		}
	}
	unrefused := *p
	unrefused.Steps = p.componentSteps(want, seen)
	unrefused.Diff = diffOf(want, seen, p.Deploy, unrefused.Steps)
	return &unrefused
}
