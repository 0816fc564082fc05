package ownership

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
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
		operation := Operation{
			Release: next.Key(), Installed: base != nil, Unrendered: upgrade.Unrendered, Incomplete: upgrade.Incomplete,
			Next: o.locate(next, next.Objects), Policies: o.locate(next, withPolicy(next)), CRDs: o.locate(next, next.CRDs),
		}
		if base != nil && base.Status != kube.StatusDeployed {
			operation.Failed = o.locate(base, base.Objects)
			var err error
			if base, err = client.BaseRelease(ctx, base.Namespace, base.Name); err != nil {
				return Observed{}, err
			}
		}
		if base == nil {
			operation.Hooks = o.locate(next, hooksOn(next, "install"))
		} else {
			operation.Hooks, operation.Stored = o.locate(next, hooksOn(next, "upgrade")), o.locate(base, base.Objects)
		}
		o.Operations = append(o.Operations, operation)
	}
	return o.observe(ctx)
}

// Rollback returns a release to an earlier revision.
type Rollback struct {
	// From is the newest revision, with every object that the release may have.
	From, To *kube.Release
}

// ObserveRollbacks reads what the rollbacks would meet. Plan them as upgrades.
func ObserveRollbacks(ctx context.Context, client *kube.Client, rollbacks []Rollback) (Observed, error) {
	o := &observer{client: client, resources: map[kube.Ref]dynamic.ResourceInterface{}, rollingBack: true}
	for _, rollback := range rollbacks {
		from, to := rollback.From, rollback.To
		o.Operations = append(o.Operations, Operation{
			Release: to.Key(), Installed: true, Stored: o.locate(from, from.Objects), Next: o.locate(to, to.Objects),
			Policies: o.locate(to, withPolicy(to)), Hooks: o.locate(to, hooksOn(to, "rollback")),
		})
	}
	return o.observe(ctx)
}

// ObserveUninstalls reads what uninstalling the releases would meet. Each is a latest revision.
func ObserveUninstalls(ctx context.Context, client *kube.Client, releases []*kube.Release) (Observed, error) {
	o := &observer{client: client, resources: map[kube.Ref]dynamic.ResourceInterface{}, uninstalling: true}
	for _, release := range releases {
		o.Operations = append(o.Operations, Operation{
			Release: release.Key(), Installed: true, Stored: o.locate(release, release.Objects),
			Policies: o.locate(release, withPolicy(release)), Hooks: o.locate(release, hooksOn(release, "delete")),
		})
	}
	return o.observe(ctx)
}

func withPolicy(release *kube.Release) []*unstructured.Unstructured {
	return slices.DeleteFunc(slices.Clone(release.Objects), func(object *unstructured.Unstructured) bool {
		_, has := object.GetAnnotations()[kube.ResourcePolicyAnnotation]
		return !has
	})
}

// hooksOn lists the hooks that run before or after an operation.
func hooksOn(release *kube.Release, operation string) []*unstructured.Unstructured {
	return slices.DeleteFunc(slices.Clone(release.Hooks), func(hook *unstructured.Unstructured) bool {
		return !strings.Contains(strings.ToLower(hook.GetAnnotations()["helm.sh/hook"]), "-"+operation)
	})
}

type observer struct {
	Observed
	client                    *kube.Client
	uninstalling, rollingBack bool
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
		if refs = append(refs, ref); resource != nil && ref.Name != "" {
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
	if o.uninstalling || o.rollingBack {
		if err := o.readClaims(ctx); err != nil {
			return Observed{}, err
		}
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

func (o *observer) describe(ctx context.Context, ref kube.Ref, live *unstructured.Unstructured) (object Object, err error) {
	object = Object{Owner: kube.OwnerOf(live), Keep: kube.HasKeepPolicy(live), UID: live.GetUID()}
	if o.uninstalling {
		object.Content = live
	}
	object.KeptFor, object.Protected = live.GetAnnotations()[kube.KeptForAnnotation]
	switch {
	case isCRD(ref) && !o.listed(ref, func(operation Operation) []kube.Ref { return operation.Next }):
		object.Defines, object.Dependents, err = o.customResources(ctx, live)
	case isNamespace(ref) && o.listed(ref, func(operation Operation) []kube.Ref { return operation.Hooks }):
		object.Dependents, err = o.releasesIn(ctx, ref.Name)
	}
	if object.DependentsUnknown = kube.Denied(err); err != nil && !object.DependentsUnknown {
		return object, fmt.Errorf("listing what would be deleted with %s: %w", ref, err)
	}
	return object, nil
}

// listed reports whether the object is in the given list of any operation.
func (o *observer) listed(ref kube.Ref, list func(Operation) []kube.Ref) bool {
	return slices.ContainsFunc(o.Operations, func(operation Operation) bool { return slices.Contains(list(operation), ref) })
}

func (o *observer) customResources(ctx context.Context, crd *unstructured.Unstructured) (defines string, found []Dependent, _ error) {
	var kind schema.GroupKind
	kind.Group, _, _ = unstructured.NestedString(crd.Object, "spec", "group")
	kind.Kind, _, _ = unstructured.NestedString(crd.Object, "spec", "names", "kind")
	mapping, err := o.client.Mapper.RESTMapping(kind)
	if meta.IsNoMatchError(err) {
		return kind.String(), nil, nil
	} else if err != nil {
		return kind.String(), nil, err
	}
	items, err := o.client.ListMetadata(ctx, mapping.Resource, "", "")
	for _, item := range items {
		if owner := kube.OwnerOf(&item); owner != "" {
			found = append(found, Dependent{kube.Ref{Group: kind.Group, Kind: kind.Kind, Namespace: item.Namespace, Name: item.Name}, owner})
		}
	}
	return kind.String(), found, err
}

func (o *observer) releasesIn(ctx context.Context, namespace string) (found []Dependent, _ error) {
	items, err := o.client.ListMetadata(ctx, schema.GroupVersionResource{Version: "v1", Resource: "secrets"}, namespace, "owner=helm")
	for _, item := range items {
		found = append(found, Dependent{kube.Ref{Kind: "Secret", Namespace: namespace, Name: item.Name}, namespace + "/" + item.Labels["name"]})
	}
	return found, err
}
