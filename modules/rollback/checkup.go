package rollback

import (
	"context"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/checkup"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/restore"
)

// checkZarfFirst refuses a rollback whose pods a broken agent would not let start.
func (r *rollback) checkZarfFirst(ctx context.Context, seen *observed, p *restore.Plan) error {
	if p.Refusal != nil || len(p.Rollbacks) == 0 {
		return nil
	}
	work := checkup.Work{Pulls: len(seen.request.Point.Images) > 0}
	for _, release := range p.Rollbacks {
		operation := checkup.Operation{Release: release.Target, Event: "rollback"}
		if release.Report != nil {
			operation.Changes = release.Report.Changes
		}
		work.Releases = append(work.Releases, operation)
	}
	return checkup.Gate(ctx, r.task, r.store.Client, []checkup.Work{work})
}
