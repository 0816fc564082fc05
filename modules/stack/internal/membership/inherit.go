package membership

import "slices"

// Bundle names one version of a UDS bundle.
type Bundle struct{ Name, Version string }

// inherit makes the stack the owner of a package that an earlier version of its bundle deployed and that it does not
// list, since it may have been uds-cli that deployed it. Packages must come in the order of their deploys.
func (s *Stack) inherit(id ID, deployed Deployment, listing Listing) {
	if listing.Bundle.Name == "" || deployed.Bundle.Name != listing.Bundle.Name || listing.Has(id) {
		return
	}
	isNamesake := func(entry Entry) bool { return entry.Package == id.Package }
	if slices.ContainsFunc(listing.Entries, isNamesake) {
		return // Another task may have deployed the bundle into another namespace.
	}
	at := slices.IndexFunc(s.Members, func(member Member) bool { return member.ID == id })
	if at < 0 {
		s.Members = append(s.Members, Member{ID: id, Init: deployed.Init, Owned: true, Stamp: deployed.Stamp})
		return
	}
	member := &s.Members[at]
	isAtWork, wasLetGo := member.Owned && member.Stamp == "", !member.Owned && !member.Listed
	if !isAtWork && !wasLetGo {
		member.Owned, member.Stamp = true, deployed.Stamp
	}
}
