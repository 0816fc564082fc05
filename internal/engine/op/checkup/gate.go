package checkup

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/base/memo"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// After a node's restart zarf's pods fail for a moment, and then recover by themselves. So a run gives
// a fault that is younger than recentTime up to recoveryTime to pass.
const (
	recentTime       = 2 * time.Minute
	recoveryTime     = 30 * time.Second
	recoveryInterval = 2 * time.Second
)

// mayPass are the findings that can end with no one's help.
var mayPass = []ID{AgentDown, AgentUnreachable, AgentCertificateMismatch, RegistryDown, RegistryCannotPull}

// Gate makes the quick checks for a run that is about to write. It refuses work that is sure to fail on what they find,
// and otherwise warns of it.
func Gate(ctx context.Context, task *module.Task, client *kube.Client, work []Work) error {
	observe := func() (*Facts, error) { return Observe(ctx, task, client, Options{Quick: true}), nil }
	facts, _ := memo.Get(ctx, "check-up", observe)
	var blocking Findings
	if Judge(facts).Worst() == Critical {
		around := observeSurroundings(ctx, client, work)
		if len(obstacles(facts, work, around)) > 0 {
			facts, _ = memo.Get(ctx, "check-up after a wait", func() (*Facts, error) {
				return awaitRecovery(ctx, task, client, facts), nil
			})
		}
		blocking = obstacles(facts, work, around)
	}
	if len(blocking) > 0 && !isInitialising(ctx, client) {
		return refusal(blocking)
	}
	for _, finding := range Judge(facts) {
		if finding.Severity != Unknown && finding.ID != ZarfNotInitialised {
			task.Warn("%s", finding)
		}
	}
	return context.Cause(ctx)
}

func refusal(blocking Findings) error {
	lines := []string{"nothing was written, since zarf itself needs repair first:"}
	for _, finding := range blocking {
		lines = append(lines, "- "+finding.String())
	}
	return errors.New(strings.Join(append(lines, "zarf_health_info makes the whole check-up."), "\n"))
}

func awaitRecovery(ctx context.Context, task *module.Task, client *kube.Client, facts *Facts) *Facts {
	for deadline := time.Now().Add(recoveryTime); mayRecover(facts) && time.Now().Before(deadline); {
		task.Progress.Step("waiting for zarf's own pods, which have just restarted")
		select {
		case <-ctx.Done():
			return facts
		case <-time.After(recoveryInterval):
		}
		facts = Observe(ctx, task, client, Options{Quick: true})
	}
	return facts
}

// mayRecover says that all which stops a run is recent, and of a kind that may pass. It is pure.
func mayRecover(facts *Facts) bool {
	stopping := Judge(facts).Of(Critical).Only(slices.Concat(stopPushes, stopPods)...)
	return len(stopping) > 0 && !slices.ContainsFunc(stopping, func(finding Finding) bool {
		server := facts.Agent.Server
		if slices.Contains(stopPushes, finding.ID) {
			server = facts.Registry.Server
		} else if facts.Agent.mismatch(facts.Now) != "" {
			return true
		}
		return !slices.Contains(mayPass, finding.ID) || server.replicas() == 0 ||
			facts.Now.Sub(server.lastChange()) > recentTime
	})
}

// isInitialising says that an init or an update of credentials is at work, and may be about to put things right.
func isInitialising(ctx context.Context, client *kube.Client) bool {
	if _, err := client.Typed.CoordinationV1().Leases(namespace).Get(ctx, lease.Init, metav1.GetOptions{}); err != nil {
		return false
	}
	locks, _ := lease.Survey(ctx, client.Typed)
	return (&judge{Facts: &Facts{Locks: locks}}).isInitialising()
}

// observeSurroundings does without what it cannot read.
func observeSurroundings(ctx context.Context, client *kube.Client, work []Work) surroundings {
	around := surroundings{namespaces: map[string]map[string]string{}, shortOfPods: map[kube.Ref]bool{}}
	for _, component := range work {
		for _, operation := range component.Releases {
			for _, object := range slices.Concat(operation.Objects, operation.Hooks) {
				around.add(ctx, client, object, operation.Namespace)
			}
		}
	}
	return around
}

func (s surroundings) add(ctx context.Context, client *kube.Client, object *unstructured.Unstructured, within string) {
	ref := kube.GuessRef(object, within)
	if _, isRead := s.namespaces[ref.Namespace]; !isRead && ref.Namespace != "" {
		s.namespaces[ref.Namespace] = nil
		if live, err := client.Typed.CoreV1().Namespaces().Get(ctx, ref.Namespace, metav1.GetOptions{}); err == nil {
			s.namespaces[ref.Namespace] = live.Labels
		}
	}
	if !isWorkload(object) {
		return
	}
	if live, _ := client.Get(ctx, ref); live != nil {
		wanted := countOf(live, 0, "spec", "replicas") + countOf(live, 0, "status", "desiredNumberScheduled")
		s.shortOfPods[ref] = wanted > countOf(live, 0, "status", "replicas")+
			countOf(live, 0, "status", "currentNumberScheduled")
	}
}
