package plan

import (
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

// Marks is what a run stores because an input is now called secret. A removal or a rollback knows no input,
// so the receipts must learn of it at once, even if nothing deploys.
type Marks struct {
	// AreNew says that the receipts do not list them all yet.
	AreNew bool
	// Trace lists the converged components whose receipts have yet to say where those secrets went.
	Trace []string
}

func (p *Plan) planMarks(want *desired.Desired, seen *observed.Snapshot) {
	marks := seen.Marks(want)
	p.Marks.AreNew = len(seen.Receipts.Receipts) > 0 && !seen.Receipts.Marks.Covers(marks)
	for _, component := range want.Components {
		name := component.Name
		have, constraint := seen.Receipt(receipt.Key(name, "")), seen.Rules.Components[name]
		if have == nil || have.Void || len(have.Releases) == 0 || have.Marks.Covers(marks) ||
			slices.Contains(p.Deploy, name) || constraint.SkippedByZarf || constraint.OnlyWhenNeeded {
			continue
		}
		p.Marks.Trace = append(p.Marks.Trace, name)
		if !want.CheckMode && seen.Components[name].Candidates == nil {
			p.Request.Candidates = append(p.Request.Candidates, name)
		}
	}
	p.Bookkeeping = p.Bookkeeping || p.Marks.AreNew || len(p.Marks.Trace) > 0
}
