package observed

import (
	"context"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
)

// PullLogins returns a new judge of pull Secrets, which tries them on the task's first image.
func (o *Access) PullLogins() *drift.PullLogins {
	logins := &drift.PullLogins{Task: o.Task, Client: o.Client, Options: o.Desired.Params.Options}
	for _, component := range o.Desired.Components {
		if images := component.GetImages(); len(images) > 0 && !o.Desired.Connected {
			logins.Image = images[0]
			break
		}
	}
	return logins
}

// reader is Artifacts for a check that pushes nothing, and so needs no push login that still works.
func (o *Observer) reader(ctx context.Context, s *Snapshot, logins *drift.PullLogins) (_ *artifact.Checker, err error) {
	readable := Snapshot{State: s.State}
	if logins.Image != "" || o.Desired.Definition.Build.Differential {
		readable.State, err = logins.ForReading(ctx, s.State)
	}
	return o.Artifacts(&readable), err
}
