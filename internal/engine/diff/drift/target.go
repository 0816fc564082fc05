package drift

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/dynamic"

	"github.com/zarf-ansible/zarf-ansible/internal/base/concurrently"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// concurrency bounds the requests in flight, and so the live objects in memory.
const concurrency = 16

// target is an object of a release, and its place in the cluster.
type target struct {
	ref      kube.Ref
	manifest *unstructured.Unstructured
	release  *kube.Release
	// resource is nil where there is no cluster, or it does not serve the kind.
	resource dynamic.ResourceInterface
	// apiDown says that the cluster has the object's API, but that the server behind it does not answer.
	apiDown bool
}

func locate(client *kube.Client, release *kube.Release, objects []*unstructured.Unstructured) ([]target, error) {
	targets := make([]target, len(objects))
	for i, object := range objects {
		t := target{ref: kube.GuessRef(object, release.Namespace), manifest: object, release: release}
		if client != nil {
			var err error
			if t.ref, t.resource, err = client.Locate(object, release.Namespace); err != nil &&
				!meta.IsNoMatchError(err) {
				return nil, fmt.Errorf("finding the API of %s: %w", t.ref, err)
			}
			t.apiDown = err != nil && isDown(client, object.GetAPIVersion())
		}
		targets[i] = t
	}
	return targets, nil
}

// isDown tells an aggregated API that does not answer from one that does not exist. The mapper knows neither.
func isDown(client *kube.Client, apiVersion string) bool {
	_, err := client.Discovery.ServerResourcesForGroupVersion(apiVersion)
	return err != nil && !errors.Is(err, memory.ErrCacheNotFound) && !apierrors.IsNotFound(err)
}

// live reads the object. It returns nil if there is none.
func (t target) live(ctx context.Context) (*unstructured.Unstructured, error) {
	if t.resource == nil || t.ref.Name == "" {
		return nil, nil
	}
	object, err := t.resource.Get(ctx, t.ref.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", t.ref, err)
	}
	return object, nil
}

func (t target) placed() *unstructured.Unstructured {
	object := t.manifest.DeepCopy()
	object.SetNamespace(t.ref.Namespace)
	return object
}

func (t target) creation() Report {
	return Report{Changes: []Change{{Ref: t.ref, Action: Create, After: t.placed()}}}
}

// desired is the object as Helm sends it.
func (t target) desired() *unstructured.Unstructured {
	return t.release.FullName().Mark(t.placed())
}

// inspector judges one object, given its live state, which is nil if it does not exist.
type inspector func(ctx context.Context, t target, live *unstructured.Unstructured) (Report, error)

// inspect reads and judges the targets concurrently, and adds the findings in the targets' order.
func (r *Report) inspect(ctx context.Context, targets []target, judge inspector) error {
	findings, err := concurrently.Map(ctx, concurrency, targets, func(ctx context.Context, t target) (Report, error) {
		live, err := t.live(ctx)
		if t.apiDown || (apierrors.IsServiceUnavailable(err) && !t.builtIn()) {
			return Report{Changes: []Change{{Ref: t.ref, Action: Unread, After: t.placed()}}}, nil
		} else if err != nil {
			return Report{}, err
		}
		return judge(ctx, t, live)
	})
	for _, finding := range findings {
		r.add(finding)
	}
	return err
}

// inspectObjects is inspect for objects that are yet to be located.
func (r *Report) inspectObjects(
	ctx context.Context, client *kube.Client, release *kube.Release,
	objects []*unstructured.Unstructured, judge inspector,
) error {
	targets, err := locate(client, release, objects)
	if err != nil {
		return err
	}
	return r.inspect(ctx, targets, judge)
}
