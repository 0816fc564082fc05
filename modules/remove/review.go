package remove

import (
	"context"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/drift"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/ownership"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/removing"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/stacked"
)

// review tells the task's stack what the plan is, and refuses one that goes beyond what the stack is bound to.
func (r *removal) review(stack *stacked.Context, seen *observed, p plan) error {
	summary, identity, recorded := &stack.Summary, "", ""
	if record := seen.main().Record; record != nil {
		summary.DeployedVersion, summary.IsInit, recorded = record.Data.Metadata.Version, record.Data.IsInitConfig(), record.Digest
	}
	summary.Deployed = p.Changes() || len(p.remaining) > 0 || recorded != ""
	if summary.Planned = p.Refusal == nil; !summary.Planned || !stack.IsStacked {
		return nil
	}
	if r.pkg != nil {
		identity = r.pkg.Identity
	}
	changes := removing.Changes(p.deletions)
	inputs, err := stacked.Hash(r.subject, r.values, r.params.Force)
	if err != nil {
		return err
	}
	if summary.Fingerprint.Sum, err = stacked.Hash(seen.clusterID, identity, recorded, inputs, p.Reasons, stacked.Found(changes)); err != nil {
		return err
	}
	summary.Scope, summary.Supply = stacked.ScopeOf(identity, inputs, p.Reasons, changes), stacked.Supply{Changes: changes}
	if p.Changes() && len(p.remaining) == 0 {
		summary.Supply.Removed = []receipt.Subject{r.subject}
	}
	return stack.Bound.Allows(summary.Scope)
}

// deepen leaves out the objects that earlier items of a stack will have deleted, which then keep no CRD from going,
// and those that they will have taken over.
func deepen(ctx context.Context, seen *observed, p plan) (*observed, error) {
	seen, err := observeObjects(ctx, seen, p)
	if err != nil {
		return seen, err
	}
	gone, taken := map[kube.Ref]bool{}, map[kube.Ref]bool{}
	for _, change := range stacked.From(ctx).Supply.Changes {
		gone[change.Ref], taken[change.Ref] = change.Action == drift.Delete, change.Action == drift.Update
	}
	for ref, object := range seen.objects.Live {
		object.Dependents = slices.DeleteFunc(object.Dependents, func(d ownership.Dependent) bool { return gone[d.Ref] })
		if seen.objects.Live[ref] = object; gone[ref] || taken[ref] {
			delete(seen.objects.Live, ref)
		}
	}
	return seen, nil
}
