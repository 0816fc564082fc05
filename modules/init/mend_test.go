package zarfinit

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/zarf-dev/zarf/src/pkg/pki"
	"github.com/zarf-dev/zarf/src/pkg/state"
	"gotest.tools/v3/assert"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/checkup"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/extension"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/agenttls"
	"github.com/zarf-ansible/zarf-ansible/modules/init/internal/workload"
)

// The states of a pod.
const (
	ready    = ""
	unpulled = "ImagePullBackOff"
	crashing = "CrashLoopBackOff"
	starting = "ContainerCreating"
)

const ownImage = "127.0.0.1:31999/library/registry:3"

func running(replicas int32, pods ...string) workload.Workload {
	w := workload.Workload{Deployment: &appsv1.Deployment{}}
	w.Deployment.Spec.Replicas = &replicas
	w.Deployment.Spec.Template.Spec.Containers = []corev1.Container{{Image: ownImage}}
	for _, reason := range pods {
		pod := corev1.Pod{Spec: corev1.PodSpec{NodeName: "node-2"}}
		if reason == ready {
			pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
		} else {
			waiting := corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason}}
			pod.Status.ContainerStatuses = []corev1.ContainerStatus{{State: waiting}}
		}
		w.Pods = append(w.Pods, pod)
	}
	return w
}

func releaseOf(t *testing.T, manifest string) *kube.Release {
	t.Helper()
	objects, err := kube.Parse(manifest)
	assert.NilError(t, err)
	return &kube.Release{Namespace: "zarf", Name: "any", Objects: objects}
}

func certificateOf(name string) pki.GeneratedPKI {
	return pki.GeneratedPKI{CA: []byte(name + " authority"), Cert: []byte(name), Key: []byte(name + " key")}
}

func secretWith(certificate pki.GeneratedPKI) *checkup.Certificate {
	return &checkup.Certificate{PEM: certificate.Cert, KeyFits: true}
}

func webhookWith(certificate pki.GeneratedPKI) *admissionv1.MutatingWebhookConfiguration {
	hook := admissionv1.MutatingWebhook{ClientConfig: admissionv1.WebhookClientConfig{CABundle: certificate.CA}}
	return &admissionv1.MutatingWebhookConfiguration{Webhooks: []admissionv1.MutatingWebhook{hook}}
}

// sound is the mender of a whole init on a cluster where all is well.
func sound(t *testing.T) mender {
	next := initialised()
	next.AgentTLS = certificateOf("stored")
	release := releaseOf(t, `
{apiVersion: v1, kind: Service, metadata: {name: zarf-docker-registry}, spec: {selector: {app: registry}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: zarf-docker-registry}, spec: {template: {spec: {containers: [{image: "`+ownImage+`"}]}}}}`)
	service := &corev1.Service{Spec: corev1.ServiceSpec{Selector: map[string]string{"app": "registry"}, Ports: []corev1.ServicePort{{NodePort: 31999}}}}
	return mender{
		request: &request{given: &parameters{}}, selected: selection(injector, seed, registry, agent), wanted: &settings{next: next},
		registry: registryFacts{release: release, permanent: true, Workload: running(1, ready), service: service},
		agent:    agentFacts{Workload: running(2, ready, ready), secret: secretWith(next.AgentTLS), webhook: webhookWith(next.AgentTLS)},
	}
}

func agentRelease(t *testing.T, certificate []byte) []*kube.Release {
	return []*kube.Release{releaseOf(t, `
{apiVersion: apps/v1, kind: Deployment, metadata: {name: agent-hook}, spec: {replicas: 2}}
---
{apiVersion: v1, kind: Secret, metadata: {name: agent-hook-tls}, data: {tls.crt: `+base64.StdEncoding.EncodeToString(certificate)+`}}`)}
}

// outline puts clean-ups in brackets, and "zarf" where that would run.
func outline(mends extension.Mends, deploys bool) (steps, reasons string) {
	var zarf flow.Sequence
	if deploys {
		zarf = flow.Sequence{{Kind: flow.Zarf, Targets: []string{"any"}}}
	}
	all := slices.Concat(mends.First, mends.BeforeZarf, zarf, mends.AfterZarf)
	var words, details []string
	for _, step := range all.List() {
		if step.CleanUp {
			step.Action = "[" + step.Action + "]"
		}
		words = append(words, step.Action)
	}
	for _, reason := range all.Reasons() {
		details = append(details, reason.Detail)
	}
	return strings.Join(words, " "), strings.Join(details, "; ")
}

func TestMends(t *testing.T) {
	reseed, justAgent := []string{injector, seed, registry}, []string{agent}
	proxied := func(m *mender) { m.wanted.next.RegistryInfo.RegistryMode = state.RegistryModeProxy }
	for name, c := range map[string]struct {
		edit           func(*mender)
		deploy         []string
		steps, reasons string
	}{
		"a sound cluster": {edit: func(*mender) {}},
		"a sound upgrade": {edit: func(*mender) {}, deploy: []string{registry, agent}, steps: "zarf"},
		"a first init":    {edit: func(m *mender) { m.registry, m.agent = registryFacts{}, agentFacts{} }, deploy: append(reseed, agent), steps: "zarf"},

		"the registry at zero": {
			edit:  func(m *mender) { m.registry.Workload = running(0) },
			steps: "scale revive push-images [end-rescue]", reasons: "zarf's registry is scaled to zero",
		},
		"at zero, with its last pod still there": {
			edit:  func(m *mender) { m.registry.Workload = running(0, ready) },
			steps: "scale revive push-images [end-rescue]", reasons: "zarf's registry is scaled to zero",
		},
		"at zero, in the seed's phase": {
			edit:  func(m *mender) { m.registry.Workload, m.selected = running(0), selection(seed) },
			steps: "scale revive [end-rescue]", reasons: "zarf's registry is scaled to zero",
		},
		"at zero, behind the proxy": {
			edit:  func(m *mender) { m.registry.Workload = running(0); proxied(m) },
			steps: "scale revive push-images", reasons: "zarf's registry is scaled to zero",
		},
		"at zero, on the injector of a failed init": {
			edit:   func(m *mender) { m.registry.Workload, m.registry.permanent = running(0), false },
			deploy: reseed, steps: "scale zarf", reasons: "zarf's registry is scaled to zero",
		},
		"at zero, in a task that selects nothing": {edit: func(m *mender) { m.registry.Workload, m.selected = running(0), nil }},
		"it cannot pull itself": {
			edit:  func(m *mender) { m.registry.Workload = running(1, unpulled) },
			steps: "revive push-images [end-rescue]", reasons: "the pod of zarf's registry cannot pull its own image",
		},
		"one of its pods serves": {edit: func(m *mender) { m.registry.Workload = running(2, ready, unpulled) }},
		"its pod is starting": {
			edit:  func(m *mender) { m.registry.Workload = running(1, starting) },
			steps: "revive push-images [end-rescue]", reasons: "zarf's registry has no ready pod",
		},
		"it is down, and the seed runs": {
			edit:   func(m *mender) { m.registry.Workload = running(1, crashing) },
			deploy: reseed, steps: "zarf push-images [leave-injector]",
		},
		"a new port": {edit: func(m *mender) { m.wanted.rewired = true }, deploy: reseed, steps: "zarf [leave-injector]"},
		"its Deployment is gone": {
			edit: func(m *mender) { m.registry.Workload = workload.Workload{} }, deploy: reseed, steps: "zarf push-images",
		},
		"its Service is gone": {
			edit:   func(m *mender) { m.registry.service = nil },
			deploy: []string{registry}, steps: "repair push-images zarf", reasons: "Service zarf/zarf-docker-registry is missing",
		},
		"its Service selects nothing": {
			edit:   func(m *mender) { m.registry.service.Spec.Selector["app"] = "other" },
			deploy: []string{registry}, steps: "repair push-images zarf", reasons: "Service zarf/zarf-docker-registry does not select the registry's pods",
		},
		"its Service has another port": {
			edit:   func(m *mender) { m.registry.service.Spec.Ports[0].NodePort++ },
			deploy: []string{registry}, steps: "repair push-images zarf", reasons: "Service zarf/zarf-docker-registry lacks the node port at which the nodes pull",
		},
		"it names an injector": {
			edit: func(m *mender) {
				m.registry.Deployment.Spec.Template.Spec.Containers[0].Image = "127.0.0.1:30123/library/registry:3"
			},
			steps: "leave-injector", reasons: "zarf's registry takes its image from an injector that has finished",
		},
		"it names a mirror, which is ordinary drift": {
			edit: func(m *mender) {
				m.registry.Deployment.Spec.Template.Spec.Containers[0].Image = "mirror.test/library/registry:3"
			},
		},
		"a rescue was killed": {
			edit:  func(m *mender) { m.registry.Guests = []string{"a-debugging-copy", rescuePod} },
			steps: "end-rescue", reasons: "a run that was killed left the pod zarf/zarf-registry-rescue",
		},

		"the agent's Secret is gone": {edit: func(m *mender) { m.agent.secret = nil }, deploy: justAgent, steps: "repair zarf"},
		"its pods too": {
			edit:   func(m *mender) { m.agent.secret, m.agent.Workload = nil, running(2, starting, starting) },
			deploy: justAgent, steps: "repair restart zarf",
		},
		"its Secret holds another certificate": {
			edit:   func(m *mender) { m.agent.secret = secretWith(certificateOf("other")) },
			deploy: justAgent, steps: "trust repair restart zarf [restart]",
		},
		"its webhook trusts another": {
			edit:   func(m *mender) { m.agent.webhook = webhookWith(certificateOf("other")) },
			deploy: justAgent, steps: "trust restart zarf [restart]",
		},
		"the task leaves that to cert-manager": {
			edit: func(m *mender) {
				m.agent.webhook = webhookWith(certificateOf("other"))
				m.given.IgnoreDrift = drift.Rules{{Kind: "MutatingWebhookConfiguration", Paths: []string{"/webhooks/*/clientConfig"}}}
			},
			deploy: justAgent, steps: "zarf",
		},
		"a renewal with no Secret and no webhook": {
			edit:   func(m *mender) { m.agent.secret, m.agent.webhook, m.wanted.renewal = nil, nil, "it ends" },
			deploy: justAgent, steps: "repair restart zarf [restart]",
		},
		"its webhook is gone":         {edit: func(m *mender) { m.agent.webhook = nil }, deploy: justAgent, steps: "zarf"},
		"the agent has no Deployment": {edit: func(m *mender) { m.agent.Workload = workload.Workload{} }, deploy: justAgent, steps: "zarf"},
		"it is at zero":               {edit: func(m *mender) { m.agent.Workload = running(0) }, deploy: justAgent, steps: "scale zarf"},
		"it is only starting":         {edit: func(m *mender) { m.agent.Workload = running(2, starting) }},
		"its pods read another certificate": {
			edit:  func(m *mender) { m.agent.isDistrusted = true },
			steps: "restart", reasons: "the pods of zarf's agent serve a certificate that its webhook does not trust",
		},
		"a node's loss stopped both": {
			edit:    func(m *mender) { m.registry.Workload, m.agent.Workload = running(1, unpulled), running(2, unpulled) },
			steps:   "revive push-images revive [end-rescue]",
			reasons: "the pod of zarf's registry cannot pull its own image; the pods of zarf's agent cannot pull their image",
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := sound(t)
			c.edit(&m)
			rendered := map[string][]*kube.Release{agent: agentRelease(t, m.wanted.next.AgentTLS.Cert)}
			steps, reasons := outline(m.Mend(c.deploy, rendered), len(c.deploy) > 0)
			assert.Equal(t, steps, c.steps)
			assert.Equal(t, reasons, c.reasons)
		})
	}
}

func TestTheAgentGetsThePodsOfItsChart(t *testing.T) {
	step := scaleStep(agent, agentDeployment, agentRelease(t, []byte("any"))...)
	assert.Equal(t, step.Work, workload.Scale{Name: agentDeployment, Replicas: 2})
}

func TestAnAgentWithItsOwnCertificateKeepsIt(t *testing.T) {
	m := sound(t)
	m.agent.secret, m.agent.webhook = secretWith(certificateOf("own")), webhookWith(certificateOf("own"))
	assert.Equal(t, len(m.prepareAgent(agentRelease(t, []byte("own")))), 0)
}

func TestBehindTheProxyOnlyTheSeedRenewsTheInjector(t *testing.T) {
	m := sound(t)
	m.registry.Workload = running(1, unpulled)
	assert.Equal(t, m.causeToReseed(), "")
	m.wanted.next.RegistryInfo.RegistryMode = state.RegistryModeProxy
	assert.Assert(t, strings.Contains(m.causeToReseed(), "cannot pull its image from the injector"))
}

func TestOnlyForceOrNewCertificatesRepeatARequiredSeed(t *testing.T) {
	m := sound(t)
	m.given.Force = true
	assert.Check(t, !m.repeatsSeed(), "an optional seed")
	m.selected[1].Required = new(true)
	assert.Check(t, m.repeatsSeed(), "force")
	m.given.Force = false
	assert.Check(t, !m.repeatsSeed(), "an ordinary run")
	m.registry.certificatesAging = true
	assert.Check(t, m.repeatsSeed(), "the proxy's certificates")
}

func TestLeavingTheInjector(t *testing.T) {
	for name, c := range map[string]struct{ address, now, want string }{
		"the seed is up":                {"127.0.0.1:31999", "127.0.0.1:30123/library/registry:4", ownImage},
		"the seed was rolled back":      {"127.0.0.1:31999", ownImage, ownImage},
		"the new registry is up":        {"127.0.0.1:31999", "127.0.0.1:31999/library/registry:4", "127.0.0.1:31999/library/registry:4"},
		"the seed has moved the port":   {"127.0.0.1:31000", "127.0.0.1:30123/library/registry:3", "127.0.0.1:31000/library/registry:3"},
		"the seed has not yet moved it": {"127.0.0.1:31000", ownImage, ownImage},
	} {
		assert.Check(t, leaveInjector{before: ownImage, address: c.address}.imageFor(c.now) == c.want, name)
	}
}

func TestTheRescuePodStartsBesideTheStuckOne(t *testing.T) {
	stuck := running(1, unpulled)
	image := sameRepository([]string{"alpine/socat:1", "library/registry:4"}, withoutHost(stuck.Image()))
	pod := rescuerOf(stuck, "127.0.0.1:30123/"+image)
	assert.Equal(t, pod.Spec.NodeName, "node-2")
	assert.Equal(t, pod.Spec.Containers[0].Image, "127.0.0.1:30123/library/registry:4")
	assert.Equal(t, stuck.Image(), ownImage)
}

func TestPlanRenewal(t *testing.T) {
	stored, err := pki.GeneratePKI(state.ZarfAgentHost)
	assert.NilError(t, err)
	other, day := certificateOf("other"), 24*time.Hour
	for name, c := range map[string]struct {
		left                 time.Duration
		given                *pki.GeneratedPKI
		isUsers, notSelected bool
		want, says           string
	}{
		"31 days left":              {left: 31 * day, want: "kept"},
		"29 days left":              {left: 29 * day, want: "generated", says: "ends on"},
		"expired":                   {left: -day, want: "generated", says: "expired on"},
		"in another phase":          {left: -day, notSelected: true, want: "kept"},
		"the user's, soon":          {left: day, isUsers: true, want: "kept", says: "give a new one in agent_tls_ca"},
		"the user's, given again":   {left: day, given: &stored, want: "kept", says: "give a new one in agent_tls_ca"},
		"the user's, expired":       {left: -day, isUsers: true, want: "refused", says: "give a new one in agent_tls_ca"},
		"a new one when it is due":  {left: -day, isUsers: true, given: &other, want: "given", says: "expired on"},
		"a new one before its time": {left: 31 * day, given: &other, want: "refused", says: "zarf_update_creds"},
	} {
		t.Run(name, func(t *testing.T) {
			s := settings{next: &state.State{AgentTLS: stored, AgentTLSUserProvided: c.isUsers}}
			err := s.planRenewal(c.given, !c.notSelected, agenttls.End(stored).Add(-c.left))
			got, said := "generated", cmp.Or(s.renewal, strings.Join(s.warnings, ""))
			switch {
			case err != nil:
				got, said = "refused", err.Error()
			case agenttls.Same(s.next.AgentTLS, stored):
				got = "kept"
			case agenttls.Same(s.next.AgentTLS, other) && s.next.AgentTLSUserProvided:
				got = "given"
			}
			assert.Equal(t, got, c.want)
			assert.Assert(t, strings.Contains(said, c.says) && (said == "") == (c.says == ""), said)
		})
	}
}
