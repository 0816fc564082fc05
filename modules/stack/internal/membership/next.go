package membership

import (
	"bytes"
	"encoding/json"
	"slices"
)

// Run is what a real run has done so far.
type Run struct {
	Listing
	// Before is the stack as the run found it.
	Before Stack
	// Removing are the dropped packages whose removal has begun and not ended well.
	Removing []ID
}

// Next is the stack as it should now be stored, and whether that calls for a write.
func Next(seen Snapshot, run Run) (next Stack, differs bool) {
	next = seen.Own
	next.Members = nil
	for _, entry := range run.Entries {
		if member, isMember := listed(seen, run, entry); isMember {
			next.Members = append(next.Members, member)
		}
	}
	// Each of the others keeps its place behind the member that came before it.
	place := 0
	for _, member := range seen.Own.Members {
		if slices.ContainsFunc(run.Entries, func(e Entry) bool { return e.ID == member.ID }) {
			place = max(place, 1+slices.IndexFunc(next.Members, func(m Member) bool { return m.ID == member.ID }))
		} else if member, isMember := unlisted(seen, run, member); isMember {
			next.Members = slices.Insert(next.Members, place, member)
			place++
		}
	}
	// A stack that has deployed nothing to this cluster leaves no trace in it.
	if len(seen.Own.Members) == 0 &&
		!slices.ContainsFunc(next.Members, func(m Member) bool { return m.Owned && !m.OnHost }) {
		next.Members = nil
	}
	return next, !slices.EqualFunc(next.Members, seen.Own.Members, sameAsStored)
}

func listed(seen Snapshot, run Run, entry Entry) (_ Member, isMember bool) {
	deployed, isDeployed := seen.Deployed[entry.ID]
	member := entry.Member
	switch stored := seen.Own.Member(entry.ID); {
	case entry.Progress == Deploying:
		member.Owned = true
	case entry.Absent && !isDeployed && (entry.Progress == Converged || !stored.OnHost):
		return member, false
	case entry.Progress == Converged && !entry.Absent:
		member.Owned = isDeployed || !entry.Failed
		member.Stamp = deployed.Stamp
		member.OnHost = !isDeployed && !entry.Failed
		if before := run.Before.Member(entry.ID); entry.Failed && before.Package != "" {
			// The earlier build may still be running.
			member.Needs, member.Requires = before.Needs, before.Requires
		}
	case entry.Failed && run.Before.Member(entry.ID).Package != "":
		member = run.Before.Member(entry.ID)
	case !entry.Failed && stored.Package != "":
		member = stored
	}
	member.Listed = true
	member.Unknown = seen.Own.Member(entry.ID).Unknown
	return member, true
}

func unlisted(seen Snapshot, run Run, member Member) (_ Member, isMember bool) {
	if run.Partial || run.Has(member.ID) {
		return member, true
	}
	_, isDeployed := seen.Deployed[member.ID]
	member.Listed = false
	if slices.Contains(run.Removing, member.ID) {
		member.Stamp = ""
		return member, true
	}
	// What the stack lets go of stays a member while it is deployed, for the sake of what it requires.
	member.Owned = member.Owned && whyDisowned(seen, member) == ""
	return member, isDeployed || (member.OnHost && member.Owned)
}

// sameAsStored takes an empty list for none, as the stored form does.
func sameAsStored(a, b Member) bool {
	first, firstErr := json.Marshal(a)
	second, secondErr := json.Marshal(b)
	return firstErr == nil && secondErr == nil && bytes.Equal(first, second)
}
