package zarfinit

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/checkup"
	"github.com/zarf-ansible/zarf-ansible/modules/init/internal/workload"
)

const agentDeployment = checkup.AgentName

var (
	agentSecret  = inZarf("Secret", checkup.AgentSecret)
	agentWebhook = kube.Ref{
		Group: admissionv1.GroupName, Kind: "MutatingWebhookConfiguration", Name: checkup.WebhookName,
	}
)

// agentFacts is what the check-up says of the agent. Each part is nil if it is missing.
type agentFacts struct {
	workload.Workload
	secret  *checkup.Certificate
	webhook *admissionv1.MutatingWebhookConfiguration
	// isDistrusted says that the API server refuses the certificate which the running pods serve.
	isDistrusted bool
}

func agentFactsOf(seen checkup.Agent) agentFacts {
	return agentFacts{
		Workload: workload.Of(seen.Deployment.Found, seen.Pods), secret: seen.Secret.Found, webhook: seen.Webhook.Found,
		isDistrusted: strings.Contains(seen.Failure, "x509:"),
	}
}

func (f agentFacts) holds(certificate []byte) bool {
	return f.secret != nil && f.secret.KeyFits && bytes.Equal(f.secret.PEM, certificate)
}

// trustsOther says that the webhook exists, with other authorities than just this one.
func (f agentFacts) trustsOther(authority []byte) bool {
	return f.webhook != nil && slices.ContainsFunc(f.webhook.Webhooks, func(hook admissionv1.MutatingWebhook) bool {
		return !bytes.Equal(hook.ClientConfig.CABundle, authority)
	})
}

// trust is the flow.Write that adds an authority to the webhook's, so that old and new pods are both accepted.
// Helm then leaves just the new one. Until it has, the next run can tell that the pods may be old.
type trust struct{ authority []byte }

func (t trust) Apply(ctx context.Context, client *kube.Client) error {
	resource, err := client.Resource(agentWebhook)
	if err == nil {
		err = kube.Edit(ctx, resource, agentWebhook.Name, kube.Anonymous, t.patchFor)
	}
	if err != nil {
		return fmt.Errorf("repairing %s: %w", agentWebhook, err)
	}
	return nil
}

func (t trust) patchFor(live *unstructured.Unstructured) (map[string]any, error) {
	var webhook admissionv1.MutatingWebhookConfiguration
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(live.Object, &webhook); err != nil {
		return nil, err
	}
	for i := range webhook.Webhooks {
		config := &webhook.Webhooks[i].ClientConfig
		config.CABundle = slices.Concat(t.authority, []byte("\n"), config.CABundle)
	}
	return map[string]any{"webhooks": webhook.Webhooks}, nil
}

// restartAgent is the flow.Write for pods that have yet to read their certificate, which they do only as they start.
type restartAgent struct{ *request }

func (r restartAgent) Apply(ctx context.Context, client *kube.Client) error {
	r.task.Progress.Step("restarting the agent")
	if err := workload.Restart(ctx, client, agentDeployment); err != nil {
		return err
	}
	return workload.Settle(ctx, client, agentDeployment)
}

// followRollback is the flow.Write that restarts the agent again, if zarf's rollback has taken its certificate back.
type followRollback struct {
	*request
	certificate []byte
}

func (f followRollback) Apply(ctx context.Context, client *kube.Client) error {
	secret, err := client.Typed.CoreV1().Secrets(agentSecret.Namespace).Get(ctx, agentSecret.Name, metav1.GetOptions{})
	if err != nil || bytes.Equal(secret.Data[corev1.TLSCertKey], f.certificate) {
		return err
	}
	return restartAgent{f.request}.Apply(ctx, client)
}

// regainTrust is the flow.Write for an agent whose objects are right, and whose pods read another certificate.
type regainTrust struct{ *request }

func (r regainTrust) Apply(ctx context.Context, client *kube.Client) error {
	if err := restartAgent(r).Apply(ctx, client); err != nil {
		return err
	}
	now := checkup.Observe(ctx, r.task, client, checkup.Options{Quick: true}).Agent
	if !agentFactsOf(now).isDistrusted {
		return nil
	}
	return workload.Diagnosed(ctx, client, fmt.Errorf("zarf's agent was restarted, and the API server still refuses "+
		"its certificate: %s. Check the clocks of this host and the control plane, "+
		"and then run zarf_update_creds with service: agent and rotate: true", now.Failure))
}

// agentRevival is the flow.Write for an agent whose objects are right, and whose pods the kubelet has put off.
type agentRevival struct{ *request }

func (a agentRevival) Apply(ctx context.Context, client *kube.Client) error {
	a.task.Progress.Step("waiting for the agent")
	if err := workload.ReplaceBackedOff(ctx, client, agentDeployment, true); err != nil {
		return err
	}
	if _, err := workload.Await(ctx, client, agentDeployment, a.patience(), workload.Workload.IsServing); err != nil {
		return fmt.Errorf("zarf's agent is still down, so the cluster refuses new pods. "+
			"Put the cause right and run the task again: %w", err)
	}
	return workload.Settle(ctx, client, agentDeployment)
}
