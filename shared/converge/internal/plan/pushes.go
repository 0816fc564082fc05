package plan

import (
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/artifact"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/desired"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/observed"
)

// Push is a step that sends the registry what it lacks of some components' images.
type Push struct {
	Images artifact.Images
	// Missing is nil where the registry is asked when the time comes.
	Missing *artifact.Missing
	// During names the component that waits for it, after its before actions. Without one, it comes before zarf starts.
	During string
}

func (p *Plan) planPushes(want *desired.Desired, seen *observed.Snapshot) {
	images := seen.Preview.Images
	for i, batch := range want.ImageBatches(want.Named(p.Deploy...)) {
		push, first := Push{Images: observed.ToPush(batch.Components...)}, batch.Components[0].Name
		// An earlier component may be what brings the registry up.
		if batch.AfterActions || (images.Err != nil && first != p.Deploy[0]) {
			push.During = first
		} else if i == 0 {
			push.Missing = images.Missing
		}
		p.Pushes = append(p.Pushes, push)
	}
	switch {
	case images.Err == nil:
	case !errors.Is(images.Err, artifact.ErrUnreachable) && p.Pushes[0].During == "":
		p.refuse(images.Err)
	case want.CheckMode:
		p.warn("unless an earlier task or component sees to it, this task will fail: %v", images.Err)
	}
}

func (p *Plan) checkRoom(seen *observed.Snapshot) {
	size := func(bytes int64) string { return humanize.Bytes(uint64(max(0, bytes))) }
	if room := seen.Preview.Tmpdir; room != nil && room.Need > room.Free {
		p.refuse(fmt.Errorf("zarf needs %s more in %s to unpack the package, and %s is free; free space there, or set tmpdir to a folder with more",
			size(room.Need), room.Folder, size(room.Free)))
	}
	if room := seen.Preview.Images.Room; room != nil && room.Need > room.Free {
		p.refuse(fmt.Errorf("the package's new layers need %s in zarf's registry, and its volume has %s free; "+
			"enlarge the claim by running zarf_init with a larger REGISTRY_PVC_SIZE in set_variables", size(room.Need), size(room.Free)))
	}
}
