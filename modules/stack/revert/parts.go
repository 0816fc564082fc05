package revert

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/restore"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/rollingback"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/stackhistory"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/journal"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/membership"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// part is one package's share in the rollback.
type part struct {
	id membership.ID
	// then is the package at the run to return to. It is nil for one that has been added since.
	then *stackhistory.Package
	now  membership.Deployment
	// stays says why the rollback leaves it as it is. isAmiss says that it then differs from that run.
	stays   string
	isAmiss bool

	operation *rollingback.Operation
	seen      *rollingback.Observed
	plan      *restore.Plan
	// isContended says that another run holds its lock, so that what was seen of it may not last.
	isContended bool
	// scope is what the first plan may touch.
	scope stackitem.Scope
	// failure is that of its preview, and answer is from its last try, if it has had one.
	failure error
	answer  *module.Answer
}

// listingOf is what a task that deployed the run would list.
func listingOf(run *stackhistory.Run, members []membership.Member) membership.Listing {
	var listing membership.Listing
	for _, deployed := range run.Packages {
		member := membership.Stack{Members: members}.Member(journal.MemberID(deployed.ID))
		member.ID = journal.MemberID(deployed.ID)
		listing.Entries = append(listing.Entries, membership.Entry{Member: member, Version: deployed.Version})
	}
	return listing
}

// partsOf lists the packages in the order in which they go back, the reverse of that in which they were last deployed.
func partsOf(run *stackhistory.Run, seen membership.Snapshot, listing membership.Listing) []*part {
	var parts []*part
	for i, then := range slices.Backward(run.Packages) {
		p := &part{id: journal.MemberID(then.ID), then: &run.Packages[i]}
		p.now = seen.Deployed[p.id]
		p.stays, p.isAmiss = whyNotReturned(p, seen)
		parts = append(parts, p)
	}
	spare := func(member membership.Member) string {
		if slices.Contains(run.Others, journal.IDOf(member.ID)) {
			return "it was deployed at that time too, though the stack did not list it"
		}
		return ""
	}
	for _, dropped := range membership.Judge(seen, listing, spare) {
		p := &part{id: dropped.ID, now: seen.Deployed[dropped.ID], stays: dropped.Stays}
		wasLeftOver := !dropped.Listed && spare(dropped.Member) != ""
		if dropped.Init {
			p.stays = "an init package is not rolled back"
		}
		p.isAmiss = p.stays != "" && !dropped.Init
		if !wasLeftOver {
			parts = append(parts, p)
		}
	}
	places := map[membership.ID]int{}
	for i, member := range seen.Own.Members {
		places[member.ID] = i + 1
	}
	slices.SortStableFunc(parts, func(a, b *part) int { return places[b.id] - places[a.id] })
	return parts
}

func whyNotReturned(p *part, seen membership.Snapshot) (why string, isAmiss bool) {
	switch {
	case p.then.Init:
		return "an init package is not rolled back; to return to one, run zarf_init with its file",
			p.then.Version != p.now.Version
	case p.then.OnHost:
		return "it needs no cluster, which so has no history of it; to return to it, run its earlier task", true
	case p.then.Mark == "":
		return "it had no whole deploy on record at that time", true
	}
	for _, other := range seen.Others {
		if theirs := other.Member(p.id); theirs.Listed && theirs.Owned && !seen.Own.Member(p.id).Listed {
			return "it now belongs to the stack " + other.Name, true
		}
	}
	return "", false
}

// choose finds the deploy in the package's own history, and what has been added to the package since.
func (p *part) choose(past *history.History, now store.Contents) (rollingback.Target, error) {
	if p.then == nil {
		return rollingback.Target{Added: restore.AddedSince(&history.Point{}, now)}, nil
	}
	build := strings.TrimSpace(p.id.Package + " " + p.then.Version)
	cure := fmt.Sprintf("Deploy %s again with zarf_package_deploy, and then run this task again; "+
		"or run zarf_stack with that release's packages", build)
	if now.Record == nil {
		return rollingback.Target{}, fmt.Errorf("it has been pruned or removed since, and a rollback has no file "+
			"from which to deploy it. %s", cure)
	}
	entry := cmp.Or(past.Find(*p.then), p.deployedAfresh(past))
	if entry == nil {
		return rollingback.Target{}, fmt.Errorf("its own history no longer has that deploy, of %s. %s", build, cure)
	}
	added := restore.AddedSince(entry.Point, now)
	added.Components = without(added.Components, p.then.LeftComponents)
	added.Releases = without(added.Releases, p.then.LeftReleases)
	return rollingback.Target{Entry: entry, Added: added}, nil
}

// deployedAfresh finds the same build in a package that has been removed since, whose chart may hold random values.
func (p *part) deployedAfresh(past *history.History) *history.Entry {
	for _, entry := range past.Entries {
		isAnother := entry.Identity != "" && p.then.Identity != "" && entry.Identity != p.then.Identity
		if p.now.Record != p.then.Record && entry.Mark() != "" && entry.Version == p.then.Version && !isAnother {
			return entry
		}
	}
	return nil
}

// isAnothersWork says that no run of the stack has left the package as it is. A run that was killed at work on it has
// left no stamp, so then only its version can tell.
func (p *part) isAnothersWork(stamp, listedVersion string) bool {
	switch {
	case p.now.Record == "", p.now.Unfinished, p.then != nil && p.then.Version == p.now.Version && stamp == "":
		return false
	case stamp == "":
		return p.now.Version != listedVersion
	}
	return stamp != p.now.Stamp
}

// hasOnlyDrifted is false of a package that needs nothing.
func (p *part) hasOnlyDrifted() bool {
	isOther := func(reason module.Reason) bool { return reason.Reason != "drift" }
	return p.plan.Changes() && !slices.ContainsFunc(p.plan.Reasons, isOther)
}

func without(names, unwanted []string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(unwanted, name) })
}

func (p *part) isActive() bool { return p.stays == "" }

func (p *part) hasFailed() bool { return p.failure != nil || (p.answer != nil && p.answer.Failed) }
