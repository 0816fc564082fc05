package maintenance

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/utils/ptr"
)

const pollInterval = 500 * time.Millisecond

// Registry is zarf's own, as it runs.
type Registry struct {
	Deployment *appsv1.Deployment
	// Pods are those that have not ended.
	Pods []corev1.Pod
}

// Observe reads the registry's Deployment and its pods.
func Observe(ctx context.Context, client kubernetes.Interface) (Registry, error) {
	deployment, err := client.AppsV1().Deployments(Namespace).Get(ctx, Deployment, metav1.GetOptions{})
	if err != nil {
		return Registry{}, err
	}
	pods, err := client.CoreV1().Pods(Namespace).List(ctx, metav1.ListOptions{
		LabelSelector: metav1.FormatLabelSelector(deployment.Spec.Selector),
		FieldSelector: "status.phase!=Succeeded,status.phase!=Failed",
	})
	if err != nil {
		return Registry{}, err
	}
	return Registry{deployment, pods.Items}, nil
}

// Container is the one that serves images.
func (r Registry) Container() corev1.Container { return r.Deployment.Spec.Template.Spec.Containers[0] }

// Serving lists the pods that take requests.
func (r Registry) Serving() []corev1.Pod {
	return slices.DeleteFunc(slices.Clone(r.Pods), func(pod corev1.Pod) bool {
		return pod.DeletionTimestamp != nil ||
			!slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
				return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
			})
	})
}

// settled says that the registry serves in one mode, with no pod of the other left and none about to start.
func (r Registry) settled(readOnly bool) bool {
	status := r.Deployment.Status
	return status.ObservedGeneration >= r.Deployment.Generation && status.UpdatedReplicas == status.Replicas &&
		r.isAll(readOnly) && (len(r.Serving()) > 0 || ptr.Deref(r.Deployment.Spec.Replicas, 1) == 0)
}

// IsReadOnly says that no pod takes writes, and that no new one would.
func (r Registry) IsReadOnly() bool { return r.isAll(true) }

func (r Registry) isAll(readOnly bool) bool {
	return isReadOnly(r.Deployment.Spec.Template.Spec) == readOnly &&
		!slices.ContainsFunc(r.Pods, func(pod corev1.Pod) bool { return isReadOnly(pod.Spec) != readOnly })
}

func isReadOnly(pod corev1.PodSpec) bool {
	return slices.ContainsFunc(pod.Containers, func(container corev1.Container) bool {
		return slices.ContainsFunc(container.Env, func(v corev1.EnvVar) bool { return v.Name == Variable })
	})
}

// mode is what a prune changes in the registry's pods.
type mode struct{ readOnly, pinned bool }

// Rehearse is a dry run of the change that Begin makes to the Deployment.
func (r Registry) Rehearse(ctx context.Context, client kubernetes.Interface, onOneNode bool) error {
	return r.patch(ctx, client, mode{readOnly: true, pinned: onOneNode}, metav1.DryRunAll)
}

type object = map[string]any

// patchFor touches one variable and the pin alone, so Helm keeps every field that it owns, and finds the Deployment as
// it left it.
func (r Registry) patchFor(next mode) ([]byte, error) {
	variable := object{"name": Variable, "$patch": "delete"}
	if next.readOnly {
		variable = object{"name": Variable, "value": `{"enabled":true}`}
	}
	pod := r.pinPatch(next.pinned)
	pod["containers"] = []object{{"name": r.Container().Name, "env": []object{variable}}}
	return json.Marshal(object{"spec": object{"template": object{"spec": pod}}})
}

func (r Registry) patch(ctx context.Context, client kubernetes.Interface, next mode, dryRun ...string) error {
	patch, err := r.patchFor(next)
	if err == nil {
		_, err = client.AppsV1().Deployments(Namespace).Patch(ctx, Deployment, types.StrategicMergePatchType, patch,
			metav1.PatchOptions{FieldManager: fieldManager, DryRun: dryRun})
	}
	return err
}

// AwaitRestart gives a registry that is between modes a while to settle, as a connection to its old pod would break.
// It only reads, and reports whether it had to wait.
func AwaitRestart(ctx context.Context, client kubernetes.Interface) (waited bool) {
	// The caller's own requests will say what is wrong with a registry that does not settle.
	_ = wait.PollUntilContextTimeout(ctx, pollInterval, restartTime, true, func(ctx context.Context) (bool, error) {
		registry, err := Observe(ctx, client)
		isRestarting := err == nil && !registry.settled(true) && !registry.settled(false)
		waited = waited || isRestarting
		return !isRestarting, nil
	})
	return waited
}

// restart is a rolling update, so an old pod serves pulls, the registry's own image among them,
// until a new one is ready.
func restart(ctx context.Context, client kubernetes.Interface, next mode, timeout time.Duration) error {
	registry, err := Observe(ctx, client)
	if err == nil && isReadOnly(registry.Deployment.Spec.Template.Spec) != next.readOnly {
		err = registry.patch(ctx, client, next)
	}
	if err != nil {
		return err
	}
	err = wait.PollUntilContextTimeout(ctx, pollInterval, timeout, true, func(ctx context.Context) (bool, error) {
		registry, err := Observe(ctx, client)
		if err == nil && registry.needsPinAgain() {
			err = registry.patch(ctx, client, mode{readOnly: next.readOnly, pinned: true})
		}
		return err == nil && registry.settled(next.readOnly), nil
	})
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("the pods of the Deployment %s/%s were not replaced within %s",
			Namespace, Deployment, timeout)
	}
	return context.Cause(ctx)
}
