// Package ownership keeps Helm from deleting what another release owns, or is about to.
//
// Helm deletes by its stored manifests, and never asks whose an object is now. An upgrade deletes what the new manifest
// lacks, and the rollback after a failed one deletes what it had added, adopted objects included. Both spare a live
// object with the keep policy, so a deploy sets that for its duration. An uninstall reads only the stored manifest,
// so a removal takes the object out of that.
//
// Releases are named by kube.Release.Key.
package ownership

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
)

// Observed is what a run's Helm operations would meet.
type Observed struct {
	// Operations are in the order in which they run.
	Operations []Operation
	// Live has an entry for each of their objects that exists.
	Live map[kube.Ref]Object
	// Claims are the volume claims that those objects own. They are read only where objects may be deleted for good.
	Claims []Claim
	// Reversible says that the run is undone if it fails, so the data that its upgrades drop must last until it has succeeded.
	Reversible bool
}

// Of leaves out the operations on other releases.
func (o Observed) Of(releases []*kube.Release) Observed {
	o.Operations = slices.DeleteFunc(slices.Clone(o.Operations), func(operation Operation) bool {
		return !slices.ContainsFunc(releases, func(release *kube.Release) bool { return release.Key() == operation.Release })
	})
	return o
}

// Operation is one install, upgrade or uninstall.
type Operation struct {
	Release string
	// Stored are the objects of the revision that it starts from. Installed is false if there is no such revision.
	Stored    []kube.Ref
	Installed bool
	// Failed are the objects of a later revision that did not succeed, which a rollback would delete.
	Failed []kube.Ref
	// Next are the objects of the new manifest, which are not known if it is Unrendered. It may have more if it is Incomplete.
	Next                   []kube.Ref
	Unrendered, Incomplete bool
	// Policies are the objects to which the manifest itself gives a resource policy.
	Policies []kube.Ref
	// CRDs are those of the chart's crds folder.
	CRDs []kube.Ref
	// Hooks are the hooks that it runs. Helm deletes whatever has a hook's name.
	Hooks []kube.Ref
}

// Object is what a live object says of its owners.
type Object struct {
	// Owner is the release whose marks it bears, if any.
	Owner string
	// HeldElsewhere says that Owner is no part of this deploy, and has the object in its manifest.
	HeldElsewhere bool
	// Protected says that it still has the temporary keep policy of a run that failed or was killed.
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

func isNamespace(ref kube.Ref) bool { return ref.Group == "" && ref.Kind == "Namespace" }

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
