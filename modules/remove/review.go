package remove

import (
	"context"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

// review tells the task's stack what the plan is, and refuses one that goes beyond what the stack is bound to.
func (r *removal) review(stack *stackitem.Context, seen *observed, p plan) error {
	summary, identity, recorded := &stack.Summary, "", ""
	if record := seen.main().Record; record != nil {
		summary.DeployedVersion = record.Data.Metadata.Version
		summary.IsInit = record.Data.IsInitConfig()
		recorded = record.Digest
	}
	summary.Deployed = p.Changes() || len(p.remaining) > 0 || recorded != ""
	summary.Planned = p.Refusal == nil
	summary.Offer.Drops = p.removal.Dropped()
	if !summary.Planned {
		summary.Fault = stackitem.UnlessActedOn
	}
	if !summary.Planned || !stack.IsStacked {
		return nil
	}
	if r.pkg != nil {
		identity = r.pkg.Identity
	}
	inputs, err := stackitem.Hash(r.subject, r.values, r.params.Force, r.params.KeepData)
	if err != nil {
		return err
	}
	outline, err := stackitem.Outline(p.Steps)
	if err != nil {
		return err
	}
	summary.Fingerprint.Sum, err = stackitem.Hash(seen.clusterID, identity, recorded, inputs, outline)
	if err != nil {
		return err
	}
	summary.Steps = p.Steps
	summary.Kept = p.kept
	summary.Scope = stackitem.ScopeOf(identity, inputs, p.Steps)
	summary.Supply = stackitem.Supply{Changes: p.Steps.Changes()}
	if p.Changes() && len(p.remaining) == 0 {
		summary.Supply.Removed = []receipt.Subject{r.subject}
	}
	return stack.Bound.Allows(summary.Scope)
}

// deepen reads the objects of the releases that a plan uninstalls, as the earlier items of a stack will leave them.
func deepen(ctx context.Context, seen *observed, p plan) (*observed, error) {
	objects, err := ownership.ObserveUninstalls(ctx, seen.main().Client, p.uninstalls())
	if err != nil {
		return seen, err
	}
	earlier := stackitem.From(ctx).Supply.Changes
	seen.objects = new(objects.After(earlier, nil))
	seen.taken = map[kube.Ref]bool{}
	for _, change := range earlier {
		seen.taken[change.Ref] = change.Action == drift.Update
	}
	return seen, nil
}
