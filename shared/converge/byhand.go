package converge

import (
	"strconv"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/receipt"
)

const revisionPrefix = "revision of "

// pinRevisions makes the receipt vouch for exact revisions where a release's objects do not show all that a deploy did:
// one by hand could give other inputs to hooks or actions alone. An init's releases are also rewritten by update-creds.
func (r *run) pinRevisions(made *receipt.Receipt, component *Component) {
	if r.Rules != nil || (len(r.variables) == 0 && r.valuesText == "{}") {
		return
	}
	for _, release := range component.releases {
		if release.latest != nil && (len(release.latest.Hooks) > 0 || isOpaque(component.ZarfComponent)) {
			made.SetInput(revisionPrefix+release.key(), strconv.Itoa(release.latest.Revision))
		}
	}
}

// judgeRevisions notices a deploy by hand of a release whose revision is pinned.
func judgeRevisions(releases []storedRelease, have *receipt.Receipt) []Cause {
	for _, release := range releases {
		name := revisionPrefix + release.key()
		if _, pinned := have.Inputs[name]; pinned && !have.HasInput(name, strconv.Itoa(release.latest.Revision)) {
			return because(reasonUnverified, "Helm release %s was deployed by hand, and what its hooks or actions were given cannot be known", release.key())
		}
	}
	return nil
}
