package membership

import (
	"fmt"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/base/ordering"
)

// Dropped is a package that the stack owns and no longer lists.
type Dropped struct {
	Member
	// Stays says why a prune leaves it deployed, and is empty if a prune removes it.
	Stays string
	// Unrecorded says that zarf has no record of it. A killed run may have left something all the same.
	Unrecorded bool
}

// Judge lists the dropped packages: first those that a prune removes, in the order of their removal.
// spare may give the task's own reason to keep one.
func Judge(seen Snapshot, listing Listing, spare func(Member) string) []Dropped {
	var going, staying []Dropped
	for _, member := range slices.Backward(seen.Own.Members) {
		_, isDeployed := seen.Deployed[member.ID]
		if !member.Owned || listing.Has(member.ID) || (!isDeployed && !member.OnHost && member.Stamp != "") {
			continue
		}
		dropped := Dropped{Member: member, Unrecorded: !isDeployed && !member.OnHost}
		if dropped.Stays = whyKept(seen, listing, member, spare); dropped.Stays == "" {
			going = append(going, dropped)
		} else {
			staying = append(staying, dropped)
		}
	}
	// A package that stays may require another, which then stays too.
	rest := remainderOf(seen, listing, going)
	for at := 0; at < len(going); at++ {
		if cause := whoRequires(seen, going[at].Member, rest); cause != "" {
			going[at].Stays = cause
			staying = append(staying, going[at])
			going = slices.Delete(going, at, at+1)
			rest = remainderOf(seen, listing, going)
			at = -1
		}
	}
	return append(dependentsFirst(seen, going), staying...)
}

func whyKept(seen Snapshot, listing Listing, member Member, spare func(Member) string) string {
	if listing.Partial {
		return "an item's package has yet to be read, and may be this one"
	}
	if cause := whyDisowned(seen, member); cause != "" {
		return cause
	}
	for _, other := range seen.Others {
		if other.Member(member.ID).Listed {
			return fmt.Sprintf("the stack %s lists it", other.Name)
		}
	}
	if _, isDeployed := seen.Deployed[member.ID]; member.OnHost && !isDeployed {
		return "it is on a host, where a prune removes nothing: list it with state: absent, or use zarf_package_remove"
	}
	return spare(member)
}

// whyDisowned says why a dropped package will never be this stack's to remove, so that the stack lets go of it.
func whyDisowned(seen Snapshot, member Member) string {
	deployed, isDeployed := seen.Deployed[member.ID]
	if member.Init || deployed.Init {
		return "an init package is never pruned"
	}
	for _, other := range seen.Others {
		if theirs := other.Member(member.ID); theirs.Listed && theirs.Owned {
			return fmt.Sprintf("it now belongs to the stack %s", other.Name)
		}
	}
	if isDeployed && (member.OnHost || (member.Stamp != "" && member.Stamp != deployed.Stamp)) {
		return "it has since been deployed outside this stack"
	}
	return ""
}

// dependentsFirst keeps the order, but for a package that one after it requires. In a cycle, any may go first.
func dependentsFirst(seen Snapshot, going []Dropped) (ordered []Dropped) {
	all := make([]*Dropped, len(going))
	for i := range going {
		all[i] = &going[i]
	}
	dependents := func(needed *Dropped) []*Dropped {
		return slices.DeleteFunc(slices.Clone(all), func(other *Dropped) bool {
			return other.ID == needed.ID ||
				requirement(other.Member, needed.Member, seen.Deployed[needed.ID].Holds, remainder{}) == ""
		})
	}
	for _, dropped := range ordering.Sort(all, dependents) {
		ordered = append(ordered, *dropped)
	}
	return ordered
}
