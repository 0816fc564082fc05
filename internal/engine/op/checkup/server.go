package checkup

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// startTime is how long a pod with no fault may take to become ready.
const startTime = 5 * time.Minute

var (
	// startingReasons are those for which a sound container waits.
	startingReasons = []string{"", "ContainerCreating", "PodInitializing"}
	pullReasons     = []string{"ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull"}
	setUpReasons    = []string{"FailedMount", "FailedAttachVolume", "FailedCreatePodSandBox"}
)

// isExpected says that an init has deployed it. zarf's state may name one that only a later phase brings.
func (s Server) isExpected() bool {
	return s.Recorded || s.Deployment.Found != nil || s.Service.Found != nil
}

// isUnseen says that no controller has acted on the Deployment yet, so its lack of pods says nothing.
func (s Server) isUnseen() bool {
	return s.Deployment.Found != nil && s.Deployment.Found.Status.ObservedGeneration == 0 && s.replicas() > 0
}

// replicas is how many pods it should have.
func (s Server) replicas() int {
	if s.Deployment.Found == nil {
		return 1
	}
	return int(ptr.Deref(s.Deployment.Found.Spec.Replicas, 1))
}

func (s Server) image() string {
	if s.Deployment.Found == nil {
		return ""
	}
	return s.Deployment.Found.Spec.Template.Spec.Containers[0].Image
}

func (s Server) serving() []corev1.Pod { return s.podsThatAre(corev1.ConditionTrue) }
func (s Server) unready() []corev1.Pod { return s.podsThatAre(corev1.ConditionFalse) }

// podsThatAre leaves out those that are ending.
func (s Server) podsThatAre(ready corev1.ConditionStatus) []corev1.Pod {
	return slices.DeleteFunc(slices.Clone(s.Pods), func(pod corev1.Pod) bool {
		isReady := conditionOf(pod, corev1.PodReady).Status == corev1.ConditionTrue
		return pod.DeletionTimestamp != nil || isReady != (ready == corev1.ConditionTrue)
	})
}

// hasNoReadyPod is false where that is not known.
func (s Server) hasNoReadyPod() bool {
	if s.PodsKnown {
		return len(s.serving()) == 0 && !s.isUnseen()
	}
	return s.Deployment.Found != nil && s.Deployment.Found.Status.ReadyReplicas == 0 && !s.isUnseen()
}

func conditionOf(pod corev1.Pod, kind corev1.PodConditionType) corev1.PodCondition {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == kind {
			return condition
		}
	}
	return corev1.PodCondition{}
}

// lastChange is when a pod last came, or became ready or unready.
func (s Server) lastChange() (last time.Time) {
	times := []time.Time{last}
	for _, pod := range s.Pods {
		times = append(times, pod.CreationTimestamp.Time, conditionOf(pod, corev1.PodReady).LastTransitionTime.Time)
	}
	if s.Deployment.Found != nil {
		for _, condition := range s.Deployment.Found.Status.Conditions {
			if condition.Type == appsv1.DeploymentAvailable {
				times = append(times, condition.LastTransitionTime.Time)
			}
		}
	}
	return slices.MaxFunc(times, time.Time.Compare)
}

// fault is why a pod is not ready.
type fault struct {
	// cause is empty for a pod that is only starting.
	cause      string
	cannotPull bool
	// needsCluster says that no deploy of the server would help.
	needsCluster bool
}

// fault is the first that the server's pods have. Slowness counts only once no other is found.
func (s Server) fault(now time.Time) fault {
	unready := s.unready()
	for _, pod := range unready {
		if found := s.faultOf(pod); found.cause != "" {
			return found
		}
	}
	if s.Deployment.Found != nil {
		for _, condition := range s.Deployment.Found.Status.Conditions {
			if condition.Type == appsv1.DeploymentReplicaFailure && condition.Status == corev1.ConditionTrue {
				return fault{cause: "its pods cannot be created: " + condition.Message, needsCluster: true}
			}
		}
	}
	switch last := s.lastChange(); {
	case now.Sub(last) < startTime:
	case len(unready) > 0:
		return fault{cause: fmt.Sprintf("the pod %s has not been ready since %s", unready[0].Name, timeOf(last))}
	case s.hasNoReadyPod():
		return fault{cause: "none has started for at least " + startTime.String()}
	}
	return fault{}
}

func (s Server) faultOf(pod corev1.Pod) fault {
	says := func(format string, args ...any) string {
		return "the pod " + pod.Name + " " + fmt.Sprintf(format, args...)
	}
	if scheduled := conditionOf(pod, corev1.PodScheduled); scheduled.Status == corev1.ConditionFalse {
		message, _, _ := strings.Cut(scheduled.Message, " preemption:")
		return fault{cause: says("fits on no node (%s)", strings.TrimRight(message, ". ")), needsCluster: true}
	}
	isBeingSetUp := pod.Status.Phase == corev1.PodPending
	for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		waiting, ended := ptr.Deref(container.State.Waiting, corev1.ContainerStateWaiting{}), container.State.Terminated
		if waiting.Reason == "CrashLoopBackOff" {
			ended = container.LastTerminationState.Terminated
		}
		switch {
		case slices.Contains(pullReasons, waiting.Reason):
			return fault{cause: says("cannot pull the image %s", container.Image), cannotPull: true}
		case ended != nil && ended.Reason == "OOMKilled":
			return fault{cause: says("runs out of memory")}
		case ended != nil && ended.ExitCode != 0:
			return fault{cause: says("exits with status %d", ended.ExitCode)}
		case !slices.Contains(startingReasons, waiting.Reason):
			return fault{cause: says("cannot start (%s)", cmp.Or(waiting.Message, waiting.Reason))}
		}
	}
	for _, event := range s.Events {
		if isBeingSetUp && event.InvolvedObject.UID == pod.UID && slices.Contains(setUpReasons, event.Reason) {
			return fault{
				cause:        says("cannot be set up (%s)", strings.TrimSpace(event.Message)),
				needsCluster: !strings.HasSuffix(strings.TrimSpace(event.Message), "not found"),
			}
		}
	}
	return fault{}
}

func timeOf(moment time.Time) string { return moment.UTC().Format("2006-01-02 15:04 MST") }

// role is what the findings say of one server.
type role struct {
	name, effect, cure      string
	down, degraded, pulling ID
}

// pods finds a server that has no ready pod, or one that stays unready. A rollout is neither.
func (j *judge) pods(server Server, r role) {
	found, isDown := server.fault(j.Now), server.hasNoReadyPod()
	id, cure := r.degraded, r.cure+" If it comes back, read the log and the events of that pod."
	if isDown {
		id = r.down
	}
	switch {
	case found.cannotPull:
		id, cure = cmp.Or(r.pulling, id), r.cure
	case found.needsCluster:
		cure = "Give the pod what it lacks, and Kubernetes starts it. Then run zarf_init if an init had failed."
	}
	switch {
	case server.isUnseen():
	case isDown && found.cause == "":
		j.find(r.degraded, Warning, "Wait a minute, and run the check-up again.",
			"%s is starting, and has no ready pod yet.", r.name)
	case isDown:
		j.find(id, Critical, cure, "%s has no ready pod, so %s: %s", r.name, r.effect, sentence(found.cause))
	case found.cause != "":
		j.find(id, Warning, cure, "%s answers, but %s", r.name, sentence(found.cause))
	}
}

// missingObjects names those of a server's Deployment and Service that are gone.
func (s Server) missingObjects(deployment, service string) string {
	var missing []string
	if s.Deployment.Missing {
		missing = append(missing, "Deployment zarf/"+deployment)
	}
	if s.Service.Missing {
		missing = append(missing, "Service zarf/"+service)
	}
	return strings.Join(missing, " and its ")
}
