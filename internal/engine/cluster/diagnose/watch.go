package diagnose

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"

	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

const watchInterval = 2 * time.Second

// Watcher remembers the pods that were unwell during a deploy, since Helm's rollback deletes them before zarf fails.
type Watcher struct {
	client kubernetes.Interface
	// known are the task's secrets.
	known *redact.Set
	// readLogs is false where a log may hold a secret that cannot be masked.
	readLogs bool
	stop     func()

	unwell map[types.UID]corev1.Pod
	logs   map[types.UID]lastLog
}

// Watch looks at the namespaces' pods until Stop. What it may not read, it does without.
func Watch(
	ctx context.Context, client kubernetes.Interface, known *redact.Set, readLogs bool, namespaces ...string,
) *Watcher {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	w := &Watcher{
		client: client, known: known, readLogs: readLogs, stop: func() {
			cancel()
			<-done
		},
		unwell: map[types.UID]corev1.Pod{}, logs: map[types.UID]lastLog{},
	}
	go func() {
		defer close(done)
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(watchInterval):
			}
			for _, namespace := range slices.Compact(slices.Sorted(slices.Values(namespaces))) {
				pods, err := client.CoreV1().Pods(namespace).
					List(ctx, metav1.ListOptions{ResourceVersion: "0"})
				if err == nil {
					w.note(ctx, pods.Items)
				}
			}
		}
	}()
	return w
}

// Stop ends the watching. It may be called again, and on nil.
func (w *Watcher) Stop() {
	if w != nil {
		w.stop()
	}
}

func (w *Watcher) note(ctx context.Context, pods []corev1.Pod) {
	for _, pod := range pods {
		isReady := func(c corev1.PodCondition) bool {
			return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
		}
		_, hasCrashed := w.logs[pod.UID]
		switch {
		case pod.DeletionTimestamp != nil:
		case pod.Status.Phase == corev1.PodSucceeded,
			slices.ContainsFunc(pod.Status.Conditions, isReady) && !hasCrashed:
			delete(w.unwell, pod.UID)
		case !slices.ContainsFunc(pod.Status.Conditions, isReady):
			w.unwell[pod.UID] = pod
			w.noteLog(ctx, pod)
		}
	}
}

// Explain is Pods, with the pods that have gone since and the last lines of each crashed container's log.
// Call it after Stop.
func (w *Watcher) Explain(ctx context.Context, namespaces ...string) []string {
	var sentences []string
	for _, namespace := range slices.Compact(slices.Sorted(slices.Values(namespaces))) {
		seen, _ := observe(ctx, w.client, namespace)
		w.note(ctx, seen.pods)
		seen.gone, seen.logs = map[types.UID]bool{}, w.logs
		for _, uid := range slices.Sorted(maps.Keys(w.unwell)) {
			stays := func(pod corev1.Pod) bool { return pod.UID == uid && pod.DeletionTimestamp == nil }
			if pod := w.unwell[uid]; pod.Namespace == namespace && !slices.ContainsFunc(seen.pods, stays) {
				seen.pods = append(seen.pods, pod)
				seen.gone[uid] = true
			}
		}
		sentences = append(sentences, seen.explain()...)
	}
	return sentences[:min(len(sentences), limit)]
}

// whereToLook follows the sentence about a crashed container.
func (s scene) whereToLook(pod corev1.Pod) string {
	container, crashed := crashedContainer(pod)
	if !crashed {
		return ""
	}
	var text string
	if s.gone[pod.UID] {
		text = " The pod has been deleted since."
	} else {
		text = fmt.Sprintf(" Read its log with `kubectl logs %s --namespace=%s --container=%s`.",
			pod.Name, pod.Namespace, container.Name)
	}
	if lines := s.logs[pod.UID].lines; len(lines) > 0 {
		text += " Its last lines were:\n    " + strings.Join(lines, "\n    ")
	}
	return text
}
