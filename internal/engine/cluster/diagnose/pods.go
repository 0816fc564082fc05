// Package diagnose says why workloads cannot start, where zarf says only that it ran out of time.
package diagnose

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/stuckpods"
)

// limit keeps a failure's message readable.
const limit = 10

// Pods returns a sentence, with its cure, for each reason why pods in the namespaces are not running.
// Replicas that share a fault are named once. Call it with a fresh context after a deploy has failed or timed out;
// what it found is returned even beside an error.
func Pods(ctx context.Context, client kubernetes.Interface, namespaces ...string) ([]string, error) {
	var sentences []string
	for _, namespace := range slices.Compact(slices.Sorted(slices.Values(namespaces))) {
		seen, err := observe(ctx, client, namespace)
		if err != nil {
			return sentences, fmt.Errorf("looking for the cause in namespace %s: %w", namespace, err)
		}
		sentences = append(sentences, seen.explain()...)
	}
	return sentences[:min(len(sentences), limit)], nil
}

// InTheCluster adds the causes to a failure.
func InTheCluster(failure error, causes []string) error {
	namesCure := func(cause string) bool { return strings.Contains(cause, silentAgentCure) }
	if AgentIsSilent(failure.Error()) && !slices.ContainsFunc(causes, namesCure) {
		causes = append([]string{silentAgentCure}, causes...)
	}
	if len(causes) == 0 {
		return failure
	}
	return fmt.Errorf("%w\nIn the cluster:\n- %s", failure, strings.Join(causes, "\n- "))
}

// scene is what one namespace, and the cluster around it, looks like.
type scene struct {
	pods     []corev1.Pod
	sets     []appsv1.StatefulSet
	claims   []corev1.PersistentVolumeClaim
	warnings []corev1.Event
	storage  storage
	// gone marks the pods that a Watcher saw, and that have been deleted since. logs are those that it read.
	gone map[types.UID]bool
	logs map[types.UID]lastLog
}

// observe does without the StatefulSets, the events and the claims if it may not read them.
func observe(ctx context.Context, client kubernetes.Interface, namespace string) (seen scene, _ error) {
	pods, err := client.CoreV1().Pods(namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return seen, err
	}
	seen.pods = pods.Items
	if sets, err := client.AppsV1().StatefulSets(namespace).List(ctx, metav1.ListOptions{}); err == nil {
		seen.sets = sets.Items
	}
	if events, err := client.CoreV1().Events(namespace).
		List(ctx, metav1.ListOptions{FieldSelector: "type=" + corev1.EventTypeWarning}); err == nil {
		seen.warnings = events.Items
	}
	// Newest first.
	slices.SortStableFunc(seen.warnings, func(a, b corev1.Event) int {
		return b.LastTimestamp.Compare(a.LastTimestamp.Time)
	})
	if claims, err := client.CoreV1().PersistentVolumeClaims(namespace).List(ctx, metav1.ListOptions{}); err == nil &&
		len(claims.Items) > 0 {
		if seen.storage, err = observeStorage(ctx, client); err == nil {
			seen.claims = claims.Items
		}
	}
	return seen, nil
}

func (s scene) explain() []string {
	var sentences []string
	blocked := map[string]bool{}
	for _, claim := range s.claims {
		if sentence := s.explainClaim(claim); sentence != "" {
			blocked[claim.Name] = true
			sentences = append(sentences, sentence)
		}
	}
	for _, set := range s.sets {
		for _, pod := range stuckpods.Among(s.pods, &set) {
			if !s.gone[pod.UID] {
				sentences = append(sentences, pod.Advice())
			}
		}
	}
	told := map[string]bool{}
	for _, pod := range s.pods {
		fault := s.faultOf(pod, blocked)
		if key := pod.GenerateName + fault; fault != "" && !told[key] {
			told[key] = true
			sentences = append(sentences,
				fmt.Sprintf("Pod %s/%s %s%s", pod.Namespace, pod.Name, fault, s.whereToLook(pod)))
		}
	}
	for _, event := range s.warnings {
		owner := event.InvolvedObject
		hasPods := slices.ContainsFunc(s.pods, func(pod corev1.Pod) bool {
			return metav1.IsControlledBy(&pod, &metav1.ObjectMeta{UID: owner.UID})
		})
		if event.Reason == "FailedCreate" && !hasPods && !told[string(owner.UID)] {
			told[string(owner.UID)] = true
			sentences = append(sentences, fmt.Sprintf("%s %s/%s could not create its pods (%s). %s",
				owner.Kind, owner.Namespace, owner.Name, event.Message, cureOfRefusal(event.Message)))
		}
	}
	return sentences
}

func (s scene) explainClaim(claim corev1.PersistentVolumeClaim) string {
	if claim.Status.Phase != corev1.ClaimPending {
		return ""
	}
	subject := fmt.Sprintf("PersistentVolumeClaim %s/%s", claim.Namespace, claim.Name)
	if sentence := s.storage.explain(subject, claim.Spec); sentence != "" {
		return sentence
	}
	if warning := s.warningAbout(&claim, "ProvisioningFailed", "FailedBinding"); warning != "" {
		return fmt.Sprintf("%s gets no volume (%s). Check the storage provisioner.", subject, warning)
	}
	return ""
}

func (s scene) warningAbout(object metav1.Object, reasons ...string) string {
	for _, event := range s.warnings {
		if event.InvolvedObject.UID == object.GetUID() && slices.Contains(reasons, event.Reason) {
			return strings.TrimSpace(event.Message)
		}
	}
	return ""
}

// faultOf completes "Pod x ...". It is empty for a pod that is well, or whose claim has been blamed already.
func (s scene) faultOf(pod corev1.Pod, blockedClaims map[string]bool) string {
	if pod.DeletionTimestamp != nil || pod.Status.Phase == corev1.PodSucceeded {
		return ""
	}
	for _, condition := range pod.Status.Conditions {
		switch {
		case condition.Type == corev1.PodReady && condition.Status == corev1.ConditionTrue:
			return ""
		case condition.Type == corev1.PodScheduled && condition.Status == corev1.ConditionFalse:
			return schedulingFault(pod, condition.Message, blockedClaims)
		}
	}
	for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if fault := containerFault(pod, container); fault != "" {
			return fault
		}
	}
	if warning := s.warningAbout(&pod, "Unhealthy"); warning != "" {
		return fmt.Sprintf("runs but is not ready (%s). Read its log, and check its probes.", warning)
	}
	if warning := s.warningAbout(&pod, "FailedMount", "FailedAttachVolume", "FailedCreatePodSandBox"); warning != "" {
		return fmt.Sprintf("cannot be set up (%s). Provide what it lacks.", warning)
	}
	return ""
}

func containerFault(pod corev1.Pod, container corev1.ContainerStatus) string {
	if waiting := container.State.Waiting; waiting != nil {
		switch waiting.Reason {
		case "ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull":
			return fmt.Sprintf("cannot pull the image %s (%s). List the image in the component's images, "+
				"and check zarf's registry and agent with zarf_health_info.",
				container.Image, cmp.Or(waiting.Message, waiting.Reason))
		case "CreateContainerConfigError", "CreateContainerError":
			return fmt.Sprintf("cannot create container %s (%s). Provide what it lacks, or correct the package.",
				container.Name, waiting.Message)
		}
	}
	verb := "keeps crashing"
	if pod.Spec.RestartPolicy == corev1.RestartPolicyNever {
		verb = "failed"
	}
	switch ended := crashOf(container); {
	case ended == nil:
		return ""
	case ended.Reason == "OOMKilled":
		return fmt.Sprintf("%s: container %s ran out of memory. Raise its memory limit.", verb, container.Name)
	default:
		return fmt.Sprintf("%s: container %s exited with status %d.", verb, container.Name, ended.ExitCode)
	}
}
