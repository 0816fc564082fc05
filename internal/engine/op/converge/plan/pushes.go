package plan

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
)

// Push is a step that sends the registry what it lacks of some components' images.
type Push struct {
	// Images are there, with their tags, once the step is taken.
	Images artifact.Images
	// Ahead are later components, whose layers it starts to upload. Each has a push of its own that sets its tags.
	Ahead []v1alpha1.ZarfComponent
	// Missing covers both. It is nil where the registry is asked when the time comes.
	Missing *artifact.Missing
	// During names the component that waits for it, after its before actions. Without one, it comes before zarf starts.
	During string
	// WasStarted says that an earlier push has its component among those Ahead.
	WasStarted bool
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
		// An earlier component may bring the registry up.
		if canWait(want) && (batch.AfterActions || images.Err != nil && first != p.Deploy[0]) {
			push.During = first
		}
		if p.mayOverlap(want, seen, batch) {
			p.Pushes = append(p.Pushes, push.inTurns(p.Deploy[0])...)
		} else {
			p.Pushes = append(p.Pushes, push)
		}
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

// mayOverlap says that each component of a batch can wait for its own images, and needs no later one's.
func (p *Plan) mayOverlap(want *desired.Desired, seen *observed.Snapshot, batch desired.ImageBatch) bool {
	// A package with no action of its own has never had to fit its variables into one's environment.
	if len(fmt.Sprint(want.Variables, want.Definition.Constants)) > longestVariable {
		return false
	}
	var later []string
	for _, component := range slices.Backward(want.Named(p.Deploy...)) {
		own := component.GetImages()
		later = slices.DeleteFunc(later, func(image string) bool { return slices.Contains(own, image) })
		if artifact.RunAny(seen.Preview.Components[component.Name].Rendered(), later) {
			return false
		}
		if slices.ContainsFunc(batch.Components, func(c desired.Component) bool { return c.Name == component.Name }) {
			later = append(later, own...)
		}
	}
	return true
}

// inTurns leaves a push only the images of the component that comes next, and gives each other component a push.
func (whole Push) inTurns(firstToDeploy string) []Push {
	head, next := whole, cmp.Or(whole.During, firstToDeploy)
	head.Images.Components = nil
	var later []Push
	for _, component := range whole.Images.Components {
		switch {
		case component.Name == next:
			head.Images.Components = []v1alpha1.ZarfComponent{component}
		case whole.Missing == nil || whole.Missing.Concerns(component.Name):
			own := artifact.Images{Components: []v1alpha1.ZarfComponent{component}, Tags: whole.Images.Tags}
			head.Ahead = append(head.Ahead, component)
			later = append(later, Push{Images: own, During: component.Name, WasStarted: true})
		}
	}
	if len(later) == 0 {
		return []Push{whole}
	}
	return append([]Push{head}, later...)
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
