package zarfinit

import (
	"cmp"
	"slices"
	"time"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/config"
	"github.com/zarf-dev/zarf/src/pkg/state"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/extension"
	"github.com/zarf-ansible/zarf-ansible/modules/init/internal/workload"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

const replicasPointer = "/spec/replicas"

// mender is the extension.Mender. docs/reference/repairs.md lists what it finds and does.
type mender struct {
	// request is for the steps to work with. Planning reads only its parameters.
	*request
	selected []v1alpha1.ZarfComponent
	wanted   *settings
	registry registryFacts
	agent    agentFacts
}

// addTo tells the plan what it need not see to itself.
func (m mender) addTo(rules *extension.Rules) {
	rules.Mender = m
	rules.Registry = m.registryState()
	rules.Mended = slices.Concat(m.mendedInRegistry(), m.mendedInAgent())
	if detail := m.causeToReseed(); detail != "" {
		addCause(rules, registry, extension.Cause{Reason: extension.ReasonHealth, Detail: detail})
	}
	if m.repeatsSeed() {
		constraint := rules.Components[registry]
		constraint.Needs = []string{seed}
		rules.Components[registry] = constraint
	}
	if m.wanted.renewal != "" {
		addCause(rules, agent, extension.Cause{Reason: "expiry", Detail: m.wanted.renewal})
	}
}

func addCause(rules *extension.Rules, component string, cause extension.Cause) {
	constraint := rules.Components[component]
	constraint.Causes = slices.Insert(constraint.Causes, 0, cause)
	rules.Components[component] = constraint
}

// Mend implements extension.Mender.
func (m mender) Mend(deploy []string, rendered map[string][]*kube.Release) extension.Mends {
	mends := m.mendRegistry(deploy)
	if slices.Contains(deploy, agent) {
		mends.BeforeZarf = append(mends.BeforeZarf, m.prepareAgent(rendered[agent])...)
	} else {
		mends.BeforeZarf = append(mends.BeforeZarf, m.reviveAgent()...)
	}
	return mends
}

func (m mender) selects(component string) bool {
	return slices.Contains(namesOf(m.selected), component)
}

func (m mender) ignores(ref kube.Ref, pointer string) bool {
	return m.given.IgnoreDrift.Excuses(ref, pointer)
}

// patience is how long a repair waits for a pod.
func (r *request) patience() time.Duration { return cmp.Or(r.given.Timeout, config.ZarfDefaultTimeout) }

func because(component, detail string) []module.Reason {
	return []module.Reason{{Component: component, Reason: extension.ReasonHealth, Detail: detail}}
}

// scaleStep starts a Deployment with as many pods as its releases give it. An autoscaler takes over from one.
func scaleStep(component, name string, releases ...*kube.Release) flow.Step {
	var replicas int64
	if manifest, _ := manifestOf(workload.Ref(name), releases...); manifest != nil {
		replicas, _, _ = unstructured.NestedInt64(manifest.Object, "spec", "replicas")
	}
	return flow.Step{
		Kind: flow.Scale, Component: component, Targets: []string{workload.Ref(name).String()},
		Work: workload.Scale{Name: name, Replicas: max(1, replicas)},
	}
}

// manifestOf returns nil if none of the releases has the object.
func manifestOf(ref kube.Ref, releases ...*kube.Release) (*unstructured.Unstructured, *kube.Release) {
	for _, release := range releases {
		if manifest := release.Find(ref); manifest != nil {
			return manifest, release
		}
	}
	return nil, nil
}

func inZarf(kind, name string) kube.Ref {
	return kube.Ref{Kind: kind, Namespace: state.ZarfNamespaceName, Name: name}
}

// replicasOf is the entry for a Deployment that a step may scale.
func replicasOf(name string, isStopped bool) drift.Mended {
	mended := drift.Mended{Ref: workload.Ref(name)}
	if isStopped {
		mended.Pointers = []string{replicasPointer}
	}
	return mended
}
