package plan

import (
	"fmt"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
)

// keepHostFiles plans a copy of each file that zarf would replace, and that is not as a deploy left it.
func (p *Plan) keepHostFiles(want *desired.Desired, seen *observed.Snapshot) {
	if !want.Params.KeepData {
		return
	}
	type content struct{ path, sum string }
	// Both what a deploy wrote and what has a copy can be had again.
	safe := map[content]bool{}
	for _, have := range seen.Receipts.Receipts {
		for _, file := range have.Files {
			safe[content{file.Path, file.SHA256}] = file.Mode.IsRegular()
		}
	}
	isAtRisk := func(file drift.File) bool { return !safe[content{file.Path, file.SHA256}] }
	for _, name := range p.Deploy {
		for _, found := range seen.Preview.Components[name].Occupants {
			switch {
			case found.Mode.IsRegular() && !isAtRisk(found.File):
			case found.Denied != nil && want.CheckMode:
				p.warn("a real run as this user would fail: %v", found.Denied)
			case found.Denied != nil:
				p.refuse(inComponent(name, found.Denied))
			case found.Mode.IsDir() && slices.ContainsFunc(found.Inside, isAtRisk):
				p.refuse(fmt.Errorf("component %s makes a link at %s, which would delete the folder there with all "+
					"that is in it; move the folder away, or set keep_data: false to give it up", name, found.Path))
			case !found.Mode.IsDir():
				safe[content{found.Path, found.SHA256}] = true
				p.keepingFiles = append(p.keepingFiles, keepFileStep(name, found))
			}
		}
	}
	const named = 10
	for _, step := range p.keepingFiles[:min(named, len(p.keepingFiles))] {
		found, _ := step.Work.(drift.Occupant)
		p.warn("%s is not as a deploy left it, so a copy is kept as %s; delete that if you do not need it",
			found.Path, found.KeepAs)
	}
	if len(p.keepingFiles) > named {
		p.warn("copies of more files are kept likewise, %d in all; zarf.steps lists them", len(p.keepingFiles))
	}
}

func keepFileStep(component string, found drift.Occupant) flow.Step {
	return flow.Step{Kind: flow.KeepFile, Component: component, Targets: []string{"file " + found.KeepAs}, Work: found}
}
