package checkup

import (
	"crypto/x509"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/zarf-dev/zarf/src/pkg/state"
	"k8s.io/client-go/util/cert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/diagnose"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/agenttls"
)

const (
	day = 24 * time.Hour

	noPods = "the cluster refuses new pods"
)

func (a Agent) isExpected() bool { return a.Server.isExpected() || a.Webhook.Found != nil }

func (j *judge) agent() {
	// zarf refuses to deploy with an expired certificate in its state, whether or not there is an agent.
	j.agentCertificate()
	agent := j.Agent
	if !agent.isExpected() {
		return
	}
	missing := agent.missingObjects(AgentName, AgentName)
	isSilent := agent.hasNoReadyPod() || (agent.isUnseen() && len(agent.serving()) == 0)
	switch {
	case missing != "":
		j.find(AgentMissing, Critical, initCure, "zarf's agent has lost its %s, so %s.", missing, agent.effect())
	case agent.replicas() == 0:
		j.find(AgentDown, Critical, initCure, "zarf's agent is scaled to zero, so %s.", agent.effect())
	case agent.Secret.Missing && isSilent:
		j.find(AgentSecretMissing, Critical, initCure,
			"zarf's agent cannot start, since its Secret zarf/%s is missing, so %s.", AgentSecret, agent.effect())
	case agent.Secret.Missing:
		j.find(AgentSecretMissing, Warning, initCure,
			"The Secret zarf/%s is missing, so no new pod of zarf's agent can start.", AgentSecret)
	default:
		j.pods(agent.Server, role{
			name: "zarf's agent", effect: agent.effect(), cure: initCure, down: AgentDown, degraded: AgentDegraded,
		})
	}
	if agent.Webhook.Missing || (agent.Webhook.Found != nil && len(agent.Webhook.Found.Webhooks) == 0) {
		j.find(AgentWebhookMissing, Critical, initCure, "The MutatingWebhookConfiguration %s is missing or empty, "+
			"so new pods look for their images outside zarf's registry.", WebhookName)
	}
	j.agentTrust()
	if agent.LostImage != "" {
		j.find(AgentImageMissing, Warning, imageCure,
			"The registry has lost all or part of %s, so zarf's agent could not start on a node that lacks it.",
			agent.LostImage)
	}
}

func (a Agent) effect() string {
	if a.Webhook.Missing {
		return "nothing points new pods at zarf's registry"
	}
	return noPods
}

func (a Agent) renewal() string {
	if a.Given {
		return "Give a new one to zarf_update_creds, with service: agent, in agent_tls_ca, agent_tls_cert and " +
			"agent_tls_key."
	}
	return "Run zarf_init, which renews it, or zarf_update_creds with service: agent."
}

func (j *judge) agentCertificate() {
	var ends []time.Time
	if len(j.Agent.Stored) > 0 {
		end, isReadable := agenttls.EndOf(j.Agent.Stored)
		if !isReadable {
			j.find(AgentCertificateExpired, Critical, j.Agent.renewal(),
				"The agent's certificate in zarf's state cannot be read, so zarf refuses to deploy.")
			return
		}
		ends = append(ends, end)
	}
	if served := j.Agent.Secret.Found; served != nil {
		if end, isReadable := agenttls.EndOf(served.PEM); isReadable {
			ends = append(ends, end)
		}
	}
	if len(ends) > 0 {
		j.expiry(slices.MinFunc(ends, time.Time.Compare), AgentCertificateExpired, AgentCertificateExpiring,
			"The certificate of zarf's agent", "no package deploys and "+noPods, j.Agent.renewal())
	}
}

func (j *judge) expiry(end time.Time, expired, expiring ID, subject, effect, cure string) {
	switch left := end.Sub(j.Now); {
	case left <= 0:
		j.find(expired, Critical, cure, "%s expired at %s, so %s.", subject, timeOf(end), effect)
	case left <= agenttls.RenewBefore:
		j.find(expiring, Warning, cure, "%s has %s left. After %s, %s.", subject, days(left), timeOf(end), effect)
	}
}

func days(left time.Duration) string {
	switch count := int(left / day); count {
	case 0:
		return "less than a day"
	case 1:
		return "1 day"
	default:
		return fmt.Sprintf("%d days", count)
	}
}

// agentTrust weighs the Secret against what the API server says, since a pod reads its certificate only at its start.
func (j *judge) agentTrust() {
	agent := j.Agent
	mismatch := agent.mismatch(j.Now)
	switch {
	case mismatch != "" && agent.Answers:
		j.find(AgentCertificateMismatch, Warning, initCure,
			"zarf's agent answers now, but will not once its pods restart: %s", sentence(mismatch))
	case mismatch != "":
		j.find(AgentCertificateMismatch, Critical, initCure,
			"The API server cannot trust zarf's agent, so %s: %s", noPods, sentence(mismatch))
	case agent.Failure == "", len(j.findings.Of(Critical).Only(AgentMissing, AgentDown, ZarfStateLost)) > 0:
	case strings.Contains(agent.Failure, "certificate has expired") && j.findings.Has(AgentCertificateExpired):
	case strings.Contains(agent.Failure, "x509:"):
		j.find(AgentCertificateMismatch, Critical,
			"Run zarf_init, or `kubectl rollout restart deployment/agent-hook --namespace=zarf`.",
			"The pods of zarf's agent still serve a certificate that the API server does not trust, so %s: %s",
			noPods, sentence(agent.Failure))
	case diagnose.AgentDenies(agent.Failure):
		j.find(AgentUnreachable, Critical, "Run zarf_init, which restores the agent's rights, and read its log.",
			"zarf's agent refuses a sound pod: %s", sentence(agent.Failure))
	default:
		j.find(AgentUnreachable, Critical,
			"Let the API server reach port 8443 of the agent's pods, through any NetworkPolicy or firewall. "+
				"If the agent's Service or webhook was edited, run zarf_init.",
			"zarf's agent has ready pods, but the API server cannot call it, so %s: %s",
			noPods, sentence(agent.Failure))
	}
}

// mismatch says why the webhook would not trust a pod that started now. An expiry is found by itself.
func (a Agent) mismatch(now time.Time) string {
	if a.Secret.Found == nil {
		return ""
	}
	chain, err := cert.ParseCertsPEM(a.Secret.Found.PEM)
	if err != nil || !a.Secret.Found.KeyFits {
		return "the Secret zarf/" + AgentSecret + " does not hold a certificate and its key"
	}
	if a.Webhook.Found == nil || now.After(chain[0].NotAfter) {
		return ""
	}
	options := x509.VerifyOptions{DNSName: state.ZarfAgentHost, Intermediates: x509.NewCertPool(), CurrentTime: now}
	// This host's clock may be behind that of the one which generated it.
	if now.Before(chain[0].NotBefore) {
		options.CurrentTime = chain[0].NotBefore
	}
	for _, intermediate := range chain[1:] {
		options.Intermediates.AddCert(intermediate)
	}
	for _, hook := range a.Webhook.Found.Webhooks {
		options.Roots = x509.NewCertPool()
		options.Roots.AppendCertsFromPEM(hook.ClientConfig.CABundle)
		_, err := chain[0].Verify(options)
		if _, isStranger := errors.AsType[x509.UnknownAuthorityError](err); isStranger {
			return fmt.Sprintf("the certificate in the Secret zarf/%s is not signed by the authority in the webhook %s",
				AgentSecret, hook.Name)
		}
		if err != nil {
			return fmt.Sprintf("the certificate in the Secret zarf/%s is not valid (%v)", AgentSecret, err)
		}
	}
	return ""
}
