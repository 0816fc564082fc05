package diagnose

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// schedulingFault completes "Pod x ...", given the scheduler's own message.
func schedulingFault(pod corev1.Pod, message string, blockedClaims map[string]bool) string {
	message, _, _ = strings.Cut(message, " preemption:")
	message = strings.TrimRight(message, ". ")
	if wanted := nodeRequirements(pod.Spec); wanted != "" && strings.Contains(message, "node affinity/selector") {
		return fmt.Sprintf("needs a node with %s, and none that can take it has that (%s). "+
			"Label a node to match with kubectl label node.", wanted, message)
	}
	if slices.ContainsFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool {
		return volume.PersistentVolumeClaim != nil && blockedClaims[volume.PersistentVolumeClaim.ClaimName]
	}) {
		return ""
	}
	return fmt.Sprintf("fits on no node (%s). Add or free a node that suits it, or lower what it asks for.", message)
}

// nodeRequirements words a pod's node selector and required node affinity.
func nodeRequirements(spec corev1.PodSpec) string {
	var all []string
	for _, key := range slices.Sorted(maps.Keys(spec.NodeSelector)) {
		all = append(all, key+"="+spec.NodeSelector[key])
	}
	if spec.Affinity != nil && spec.Affinity.NodeAffinity != nil &&
		spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution != nil {
		var choices []string
		required := spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution
		for _, term := range required.NodeSelectorTerms {
			var conditions []string
			for _, requirement := range slices.Concat(term.MatchExpressions, term.MatchFields) {
				conditions = append(conditions, describe(requirement))
			}
			choices = append(choices, strings.Join(conditions, " and "))
		}
		all = append(all, strings.Join(choices, ", or "))
	}
	return strings.Join(all, " and ")
}

func describe(requirement corev1.NodeSelectorRequirement) string {
	values := strings.Join(requirement.Values, "|")
	switch requirement.Operator {
	case corev1.NodeSelectorOpIn:
		return requirement.Key + "=" + values
	case corev1.NodeSelectorOpNotIn:
		return requirement.Key + "!=" + values
	case corev1.NodeSelectorOpExists:
		return "the label " + requirement.Key
	case corev1.NodeSelectorOpDoesNotExist:
		return "no label " + requirement.Key
	default:
		return fmt.Sprintf("%s %s %s", requirement.Key, requirement.Operator, values)
	}
}
