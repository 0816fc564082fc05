package collect

import (
	"context"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"
)

const (
	// mostObjects bounds the objects of one kind in one namespace, and mostNodes the nodes.
	mostObjects, mostNodes = 50, 500
	// recently is how long a container that crashed counts as unhealthy, though it is running again.
	recently = time.Hour
)

// place is one file of objects. The namespace is empty for those of the whole cluster.
type place struct{ namespace, resource string }

func resource(group, version, name string) schema.GroupVersionResource {
	return schema.GroupVersionResource{Group: group, Version: version, Resource: name}
}

var (
	// workloads are kept if they are unhealthy, or zarf's own.
	workloads = []schema.GroupVersionResource{
		core("pods"), core("persistentvolumeclaims"), resource("apps", "v1", "deployments"),
		resource("apps", "v1", "statefulsets"), resource("apps", "v1", "daemonsets"),
		resource("apps", "v1", "replicasets"), resource("batch", "v1", "jobs"),
	}
	zarfsOthers = []schema.GroupVersionResource{
		core("services"), resource("discovery.k8s.io", "v1", "endpointslices"),
		resource("autoscaling", "v2", "horizontalpodautoscalers"), resource("coordination.k8s.io", "v1", "leases"),
	}
	clusterWide = []schema.GroupVersionResource{
		core("nodes"), resource("storage.k8s.io", "v1", "storageclasses"),
		resource("admissionregistration.k8s.io", "v1", "mutatingwebhookconfigurations"),
	}
)

func (c *collector) readObjects(ctx context.Context) {
	inParallel(slices.Concat(workloads, zarfsOthers, clusterWide), func(kind schema.GroupVersionResource) {
		keep := func(object *unstructured.Unstructured) {
			c.mutex.Lock()
			defer c.mutex.Unlock()
			at := place{object.GetNamespace(), kind.Resource}
			c.objects[at] = append(c.objects[at], object.Object)
		}
		switch {
		case slices.Contains(zarfsOthers, kind):
			c.cannotList(kind.Resource, c.listEach(ctx, kind, []string{zarfNamespace}, keep))
		case slices.Contains(clusterWide, kind):
			if err := c.list(ctx, kind, metav1.NamespaceAll, keep); err != nil {
				c.cannotRead("The "+kind.Resource, err)
			}
		default:
			c.listWanted(ctx, kind, func(object *unstructured.Unstructured) {
				// A healthy database's password may be in the log of its client.
				c.Learner.Object(object.Object)
				if isWanted(object) {
					keep(object)
				}
			})
		}
	})
	for at, objects := range c.objects {
		slices.SortFunc(objects, func(a, b map[string]any) int { return strings.Compare(nameOf(a), nameOf(b)) })
		limit := mostObjects
		if at.resource == "nodes" {
			limit = mostNodes
		}
		if len(objects) > limit {
			c.objects[at] = withEachOwner(objects, limit)
			c.noteLeftOut("%d of the %d %s in %s.", len(objects)-limit, len(objects), at.resource, at.where())
		}
	}
}

func (p place) where() string {
	if p.namespace == "" {
		return "the cluster"
	}
	return p.namespace
}

func nameOf(object map[string]any) string { return status.GetStringField(object, ".metadata.name", "") }

// withEachOwner takes the first object of each workload before the second of any, so that many replicas of one do not
// crowd out the rest.
func withEachOwner(objects []map[string]any, limit int) []map[string]any {
	seen, rank := map[string]int{}, map[string]int{}
	for _, object := range objects {
		owner := status.GetStringField(object, ".metadata.generateName", nameOf(object))
		rank[nameOf(object)] = seen[owner]
		seen[owner]++
	}
	slices.SortStableFunc(objects, func(a, b map[string]any) int { return rank[nameOf(a)] - rank[nameOf(b)] })
	return objects[:limit]
}

func isWanted(object *unstructured.Unstructured) bool {
	wanted := status.GetIntField(object.Object, ".spec.replicas", 1)
	switch kind := object.GetKind(); {
	case kind == "ReplicaSet" && wanted == 0:
		return false
	case object.GetNamespace() == zarfNamespace || object.GetDeletionTimestamp() != nil:
		return true
	case kind == "Pod":
		pod, err := typed[corev1.Pod](object.Object)
		return err != nil || !isHealthy(pod)
	case kind == "Job" && status.GetIntField(object.Object, ".status.failed", 0) > 0:
		return status.GetStringField(object.Object, ".status.completionTime", "") == ""
	case kind == "StatefulSet" && status.GetIntField(object.Object, ".status.readyReplicas", 0) < wanted:
		return true
	}
	result, err := status.Compute(object)
	return err != nil || result.Status != status.CurrentStatus
}

func isHealthy(pod *corev1.Pod) bool {
	if pod.Status.Phase == corev1.PodSucceeded {
		return true
	}
	isReady := func(condition corev1.PodCondition) bool {
		return condition.Type == corev1.PodReady && condition.Status == corev1.ConditionTrue
	}
	// A container in a crash loop is ready for a moment after each start.
	hasCrashed := func(container corev1.ContainerStatus) bool {
		last := container.LastTerminationState.Terminated
		return last != nil && time.Since(last.FinishedAt.Time) < recently
	}
	return slices.ContainsFunc(pod.Status.Conditions, isReady) && !slices.ContainsFunc(containersOf(pod), hasCrashed)
}

func containersOf(pod *corev1.Pod) []corev1.ContainerStatus {
	return slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses)
}

// troubled lists the namespaces of which the bundle has any object.
func (c *collector) troubled() (namespaces []string) {
	for at := range c.objects {
		if at.namespace != "" {
			namespaces = append(namespaces, at.namespace)
		}
	}
	return sortedSet(namespaces)
}
