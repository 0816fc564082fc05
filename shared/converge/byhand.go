package converge

import (
	"slices"
	"strconv"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/record"
)

const (
	revisionPrefix = "revision of "
	// ourGeneration is one that zarf never records, so any deploy by hand replaces it.
	ourGeneration = 0
)

// takesInputs says that a deploy by hand could give hooks or actions other inputs than the task's, and leave the same
// objects. An init is left out, since update-creds also rewrites its releases.
func (r *run) takesInputs() bool {
	return r.Rules == nil && (len(r.variables) > 0 || r.valuesText != "{}")
}

// pinRevisions makes the receipt vouch for exact revisions where a release's objects do not show all that a deploy did.
func (r *run) pinRevisions(made *receipt.Receipt, component *Component) {
	if !r.takesInputs() {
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

// onlyTrace returns the record's entry for a component whose actions take inputs, and that has no revision to pin.
func (r *run) onlyTrace(s *Situation, component *Component) *state.DeployedComponent {
	if !r.takesInputs() || !isOpaque(component.ZarfComponent) || len(component.releases) > 0 {
		return nil
	}
	return record.Component(s.Record, component.Name)
}

// markAsOurs stands in for pinRevisions where a component has no release.
func (r *run) markAsOurs(s *Situation, finished []string) {
	for _, component := range s.Components {
		if entry := r.onlyTrace(s, component); entry != nil && slices.Contains(finished, component.Name) {
			entry.ObservedGeneration = ourGeneration
		}
	}
}

func (r *run) lostOurMark(s *Situation, component *Component) bool {
	entry := r.onlyTrace(s, component)
	return entry != nil && entry.ObservedGeneration != ourGeneration
}

// overtaken says that someone has deployed another build of the package by hand since our last run.
func overtaken(book *receipt.Book, deployed *state.DeployedPackage) bool {
	return deployed != nil && book.RecordDigest != "" && deployed.Digest != book.RecordDigest && len(book.EarlierRecord) == 0
}

// DisownOvertaken voids the receipts from before someone deployed another build by hand, which would count again once
// a run has put the record in order.
func DisownOvertaken(book *receipt.Book, deployed *state.DeployedPackage) {
	if overtaken(book, deployed) {
		for key := range book.Receipts {
			book.Void(key)
		}
	}
}
