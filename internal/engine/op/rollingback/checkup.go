package rollingback

import (
	"cmp"
	"context"
	"errors"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/checkup"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/restore"
)

// explainRegistry names the cause and the cure if it is zarf's own registry that does not answer.
func (o *Operation) explainRegistry(ctx context.Context, err error) error {
	if !errors.Is(err, artifact.ErrUnreachable) {
		return err
	}
	return cmp.Or(checkup.Gate(ctx, o.Task, o.Store.Client, []checkup.Work{{Pushes: true}}), err)
}

// CheckZarf refuses a rollback whose pods a broken agent would not let start.
func (o *Operation) CheckZarf(ctx context.Context, seen *Observed, p *restore.Plan) error {
	if p.Refusal != nil || len(p.Rollbacks) == 0 {
		return nil //nolint:nilerr // The driver reports a refusal.
	}
	work := checkup.Work{Pulls: len(seen.point().Images) > 0}
	for _, release := range p.Rollbacks {
		operation := checkup.Operation{Release: release.Target, Event: "rollback"}
		if release.Report != nil {
			operation.Changes = release.Report.Changes
		}
		work.Releases = append(work.Releases, operation)
	}
	return checkup.Gate(ctx, o.Task, o.Store.Client, []checkup.Work{work})
}
