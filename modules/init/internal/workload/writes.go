package workload

import (
	"context"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/diagnose"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

const pollInterval = 500 * time.Millisecond

type object = map[string]any

// edit leaves no owner on the fields, so that they are Helm's or the autoscaler's again.
func edit(
	ctx context.Context, client *kube.Client, name string, patchFor func(*unstructured.Unstructured) object,
) error {
	deployments := client.Dynamic.Resource(appsv1.SchemeGroupVersion.WithResource("deployments"))
	err := kube.Edit(ctx, deployments.Namespace(state.ZarfNamespaceName), name, kube.Anonymous,
		func(live *unstructured.Unstructured) (object, error) { return patchFor(live), nil })
	if err != nil {
		return fmt.Errorf("repairing %s: %w", Ref(name), err)
	}
	return nil
}

// Scale is a flow.Write that starts a Deployment which is at zero.
type Scale struct {
	Name     string
	Replicas int64
}

// Apply implements flow.Write.
func (s Scale) Apply(ctx context.Context, client *kube.Client) error {
	return edit(ctx, client, s.Name, func(live *unstructured.Unstructured) object {
		if replicas, _, _ := unstructured.NestedInt64(live.Object, "spec", "replicas"); replicas > 0 {
			return nil
		}
		return object{"spec": object{"replicas": s.Replicas}}
	})
}

// Restart begins a rolling update, with the annotation that zarf uses for one.
func Restart(ctx context.Context, client *kube.Client, name string) error {
	return edit(ctx, client, name, func(*unstructured.Unstructured) object {
		annotations := object{"zarf.dev/restartedAt": time.Now().UTC().Format(time.RFC3339Nano)}
		return object{"spec": object{"template": object{"metadata": object{"annotations": annotations}}}}
	})
}

// SetImage gives the first container what choose makes of its image.
func SetImage(ctx context.Context, client *kube.Client, name string, choose func(image string) string) error {
	return edit(ctx, client, name, func(live *unstructured.Unstructured) object {
		containers, _, _ := unstructured.NestedSlice(live.Object, "spec", "template", "spec", "containers")
		first, _ := containers[0].(object)
		image, _ := first["image"].(string)
		if choose(image) == image {
			return nil
		}
		first["image"] = choose(image)
		return object{"spec": object{"template": object{"spec": object{"containers": containers}}}}
	})
}

// ReplaceBackedOff deletes the pods that the kubelet has put off, so that new ones try at once.
// It spares one that has run with a volume that goes with it, unless that holds only scratch files.
func ReplaceBackedOff(ctx context.Context, client *kube.Client, name string, isScratch bool) error {
	w, err := Observe(ctx, client, name)
	if err != nil {
		return err
	}
	for _, pod := range w.Pods {
		if !isBackingOff(pod) || (!isScratch && mayHoldData(pod)) {
			continue
		}
		err := client.Typed.CoreV1().Pods(pod.Namespace).Delete(ctx, pod.Name, metav1.DeleteOptions{})
		if err != nil && !apierrors.IsNotFound(err) {
			return fmt.Errorf("replacing the pod %s/%s: %w", pod.Namespace, pod.Name, err)
		}
	}
	return nil
}

func mayHoldData(pod corev1.Pod) bool {
	hasRun := pod.Status.Phase != corev1.PodPending
	return hasRun && slices.ContainsFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool {
		return volume.EmptyDir != nil || volume.Ephemeral != nil
	})
}

// Await returns the workload once isDone holds. It fails when the time is up, or when its pods keep crashing.
func Await(
	ctx context.Context, client *kube.Client, name string, limit time.Duration, isDone func(Workload) bool,
) (w Workload, _ error) {
	var unread error
	err := wait.PollUntilContextTimeout(ctx, pollInterval, limit, true, func(ctx context.Context) (bool, error) {
		now, err := Observe(ctx, client, name)
		if ctx.Err() == nil {
			w, unread = now, err
		}
		return err == nil && (isDone(now) || now.KeepsCrashing()), nil
	})
	switch {
	case ctx.Err() != nil:
		return w, context.Cause(ctx)
	case unread != nil:
		return w, unread
	case err != nil:
		return w, Diagnosed(ctx, client, fmt.Errorf("%s has no ready pod after %s", Ref(name), limit))
	case !isDone(w):
		return w, Diagnosed(ctx, client, fmt.Errorf("the pods of %s keep crashing", Ref(name)))
	}
	return w, nil
}

// settleTime leaves a clean-up time for its other work.
const settleTime = 90 * time.Second

// Settle gives the rollout of a workload that serves some time to end. One that does not is no failure of the repair.
func Settle(ctx context.Context, client *kube.Client, name string) error {
	_, _ = Await(ctx, client, name, settleTime, func(w Workload) bool { return w.IsRolledOut() || !w.IsServing() })
	return context.Cause(ctx)
}

// Diagnosed adds why pods in zarf's namespace do not start. What cannot be asked is simply not said.
func Diagnosed(ctx context.Context, client *kube.Client, failure error) error {
	causes, _ := diagnose.Pods(ctx, client.Typed, state.ZarfNamespaceName)
	return diagnose.InTheCluster(failure, causes)
}
