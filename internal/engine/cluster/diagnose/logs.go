package diagnose

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

const (
	logLines = 10
	logBytes = 32 << 10
	// A longer line is dropped whole: a cut could leave half a secret, which masking would miss.
	longestLogLine = 1 << 10
)

// lastLog is the end of the log of one run of a container.
type lastLog struct {
	containerID string
	lines       []string
}

// crashedContainer returns the first of a pod's containers that has ended badly.
func crashedContainer(pod corev1.Pod) (corev1.ContainerStatus, bool) {
	for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if crashOf(container) != nil {
			return container, true
		}
	}
	return corev1.ContainerStatus{}, false
}

func crashOf(container corev1.ContainerStatus) *corev1.ContainerStateTerminated {
	ended := container.State.Terminated
	if ended == nil && !container.Ready {
		ended = container.LastTerminationState.Terminated
	}
	if ended != nil && ended.ExitCode == 0 && container.RestartCount == 0 {
		return nil
	}
	return ended
}

func (w *Watcher) noteLog(ctx context.Context, pod corev1.Pod) {
	container, crashed := crashedContainer(pod)
	if !crashed || w.logs[pod.UID].containerID == crashOf(container).ContainerID {
		return
	}
	noted := lastLog{containerID: crashOf(container).ContainerID, lines: w.logs[pod.UID].lines}
	defer func() { w.logs[pod.UID] = noted }()
	if !w.readLogs {
		return
	}
	secrets, err := w.secretsOf(ctx, pod)
	if err != nil {
		return
	}
	text, err := w.client.CoreV1().Pods(pod.Namespace).GetLogs(pod.Name, &corev1.PodLogOptions{
		Container: container.Name, Previous: container.State.Running != nil,
		TailLines: new(int64(logLines)), LimitBytes: new(int64(logBytes)),
	}).DoRaw(ctx)
	if err != nil || len(text) >= logBytes {
		return
	}
	noted.lines = slices.DeleteFunc(strings.Split(secrets.Mask(string(text)), "\n"), func(line string) bool {
		return strings.TrimSpace(line) == "" || len(line) > longestLogLine
	})
}

// secretsOf reads the Secrets that a pod is given.
// The task knows only those that it set itself, and not what a chart generates.
func (w *Watcher) secretsOf(ctx context.Context, pod corev1.Pod) (*redact.Set, error) {
	secrets := redact.Union(w.known)
	for _, name := range secretNames(pod.Spec) {
		secret, err := w.client.CoreV1().Secrets(pod.Namespace).Get(ctx, name, metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		for _, value := range secret.Data {
			secrets.Add(string(value))
		}
	}
	return secrets, nil
}

func secretNames(pod corev1.PodSpec) (names []string) {
	for _, container := range slices.Concat(pod.InitContainers, pod.Containers) {
		for _, source := range container.EnvFrom {
			if source.SecretRef != nil {
				names = append(names, source.SecretRef.Name)
			}
		}
		for _, variable := range container.Env {
			if variable.ValueFrom != nil && variable.ValueFrom.SecretKeyRef != nil {
				names = append(names, variable.ValueFrom.SecretKeyRef.Name)
			}
		}
	}
	for _, volume := range pod.Volumes {
		if volume.Secret != nil {
			names = append(names, volume.Secret.SecretName)
		}
		for i := 0; volume.Projected != nil && i < len(volume.Projected.Sources); i++ {
			if source := volume.Projected.Sources[i].Secret; source != nil {
				names = append(names, source.Name)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}
