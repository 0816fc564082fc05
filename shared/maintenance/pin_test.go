package maintenance

import (
	"encoding/json"
	"testing"

	"gotest.tools/v3/assert"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
)

func registryWith(affinity *corev1.Affinity) Registry {
	deployment := &appsv1.Deployment{}
	deployment.Spec.Selector = &metav1.LabelSelector{MatchLabels: map[string]string{"app": "registry"}}
	deployment.Spec.Template.Spec = corev1.PodSpec{
		Affinity: affinity, Containers: []corev1.Container{{Name: "registry", Env: []corev1.EnvVar{{Name: "OWN"}}}},
	}
	return Registry{Deployment: deployment}
}

func patched(t *testing.T, r Registry, next mode) Registry {
	t.Helper()
	patch, err := r.patchFor(next)
	assert.NilError(t, err)
	before, err := json.Marshal(r.Deployment)
	assert.NilError(t, err)
	after, err := strategicpatch.StrategicMergePatch(before, patch, appsv1.Deployment{})
	assert.NilError(t, err)
	r.Deployment = &appsv1.Deployment{}
	assert.NilError(t, json.Unmarshal(after, r.Deployment))
	return r
}

// podOf is one that the Deployment would start now.
func podOf(r Registry, hash, node string, ready corev1.ConditionStatus) corev1.Pod {
	pod := corev1.Pod{Spec: r.Deployment.Spec.Template.Spec}
	pod.Name, pod.Spec.NodeName = hash, node
	pod.Labels = map[string]string{"app": "registry", appsv1.DefaultDeploymentUniqueLabelKey: hash}
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: ready}}
	return pod
}

func TestTheDeploymentEndsAsItBegan(t *testing.T) {
	term := corev1.PodAffinityTerm{TopologyKey: "zone"}
	for name, affinity := range map[string]*corev1.Affinity{
		"none":    nil,
		"to node": {NodeAffinity: &corev1.NodeAffinity{}},
		"zarf's": {PodAffinity: &corev1.PodAffinity{
			PreferredDuringSchedulingIgnoredDuringExecution: []corev1.WeightedPodAffinityTerm{{Weight: 100, PodAffinityTerm: term}},
		}},
		"required": {PodAffinity: &corev1.PodAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{term}}},
	} {
		for _, pinned := range []bool{true, false} {
			before := registryWith(affinity)
			during := patched(t, before, mode{readOnly: true, pinned: pinned})
			assert.Check(t, during.IsReadOnly() && during.IsPinned() == (pinned && name != "required"), name)
			assert.DeepEqual(t, patched(t, during, mode{}).Deployment, before.Deployment)
		}
	}
}

func TestAPodThatStraysIsBroughtBack(t *testing.T) {
	during := patched(t, registryWith(nil), mode{readOnly: true, pinned: true})
	old, ending := podOf(during, "old", "a", corev1.ConditionTrue), patched(t, during, mode{})
	for node, strayed := range map[string]bool{"": false, "a": false, "b": true} {
		ending.Pods = []corev1.Pod{old, podOf(ending, "new", node, corev1.ConditionFalse)}
		assert.Check(t, ending.needsPinAgain() == strayed, node)
	}
	ending.Pods = []corev1.Pod{podOf(ending, "any-node", "a", corev1.ConditionTrue), podOf(ending, "new", "b", corev1.ConditionFalse)}
	assert.Check(t, !ending.needsPinAgain(), "a volume for any node was never pinned")

	ending.Pods[0] = old
	again := patched(t, ending, mode{pinned: true})
	assert.Check(t, !again.needsPinAgain() && !isReadOnly(again.Deployment.Spec.Template.Spec))
	draws, err := metav1.LabelSelectorAsSelector(requiredTerms(again.Deployment.Spec.Template.Spec)[0].LabelSelector)
	assert.NilError(t, err)
	for hash, want := range map[string]bool{"old": true, "new": false, "next": true} {
		assert.Check(t, draws.Matches(labels.Set(podOf(again, hash, "", "").Labels)) == want, hash)
	}
}
