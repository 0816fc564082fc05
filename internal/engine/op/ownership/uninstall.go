package ownership

import (
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// UninstallPlan says what becomes of the objects of the releases that a removal uninstalls.
type UninstallPlan struct {
	// Deleted lists, by release, the live objects that go. Each is listed once.
	Deleted map[string][]kube.Ref
	// Kept lists, by release, the live objects that outlive it.
	Kept     map[string][]kube.Ref
	Data     Data
	Warnings []string
	Refusal  error
}

// PlanUninstall decides which objects outlive their releases.
func PlanUninstall(observed Observed, rules Rules) UninstallPlan {
	plan := UninstallPlan{Deleted: map[string][]kube.Ref{}, Kept: map[string][]kube.Ref{}}
	held := map[string]sets.Set[kube.Ref]{}
	for _, operation := range observed.Operations {
		held[operation.Release] = sets.New(operation.Stored...)
	}
	going := func(d Dependent) bool {
		return held[d.Owner] != nil && !observed.Live[d.Ref].Spared && rules.Gives[d.Ref] == ""
	}
	fates := newFates(observed, rules)
	var problems []error
	for _, operation := range observed.Operations {
		problems = append(problems, observed.hookConflicts(operation, going)...)
		release := operation.Release
		for _, ref := range operation.Stored {
			live, exists := observed.Live[ref]
			if !exists {
				continue
			}
			why := live.neededBy(going)
			for _, owner := range []string{live.KeptFor, live.Owner} {
				if owner != "" && held[owner] == nil {
					why = ownedBy(owner)
				}
			}
			if isNamespace(ref) {
				why = namespacesStay
			}
			goesWithOwner := live.Owner != release && held[live.Owner].Has(ref)
			switch {
			case slices.Contains(operation.Policies, ref), live.Keep, goesWithOwner, rules.Gives[ref] != "":
				plan.Kept[release] = append(plan.Kept[release], ref)
			case why != "":
				plan.Kept[release] = append(plan.Kept[release], ref)
				plan.Warnings = append(plan.Warnings, stays(ref, why))
			case live.Spared:
				plan.Kept[release] = append(plan.Kept[release], ref)
			case rules.KeepData && HoldsData(ref):
				plan.Kept[release] = append(plan.Kept[release], ref)
				fates.keep(ref, true)
			case fates.goes[ref] == "":
				fates.goes[ref] = release
				plan.Deleted[release] = append(plan.Deleted[release], ref)
			}
		}
	}
	plan.Data = fates.guard()
	plan.Warnings = append(plan.Warnings, plan.Data.Warnings...)
	plan.Refusal = errors.Join(append(problems, plan.Data.Refusal)...)
	return plan
}
