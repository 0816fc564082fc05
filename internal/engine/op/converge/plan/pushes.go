package plan

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
)

// Push is a step that sends the registry what it lacks of some components' images.
type Push struct {
	Images artifact.Images
	// Missing is nil where the registry is asked when the time comes.
	Missing *artifact.Missing
	// During names the component that waits for it, after its before actions. Without one, it comes before zarf starts.
	During string
	// Otherwise takes its place if a repository does not exist yet, which an earlier component may create.
	Otherwise []Push
}

// longestVariable is about the most that Linux passes to a process in one variable.
const longestVariable = 127 << 10

// canWait says that zarf can run the action with which a component waits. It gives every variable to every action.
func canWait(want *desired.Desired) bool {
	return !slices.ContainsFunc(slices.Collect(maps.Values(want.Variables)), func(v inputs.Variable) bool {
		return len(v.Value) > longestVariable
	})
}

func (p *Plan) planPushes(want *desired.Desired, seen *observed.Snapshot) {
	p.checkRepos(want, seen)
	images := seen.Preview.Images
	p.HasNoPush = images.AreThere
	for i, batch := range want.ImageBatches(want.Named(p.Deploy...)) {
		push, first := Push{Images: observed.ToPush(batch.Components...)}, batch.Components[0].Name
		if i == 0 {
			push.Missing = images.Missing
		}
		switch last := batch.Components[len(batch.Components)-1].Name; {
		case !canWait(want):
		// An earlier component may bring the registry up.
		case batch.AfterActions, images.Err != nil && first != p.Deploy[0]:
			push.During = first
		case last != p.Deploy[0]:
			for _, component := range batch.Components {
				push.Otherwise = append(push.Otherwise, Push{
					Images: observed.ToPush(component), During: component.Name,
				})
			}
		}
		p.Pushes = append(p.Pushes, push)
	}
	if images.Missing != nil {
		p.warnAll(images.Missing.Warnings())
	}
	switch {
	case images.Err == nil, want.Supply.State != nil: // An earlier init of the stack sees to the registry.
	case !errors.Is(images.Err, artifact.ErrUnreachable) && p.Pushes[0].During == "":
		p.refuseAs(stackitem.ForNow, images.Err)
	case want.CheckMode:
		p.warn("unless an earlier task or component sees to it, this task will fail: %v", images.Err)
	}
}

func (p *Plan) checkRoom(seen *observed.Snapshot) {
	size := func(bytes int64) string { return humanize.Bytes(uint64(max(0, bytes))) }
	if room := seen.Preview.Tmpdir; room != nil && room.Need > room.Free {
		p.refuseAs(stackitem.ForNow, fmt.Errorf("no space left in %s for this deploy: "+
			"zarf needs %s to unpack the package, and %s is free; "+
			"free space there, or set tmpdir to a folder with more",
			room.Folder, size(room.Need), size(room.Free)))
	}
	p.refuseAs(stackitem.ForNow, seen.Preview.Images.Room.Err())
}
