package registryprune

import (
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/pager"
	"k8s.io/utils/ptr"
)

// workloadImages lists, once each, the images that pods run and that workloads would start, in every namespace.
func workloadImages(ctx context.Context, client kubernetes.Interface) ([]string, error) {
	const all = metav1.NamespaceAll
	core, apps, batch := client.CoreV1(), client.AppsV1(), client.BatchV1()
	var images []string
	for _, list := range []pager.ListPageFunc{
		paged(apps.Deployments(all).List), paged(apps.StatefulSets(all).List),
		paged(apps.DaemonSets(all).List), paged(apps.ReplicaSets(all).List),
		paged(batch.CronJobs(all).List), paged(batch.Jobs(all).List),
		paged(core.ReplicationControllers(all).List), paged(core.PodTemplates(all).List), paged(core.Pods(all).List),
	} {
		err := pager.New(list).EachListItem(ctx, metav1.ListOptions{}, func(object runtime.Object) error {
			images = append(images, imagesOf(object)...)
			return nil
		})
		if err != nil {
			return nil, fmt.Errorf("listing the workloads, whose images must stay: %w", err)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(images))), nil
}

func paged[List runtime.Object](list func(context.Context, metav1.ListOptions) (List, error)) pager.ListPageFunc {
	return func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return list(ctx, options)
	}
}

func imagesOf(object runtime.Object) []string {
	switch workload := object.(type) {
	case *corev1.Pod:
		images, status := imagesIn(workload.Spec), workload.Status
		// A tag may have moved since the container started.
		for _, container := range slices.Concat(status.InitContainerStatuses,
			status.ContainerStatuses, status.EphemeralContainerStatuses) {
			images = append(images, container.ImageID)
		}
		return images
	case *appsv1.ReplicaSet:
		// A Deployment's revision history would otherwise keep ten versions.
		// Another owner's template is not read, so this may be its only copy.
		if owner := metav1.GetControllerOf(workload); owner != nil &&
			owner.Kind == "Deployment" && ptr.Deref(workload.Spec.Replicas, 1) == 0 {
			return nil
		}
		return imagesIn(workload.Spec.Template.Spec)
	case *appsv1.Deployment:
		return imagesIn(workload.Spec.Template.Spec)
	case *appsv1.StatefulSet:
		return imagesIn(workload.Spec.Template.Spec)
	case *appsv1.DaemonSet:
		return imagesIn(workload.Spec.Template.Spec)
	case *batchv1.Job:
		return imagesIn(workload.Spec.Template.Spec)
	case *batchv1.CronJob:
		return imagesIn(workload.Spec.JobTemplate.Spec.Template.Spec)
	case *corev1.ReplicationController:
		return imagesIn(ptr.Deref(workload.Spec.Template, corev1.PodTemplateSpec{}).Spec)
	case *corev1.PodTemplate:
		return imagesIn(workload.Template.Spec)
	}
	return nil
}

func imagesIn(pod corev1.PodSpec) (images []string) {
	for _, container := range slices.Concat(pod.InitContainers, pod.Containers) {
		images = append(images, container.Image)
	}
	for _, container := range pod.EphemeralContainers {
		images = append(images, container.Image)
	}
	for _, volume := range pod.Volumes {
		if volume.Image != nil {
			images = append(images, volume.Image.Reference)
		}
	}
	return images
}
