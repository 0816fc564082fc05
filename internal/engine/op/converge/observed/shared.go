package observed

import (
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
)

// SharedObject is one that several of a package's releases hold. The last to deploy has the last word on it.
type SharedObject struct {
	Ref kube.Ref
	// Holders are in the order in which they deploy.
	Holders []Holder
}

// Holder is a release, with its component.
type Holder struct {
	Component string
	Release   kube.ReleaseName
}

// Last is the holder whose version of the object stays.
func (s SharedObject) Last() Holder { return s.Holders[len(s.Holders)-1] }

// sharedObjects asks for an object's API only if its kind and name come twice.
func (o *Observer) sharedObjects(components []desired.Component, releasesOf func(
	component string,
) []*kube.Release) (shared []SharedObject) {
	type named struct{ kind, name string }
	count := map[named]int{}
	for _, component := range components {
		for _, release := range releasesOf(component.Name) {
			for _, object := range release.Objects {
				count[named{object.GetKind(), object.GetName()}]++
			}
		}
	}
	at := map[kube.Ref]int{}
	for _, component := range components {
		for _, release := range releasesOf(component.Name) {
			holder := Holder{component.Name, release.FullName()}
			for _, object := range release.Objects {
				if o.Client == nil || object.GetName() == "" || count[named{object.GetKind(), object.GetName()}] < 2 {
					continue
				}
				// With no API it is a guess, and the dry runs say why.
				ref, _, _ := o.Client.Locate(object, release.Namespace)
				if _, listed := at[ref]; !listed {
					at[ref] = len(shared)
					shared = append(shared, SharedObject{Ref: ref})
				}
				if entry := &shared[at[ref]]; !slices.Contains(entry.Holders, holder) {
					entry.Holders = append(entry.Holders, holder)
				}
			}
		}
	}
	// Two components may write one release, as an init's seed and registry do.
	return slices.DeleteFunc(shared, func(object SharedObject) bool {
		return !slices.ContainsFunc(object.Holders, func(holder Holder) bool {
			return holder.Release != object.Last().Release
		})
	})
}

// dropOverruled takes out of a release's report the changes to objects that a later release applies again.
func dropOverruled(report *drift.Report, release kube.ReleaseName, shared []SharedObject) {
	report.Overrule(func(ref kube.Ref) bool {
		return slices.ContainsFunc(shared, func(object SharedObject) bool {
			return object.Ref == ref && object.Last().Release != release
		})
	})
}
