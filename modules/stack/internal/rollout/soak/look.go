package soak

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/health"
)

// Package is a deployed package's releases.
type Package struct {
	Releases    []*kube.Release
	IgnoreDrift drift.Rules
}

// Cluster looks at the packages of one cluster.
type Cluster struct {
	Client   *kube.Client
	Packages []Package

	// owners has the owners of each object that a pod has led to.
	owners map[types.UID][]metav1.OwnerReference
}

type workload struct {
	name, namespace string
	selector        labels.Selector
}

// Look reads the packages' objects and their pods.
func (c *Cluster) Look(ctx context.Context) (Look, error) {
	look, own, namespaces := Look{}, map[types.UID]bool{}, map[string]bool{}
	var workloads []workload
	for _, p := range c.Packages {
		objects, err := health.Examine(ctx, c.Client, p.Releases, p.IgnoreDrift)
		if err != nil {
			return nil, err
		}
		for _, object := range objects {
			if object.Live == nil {
				look[object.Fault] = Mark{Fault: object.Fault}
				continue
			}
			live, name := object.Live, kube.RefOf(object.Live).String()
			look[name] = markOf(object)
			own[live.GetUID()] = true
			namespaces[live.GetNamespace()] = true
			if selector := selectorOf(live); selector != nil {
				workloads = append(workloads, workload{name, live.GetNamespace(), selector})
			}
		}
	}
	delete(namespaces, "")
	for namespace := range namespaces {
		pods, err := c.Client.Typed.CoreV1().Pods(namespace).List(ctx, metav1.ListOptions{})
		if err != nil {
			return nil, fmt.Errorf("listing the pods of namespace %s: %w", namespace, err)
		}
		for _, pod := range pods.Items {
			if err := c.addPod(ctx, look, &pod, workloads, own); err != nil {
				return nil, err
			}
		}
	}
	return look, nil
}

func markOf(object health.Object) Mark {
	content := object.Live.Object
	mark := Mark{Fault: object.Fault}
	if object.Live.GetKind() == "Pod" {
		return mark // addPod knows whether it is meant to last.
	}
	if found, err := status.GetObjectWithConditions(content); err == nil {
		conditions, _, _ := unstructured.NestedSlice(content, "status", "conditions")
		for i, condition := range found.Status.Conditions {
			isReadiness := condition.Type == "Ready" || condition.Type == "Available"
			if isReadiness && condition.Status == corev1.ConditionTrue {
				fields, _ := conditions[i].(map[string]any)
				mark.ReadySince += status.GetStringField(fields, ".lastTransitionTime", "")
			}
		}
	}
	if selectorOf(object.Live) != nil {
		mark.Wanted = status.GetIntField(content, ".spec.replicas",
			status.GetIntField(content, ".status.desiredNumberScheduled", 0))
		mark.Ready = status.GetIntField(content, ".status.readyReplicas",
			status.GetIntField(content, ".status.numberReady", 0))
	}
	return mark
}

// selectorOf is nil for anything but a Deployment, a StatefulSet, a DaemonSet or a ReplicaSet.
func selectorOf(live *unstructured.Unstructured) labels.Selector {
	fields, isSet, _ := unstructured.NestedMap(live.Object, "spec", "selector")
	var given metav1.LabelSelector
	if live.GroupVersionKind().Group != "apps" || !isSet ||
		runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &given) != nil {
		return nil
	}
	selector, _ := metav1.LabelSelectorAsSelector(&given) // The API server has checked it.
	return selector
}

// addPod leaves out a pod that has ended or is going, and a Job's, which may retry.
func (c *Cluster) addPod(
	ctx context.Context, look Look, pod *corev1.Pod, workloads []workload, own map[types.UID]bool,
) error {
	hasEnded := pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
	isJobs := slices.ContainsFunc(pod.OwnerReferences, func(o metav1.OwnerReference) bool { return o.Kind == "Job" })
	if hasEnded || isJobs || pod.DeletionTimestamp != nil {
		return nil
	}
	name := kube.Ref{Kind: "Pod", Namespace: pod.Namespace, Name: pod.Name}.String()
	mark := Mark{Fault: look[name].Fault, PodUID: string(pod.UID)}
	for _, w := range workloads {
		if w.namespace == pod.Namespace && w.selector.Matches(labels.Set(pod.Labels)) {
			mark.Workload = w.name
		}
	}
	if mark.Workload == "" && !own[pod.UID] {
		if isOwn, err := c.descends(ctx, pod.Namespace, pod.OwnerReferences, own, deepestOwner); !isOwn {
			return err
		}
	}
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodReady && condition.Status == corev1.ConditionTrue {
			mark.ReadySince = condition.LastTransitionTime.UTC().String()
		}
	}
	for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		mark.Restarts += int(container.RestartCount)
		if ended := container.LastTerminationState.Terminated; ended != nil {
			mark.LastEnd = howItEnded(container.Name, ended)
		}
	}
	for _, container := range pod.Status.ContainerStatuses {
		if ended := container.State.Terminated; ended != nil {
			mark.Ended = howItEnded(container.Name, ended)
		}
	}
	look[name] = mark
	return nil
}

func howItEnded(container string, ended *corev1.ContainerStateTerminated) string {
	return fmt.Sprintf("container %s: %s, exit code %d", container, ended.Reason, ended.ExitCode)
}

// deepestOwner ends a circle of owners.
const deepestOwner = 5

// descends finds the pods that an operator makes for one of the stack's objects.
func (c *Cluster) descends(
	ctx context.Context, namespace string, owners []metav1.OwnerReference, own map[types.UID]bool, depth int,
) (bool, error) {
	if depth == 0 {
		return false, nil
	}
	for _, owner := range owners {
		if own[owner.UID] {
			return true, nil
		}
		above, err := c.ownersOf(ctx, namespace, owner)
		if err != nil {
			return false, err
		}
		if isOwn, err := c.descends(ctx, namespace, above, own, depth-1); isOwn || err != nil {
			return isOwn, err
		}
	}
	return false, nil
}

func (c *Cluster) ownersOf(
	ctx context.Context, namespace string, owner metav1.OwnerReference,
) ([]metav1.OwnerReference, error) {
	if c.owners == nil {
		c.owners = map[types.UID][]metav1.OwnerReference{}
	}
	if above, isKnown := c.owners[owner.UID]; isKnown {
		return above, nil
	}
	group := schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).Group
	live, err := c.Client.Get(ctx, kube.Ref{Group: group, Kind: owner.Kind, Namespace: namespace, Name: owner.Name})
	if err != nil {
		return nil, err
	}
	c.owners[owner.UID] = nil
	if live != nil {
		c.owners[owner.UID] = live.GetOwnerReferences()
	}
	return c.owners[owner.UID], nil
}
