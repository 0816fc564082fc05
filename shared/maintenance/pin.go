package maintenance

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// A pin is a required affinity to the registry's own pods, where zarf's chart only prefers them. It keeps a new pod on
// the node to which the volume is attached. It names no node, so with no pod left the next can start anywhere.

// pinMark is no pod's hash. It tells the pin from an affinity of the user's.
const pinMark = "zarf-ansible"

func requiredTerms(pod corev1.PodSpec) []corev1.PodAffinityTerm {
	if pod.Affinity == nil || pod.Affinity.PodAffinity == nil {
		return nil
	}
	return pod.Affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution
}

func isPinned(pod corev1.PodSpec) bool {
	terms := requiredTerms(pod)
	return len(terms) == 1 && terms[0].LabelSelector != nil &&
		slices.ContainsFunc(terms[0].LabelSelector.MatchExpressions, func(rule metav1.LabelSelectorRequirement) bool {
			return slices.Contains(rule.Values, pinMark)
		})
}

// IsPinned says that the Deployment has a prune's affinity.
func (r Registry) IsPinned() bool { return isPinned(r.Deployment.Spec.Template.Spec) }

// strays lists the hashes of the pods that have been put on another node than a pinned one, and are not ready there.
func (r Registry) strays() (hashes []string) {
	serving := r.Serving()
	at := slices.IndexFunc(serving, func(pod corev1.Pod) bool { return isPinned(pod.Spec) })
	if at < 0 {
		return nil
	}
	for _, pod := range r.Pods {
		isServing := slices.ContainsFunc(serving, func(other corev1.Pod) bool { return other.Name == pod.Name })
		if !isServing && pod.Spec.NodeName != "" && pod.Spec.NodeName != serving[at].Spec.NodeName {
			hashes = append(hashes, pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey])
		}
	}
	return hashes
}

// needsPinAgain says that the restart which takes the pin off would never finish.
func (r Registry) needsPinAgain() bool { return !r.IsPinned() && len(r.strays()) > 0 }

// pinPatch is the part of a pod's patch that sets or removes the pin. It leaves a user's own required affinity alone.
func (r Registry) pinPatch(pinned bool) object {
	const required = "requiredDuringSchedulingIgnoredDuringExecution"
	pod := r.Deployment.Spec.Template.Spec
	switch {
	case !r.IsPinned() && (!pinned || len(requiredTerms(pod)) > 0):
		return object{}
	case pinned:
		return object{"affinity": object{"podAffinity": object{required: []corev1.PodAffinityTerm{r.pin()}}}}
	case len(pod.Affinity.PodAffinity.PreferredDuringSchedulingIgnoredDuringExecution) > 0:
		return object{"affinity": object{"podAffinity": object{required: nil}}}
	case pod.Affinity.NodeAffinity != nil || pod.Affinity.PodAntiAffinity != nil:
		return object{"affinity": object{"podAffinity": nil}}
	}
	return object{"affinity": nil}
}

// pin leaves out the strays, which would draw a new pod to their node for as long as they take to end.
func (r Registry) pin() corev1.PodAffinityTerm {
	own := r.Deployment.Spec.Selector.DeepCopy()
	own.MatchExpressions = append(own.MatchExpressions, metav1.LabelSelectorRequirement{
		Key: appsv1.DefaultDeploymentUniqueLabelKey, Operator: metav1.LabelSelectorOpNotIn,
		Values: append(r.strays(), pinMark),
	})
	return corev1.PodAffinityTerm{LabelSelector: own, TopologyKey: corev1.LabelHostname}
}
