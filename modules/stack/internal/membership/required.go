package membership

import (
	"cmp"
	"maps"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/document"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/judge"
)

// remainder is what the cluster will still have after a prune.
type remainder struct {
	// members are those of every stack, and so all whose requirements are known.
	members []Member
	// deployed also has the packages of no stack.
	deployed map[ID]Deployment
}

// whoRequires says which package cannot do without a dropped one, or nothing if all can.
func whoRequires(seen Snapshot, dropped Member, rest remainder) string {
	for _, member := range rest.members {
		if how := requirement(member, dropped, seen.Deployed[dropped.ID].Holds, rest); how != "" {
			return member.String() + " " + how
		}
	}
	return ""
}

func remainderOf(seen Snapshot, listing Listing, going []Dropped) remainder {
	rest, converging := remainder{deployed: map[ID]Deployment{}}, map[ID]bool{}
	maps.Copy(rest.deployed, seen.Deployed)
	for _, dropped := range going {
		delete(rest.deployed, dropped.ID)
	}
	for _, entry := range listing.Entries {
		_, isDeployed := seen.Deployed[entry.ID]
		switch converging[entry.ID] = !entry.Skipped; {
		case entry.Skipped && !isDeployed:
		case entry.Skipped:
			rest.members = append(rest.members, entry.Member)
		case entry.Absent:
			delete(rest.deployed, entry.ID)
		default:
			rest.members = append(rest.members, entry.Member)
			rest.deployed[entry.ID] = Deployment{Version: entry.Version}
		}
	}
	for _, stack := range append([]Stack{seen.Own}, seen.Others...) {
		for _, member := range stack.Members {
			_, stays := rest.deployed[member.ID]
			// Another stack may be deploying it at this moment.
			arriving := stack.Name != seen.Own.Name && member.Listed && member.Owned && member.Stamp == ""
			// What is stored of a package that this run converges describes the build that it replaces.
			if (stays || member.OnHost || arriving) && !converging[member.ID] {
				rest.members = append(rest.members, member)
			}
		}
	}
	return rest
}

// requirement says how a member depends on a dropped one for something that the rest does not
// give, or nothing if it does not.
func requirement(member, dropped Member, holds judge.Facts, rest remainder) string {
	if slices.Contains(member.Needs, dropped.ID) {
		return "has it in needs or imports"
	}
	isDropped := func(p document.Package) bool { return slices.Contains(p.Aliases(), dropped.Package) }
	for _, choice := range member.Requires.PackageChoices() {
		if slices.ContainsFunc(choice, isDropped) && !slices.ContainsFunc(choice, rest.meets) {
			return "requires it"
		}
	}
	for _, crd := range member.Requires.CRDs {
		// The definition itself would stay, but without its controller.
		provides := func(other Member) bool { return slices.Contains(other.ProvidesCRDs, crd) }
		if (provides(dropped) || holds.CRDs[crd]) && !slices.ContainsFunc(rest.members, provides) {
			return "requires its CRD " + crd
		}
	}
	for _, class := range holds.StorageClasses {
		if storage := member.Requires.Storage; slices.Contains(storage.Classes, class.Name) ||
			(storage.DefaultClass && class.Default) {
			return "requires its StorageClass " + class.Name
		}
	}
	for _, workload := range holds.Workloads {
		isWorkload := func(c document.Controller) bool {
			return c.Name == workload.Name && cmp.Or(c.Kind, document.Deployment) == workload.Kind &&
				cmp.Or(c.Namespace, workload.Namespace) == workload.Namespace
		}
		if slices.ContainsFunc(member.Requires.Controllers, isWorkload) ||
			judge.IsRequiredEngine(member.Requires, workload) {
			return "requires its " + workload.Kind + " " + workload.Name
		}
	}
	return ""
}

func (r remainder) meets(required document.Package) bool {
	for id, deployed := range r.deployed {
		if slices.Contains(required.Aliases(), id.Package) && !deployed.Unfinished &&
			required.Version.Check(deployed.Version) == nil {
			return true
		}
	}
	return false
}
