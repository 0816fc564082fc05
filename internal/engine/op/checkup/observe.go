package checkup

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/zarf-dev/zarf/src/pkg/state"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/zarfstate"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// probeTime bounds the questions to one registry or git server.
const probeTime = 30 * time.Second

// Options say how much to check.
type Options struct {
	// Quick keeps to the objects of the agent and the registry, and one dry run.
	Quick bool
	// Remote has the TLS settings for an external registry or git server.
	Remote source.Options
}

// Run observes and judges.
func Run(ctx context.Context, task *module.Task, client *kube.Client, options Options) Findings {
	return Judge(Observe(ctx, task, client, options))
}

// observer fills in the facts, a part to a goroutine.
type observer struct {
	Options
	task   *module.Task
	client *kube.Client
	facts  *Facts
	// state is nil if there is none, or it cannot be read.
	state *state.State

	// These read on their first call.
	records func() []state.DeployedPackage
	pods    func() *corev1.PodList
	events  func() []corev1.Event

	notes sync.Mutex
}

// Observe never fails: what it cannot read is among the facts. It makes the state's credentials secrets of the task.
func Observe(ctx context.Context, task *module.Task, client *kube.Client, options Options) *Facts {
	facts := &Facts{Now: time.Now()}
	o := &observer{Options: options, task: task, client: client, facts: facts}
	o.Remote.RequestRetries = new(1)
	o.records = sync.OnceValue(func() []state.DeployedPackage { return o.readRecords(ctx) })
	o.pods = sync.OnceValue(func() *corev1.PodList { return o.readPods(ctx) })
	o.events = sync.OnceValue(func() []corev1.Event { return o.readEvents(ctx) })

	var err error
	o.state, err = zarfstate.Load(ctx, client.Zarf, task.Secrets)
	if isBeyondReach(err) {
		facts.Err = kube.Explain(err)
		return facts
	}
	facts.StateMissing = o.got("zarf's state", err) && o.state == nil

	together(ctx, o.observeAgent, o.observeRegistry)
	if !o.Quick {
		together(ctx, o.probeRegistry, o.observeDisk, o.observeGit, o.observePullSecrets, o.observeRuns)
	}
	facts.Err = context.Cause(ctx)
	slices.Sort(facts.Limits)
	return facts
}

// isBeyondReach is for the errors that every other request would meet too.
func isBeyondReach(err error) bool {
	return err != nil && !kube.Denied(err) && kube.Explain(err).Error() != err.Error()
}

func together(ctx context.Context, parts ...func(context.Context)) {
	var group sync.WaitGroup
	for _, part := range parts {
		group.Go(func() { part(ctx) })
	}
	group.Wait()
}

// got reports whether a read has succeeded, and notes one that has not.
func (o *observer) got(what string, err error) bool {
	if err != nil {
		o.notes.Lock()
		defer o.notes.Unlock()
		o.facts.Unread = append(o.facts.Unread, Unread{what, err})
	}
	return err == nil
}

func (o *observer) limit(sentence string) {
	o.notes.Lock()
	defer o.notes.Unlock()
	o.facts.Limits = append(o.facts.Limits, sentence)
}

type getter[T any] interface {
	Get(ctx context.Context, name string, options metav1.GetOptions) (*T, error)
}

func read[T any](ctx context.Context, o *observer, what string, from getter[T], name string) Read[T] {
	found, err := from.Get(ctx, name, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		return Read[T]{Missing: true}
	case o.got(what, err):
		return Read[T]{Found: found}
	}
	return Read[T]{}
}

func (o *observer) readPods(ctx context.Context) *corev1.PodList {
	pods, err := o.client.Typed.CoreV1().Pods(namespace).
		List(ctx, metav1.ListOptions{FieldSelector: "status.phase!=Succeeded,status.phase!=Failed"})
	if !o.got("zarf's pods", err) {
		return nil
	}
	return pods
}

// readEvents does without them, since they only add a cause to what the pods show.
func (o *observer) readEvents(ctx context.Context) []corev1.Event {
	events, err := o.client.Typed.CoreV1().Events(namespace).
		List(ctx, metav1.ListOptions{FieldSelector: "type=" + corev1.EventTypeWarning})
	if err != nil {
		return nil
	}
	return events.Items
}

func (o *observer) readServer(ctx context.Context, what, deployment, service string) (server Server) {
	server.Deployment = read(ctx, o, what, o.client.Typed.AppsV1().Deployments(namespace), deployment)
	server.Service = read(ctx, o, what, o.client.Typed.CoreV1().Services(namespace), service)
	var selector map[string]string
	if found := server.Deployment.Found; found != nil {
		selector = found.Spec.Selector.MatchLabels
	} else if found := server.Service.Found; found != nil {
		selector = found.Spec.Selector
	}
	if len(selector) == 0 || o.pods() == nil {
		return server
	}
	server.PodsKnown = true
	for _, pod := range o.pods().Items {
		if labels.SelectorFromSet(selector).Matches(labels.Set(pod.Labels)) {
			server.Pods = append(server.Pods, pod)
		}
	}
	if server.isUnseen() {
		o.limit("Kubernetes has yet to act on the Deployment of " + what + ", so its pods were not checked.")
	} else if len(server.unready()) > 0 {
		server.Events = o.events()
	}
	return server
}
