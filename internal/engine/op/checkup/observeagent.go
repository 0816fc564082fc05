package checkup

import (
	"context"
	"crypto/tls"
	"time"

	"github.com/zarf-dev/zarf/src/pkg/cluster"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/diagnose"
)

// A call may go to a pod that is just ending, so one that fails is repeated for a moment.
const (
	callPatience = 1500 * time.Millisecond
	callInterval = 500 * time.Millisecond
)

// trialImage is in no registry, and is never pulled.
const trialImage = "check-up.invalid/trial:1"

// The agent marks each pod that it rewrites with this label.
const (
	patchedLabel = "zarf-agent"
	patchedValue = "patched"
)

func (o *observer) observeAgent(ctx context.Context) {
	agent := &o.facts.Agent
	if o.state != nil {
		agent.Stored, agent.Given = o.state.AgentTLS.Cert, o.state.AgentTLSUserProvided
	}
	agent.Server = o.readServer(ctx, "the agent", AgentName, AgentName)
	webhooks := o.client.Typed.AdmissionregistrationV1().MutatingWebhookConfigurations()
	agent.Webhook = read(ctx, o, "the agent's webhook", webhooks, WebhookName)
	agent.Secret = o.readCertificate(ctx, "the agent's certificate", AgentSecret)
	// zarf generates a certificate for every agent, so without one there is no record to look for.
	if agent.Deployment.Missing && len(agent.Stored) > 0 {
		agent.Recorded = o.hasDeployed("zarf-agent")
	}
	if len(agent.serving()) > 0 && !agent.Webhook.Missing {
		o.callAgent(ctx)
	}
}

func (o *observer) readCertificate(ctx context.Context, what, name string) Read[Certificate] {
	secret := read(ctx, o, what, o.client.Typed.CoreV1().Secrets(namespace), name)
	if secret.Found == nil {
		return Read[Certificate]{Missing: secret.Missing}
	}
	certificate := secret.Found.Data[corev1.TLSCertKey]
	_, err := tls.X509KeyPair(certificate, secret.Found.Data[corev1.TLSPrivateKeyKey])
	return Read[Certificate]{Found: &Certificate{PEM: certificate, KeyFits: err == nil}}
}

// callAgent has the API server call it, by the dry run of a pod. Nothing else shows a blocked network,
// or which certificate the agent's pods read when they started.
func (o *observer) callAgent(ctx context.Context) {
	var pod *corev1.Pod
	var err error
	hasFailed := func() bool {
		return err != nil && (diagnose.AgentIsSilent(err.Error()) || diagnose.AgentDenies(err.Error()))
	}
	dryRun := metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}}
	_ = wait.PollUntilContextTimeout(ctx, callInterval, callPatience, true, func(context.Context) (bool, error) {
		pod, err = o.client.Typed.CoreV1().Pods(namespace).Create(ctx, trialPod(), dryRun)
		return !hasFailed(), nil
	})
	switch {
	case hasFailed():
		o.facts.Agent.Failure = err.Error()
	case err == nil && pod.Labels[patchedLabel] == patchedValue:
		o.facts.Agent.Answers = true
	case err == nil:
		o.limit("The agent did not act on a trial pod in the namespace zarf, so it is not known to answer.")
	case isDenied(err):
		o.got("whether the agent answers", err)
	default:
		o.limit("The cluster refused the dry run of a trial pod, so the agent is not known to answer: " + err.Error())
	}
}

// trialPod meets the restricted Pod Security Standard.
func trialPod() *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			GenerateName: "zarf-ansible-check-up-", Labels: map[string]string{cluster.AgentLabel: "mutate"},
		},
		Spec: corev1.PodSpec{Containers: []corev1.Container{{
			Name: "trial", Image: trialImage,
			SecurityContext: &corev1.SecurityContext{
				RunAsNonRoot: new(true), AllowPrivilegeEscalation: new(false),
				Capabilities:   &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
				SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
			},
		}}},
	}
}
