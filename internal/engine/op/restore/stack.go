package restore

import (
	"maps"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

// Stack is what goes back together with the package, which may be among it. It is empty for a package on its own.
type Stack struct {
	Packages []receipt.Subject
	// Replaced are the latest revisions of their releases, and Targets those that they return to.
	Replaced, Targets []*kube.Release
}

// Add takes in a package that has been observed.
func (s *Stack) Add(subject receipt.Subject, seen *Observed) {
	s.Packages = append(s.Packages, subject)
	s.Targets = append(s.Targets, targetsOf(seen.Releases)...)
	s.Replaced = append(s.Replaced, seen.Installed...)
	for _, release := range seen.Releases {
		if release.needsRollback() {
			s.Replaced = append(s.Replaced, release.Latest)
		}
	}
}

func (s Stack) has(subject receipt.Subject) bool { return slices.Contains(s.Packages, subject) }

// wants reports whether any package returns to a revision of the release.
func (s Stack) wants(release *kube.Release) bool {
	return slices.ContainsFunc(s.Targets, func(target *kube.Release) bool { return target.Key() == release.Key() })
}

// gives maps the objects that the package lets go of to the other packages' releases that take them back.
func (s Stack) gives(seen *Observed) map[kube.Ref]string {
	dropped := seen.Owners.Dropped()
	maps.Copy(dropped, seen.Uninstalling.Dropped())
	gives := map[kube.Ref]string{}
	for _, target := range s.Targets {
		if slices.ContainsFunc(seen.Releases, func(own Release) bool { return own.Key() == target.Key() }) {
			continue
		}
		for ref := range dropped {
			if target.Find(ref) != nil {
				gives[ref] = target.Key()
			}
		}
	}
	return gives
}
