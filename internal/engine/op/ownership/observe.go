package ownership

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// concurrency bounds the requests in flight.
const concurrency = 16

// Upgrade is a release that a deploy will install or upgrade.
type Upgrade struct {
	// Next is the release as it will be stored. If it is Unrendered, it has only a name and a namespace.
	Next       *kube.Release
	Unrendered bool
	// Incomplete says that the render lacked something, such as an action's output.
	Incomplete bool
	// Latest is its newest stored revision, or nil.
	Latest *kube.Release
}

// ObserveUpgrades reads what the upgrades would meet. They are in the order in which they run.
func ObserveUpgrades(ctx context.Context, client *kube.Client, upgrades []Upgrade) (Observed, error) {
	o := &observer{client: client, resources: map[kube.Ref]dynamic.ResourceInterface{}}
	for _, upgrade := range upgrades {
		next, base := upgrade.Next, upgrade.Latest
		var failed []kube.Ref
		if base != nil && base.Status != kube.StatusDeployed {
			failed = o.locate(base, base.Objects)
			var err error
			if base, err = client.BaseRelease(ctx, base.FullName()); err != nil {
				return Observed{}, err
			}
		}
		event := "upgrade"
		if base == nil {
			event = "install"
		}
		if upgrade.Unrendered && base != nil {
			next = withDataHooks(next, base)
		}
		operation := o.operation(base, next, event)
		operation.Failed = failed
		operation.Unrendered = upgrade.Unrendered
		operation.Incomplete = upgrade.Incomplete
		operation.CRDs = o.locate(next, next.CRDs)
		o.Operations = append(o.Operations, operation)
	}
	return o.observe(ctx)
}

// withDataHooks takes a release that cannot be rendered to have the base's hooks that would replace data.
func withDataHooks(unrendered, base *kube.Release) *kube.Release {
	next := *unrendered
	next.Hooks = slices.DeleteFunc(slices.Clone(base.Hooks), func(hook *unstructured.Unstructured) bool {
		ref := kube.RefOf(hook)
		return !HoldsData(ref) && !isNamespace(ref)
	})
	return &next
}

// Rollback returns a release to an earlier revision.
type Rollback struct {
	// From is the newest revision, with every object that the release may have.
	From, To *kube.Release
}

// ObserveRollbacks reads what the rollbacks would meet. Plan them as upgrades.
func ObserveRollbacks(ctx context.Context, client *kube.Client, rollbacks []Rollback) (Observed, error) {
	o := &observer{client: client, resources: map[kube.Ref]dynamic.ResourceInterface{}}
	for _, rollback := range rollbacks {
		o.Operations = append(o.Operations, o.operation(rollback.From, rollback.To, "rollback"))
	}
	return o.observe(ctx)
}

// ObserveUninstalls reads what uninstalling the releases would meet. Each is a latest revision.
func ObserveUninstalls(ctx context.Context, client *kube.Client, releases []*kube.Release) (Observed, error) {
	o := &observer{client: client, resources: map[kube.Ref]dynamic.ResourceInterface{}, uninstalling: true}
	for _, release := range releases {
		nothing := &kube.Release{Namespace: release.Namespace, Name: release.Name, Hooks: release.Hooks}
		operation := o.operation(release, nothing, "delete")
		operation.Policies = o.locate(release, withPolicy(release))
		o.Operations = append(o.Operations, operation)
	}
	return o.observe(ctx)
}

func withPolicy(release *kube.Release) []*unstructured.Unstructured {
	return slices.DeleteFunc(slices.Clone(release.Objects), func(object *unstructured.Unstructured) bool {
		_, has := object.GetAnnotations()[kube.ResourcePolicyAnnotation]
		return !has
	})
}

// operation describes the step from one revision, which may be nil, to the next. The event is Helm's word for it.
func (o *observer) operation(base, next *kube.Release, event string) Operation {
	operation := Operation{
		Release: next.Key(), Base: base, Installed: base != nil, Sets: map[kube.Ref]StatefulSet{},
		Next: o.locate(next, next.Objects), Policies: o.locate(next, withPolicy(next)),
	}
	if base != nil {
		operation.Stored = o.locate(base, base.Objects)
	}
	for i, ref := range operation.Next {
		if isStatefulSet(ref) {
			operation.Sets[ref] = statefulSetOf(next.Objects[i], base, ref)
		}
	}
	for _, hook := range next.Hooks {
		events := strings.ToLower(hook.GetAnnotations()[hookAnnotation])
		policy := strings.ToLower(hook.GetAnnotations()[hookPolicyAnnotation])
		isSpent := strings.Contains(policy, "hook-succeeded")
		if !strings.Contains(events, "-"+event) {
			if event != "delete" && !isSpent &&
				(strings.Contains(events, "-install") || strings.Contains(events, "-upgrade")) {
				// It matters only if Stored has it, which is located.
				ref, _, _ := o.client.Locate(hook, next.Namespace)
				operation.IdleHooks = append(operation.IdleHooks, ref)
			}
			continue
		}
		ref := o.locate(next, []*unstructured.Unstructured{hook})
		operation.Hooks = append(operation.Hooks, ref...)
		if strings.Contains(events, "pre-"+event) {
			operation.EarlyHooks = append(operation.EarlyHooks, ref...)
		}
		if policy != "" && !isSpent && !strings.Contains(policy, "before-hook-creation") {
			operation.SparedHooks = append(operation.SparedHooks, ref...)
		}
	}
	return operation
}

type observer struct {
	Observed
	client       *kube.Client
	uninstalling bool
	// resources holds the objects to read: those with a name, of a kind that the cluster serves.
	resources map[kube.Ref]dynamic.ResourceInterface
	// err is the first failure of locate.
	err error
}

func (o *observer) locate(release *kube.Release, objects []*unstructured.Unstructured) []kube.Ref {
	var refs []kube.Ref
	for _, object := range objects {
		ref, resource, err := o.client.Locate(object, release.Namespace)
		if err != nil && !meta.IsNoMatchError(err) && o.err == nil {
			o.err = fmt.Errorf("finding the API of %s: %w", ref, err)
		}
		refs = append(refs, ref)
		if resource != nil && ref.Name != "" {
			o.resources[ref] = resource
		}
	}
	return refs
}

func (o *observer) observe(ctx context.Context) (Observed, error) {
	if o.err != nil {
		return Observed{}, o.err
	}
	if err := o.readObjects(ctx); err != nil {
		return Observed{}, err
	}
	if err := o.readData(ctx); err != nil {
		return Observed{}, err
	}
	return o.Observed, o.askOwners(ctx)
}

// askOwners checks what the objects' annotations claim against the releases that they name.
func (o *observer) askOwners(ctx context.Context) (err error) {
	stored := manifests{client: o.client}
	for ref, object := range o.Live {
		if object.KeptFor != "" {
			if held, err := stored.holds(ctx, object.KeptFor, ref); err != nil {
				return err
			} else if !held {
				object.KeptFor = ""
			}
		}
		isOwner := func(operation Operation) bool { return operation.Release == object.Owner }
		if object.Owner != "" && !o.uninstalling && !slices.ContainsFunc(o.Operations, isOwner) {
			if object.HeldElsewhere, err = stored.holds(ctx, object.Owner, ref); err != nil {
				return err
			}
		}
		o.Live[ref] = object
	}
	return nil
}

func (o *observer) readObjects(ctx context.Context) error {
	o.Live = map[kube.Ref]Object{}
	var mutex sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	for ref, resource := range o.resources {
		group.Go(func() error {
			live, err := resource.Get(ctx, ref.Name, metav1.GetOptions{})
			// A deploy may be what brings an aggregated API back.
			if apierrors.IsNotFound(err) || (apierrors.IsServiceUnavailable(err) && !o.uninstalling) {
				return nil
			} else if err != nil {
				return fmt.Errorf("reading %s: %w", ref, err)
			}
			object, err := o.describe(ctx, ref, live)
			mutex.Lock()
			defer mutex.Unlock()
			o.Live[ref] = object
			return err
		})
	}
	return group.Wait()
}

func (o *observer) describe(
	ctx context.Context, ref kube.Ref, live *unstructured.Unstructured,
) (object Object, err error) {
	object = Object{
		Owner: kube.OwnerOf(live), Package: SubjectOf(live), Keep: kube.HasKeepPolicy(live), UID: live.GetUID(),
	}
	if o.uninstalling {
		object.Content = live
	}
	object.KeptFor, object.Protected = live.GetAnnotations()[kube.KeptForAnnotation]
	switch {
	case isClaim(ref):
		volume, _, _ := unstructured.NestedString(live.Object, "spec", "volumeName")
		object.IsUnbound = volume == ""
	case isStatefulSet(ref):
		object.Set = new(statefulSetOf(live, nil, ref))
	case isCRD(ref) && !o.listed(ref, func(operation Operation) []kube.Ref { return operation.Next }):
		err = o.readCustomResources(ctx, live, &object)
	case isNamespace(ref) && o.listed(ref, func(operation Operation) []kube.Ref { return operation.Hooks }):
		err = o.readNamespace(ctx, ref.Name, &object)
	}
	if object.DependentsUnknown = kube.Denied(err); err != nil && !object.DependentsUnknown {
		return object, fmt.Errorf("listing what would be deleted with %s: %w", ref, err)
	}
	return object, nil
}

// listed reports whether the object is in the given list of any operation.
func (o *observer) listed(ref kube.Ref, list func(Operation) []kube.Ref) bool {
	return slices.ContainsFunc(o.Operations, func(operation Operation) bool {
		return slices.Contains(list(operation), ref)
	})
}

func (o *observer) readCustomResources(ctx context.Context, crd *unstructured.Unstructured, object *Object) error {
	var kind schema.GroupKind
	kind.Group, _, _ = unstructured.NestedString(crd.Object, "spec", "group")
	kind.Kind, _, _ = unstructured.NestedString(crd.Object, "spec", "names", "kind")
	object.Defines = kind.String()
	mapping, err := o.client.Mapper.RESTMapping(kind)
	if meta.IsNoMatchError(err) {
		return nil
	} else if err != nil {
		return err
	}
	items, err := o.client.ListMetadata(ctx, mapping.Resource, "", "")
	for _, item := range items {
		ref := kube.Ref{Group: kind.Group, Kind: kind.Kind, Namespace: item.Namespace, Name: item.Name}
		object.Contents = append(object.Contents, ref)
		if owner := kube.OwnerOf(&item); owner != "" {
			object.Dependents = append(object.Dependents, Dependent{ref, owner})
		}
	}
	return err
}

func (o *observer) readNamespace(ctx context.Context, namespace string, object *Object) error {
	revisions, err := o.client.ListMetadata(ctx,
		corev1.SchemeGroupVersion.WithResource("secrets"), namespace, "owner=helm")
	if err != nil {
		return err
	}
	for _, revision := range revisions {
		ref := kube.Ref{Kind: "Secret", Namespace: namespace, Name: revision.Name}
		release := kube.ReleaseName{Namespace: namespace, Name: revision.Labels["name"]}
		object.Dependents = append(object.Dependents, Dependent{ref, release.Key()})
	}
	claims, err := o.client.ListMetadata(ctx, claimResource, namespace, "")
	for _, claim := range claims {
		object.Contents = append(object.Contents, kube.Ref{Kind: claimKind, Namespace: namespace, Name: claim.Name})
	}
	return err
}
