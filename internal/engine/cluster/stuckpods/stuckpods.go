// Package stuckpods sees to the pods that block a StatefulSet's rollout.
//
// Kubernetes replaces a StatefulSet's pod only while it is ready. So one that a bad revision has left crashing outlasts
// both a rollback and a corrected build, until someone deletes it.
package stuckpods

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/utils/ptr"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// Pod is not ready, and its StatefulSet has moved on to another revision.
type Pod struct {
	corev1.Pod
	Set *appsv1.StatefulSet
}

// SetsOf names the StatefulSets of a release.
func SetsOf(release *kube.Release) (sets []kube.Ref) {
	for _, object := range release.Objects {
		ref := kube.GuessRef(object, release.Namespace)
		if ref.Group == appsv1.GroupName && ref.Kind == "StatefulSet" {
			sets = append(sets, ref)
		}
	}
	return sets
}

// Advice has a sentence for each stuck pod of a release. It does without what it cannot read.
func Advice(ctx context.Context, client kubernetes.Interface, release *kube.Release) (sentences []string) {
	for _, ref := range SetsOf(release) {
		set, pods := read(ctx, client, ref)
		for _, pod := range Among(pods, set) {
			sentences = append(sentences, pod.Advice())
		}
	}
	return sentences
}

// read returns a set with those of its pods that are not ready.
func read(ctx context.Context, client kubernetes.Interface, ref kube.Ref) (*appsv1.StatefulSet, []corev1.Pod) {
	set, err := client.AppsV1().StatefulSets(ref.Namespace).Get(ctx, ref.Name, metav1.GetOptions{})
	if err != nil || set.Status.ReadyReplicas >= set.Status.Replicas {
		return nil, nil
	}
	selected := metav1.ListOptions{LabelSelector: metav1.FormatLabelSelector(set.Spec.Selector)}
	pods, err := client.CoreV1().Pods(ref.Namespace).List(ctx, selected)
	if err != nil {
		return nil, nil
	}
	return set, slices.DeleteFunc(pods.Items, isReady)
}

// Among finds a set's stuck pods. It finds none until the controller has seen the set's latest change.
func Among(pods []corev1.Pod, set *appsv1.StatefulSet) (stuck []Pod) {
	for _, pod := range pods {
		isSuperseded := isObserved(set) && pod.Labels[appsv1.StatefulSetRevisionLabel] != set.Status.UpdateRevision
		if isSuperseded && metav1.IsControlledBy(&pod, set) && isInRollout(pod, set) &&
			pod.DeletionTimestamp == nil && !isReady(pod) {
			stuck = append(stuck, Pod{pod, set})
		}
	}
	return stuck
}

func isObserved(set *appsv1.StatefulSet) bool {
	return set.Status.ObservedGeneration >= set.Generation && set.Status.UpdateRevision != ""
}

func isReady(pod corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(condition corev1.PodCondition) bool {
		return condition.Type == corev1.PodReady && condition.Status == corev1.ConditionTrue
	})
}

// isInRollout is false of a pod that a partition holds back, and of one that goes as the set is scaled down.
func isInRollout(pod corev1.Pod, set *appsv1.StatefulSet) bool {
	ordinal, err := strconv.Atoi(strings.TrimPrefix(pod.Name, set.Name+"-"))
	place := ordinal - int(ptr.Deref(set.Spec.Ordinals, appsv1.StatefulSetOrdinals{}).Start)
	rolling := ptr.Deref(set.Spec.UpdateStrategy.RollingUpdate, appsv1.RollingUpdateStatefulSetStrategy{})
	return err == nil && place >= int(ptr.Deref(rolling.Partition, 0)) && place < int(ptr.Deref(set.Spec.Replicas, 1))
}

// MayGo says that the rollout would delete it in any case, and that it neither is recovering nor takes a claim along.
func (p Pod) MayGo() bool {
	neverRolledOut := p.Labels[appsv1.StatefulSetRevisionLabel] != p.Set.Status.CurrentRevision
	isByHand := p.Set.Spec.UpdateStrategy.Type == appsv1.OnDeleteStatefulSetStrategyType
	return !isByHand && !p.hasOwnClaim() && (neverRolledOut || p.cannotRun())
}

func (p Pod) hasOwnClaim() bool {
	return slices.ContainsFunc(p.Spec.Volumes, func(volume corev1.Volume) bool { return volume.Ephemeral != nil })
}

// startingReasons are those for which a sound container waits.
var startingReasons = []string{"", "ContainerCreating", "PodInitializing"}

func (p Pod) cannotRun() bool {
	for _, container := range slices.Concat(p.Status.InitContainerStatuses, p.Status.ContainerStatuses) {
		waiting, ended := container.State.Waiting, container.State.Terminated
		if (waiting != nil && !slices.Contains(startingReasons, waiting.Reason)) ||
			(ended != nil && ended.ExitCode != 0 && container.RestartCount > 0) {
			return true
		}
	}
	return slices.ContainsFunc(p.Status.Conditions, func(condition corev1.PodCondition) bool {
		return condition.Type == corev1.PodScheduled && condition.Reason == corev1.PodReasonUnschedulable
	})
}

// String says what is wrong with it.
func (p Pod) String() string {
	return fmt.Sprintf("Pod %s/%s is not ready and is of a superseded revision of StatefulSet %s, "+
		"so Kubernetes does not replace it", p.Namespace, p.Name, p.Set.Name)
}

// Advice says how to replace it by hand.
func (p Pod) Advice() string {
	claims := "Its volume claims stay."
	if p.hasOwnClaim() {
		claims = "The claims of its ephemeral volumes go with it."
	}
	return fmt.Sprintf("%s. Unless it is about to recover, delete it with `kubectl delete pod %s --namespace=%s`. %s",
		p, p.Name, p.Namespace, claims)
}
