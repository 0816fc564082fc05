// Package workloads lists a cluster's pods and whatever would start one, with the images that they name.
package workloads

import (
	"context"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/pager"
	"k8s.io/utils/ptr"
)

// Workload is a pod, or an object with a pod's template.
type Workload struct {
	Kind, Namespace, Name string
	UID                   types.UID
	// Controller is nil if it has none.
	Controller *metav1.OwnerReference
	// Labels and Annotations are those of the pod.
	Labels, Annotations map[string]string
	// Containers are of every kind, and include the volumes that mount an image.
	Containers []Container
	// Phase is empty for a template.
	Phase corev1.PodPhase
}

// Container is one use of an image.
type Container struct {
	Name, Image string
	// ImageID is what the node has pulled. A tag may have moved since then.
	ImageID string
}

// List reads every namespace.
func List(ctx context.Context, client kubernetes.Interface) (found []Workload, _ error) {
	const all = metav1.NamespaceAll
	core, apps, batch := client.CoreV1(), client.AppsV1(), client.BatchV1()
	for _, list := range []pager.ListPageFunc{
		paged(apps.Deployments(all).List), paged(apps.StatefulSets(all).List),
		paged(apps.DaemonSets(all).List), paged(apps.ReplicaSets(all).List),
		paged(batch.CronJobs(all).List), paged(batch.Jobs(all).List),
		paged(core.ReplicationControllers(all).List), paged(core.PodTemplates(all).List), paged(core.Pods(all).List),
	} {
		err := pager.New(list).EachListItem(ctx, metav1.ListOptions{}, func(object runtime.Object) error {
			found = append(found, Of(object))
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

func paged[List runtime.Object](list func(context.Context, metav1.ListOptions) (List, error)) pager.ListPageFunc {
	return func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return list(ctx, options)
	}
}

// Of describes an object of one of the kinds that List reads.
func Of(object runtime.Object) Workload {
	switch o := object.(type) {
	case *corev1.Pod:
		return ofPod(o)
	case *appsv1.ReplicaSet:
		// A Deployment's revision history starts no pod. Another owner's template is not read,
		// so this may be its only copy.
		owner := metav1.GetControllerOf(o)
		if owner != nil && owner.Kind == "Deployment" && ptr.Deref(o.Spec.Replicas, 1) == 0 {
			return of("ReplicaSet", o, corev1.PodTemplateSpec{})
		}
		return of("ReplicaSet", o, o.Spec.Template)
	case *appsv1.Deployment:
		return of("Deployment", o, o.Spec.Template)
	case *appsv1.StatefulSet:
		return of("StatefulSet", o, o.Spec.Template)
	case *appsv1.DaemonSet:
		return of("DaemonSet", o, o.Spec.Template)
	case *batchv1.Job:
		return of("Job", o, o.Spec.Template)
	case *batchv1.CronJob:
		return of("CronJob", o, o.Spec.JobTemplate.Spec.Template)
	case *corev1.ReplicationController:
		return of("ReplicationController", o, ptr.Deref(o.Spec.Template, corev1.PodTemplateSpec{}))
	case *corev1.PodTemplate:
		return of("PodTemplate", o, o.Template)
	}
	return Workload{}
}

func ofPod(pod *corev1.Pod) Workload {
	found, status := of("Pod", pod, corev1.PodTemplateSpec{ObjectMeta: pod.ObjectMeta, Spec: pod.Spec}), pod.Status
	found.Phase = status.Phase
	for _, reported := range slices.Concat(
		status.InitContainerStatuses, status.ContainerStatuses, status.EphemeralContainerStatuses,
	) {
		// A volume may share a container's name, and comes after it.
		at := slices.IndexFunc(found.Containers, func(c Container) bool { return c.Name == reported.Name })
		if at >= 0 {
			found.Containers[at].ImageID = reported.ImageID
		}
	}
	return found
}

func of(kind string, object metav1.Object, pod corev1.PodTemplateSpec) Workload {
	found := Workload{
		Kind: kind, Namespace: object.GetNamespace(), Name: object.GetName(), UID: object.GetUID(),
		Controller: metav1.GetControllerOf(object), Labels: pod.Labels, Annotations: pod.Annotations,
	}
	for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		found.Containers = append(found.Containers, Container{Name: container.Name, Image: container.Image})
	}
	for _, container := range pod.Spec.EphemeralContainers {
		found.Containers = append(found.Containers, Container{Name: container.Name, Image: container.Image})
	}
	for _, volume := range pod.Spec.Volumes {
		if volume.Image != nil {
			found.Containers = append(found.Containers, Container{Name: volume.Name, Image: volume.Image.Reference})
		}
	}
	return found
}

// Images lists, once each, every name and ID by which the workloads know an image.
func Images(all ...Workload) (images []string) {
	for _, workload := range all {
		for _, container := range workload.Containers {
			images = append(images, container.Image)
			if container.ImageID != "" {
				images = append(images, container.ImageID)
			}
		}
	}
	slices.Sort(images)
	return slices.Compact(images)
}
