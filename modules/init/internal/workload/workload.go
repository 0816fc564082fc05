// Package workload reads one of zarf's own Deployments with its pods, and has the small writes that get it running.
package workload

import (
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/kubectl/pkg/util/podutils"
	"k8s.io/utils/ptr"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// Workload is plain data. Its zero value is a Deployment that does not exist.
type Workload struct {
	Deployment *appsv1.Deployment
	// Pods are the Deployment's own, less those that have ended or are being deleted.
	Pods []corev1.Pod
	// Guests name the pods that have its labels, and no controller.
	Guests []string
}

// Ref names a Deployment in zarf's namespace.
func Ref(name string) kube.Ref {
	return kube.Ref{Group: appsv1.GroupName, Kind: "Deployment", Namespace: state.ZarfNamespaceName, Name: name}
}

// Observe reads a Deployment in zarf's namespace.
func Observe(ctx context.Context, client *kube.Client, name string) (Workload, error) {
	deployment, err := client.Typed.AppsV1().Deployments(state.ZarfNamespaceName).Get(ctx, name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return Workload{}, nil
	} else if err != nil {
		return Workload{}, fmt.Errorf("reading %s: %w", Ref(name), err)
	}
	pods, err := client.Typed.CoreV1().Pods(state.ZarfNamespaceName).
		List(ctx, metav1.ListOptions{LabelSelector: metav1.FormatLabelSelector(deployment.Spec.Selector)})
	if err != nil {
		return Workload{}, fmt.Errorf("listing the pods of %s: %w", Ref(name), err)
	}
	return Of(deployment, pods.Items), nil
}

// Of sorts the pods that a Deployment selects.
func Of(deployment *appsv1.Deployment, pods []corev1.Pod) Workload {
	w := Workload{Deployment: deployment}
	if deployment == nil {
		return w
	}
	for _, pod := range pods {
		switch {
		case pod.DeletionTimestamp != nil:
		case metav1.GetControllerOf(&pod) == nil:
			w.Guests = append(w.Guests, pod.Name)
		case pod.Status.Phase != corev1.PodFailed && pod.Status.Phase != corev1.PodSucceeded:
			w.Pods = append(w.Pods, pod)
		}
	}
	return w
}

// Exists reports whether there is such a Deployment.
func (w Workload) Exists() bool { return w.Deployment != nil }

// IsStopped says that it is scaled to zero.
func (w Workload) IsStopped() bool {
	return w.Exists() && ptr.Deref(w.Deployment.Spec.Replicas, 1) == 0
}

// IsServing says that a pod is ready, and meant to stay.
func (w Workload) IsServing() bool {
	return !w.IsStopped() && slices.ContainsFunc(w.Pods, func(pod corev1.Pod) bool { return podutils.IsPodReady(&pod) })
}

// IsRolledOut says that it serves, and that every pod is of its present template.
func (w Workload) IsRolledOut() bool {
	if !w.IsServing() {
		return false
	}
	status := w.Deployment.Status
	return status.ObservedGeneration >= w.Deployment.Generation &&
		status.UpdatedReplicas == status.Replicas && status.AvailableReplicas == status.Replicas
}

// Image is that of its first container.
func (w Workload) Image() string { return w.Deployment.Spec.Template.Spec.Containers[0].Image }

// Unpulled returns a pod that cannot pull its image, or nil.
func (w Workload) Unpulled() *corev1.Pod {
	if at := slices.IndexFunc(w.Pods, cannotPull); at >= 0 {
		return &w.Pods[at]
	}
	return nil
}

// IsBackingOff says that the kubelet has failed to start a pod, and may wait minutes before it tries again.
func (w Workload) IsBackingOff() bool { return slices.ContainsFunc(w.Pods, isBackingOff) }

// hopelessRestarts take the kubelet about half a minute.
const hopelessRestarts = 3

// KeepsCrashing says that waiting any longer for its pods is of no use.
func (w Workload) KeepsCrashing() bool {
	return len(w.Pods) > 0 && !slices.ContainsFunc(w.Pods, func(pod corev1.Pod) bool {
		return !isCrashing(pod) || pod.Status.ContainerStatuses[0].RestartCount < hopelessRestarts
	})
}

func isBackingOff(pod corev1.Pod) bool { return cannotPull(pod) || isCrashing(pod) }

func cannotPull(pod corev1.Pod) bool { return isWaiting(pod, "ErrImagePull", "ImagePullBackOff") }

func isCrashing(pod corev1.Pod) bool { return isWaiting(pod, "CrashLoopBackOff") }

func isWaiting(pod corev1.Pod, reasons ...string) bool {
	return slices.ContainsFunc(pod.Status.ContainerStatuses, func(container corev1.ContainerStatus) bool {
		return container.State.Waiting != nil && slices.Contains(reasons, container.State.Waiting.Reason)
	})
}
