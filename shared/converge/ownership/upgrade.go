package ownership

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
)

// UpgradePlan says which objects a deploy must keep Helm from deleting.
type UpgradePlan struct {
	Protections []Protection
	// Stale are the protections of an earlier run that nothing needs any more.
	Stale    []Protection
	Warnings []string
	Refusal  error
}

// Everything is among a protection's Until if the whole deploy must have succeeded, its last actions included.
const Everything = "*"

// Protection is the temporary keep policy on one object.
type Protection struct {
	Ref kube.Ref
	// For is the release that is to have the object, if that is known.
	For string
	// Adopts says that For takes it over in this run.
	Adopts bool
	// Until lists the releases that must have been deployed before the policy can go.
	Until []string
	// KeepPolicy says that a new manifest sets a policy too, which must outlast ours.
	KeepPolicy bool
	// DroppedBy is set if the object is protected only because a release that could not be fully rendered may take it,
	// or because the run may be undone. If neither happens, it is deleted in this release's stead.
	DroppedBy string
}

// Keeps reports whether an object survives though its release drops it.
func (p UpgradePlan) Keeps(ref kube.Ref) bool {
	return slices.ContainsFunc(p.Protections, func(kept Protection) bool { return kept.Ref == ref && kept.DroppedBy == "" })
}

// PlanUpgrade decides which objects to protect through a deploy's installs and upgrades.
func PlanUpgrade(observed Observed, takeOwnership bool) UpgradePlan {
	u := indexUpgrades(observed)
	var plan UpgradePlan
	var problems []error
	var moves, lost []string
	byName := func(a, b kube.Ref) int {
		return cmp.Or(cmp.Compare(a.String(), b.String()), cmp.Compare(a.Group, b.Group))
	}
	for _, ref := range slices.SortedFunc(maps.Keys(observed.Live), byName) {
		protection, warning := u.protection(ref)
		switch live := observed.Live[ref]; {
		case live.Keep:
		case len(protection.Until) > 0:
			plan.Protections = append(plan.Protections, protection)
			if warning != "" {
				plan.Warnings = append(plan.Warnings, warning)
			}
		case live.Protected:
			plan.Stale = append(plan.Stale, protection)
		}
		if move := u.move(ref); move != "" && !takeOwnership {
			moves = append(moves, move)
		}
		// Helm would take it back without asking, and could then delete it as its own.
		if live := observed.Live[ref]; live.HeldElsewhere && len(u.holders[ref]) > len(u.adopters[ref]) && !takeOwnership {
			lost = append(lost, fmt.Sprintf("%s, now of %s", ref, live.Owner))
		}
	}
	if len(moves) > 0 {
		problems = append(problems, fmt.Errorf("this build moves objects between Helm releases: %s. "+
			"Set take_ownership: true, which moves them without deleting them", summary(moves)))
	}
	if len(lost) > 0 {
		problems = append(problems, fmt.Errorf("the package holds objects that another Helm release has taken over: %s. "+
			"Deploy a build without them, which leaves them in place, or set take_ownership: true to take them back", summary(lost)))
	}
	for _, operation := range observed.Operations {
		problems = append(problems, observed.hookConflicts(operation, u.going)...)
	}
	plan.Refusal = errors.Join(problems...)
	return plan
}

func summary(items []string) string {
	const shown = 10
	if len(items) > shown {
		items = append(items[:shown:shown], fmt.Sprintf("and %d more", len(items)-shown))
	}
	return strings.Join(items, "; ")
}

// upgrades indexes the operations by object. Each map lists releases in the order in which they deploy.
type upgrades struct {
	Observed
	// droppers would delete the object, and mayDrop might: they are unrendered, or hold it in a failed revision.
	droppers, mayDrop map[kube.Ref][]string
	// holders have it in their new manifest. adopters do too, and not in their stored one.
	holders, adopters map[kube.Ref][]string
	// rollbacks are the adopters that would delete it if they failed.
	rollbacks      map[kube.Ref][]string
	policies, crds sets.Set[kube.Ref]
	// kinds are those of the new manifests, as kind.group.
	kinds sets.Set[string]
	// unrendered may take objects that we do not know of.
	unrendered []string
}

func indexUpgrades(observed Observed) upgrades {
	u := upgrades{Observed: observed, policies: sets.New[kube.Ref](), crds: sets.New[kube.Ref](), kinds: sets.New[string]()}
	for _, index := range []*map[kube.Ref][]string{&u.droppers, &u.mayDrop, &u.holders, &u.adopters, &u.rollbacks} {
		*index = map[kube.Ref][]string{}
	}
	for _, operation := range observed.Operations {
		add := func(index map[kube.Ref][]string, refs sets.Set[kube.Ref]) {
			for ref := range refs {
				index[ref] = append(index[ref], operation.Release)
			}
		}
		stored, next := sets.New(operation.Stored...), sets.New(operation.Next...)
		if operation.Unrendered {
			add(u.mayDrop, stored)
		} else {
			add(u.droppers, stored.Difference(next))
		}
		if operation.Unrendered || operation.Incomplete {
			u.unrendered = append(u.unrendered, operation.Release)
		}
		add(u.mayDrop, sets.New(operation.Failed...).Difference(stored))
		add(u.holders, next)
		add(u.adopters, next.Difference(stored))
		if operation.Installed {
			add(u.rollbacks, next.Difference(stored))
		}
		u.policies.Insert(operation.Policies...)
		u.crds.Insert(operation.CRDs...)
		for ref := range next {
			u.kinds.Insert(ref.Kind + "." + ref.Group)
		}
	}
	return u
}

// going says that the object's own release deletes it in this run.
func (u upgrades) going(d Dependent) bool {
	return slices.Contains(u.droppers[d.Ref], d.Owner) && len(u.holders[d.Ref]) == 0 && !u.Live[d.Ref].Keep
}

// protection has no Until if the object needs none.
func (u upgrades) protection(ref kube.Ref) (protection Protection, warning string) {
	live := u.Live[ref]
	protection = Protection{Ref: ref, Until: slices.Clone(u.rollbacks[ref]), KeepPolicy: u.policies.Has(ref)}
	deleters := slices.Concat(u.droppers[ref], u.mayDrop[ref])
	if holders := u.holders[ref]; len(holders) > 0 {
		protection.For = holders[len(holders)-1]
		protection.Adopts = slices.Contains(u.adopters[ref], protection.For)
		if len(deleters) > 0 {
			protection.Until = slices.Concat(deleters, holders)
		}
		return protection, ""
	}
	for _, release := range deleters {
		if why := u.reasonToKeep(ref, release); why != "" {
			protection.For, protection.Until = live.otherOwner(release), deleters
			if len(u.droppers[ref]) > 0 && !live.Spared {
				warning = stays(ref, why)
			}
			return protection, warning
		}
		if slices.ContainsFunc(u.unrendered, func(other string) bool { return other != release }) {
			protection.DroppedBy, protection.Until = release, slices.Concat(deleters, u.unrendered)
		}
		stores := func(operation Operation) bool {
			return operation.Release == release && slices.Contains(operation.Stored, ref)
		}
		if u.Reversible && HoldsData(ref) && slices.ContainsFunc(u.Operations, stores) {
			protection.DroppedBy, protection.Until = release, []string{Everything}
		}
	}
	return protection, ""
}

// reasonToKeep says why a release must not delete an object that no new manifest holds, or nothing.
func (u upgrades) reasonToKeep(ref kube.Ref, release string) string {
	live := u.Live[ref]
	switch owner := live.otherOwner(release); {
	case owner != "" && !u.going(Dependent{ref, owner}):
		return ownedBy(owner)
	case isNamespace(ref):
		return namespacesStay
	case live.Spared:
		return "it is spared"
	case u.crds.Has(ref), isCRD(ref) && u.kinds.Has(live.Defines):
		return "the package still uses it"
	}
	return live.neededBy(u.going)
}

// move describes an object that one release drops and another must take over, which Helm does only when told to.
func (u upgrades) move(ref kube.Ref) string {
	owner := u.Live[ref].Owner
	if i := slices.IndexFunc(u.adopters[ref], func(release string) bool { return release != owner }); i >= 0 && slices.Contains(u.droppers[ref], owner) {
		return fmt.Sprintf("%s from %s to %s", ref, owner, u.adopters[ref][i])
	}
	return ""
}
