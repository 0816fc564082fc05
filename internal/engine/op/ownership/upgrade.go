package ownership

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/zarf-ansible/zarf-ansible/internal/base/phrase"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// UpgradePlan says which objects a deploy or a rollback must keep Helm from deleting.
type UpgradePlan struct {
	Protections []Protection
	// Stale are the protections of an earlier run that nothing needs any more.
	Stale []Protection
	// Omit lists, by release, the objects to take out of the revision that it starts from. A hook makes each anew,
	// without any protection, before Helm comes to delete it.
	Omit map[string][]kube.Ref
	// Deleted lists, by release, the live objects that go.
	Deleted  map[string][]kube.Ref
	Data     Data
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
	// Adopts says that For takes it over in this run, and GivenBy names the release that hands it to another package.
	Adopts  bool
	GivenBy string
	// Until lists the releases that could delete it.
	Until []string
	// KeepPolicy says that a new manifest sets a policy too, which must outlast ours.
	KeepPolicy bool
	// DroppedBy is set if the object is protected only because a release that could not be fully rendered may take it,
	// or because the run may be undone. If neither has happened once Until are deployed, it is deleted
	// in this release's stead.
	DroppedBy string
}

// Keeps reports whether an object survives though its release drops it.
func (p UpgradePlan) Keeps(ref kube.Ref) bool {
	for _, omitted := range p.Omit {
		if slices.Contains(omitted, ref) {
			return true
		}
	}
	return slices.ContainsFunc(p.Protections, func(kept Protection) bool {
		return kept.Ref == ref && kept.DroppedBy == ""
	})
}

// PlanUpgrade decides which objects to protect through a run's installs, upgrades and rollbacks.
func PlanUpgrade(observed Observed, rules Rules) UpgradePlan {
	u := indexUpgrades(observed, rules)
	plan := UpgradePlan{Omit: u.remadeByHooks(), Deleted: map[string][]kube.Ref{}}
	fates := newFates(observed, rules)
	var problems []error
	var moves, lost []string
	for _, ref := range slices.SortedFunc(maps.Keys(observed.Live), kube.Ref.Compare) {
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
		if u.keepsAsData(ref) {
			fates.keep(ref, len(u.droppers[ref]) > 0 || !u.isUnrendered(u.mayDrop[ref]))
		}
		if len(u.holders[ref]) == 0 && !observed.Live[ref].Keep && !plan.Keeps(ref) {
			if droppers := u.droppers[ref]; len(droppers) > 0 {
				plan.Deleted[droppers[0]] = append(plan.Deleted[droppers[0]], ref)
				fates.goes[ref] = droppers[0]
			} else if len(u.mayDrop[ref]) > 0 {
				fates.mayGo[ref] = u.mayDrop[ref][0]
			}
		}
		u.guardDoubt(ref, fates)
		if move := u.move(ref); move != "" && !rules.TakeOwnership {
			moves = append(moves, move)
		}
		// Helm would take it back without asking, and could then delete it as its own.
		if live := observed.Live[ref]; live.HeldElsewhere &&
			len(u.holders[ref]) > len(u.adopters[ref]) && !rules.TakeOwnership {
			lost = append(lost, fmt.Sprintf("%s, now of %s", ref, live.Owner))
		}
	}
	if len(moves) > 0 {
		problems = append(problems, fmt.Errorf("this build moves objects between Helm releases: %s. "+
			"Set take_ownership: true, which moves them without deleting them", summary(moves)))
	}
	if len(lost) > 0 {
		problems = append(problems,
			fmt.Errorf("the package holds objects that another Helm release has taken over: %s. "+
				"Deploy a build without them, which leaves them in place, "+
				"or set take_ownership: true to take them back",
				summary(lost)))
	}
	for _, operation := range observed.Operations {
		problems = append(problems, observed.hookConflicts(operation, u.going)...)
	}
	plan.Data = fates.guard()
	plan.Warnings = append(plan.Warnings, plan.Data.Warnings...)
	plan.Refusal = errors.Join(append(problems, plan.Data.Refusal)...)
	return plan
}

const listedAtMost = 10

func summary(items []string) string { return strings.Join(phrase.Abridge(items, listedAtMost), "; ") }

// upgrades indexes the operations by object. Each map lists releases in the order in which they deploy.
type upgrades struct {
	Observed
	Rules
	// droppers would delete the object, and mayDrop might: they are unrendered, or hold it in a failed revision.
	droppers, mayDrop map[kube.Ref][]string
	// holders have it in their new manifest. adopters do too, and not in their stored one.
	holders, adopters map[kube.Ref][]string
	// doubters have it in a manifest that an action's output may yet change.
	doubters map[kube.Ref][]string
	// rollbacks are the adopters that would delete it if they failed.
	rollbacks                 map[kube.Ref][]string
	policies, crds, idleHooks sets.Set[kube.Ref]
	// kinds are those of the new manifests, as kind.group.
	kinds sets.Set[string]
	// unrendered may take objects that we do not know of.
	unrendered []string
}

func indexUpgrades(observed Observed, rules Rules) upgrades {
	u := upgrades{
		Observed: observed, Rules: rules, kinds: sets.New[string](),
		policies: sets.New[kube.Ref](), crds: sets.New[kube.Ref](), idleHooks: sets.New[kube.Ref](),
	}
	indexes := []*map[kube.Ref][]string{&u.droppers, &u.mayDrop, &u.holders, &u.adopters, &u.doubters, &u.rollbacks}
	for _, index := range indexes {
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
		if rules.KeepData {
			add(u.doubters, sets.New(operation.doubtful()...))
		}
		add(u.holders, next)
		add(u.adopters, next.Difference(stored))
		if operation.Installed {
			add(u.rollbacks, next.Difference(stored))
		}
		u.policies.Insert(operation.Policies...)
		u.crds.Insert(operation.CRDs...)
		u.idleHooks.Insert(operation.IdleHooks...)
		for ref := range next {
			u.kinds.Insert(ref.Kind + "." + ref.Group)
		}
	}
	return u
}

// remadeByHooks finds the objects that a release drops, and that a hook makes before that release deletes them.
func (u upgrades) remadeByHooks() map[string][]kube.Ref {
	remade := map[string][]kube.Ref{}
	hooks := sets.New[kube.Ref]()
	for _, operation := range u.Operations {
		hooks.Insert(operation.EarlyHooks...)
		for _, ref := range operation.Stored {
			if hooks.Has(ref) && slices.Contains(u.droppers[ref], operation.Release) {
				remade[operation.Release] = append(remade[operation.Release], ref)
			}
		}
		hooks.Insert(operation.Hooks...)
	}
	return remade
}

func (u upgrades) isUnrendered(releases []string) bool {
	return slices.ContainsFunc(u.Operations, func(operation Operation) bool {
		return operation.Unrendered && slices.Contains(releases, operation.Release)
	})
}

// keepsAsData says that nothing but keep_data spares an object.
func (u upgrades) keepsAsData(ref kube.Ref) bool {
	deleters := slices.Concat(u.droppers[ref], u.mayDrop[ref])
	if !u.KeepData || !HoldsData(ref) || len(deleters) == 0 || len(u.holders[ref]) > 0 || u.Live[ref].Keep {
		return false
	}
	isHook := func(operation Operation) bool { return slices.Contains(operation.Hooks, ref) }
	return !u.isSpared(ref) && !slices.ContainsFunc(u.Operations, isHook) &&
		!slices.ContainsFunc(deleters, func(release string) bool { return u.reasonToKeep(ref, release) != "" })
}

// guardDoubt prepares for an object to go or shrink after all. Only the run will show whether it does.
func (u upgrades) guardDoubt(ref kube.Ref, fates *fates) {
	switch doubters := u.doubters[ref]; {
	case len(doubters) == 0, isNamespace(ref):
	case !HoldsData(ref):
		fates.mayGo[ref] = doubters[0]
	case !u.Live[ref].Keep:
		fates.keep(ref, false)
	}
}

// isSpared is for an object that stays, with nothing to say of it.
func (u upgrades) isSpared(ref kube.Ref) bool {
	return u.Live[ref].Spared || u.Gives[ref] != "" || u.idleHooks.Has(ref)
}

// going says that the object's own release deletes it in this run.
func (u upgrades) going(d Dependent) bool {
	return slices.Contains(u.droppers[d.Ref], d.Owner) && len(u.holders[d.Ref]) == 0 && !u.Live[d.Ref].Keep &&
		u.Gives[d.Ref] == ""
}

// protection has no Until if the object needs none.
func (u upgrades) protection(ref kube.Ref) (protection Protection, warning string) {
	live := u.Live[ref]
	protection = Protection{Ref: ref, Until: slices.Clone(u.rollbacks[ref]), KeepPolicy: u.policies.Has(ref)}
	deleters := slices.Concat(u.droppers[ref], u.mayDrop[ref])
	if holders := u.holders[ref]; len(holders) > 0 {
		protection.For = holders[len(holders)-1]
		protection.Adopts = slices.Contains(u.adopters[ref], protection.For)
		if HoldsData(ref) || isNamespace(ref) {
			deleters = append(deleters, u.doubters[ref]...)
		}
		if len(deleters) > 0 {
			protection.Until = slices.Concat(deleters, holders)
		}
		return protection, ""
	}
	for _, release := range deleters {
		why := u.reasonToKeep(ref, release)
		if why != "" || u.isSpared(ref) || (u.KeepData && HoldsData(ref)) {
			protection.For = live.otherOwner(release)
			protection.Until = deleters
			if taker := u.Gives[ref]; taker != "" {
				protection.For, protection.GivenBy = taker, release
			}
			if why != "" && len(u.droppers[ref]) > 0 && !u.isSpared(ref) {
				warning = stays(ref, why)
			}
			return protection, warning
		}
		if slices.ContainsFunc(u.unrendered, func(other string) bool { return other != release }) {
			protection.DroppedBy = release
			protection.Until = slices.Concat(deleters, u.unrendered)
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
	case u.crds.Has(ref), isCRD(ref) && u.kinds.Has(live.Defines):
		return "the package still uses it"
	}
	return live.neededBy(u.going)
}

// move describes an object that one release drops and another must take over, which Helm does only when told to.
func (u upgrades) move(ref kube.Ref) string {
	owner := u.Live[ref].Owner
	if i := slices.IndexFunc(u.adopters[ref], func(release string) bool { return release != owner }); i >= 0 &&
		slices.Contains(u.droppers[ref], owner) {
		return fmt.Sprintf("%s from %s to %s", ref, owner, u.adopters[ref][i])
	}
	return ""
}
