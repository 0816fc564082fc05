package server

import (
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// onTwoNodes has its pod and its volume on the node a. Each node has room for one more.
func onTwoNodes() *Server {
	s := &Server{Claim: &corev1.PersistentVolumeClaim{}}
	s.Deployment = &appsv1.Deployment{}
	pod := corev1.Pod{Spec: corev1.PodSpec{NodeName: "a", Containers: make([]corev1.Container, 1)}}
	pod.Spec.Containers[0].Resources.Requests = corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("256Mi")}
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
	s.Pods = []corev1.Pod{pod}
	for _, name := range []string{"a", "b"} {
		node := Node{Free: requestsOf(&pod)}
		node.Name = name
		s.Nodes = append(s.Nodes, node)
	}
	return s
}

func TestASecondPodMustFit(t *testing.T) {
	fill := func(node int, kind corev1.ResourceName) func(*Server) {
		return func(s *Server) { subtract(s.Nodes[node].Free, corev1.ResourceList{kind: resource.MustParse("1")}) }
	}
	shared := func(s *Server) { s.Claim.Spec.AccessModes = []corev1.PersistentVolumeAccessMode{corev1.ReadWriteMany} }
	cordon := func(s *Server) { s.Nodes[0].Spec.Unschedulable = true }
	taint := func(s *Server) {
		s.Nodes[0].Spec.Taints = []corev1.Taint{{Key: "gpu", Effect: corev1.TaintEffectNoSchedule}}
	}
	tolerate := func(s *Server) {
		s.Pods[0].Spec.Tolerations = []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
	}
	selector := func(s *Server) { s.Pods[0].Spec.NodeSelector = map[string]string{"disk": "fast"} }
	type edits = []func(*Server)
	for name, c := range map[string]struct {
		edits edits
		want  string
	}{
		"just enough":                {},
		"another node is full":       {edits{fill(1, "memory")}, ""},
		"the volume's node is full":  {edits{fill(0, "memory")}, "the pod requests 256Mi"},
		"it has all its pods":        {edits{fill(0, "pods")}, "a has 0 pods free"},
		"it is cordoned":             {edits{cordon}, "on the node of its volume"},
		"it is tainted":              {edits{taint}, "a has the taint gpu"},
		"the taint is tolerated":     {edits{taint, tolerate}, ""},
		"it has lost a label":        {edits{selector}, "node selector"},
		"a volume for any node":      {edits{shared, cordon}, ""},
		"and no node that takes one": {edits{shared, cordon, fill(1, "pods")}, "a is cordoned; b has 0 pods free"},
	} {
		t.Run(name, func(t *testing.T) {
			s := onTwoNodes()
			for _, edit := range c.edits {
				edit(s)
			}
			warning, refusal := s.CheckRoom()
			assert.Equal(t, warning, "")
			if c.want == "" {
				assert.NilError(t, refusal)
			} else {
				assert.ErrorContains(t, refusal, c.want)
			}
		})
	}
}

func TestNodesThatCannotBeListedAreAWarning(t *testing.T) {
	warning, refusal := (&Server{}).CheckRoom()
	assert.NilError(t, refusal)
	assert.Assert(t, cmp.Contains(warning, "grant list on nodes"))
}
