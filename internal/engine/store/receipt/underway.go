package receipt

import (
	"maps"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

const underwayFormat = 1

// Underway is what a run notes before it acts, so that the next can tell its traces from other people's, and clean up.
type Underway struct {
	Format int `json:"format"`
	// OpenEntry says that the history may have an entry that is not closed.
	OpenEntry bool `json:"openEntry,omitempty"`
	// Releases holds the Helm operations that have begun, by the Key of their release.
	Releases map[string]HelmOperation `json:"releases,omitempty"`
	Holds    []Hold                   `json:"holds,omitempty"`
}

// HelmOperation writes one revision, or uninstalls it.
type HelmOperation struct {
	Revision  int  `json:"revision"`
	Uninstall bool `json:"uninstall,omitempty"`
}

// Hold is an object that a run keeps from being deleted.
type Hold struct {
	Object kube.Ref `json:"object"`
	// For is the release that is to have it, if that is known.
	For string `json:"for,omitempty"`
	// GivenBy is the release that was handing it to For, in another package.
	GivenBy string `json:"givenBy,omitempty"`
	// KeepPolicy says that a manifest sets a resource policy, which must outlast the run's own.
	KeepPolicy bool `json:"keepPolicy,omitempty"`
	// Pinned says that it is kept from Kubernetes' garbage collector.
	// StatefulSet then names the one that made it, if any.
	Pinned      bool   `json:"pinned,omitempty"`
	StatefulSet string `json:"statefulSet,omitempty"`
	// Kept says that it holds data, and that the run was to leave it behind.
	Kept bool `json:"kept,omitempty"`
}

// Note adds to what is under way.
func (s *Set) Note(more Underway) {
	if s.Underway == nil {
		s.Underway = &Underway{Format: underwayFormat}
	}
	noted := s.Underway
	noted.OpenEntry = noted.OpenEntry || more.OpenEntry
	if noted.Releases == nil {
		noted.Releases = map[string]HelmOperation{}
	}
	maps.Copy(noted.Releases, more.Releases)
	for _, hold := range more.Holds {
		if !slices.Contains(noted.Holds, hold) {
			noted.Holds = append(noted.Holds, hold)
		}
	}
}

// Settle edits the note, if there is one, and drops it once it says nothing.
func (s *Set) Settle(edit func(*Underway)) {
	noted := s.Underway
	if noted == nil {
		return
	}
	edit(noted)
	if !noted.OpenEntry && len(noted.Releases)+len(noted.Holds) == 0 {
		s.Underway = nil
	}
}

// Holds lists those that a run has not lifted.
func (s *Set) Holds() []Hold {
	if s.Underway == nil {
		return nil
	}
	return slices.Clone(s.Underway.Holds)
}

// HasOpenEntry reports whether a run has left its entry in the history open.
func (s *Set) HasOpenEntry() bool { return s.Underway != nil && s.Underway.OpenEntry }

// LeftUnsettled reports whether it was a run of ours that left a release's latest revision pending or uninstalling.
func (s *Set) LeftUnsettled(latest *kube.Release) bool {
	if s.Underway == nil || latest == nil || !latest.Unsettled() {
		return false
	}
	operation, isNoted := s.Underway.Releases[latest.Key()]
	// After an action that uninstalls the release, its revisions are counted afresh.
	isThatRevision := operation.Revision == latest.Revision || latest.Status == "pending-install"
	return isNoted && isThatRevision && operation.Uninstall == (latest.Status == kube.StatusUninstalling)
}
