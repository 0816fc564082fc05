package remove

import (
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/imagelist"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// steps run zarf once for each component: it logs nothing by which to tell how far a removal got.
func (p *plan) steps(have inventory, asked request) flow.Sequence {
	stored := []string{"the receipts on this host"}
	var steps flow.Sequence
	if have.hasCluster {
		stored = slices.Concat(store.Secrets(asked.subject), history.Secrets(asked.subject))
		steps = append(steps, flow.Step{Kind: flow.NoteImages, Targets: imagelist.Secrets(asked.subject)})
	}
	if len(p.going) == 0 {
		if !have.hasRecord || len(p.remaining) > 0 {
			return nil
		}
		reason := module.Reason{Reason: "record", Detail: "zarf's record of the package is left, with no component"}
		return append(steps, flow.Step{Kind: flow.Record, Targets: stored, Reasons: []module.Reason{reason}})
	}
	owed := ownership.LiftingSteps(have.holds)
	for place, going := range p.going {
		// A release that two components share went with the first.
		releases := releasesOf(p.going[:place+1]...)[len(releasesOf(p.going[:place]...)):]
		record := flow.Step{Kind: flow.Record, Targets: stored, Work: place, Needs: []string{string(flow.Begin)}}
		parts := flow.Sequence{{Kind: flow.Begin, Targets: stored, Work: place, CleanUp: flow.Sequence{record}}}
		if len(owed)+len(releases) > 0 {
			parts = slices.Concat(parts, owed, p.removal.Guards(releases...))
		}
		parts = append(parts, flow.Step{
			Kind: flow.Zarf, Work: place, Steps: p.removal.Uninstalls(going.Name, 0, releases...),
		})
		steps = append(steps, flow.Step{
			Kind: flow.Remove, Component: going.Name, Targets: []string{"component " + going.Name},
			Reasons: []module.Reason{going.reason}, Work: place, Steps: parts,
		})
		owed = nil
	}
	return steps
}
