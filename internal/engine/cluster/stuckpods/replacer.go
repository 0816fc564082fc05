package stuckpods

import (
	"context"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

const (
	lookInterval = 2 * time.Second
	// catchUpTime is for the controller to see a change on which Helm has not waited.
	catchUpTime     = 10 * time.Second
	catchUpInterval = 250 * time.Millisecond
)

// Replacer deletes stuck pods while Helm waits for their StatefulSets: until Helm has applied the next revision,
// they would only come back as they were.
type Replacer struct {
	client *kube.Client
	warn   func(format string, args ...any)
	finish func()

	mutex sync.Mutex
	sets  []kube.Ref
	// deleted holds each pod's name with the revision that it made way for, so that none is deleted over and over.
	deleted map[[3]string]bool
}

// Start looks at the sets that Add names, until Finish. It warns of each pod that it deletes or has to leave.
func Start(ctx context.Context, client *kube.Client, warn func(format string, args ...any)) *Replacer {
	r := &Replacer{client: client, warn: warn, deleted: map[[3]string]bool{}}
	looking, stop := context.WithCancel(ctx)
	var looker sync.WaitGroup
	looker.Go(func() { wait.Until(func() { r.look(ctx) }, lookInterval, looking.Done()) })
	r.finish = sync.OnceFunc(func() {
		stop()
		looker.Wait()
		var left []Pod
		_ = wait.PollUntilContextTimeout(ctx, catchUpInterval, catchUpTime, true, func(context.Context) (bool, error) {
			var isSettled bool
			left, isSettled = r.look(ctx)
			return isSettled, nil
		})
		for _, pod := range left {
			warn("%s", pod.Advice())
		}
	})
	return r
}

// Add is for the sets of a release on which Helm is about to act.
func (r *Replacer) Add(sets ...kube.Ref) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.sets = append(r.sets, sets...)
}

// Finish takes a last look. It may be called again.
func (r *Replacer) Finish() { r.finish() }

func (r *Replacer) look(ctx context.Context) (left []Pod, isSettled bool) {
	r.mutex.Lock()
	sets := slices.Clone(r.sets)
	r.mutex.Unlock()
	isSettled = true
	for _, ref := range sets {
		set, pods := read(ctx, r.client.Typed, ref)
		isSettled = isSettled && (len(pods) == 0 || isObserved(set))
		for _, pod := range Among(pods, set) {
			if !pod.MayGo() || !r.delete(ctx, pod) {
				left = append(left, pod)
			}
		}
	}
	return left, isSettled
}

func (r *Replacer) delete(ctx context.Context, pod Pod) bool {
	key := [3]string{pod.Namespace, pod.Name, pod.Set.Status.UpdateRevision}
	asJudged := metav1.DeleteOptions{
		Preconditions: &metav1.Preconditions{UID: &pod.UID, ResourceVersion: &pod.ResourceVersion},
	}
	if r.deleted[key] || r.client.Typed.CoreV1().Pods(pod.Namespace).Delete(ctx, pod.Name, asJudged) != nil {
		return false
	}
	r.deleted[key] = true
	r.warn("Pod %s/%s was deleted, since it was stuck at a superseded revision of StatefulSet %s. "+
		"Its volume claims stay.", pod.Namespace, pod.Name, pod.Set.Name)
	return true
}
