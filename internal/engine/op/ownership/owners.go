package ownership

import (
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// Held is a claim, a volume, a CRD or a Namespace with claims, which Kubernetes would delete with its owners.
type Held struct {
	Ref kube.Ref
	// Owners are its own, theirs, and so on.
	Owners []types.UID
	// Pinned says that it is its own owner, as a run has left it.
	Pinned bool
	// StatefulSet names the one among its owners that made it, if any.
	StatefulSet string
}

var (
	claimResource     = corev1.SchemeGroupVersion.WithResource("persistentvolumeclaims")
	volumeResource    = corev1.SchemeGroupVersion.WithResource("persistentvolumes")
	namespaceResource = corev1.SchemeGroupVersion.WithResource("namespaces")
	crdResource       = apiextensionsv1.SchemeGroupVersion.WithResource("customresourcedefinitions")
)

// isCustom is for the kinds whose operators may make anything, and own it.
func isCustom(ref kube.Ref) bool {
	return !scheme.Scheme.IsGroupRegistered(ref.Group) && !isCRD(ref) && ref.Kind != "APIService"
}

// endangered lists the live objects that an operation may delete or scale down.
func (o *observer) endangered() []kube.Ref {
	found := sets.New[kube.Ref]()
	for _, operation := range o.Operations {
		found = found.Union(sets.New(slices.Concat(operation.Stored, operation.Failed)...).Delete(operation.Next...))
		found.Insert(operation.replaces()...)
		found.Insert(operation.doubtful()...)
		for ref, manifest := range operation.Sets {
			if live := o.Live[ref].Set; live != nil && live.shrinksTo(live.after(manifest)) {
				found.Insert(ref)
			}
		}
	}
	return slices.DeleteFunc(found.UnsortedList(), func(ref kube.Ref) bool { return o.Live[ref].UID == "" })
}

// readData looks wherever an endangered object could own data:
// in its namespace, or for a custom one with none, anywhere.
func (o *observer) readData(ctx context.Context) error {
	places := sets.New[string]()
	followOwners := false
	for _, ref := range o.endangered() {
		followOwners = followOwners || isCustom(ref)
		if ref.Namespace != "" || isCustom(ref) {
			places.Insert(ref.Namespace)
		}
	}
	o.Unread = map[string]error{}
	family := &family{client: o.client, follows: followOwners, owners: map[types.UID][]metav1.OwnerReference{}}
	found := map[kube.Ref]Held{}
	for _, namespace := range sets.List(places) {
		err := family.list(ctx, namespace, found)
		if kube.Denied(err) {
			o.Unread[namespace] = err
		} else if err != nil {
			return fmt.Errorf("looking for the data that Kubernetes would delete in turn: %w", err)
		}
	}
	withClaims := sets.New[string]()
	for ref := range found {
		withClaims.Insert(ref.Namespace)
	}
	for _, ref := range slices.SortedFunc(maps.Keys(found), kube.Ref.Compare) {
		if !isNamespace(ref) || withClaims.Has(ref.Name) {
			o.Data = append(o.Data, found[ref])
		}
	}
	return nil
}

// family reads each owner once.
type family struct {
	client *kube.Client
	// follows says that owners' owners matter, as when an operator has made a StatefulSet for its custom resource.
	follows bool
	owners  map[types.UID][]metav1.OwnerReference
}

func (f *family) list(ctx context.Context, namespace string, found map[kube.Ref]Held) error {
	kinds := map[string]schema.GroupVersionResource{claimKind: claimResource}
	if namespace == "" {
		kinds[volumeKind] = volumeResource
		kinds[crdKind] = crdResource
		kinds[namespaceKind] = namespaceResource
	}
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		items, err := f.client.ListMetadata(ctx, kinds[kind], namespace, "")
		if err != nil {
			return err
		}
		for _, item := range items {
			held := Held{
				Ref: kube.Ref{Group: kinds[kind].Group, Kind: kind, Namespace: item.Namespace, Name: item.Name},
			}
			held.Pinned = slices.ContainsFunc(item.OwnerReferences, isTo(item.UID))
			if err := f.addOwners(ctx, &held, slices.DeleteFunc(item.OwnerReferences, isTo(item.UID))); err != nil {
				return err
			}
			if item.DeletionTimestamp == nil {
				found[held.Ref] = held
			}
		}
	}
	return nil
}

func isTo(uid types.UID) func(metav1.OwnerReference) bool {
	return func(reference metav1.OwnerReference) bool { return reference.UID == uid }
}

func (f *family) addOwners(ctx context.Context, held *Held, references []metav1.OwnerReference) error {
	for _, reference := range references {
		owner := ownerRef(held.Ref, reference)
		// A pod's claim is an ephemeral volume, or one that its StatefulSet is already giving up.
		if slices.Contains(held.Owners, reference.UID) || (owner.Group == "" && owner.Kind == "Pod") {
			continue
		}
		held.Owners = append(held.Owners, reference.UID)
		if isStatefulSet(owner) {
			held.StatefulSet = owner.Name
		}
		if !f.follows {
			continue
		}
		above, isRead := f.owners[reference.UID]
		if !isRead {
			live, err := f.client.Get(ctx, owner)
			if err != nil {
				return err
			}
			if live != nil && live.GetUID() == reference.UID {
				above = live.GetOwnerReferences()
			}
			f.owners[reference.UID] = above
		}
		if err := f.addOwners(ctx, held, above); err != nil {
			return err
		}
	}
	return nil
}

// ownerRef gives an owner its dependent's namespace, which kube.Client ignores for a kind that has none.
func ownerRef(dependent kube.Ref, reference metav1.OwnerReference) kube.Ref {
	kind := schema.FromAPIVersionAndKind(reference.APIVersion, reference.Kind)
	return kube.Ref{Group: kind.Group, Kind: kind.Kind, Namespace: dependent.Namespace, Name: reference.Name}
}
