package restore

import (
	"context"
	"fmt"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
)

// Taken is an object that was there before a failed deploy, which gave it to another release.
type Taken struct {
	Ref kube.Ref
	// By is that release, as it was rendered. From is the Key of the one whose marks it bore, if any.
	By   *kube.Release
	From string
}

// givingBackSteps are for the objects whose earlier release is not rolled back, as that would put them right.
// Data that had no release keeps the marks by which a build takes it up.
func (p *Plan) givingBackSteps(undo *Undo, seen *Observed) (steps flow.Sequence) {
	if undo == nil {
		return nil
	}
	for _, taken := range undo.Taken {
		isOwner := func(release Release) bool { return release.Key() == taken.From }
		isRolledBack := slices.ContainsFunc(p.Rollbacks, isOwner)
		switch {
		case isRolledBack, !seen.wasWritten(taken.By.FullName()), taken.From == "" && ownership.HoldsData(taken.Ref):
		case taken.Ref.Kind == "CustomResourceDefinition":
			// Only its marks go back, since an earlier schema could drop fields.
			steps = append(steps, ownership.ReturningStep(taken.Ref, taken.By.Key(), taken.From))
		default:
			steps = append(steps, flow.Step{
				Kind: flow.HandOver, Targets: []string{taken.Ref.String()}, Work: taken, Independent: true,
			})
		}
	}
	return steps
}

// wasWritten says that the failed deploy got as far as this release.
func (o *Observed) wasWritten(name kube.ReleaseName) bool {
	isNew := func(latest *kube.Release) bool { return latest.FullName() == name }
	hasMoved := func(r Release) bool {
		return r.ReleaseName == name && r.Latest != nil && r.Latest.Revision != r.Revision
	}
	return slices.ContainsFunc(o.Installed, isNew) || slices.ContainsFunc(o.Releases, hasMoved)
}

// Apply makes the object what its earlier release says. One that had none loses Helm's marks.
func (t Taken) Apply(ctx context.Context, client *kube.Client) error {
	if err := t.giveBack(ctx, client); err != nil {
		return fmt.Errorf("taking %s back from Helm %s: %w", t.Ref, t.By, err)
	}
	return nil
}

func (t Taken) giveBack(ctx context.Context, client *kube.Client) error {
	taker, err := client.LastRelease(ctx, t.By.FullName())
	if err != nil || (taker != nil && taker.Find(t.Ref) != nil) {
		return err
	}
	live, err := client.Get(ctx, t.Ref)
	if live == nil || !slices.Contains([]string{t.By.Key(), t.From}, kube.OwnerOf(live)) {
		return err
	}
	if t.From == "" {
		return client.Unmark(ctx, t.Ref)
	}
	owner, err := client.LastRelease(ctx, kube.ParseReleaseKey(t.From))
	if owner == nil || owner.Find(t.Ref) == nil {
		return err
	}
	return drift.Reapply(ctx, client, t.Ref, t.By, owner)
}
