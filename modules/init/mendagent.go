package zarfinit

import (
	"encoding/base64"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/modules/init/internal/workload"
)

// An object of the agent that is missing or altered is drift, and so a reason to deploy it. What is planned here is
// what that deploy could not do: take back the fields that stop the agent from whoever set them, and restart its pods.

const (
	certificatePointer = "/data/tls.crt"
	authorityPointer   = "/webhooks/*/clientConfig/caBundle"
)

func (m mender) scalesAgent() bool {
	return m.agent.IsStopped() && !m.ignores(workload.Ref(agentDeployment), replicasPointer)
}

// ownsCertificate is false where the task says that something else, such as cert-manager, supplies it.
func (m mender) ownsCertificate() bool {
	hasAnyPart := m.agent.Exists() || m.agent.secret != nil || m.agent.webhook != nil
	return hasAnyPart && !m.ignores(agentSecret, certificatePointer) &&
		!m.ignores(agentWebhook, "/webhooks/0/clientConfig/caBundle")
}

func (m mender) mendedInAgent() (mended []drift.Mended) {
	isStuck := !m.agent.IsServing() && (m.agent.IsBackingOff() || m.agent.secret == nil)
	if m.scalesAgent() || isStuck {
		mended = append(mended, replicasOf(agentDeployment, m.scalesAgent()))
	}
	if m.ownsCertificate() {
		mended = append(mended,
			drift.Mended{Ref: agentSecret, Pointers: []string{certificatePointer, "/data/tls.key"}},
			drift.Mended{Ref: agentWebhook, Pointers: []string{authorityPointer}})
	}
	return mended
}

// prepareAgent has the agent working before zarf starts, since the components after it need that for their pods.
func (m mender) prepareAgent(rendered []*kube.Release) (steps flow.Sequence) {
	facts, certificate := m.agent, m.wanted.next.AgentTLS
	isOurs := m.ownsCertificate() && renders(rendered, certificate.Cert)
	isInPlace := facts.holds(certificate.Cert)
	hasOther := (facts.secret != nil && !isInPlace) || facts.trustsOther(certificate.CA)
	mayServeOther := isOurs && (hasOther || facts.isDistrusted || m.wanted.renewal != "")
	if mayServeOther && facts.webhook != nil {
		steps = append(steps, flow.Step{
			Kind: flow.Trust, Component: agent, Targets: []string{agentWebhook.String()}, Work: trust{certificate.CA},
		})
	}
	if isOurs && !isInPlace {
		steps = append(steps, putBackStep(agent, agentSecret, rendered...))
	}
	if len(facts.Pods) > 0 && (mayServeOther || !facts.IsServing()) {
		step := restartStep(restartAgent{m.request})
		if mayServeOther {
			again := restartStep(followRollback{m.request, certificate.Cert})
			again.IfFailed = true
			step.CleanUp = flow.Sequence{again}
		}
		steps = append(steps, step)
	}
	if m.scalesAgent() {
		steps = append(steps, scaleStep(agent, agentDeployment, rendered...))
	}
	return steps
}

func restartStep(work flow.Write) flow.Step {
	targets := []string{workload.Ref(agentDeployment).String()}
	return flow.Step{Kind: flow.Restart, Component: agent, Targets: targets, Work: work}
}

// renders is false for a package whose agent gets its certificate from elsewhere than zarf's state.
func renders(releases []*kube.Release, certificate []byte) bool {
	manifest, _ := manifestOf(agentSecret, releases...)
	if manifest == nil {
		return false
	}
	encoded, _, _ := unstructured.NestedString(manifest.Object, "data", corev1.TLSCertKey)
	return encoded == base64.StdEncoding.EncodeToString(certificate)
}

// reviveAgent is for an agent that does not deploy.
func (m mender) reviveAgent() flow.Sequence {
	if m.agent.isDistrusted && m.ownsCertificate() {
		step := restartStep(regainTrust{m.request})
		step.Reasons = because(agent, "the pods of zarf's agent serve a certificate that its webhook does not trust")
		return flow.Sequence{step}
	}
	if m.agent.IsServing() || m.agent.IsStopped() || !m.agent.IsBackingOff() {
		return nil
	}
	detail := "the pods of zarf's agent keep crashing"
	if m.agent.Unpulled() != nil {
		detail = "the pods of zarf's agent cannot pull their image"
	}
	return flow.Sequence{{
		Kind: flow.Revive, Component: agent, Reasons: because(agent, detail), Work: agentRevival{m.request},
		Targets: []string{"stuck pods of " + workload.Ref(agentDeployment).String()},
	}}
}
