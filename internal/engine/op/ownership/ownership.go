// Package ownership is the guard: it keeps Helm and Kubernetes from deleting data, and what another release owns.
//
// Helm deletes by its stored manifests, and never asks whose an object is now. An upgrade deletes what the new manifest
// lacks, and the rollback after a failed one deletes what it had added, adopted objects included. Both spare a live
// object with the keep policy, so a run sets that for its duration. An uninstall reads only the stored manifest,
// so a removal takes the object out of that. Kubernetes then deletes whatever has lost all of its owners, so a run
// pins such data, by making it its own owner.
//
// Releases are named by kube.Release.Key.
package ownership

import (
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/zarf-dev/zarf/src/pkg/cluster"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

// Observed is what a run's Helm operations would meet.
type Observed struct {
	// Operations are in the order in which they run.
	Operations []Operation
	// Live has an entry for each of their objects that exists.
	Live map[kube.Ref]Object
	// Data is what may be deleted in turn:
	// the claims near the objects that may go, and the volumes and CRDs with owners.
	Data []Held
	// Unread says, by namespace, why that is not known. The empty name stands for the whole cluster.
	Unread map[string]error
}

// Rules are what a task asks of the guard.
type Rules struct {
	KeepData, TakeOwnership bool
	// Reversible says that the run is undone if it fails, so even the data that it gives up must
	// last until it has succeeded.
	Reversible bool
	// Gives maps the objects that move to another package of the stack to the releases that take them.
	Gives map[kube.Ref]string
}

// Sparing returns the observation with some objects marked to outlive their releases.
func (o Observed) Sparing(spares func(kube.Ref) bool) Observed {
	o.Live = maps.Clone(o.Live)
	for ref, object := range o.Live {
		object.Spared = object.Spared || spares(ref)
		o.Live[ref] = object
	}
	return o
}

// After is the observation once some objects have been deleted, and the releases that hold others have let go of them.
func (o Observed) After(changes []drift.Change, letGo map[kube.Ref]string) Observed {
	o.Live = maps.Clone(o.Live)
	gone := map[kube.Ref]bool{}
	for _, change := range changes {
		gone[change.Ref] = change.Action == drift.Delete
	}
	for ref, object := range o.Live {
		object.HeldElsewhere = object.HeldElsewhere && letGo[ref] == ""
		object.Dependents = slices.DeleteFunc(slices.Clone(object.Dependents), func(d Dependent) bool {
			return gone[d.Ref]
		})
		object.Contents = slices.DeleteFunc(slices.Clone(object.Contents), func(ref kube.Ref) bool { return gone[ref] })
		o.Live[ref] = object
	}
	maps.DeleteFunc(o.Live, func(ref kube.Ref, _ Object) bool { return gone[ref] })
	return o
}

// HeldBy matches the objects that any of the releases has in its manifest.
func HeldBy(releases ...*kube.Release) func(kube.Ref) bool {
	return func(ref kube.Ref) bool {
		return slices.ContainsFunc(releases, func(release *kube.Release) bool { return release.Find(ref) != nil })
	}
}

// Of leaves out the operations on other releases.
func (o Observed) Of(releases []*kube.Release) Observed {
	o.Operations = slices.DeleteFunc(slices.Clone(o.Operations), func(operation Operation) bool {
		return !slices.ContainsFunc(releases, func(release *kube.Release) bool {
			return release.Key() == operation.Release
		})
	})
	return o
}

// Operation is one install, upgrade, rollback or uninstall.
type Operation struct {
	Release string
	// Base is the revision that it starts from, or nil.
	Base *kube.Release
	// Stored are the objects of the revision that it starts from. Installed is false if there is no such revision.
	Stored    []kube.Ref
	Installed bool
	// Failed are the objects of a later revision that did not succeed, which a rollback would delete.
	Failed []kube.Ref
	// Next are the objects of the new manifest, which are not known if it is Unrendered.
	// It may have more or fewer if it is Incomplete.
	Next                   []kube.Ref
	Unrendered, Incomplete bool
	// Policies are the objects to which the manifest itself gives a resource policy.
	Policies []kube.Ref
	// CRDs are those of the chart's crds folder.
	CRDs []kube.Ref
	// Hooks are the hooks that it runs. Helm deletes whatever has a hook's name.
	Hooks []kube.Ref
	// EarlyHooks run before it deletes anything. SparedHooks have a policy by which Helm does not delete them.
	EarlyHooks, SparedHooks []kube.Ref
	// IdleHooks are those that an install would leave behind, and that this operation does not run.
	IdleHooks []kube.Ref
	// Sets are the StatefulSets of the new manifest.
	Sets map[kube.Ref]StatefulSet
}

// doubtful lists the objects that may hold or own data, and that only an incomplete render says will stay as they are.
func (o Operation) doubtful() []kube.Ref {
	if !o.Incomplete {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(o.Stored), func(ref kube.Ref) bool {
		mayLoseData := HoldsData(ref) || isNamespace(ref) || isStatefulSet(ref) || isCustom(ref)
		return !mayLoseData || !slices.Contains(o.Next, ref)
	})
}

// replaces lists the hooks whose objects Helm deletes. It never deletes a CRD that is a hook.
func (o Operation) replaces() []kube.Ref {
	return slices.DeleteFunc(slices.Clone(o.Hooks), func(ref kube.Ref) bool {
		return isCRD(ref) || slices.Contains(o.SparedHooks, ref)
	})
}

// Object is what a live object says of its owners.
type Object struct {
	// Owner is the release whose marks it bears, if any.
	Owner string
	// Package is the deployment whose labels it bears, if any.
	Package receipt.Subject
	// HeldElsewhere says that Owner is no part of this deploy, and has the object in its manifest.
	HeldElsewhere bool
	// Protected says that it still has the temporary keep policy of a run that was killed.
	Protected bool
	// KeptFor is the release that this was set for, if that holds it. A rollback may since have changed the marks.
	KeptFor string
	// Keep says that it has a keep policy of its own.
	Keep bool
	// Spared says that this run wants it kept.
	Spared bool
	UID    types.UID
	// Dependents would go with it: the custom resources of a CRD, or the releases in a Namespace, that Helm manages.
	Dependents []Dependent
	// DependentsUnknown says that they may not be listed.
	DependentsUnknown bool
	// Contents are the data in it: all of a CRD's custom resources, or the claims in a Namespace that is a hook.
	Contents []kube.Ref
	// IsUnbound is for a claim that has never had a volume.
	IsUnbound bool
	// Set is filled in for a StatefulSet.
	Set *StatefulSet
	// Defines is the kind of a CRD's custom resources.
	Defines string
	// Content is the whole object. It is read only for an uninstall.
	Content *unstructured.Unstructured
}

// Dependent is an object that cannot outlive another.
type Dependent struct {
	Ref   kube.Ref
	Owner string
}

// otherOwner returns a release other than the given one that the object belongs to, or nothing.
func (o Object) otherOwner(release string) string {
	for _, owner := range []string{o.Owner, o.KeptFor} {
		if owner != "" && owner != release {
			return owner
		}
	}
	return ""
}

// neededBy says why the object must stay for its dependents' sake, or nothing if they are all going.
func (o Object) neededBy(going func(Dependent) bool) string {
	if o.DependentsUnknown {
		return "this user may not list the objects that would go with it"
	}
	if i := slices.IndexFunc(o.Dependents, func(d Dependent) bool { return !going(d) }); i >= 0 {
		return fmt.Sprintf("%s of Helm release %s would go with it", o.Dependents[i].Ref, o.Dependents[i].Owner)
	}
	return ""
}

const namespacesStay = "a namespace is never deleted"

func ownedBy(release string) string { return "it now belongs to Helm release " + release }

func stays(ref kube.Ref, why string) string { return fmt.Sprintf("%s stays, because %s", ref, why) }

func isNamespace(ref kube.Ref) bool { return ref.Group == "" && ref.Kind == namespaceKind }

func isCRD(ref kube.Ref) bool {
	return ref.Group == "apiextensions.k8s.io" && ref.Kind == "CustomResourceDefinition"
}

// hookConflicts refuses the hooks that would replace what another release owns, unless that is going anyway.
func (o Observed) hookConflicts(operation Operation, going func(Dependent) bool) []error {
	var problems []error
	for _, ref := range operation.Hooks {
		live := o.Live[ref]
		why := live.neededBy(func(d Dependent) bool { return d.Owner == operation.Release || going(d) })
		if owner := live.otherOwner(operation.Release); owner != "" && !going(Dependent{ref, owner}) {
			why = ownedBy(owner)
		}
		if why != "" && !isCRD(ref) { // Helm never deletes a CRD that is a hook.
			problems = append(problems, fmt.Errorf("a hook of Helm release %s would delete and replace %s, and %s; "+
				"deploy a build of the package in which that hook has another name", operation.Release, ref, why))
		}
	}
	return problems
}

// SubjectOf reads the labels that zarf puts on a package's objects. It is the zero value if there are none.
func SubjectOf(object metav1.Object) receipt.Subject {
	labels := object.GetLabels()
	return receipt.Subject{Package: labels[cluster.PackageLabel], Namespace: labels[cluster.NamespaceOverrideLabel]}
}

// Returning lists the claims and volumes that a rollback takes up again. On the client side, Helm would strip all that
// the cluster has added to them, such as a claim's volume, unless it finds them in the revision that it starts from.
func (o Observed) Returning(target *kube.Release) []*unstructured.Unstructured {
	var returning []*unstructured.Unstructured
	for _, operation := range o.Of([]*kube.Release{target}).Operations {
		for _, ref := range operation.Next {
			_, exists := o.Live[ref]
			if exists && HoldsData(ref) && !isCRD(ref) && !target.ServerSide &&
				!slices.Contains(operation.Stored, ref) {
				returning = append(returning, target.Find(ref))
			}
		}
	}
	return returning
}

// Dropped maps the live objects that the operations' releases own, and let go of, to those releases.
func (o Observed) Dropped() map[kube.Ref]string {
	dropped := map[kube.Ref]string{}
	for _, operation := range o.Operations {
		for _, ref := range operation.Stored {
			if live := o.Live[ref]; live.Owner == operation.Release && !operation.Unrendered {
				dropped[ref] = operation.Release
			}
		}
	}
	for _, operation := range o.Operations {
		for _, ref := range slices.Concat(operation.Next, operation.Hooks, operation.IdleHooks) {
			delete(dropped, ref)
		}
	}
	return dropped
}

// Wanted maps the live objects that the operations would adopt from other releases to the releases that want them.
func (o Observed) Wanted() map[kube.Ref]string {
	wanted := map[kube.Ref]string{}
	for _, operation := range o.Operations {
		for _, ref := range operation.Next {
			if o.Live[ref].otherOwner(operation.Release) != "" {
				wanted[ref] = operation.Release
			}
		}
	}
	return wanted
}
