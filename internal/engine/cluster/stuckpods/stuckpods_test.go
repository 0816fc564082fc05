package stuckpods

import (
	"testing"

	"gotest.tools/v3/assert"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestWhichPodsGo(t *testing.T) {
	type (
		set = appsv1.StatefulSet
		pod = corev1.Pod
	)
	// The pod is of the revision that last ran, and an upgrade is under way.
	upgrading := func(state corev1.ContainerState) func(*set, *pod) {
		return func(s *set, p *pod) {
			s.Status.CurrentRevision, s.Status.UpdateRevision = "bad", "next"
			p.Status.ContainerStatuses = []corev1.ContainerStatus{{State: state, RestartCount: 1}}
		}
	}
	waiting := func(reason string) corev1.ContainerState {
		return corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason}}
	}
	for name, row := range map[string]struct {
		edit func(*set, *pod)
		fate string
	}{
		"of a revision that was rolled back": {func(*set, *pod) {}, "deleted"},
		"of the wanted revision":             {func(s *set, _ *pod) { s.Status.UpdateRevision = "bad" }, ""},
		"before the controller has looked":   {func(s *set, _ *pod) { s.Generation = 1 }, ""},
		"ready":                              {func(_ *set, p *pod) { p.Status.Conditions = []corev1.PodCondition{{Type: "Ready", Status: "True"}} }, ""},
		"going already":                      {func(_ *set, p *pod) { p.DeletionTimestamp = &metav1.Time{} }, ""},
		"another's":                          {func(s *set, _ *pod) { s.UID = "other" }, ""},
		"scaled away":                        {func(s *set, _ *pod) { s.Spec.Replicas = new(int32(1)) }, ""},
		"the first of ordinals from 1":       {func(s *set, _ *pod) { s.Spec.Replicas, s.Spec.Ordinals = nil, &appsv1.StatefulSetOrdinals{Start: 1} }, "deleted"},
		"behind a partition": {func(s *set, _ *pod) {
			s.Spec.UpdateStrategy.RollingUpdate = &appsv1.RollingUpdateStatefulSetStrategy{Partition: new(int32(2))}
		}, ""},
		"updated by hand": {func(s *set, _ *pod) { s.Spec.UpdateStrategy.Type = "OnDelete" }, "named"},
		"with a claim that would go too": {func(_ *set, p *pod) {
			p.Spec.Volumes = []corev1.Volume{{VolumeSource: corev1.VolumeSource{Ephemeral: &corev1.EphemeralVolumeSource{}}}}
		}, "named"},
		"perhaps recovering": {upgrading(corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}), "named"},
		"starting":           {upgrading(waiting("ContainerCreating")), "named"},
		"crashing":           {upgrading(waiting("CrashLoopBackOff")), "deleted"},
		"crashed just now":   {upgrading(corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 1}}), "deleted"},
		"with no image":      {upgrading(waiting("ImagePullBackOff")), "deleted"},
	} {
		s := &set{
			ObjectMeta: metav1.ObjectMeta{Name: "db", UID: "set"}, Spec: appsv1.StatefulSetSpec{Replicas: new(int32(2))},
			Status: appsv1.StatefulSetStatus{CurrentRevision: "good", UpdateRevision: "good"},
		}
		p := pod{ObjectMeta: metav1.ObjectMeta{
			Name: "db-1", Labels: map[string]string{appsv1.StatefulSetRevisionLabel: "bad"},
			OwnerReferences: []metav1.OwnerReference{{UID: "set", Controller: new(true)}},
		}}
		row.edit(s, &p)
		fate := ""
		for _, stuck := range Among([]pod{p}, s) {
			fate = map[bool]string{true: "deleted", false: "named"}[stuck.MayGo()]
		}
		assert.Check(t, fate == row.fate, "%s: %q", name, fate)
	}
}
