package membership

import (
	"slices"
)

// Return is what an undo or a rollback has done to a stack.
type Return struct {
	// Earlier are the members at the time to which it has returned.
	Earlier []Member
	// Restored are the packages whose records it has put back. Staying are those that it has left as they were.
	Restored, Staying []ID
}

// Returned is the stack as it should now be stored, and whether that calls for a write.
func Returned(seen Snapshot, back Return) (next Stack, differs bool) {
	next = seen.Own
	next.Members = nil
	for _, member := range back.Earlier {
		deployed, isDeployed := seen.Deployed[member.ID]
		present := seen.Own.Member(member.ID)
		switch {
		case slices.Contains(back.Staying, member.ID) && present.Package != "":
			present.Listed = member.Listed
			member = present
		case slices.Contains(back.Restored, member.ID) && member.Owned:
			member.Stamp = deployed.Stamp
		}
		if isDeployed || member.OnHost || (member.Listed && !member.Owned) {
			next.Members = append(next.Members, member)
		}
	}
	for _, member := range seen.Own.Members {
		_, isDeployed := seen.Deployed[member.ID]
		isNew := next.Member(member.ID).Package == ""
		if isNew && slices.Contains(back.Staying, member.ID) && (isDeployed || member.OnHost) {
			// No earlier task lists it, and the stack may yet have to remove it.
			member.Listed = member.Init
			next.Members = append(next.Members, member)
		}
	}
	return next, !slices.EqualFunc(next.Members, seen.Own.Members, sameAsStored)
}
