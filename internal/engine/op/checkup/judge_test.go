package checkup

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/registryserver"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

type edits = []func(*Facts)

func pending(owner string, age time.Duration) func(*Facts) {
	return func(f *Facts) {
		f.Unsettled = []Unsettled{{
			ReleaseName: kube.ReleaseName{Namespace: "shop", Name: "web"}, Status: "pending-upgrade",
			Since: f.Now.Add(-age), Owner: receipt.Subject{Package: owner},
		}}
	}
}

func locked(lock lease.Holding) func(*Facts) {
	return func(f *Facts) { f.Locks = append(f.Locks, lock) }
}

func disk(capacity, free int64) func(*Facts) {
	return func(f *Facts) { f.Registry.Disk = &registryserver.Disk{Capacity: capacity, Free: free} }
}

func TestASoundClusterHasNoFindings(t *testing.T) {
	for name, test := range map[string]edits{
		"as it is":             {},
		"in proxy mode":        {proxied},
		"an external registry": {external},
		"only the seed of a phased init": {withoutAgent, onInjector, func(f *Facts) {
			f.Git = Git{}
		}},
		"a state that names servers which a later phase brings": {withoutAgent, func(f *Facts) {
			f.Registry.Server, f.Git.Server, f.Registry.Disk = absent(), absent(), nil
		}},
		"an init at work": {onInjector, func(f *Facts) { f.Registry.PastSeed = true }, locked(lease.Holding{Name: lease.Init, Alive: true})},
		"an agent that is rolling": {func(f *Facts) {
			f.Agent.Pods = append(f.Agent.Pods, waiting(f, "ContainerCreating", time.Second))
		}},
		"a Deployment that no controller has seen": {func(f *Facts) {
			f.Agent.Pods, f.Agent.Deployment.Found.Status = nil, appsv1.DeploymentStatus{}
		}},
		"31 days left":                {daysBeforeExpiry(31)},
		"a clock that is behind":      {func(f *Facts) { f.Now = f.Now.Add(-3 * day) }},
		"a large disk, 5% free":       {disk(2<<40, 100<<30)},
		"a deploy at work":            {pending("shop", time.Hour), locked(lease.Holding{Name: "zarf-ansible.shop", Alive: true, For: time.Hour})},
		"another tool's Helm at work": {pending("", time.Minute)},
		"a prune at work":             {func(f *Facts) { f.Registry.LeftReadOnly = true }, locked(lease.Holding{Name: lease.Prune, Alive: true})},
	} {
		assert.Check(t, cmp.Len(Judge(edited(test...)), 0), name)
	}
}

func TestEachFaultIsFoundWithItsCure(t *testing.T) {
	denial := errors.New(`pods is forbidden: User "viewer" cannot list resource "pods" in API group ""`)
	failure := func(message string) func(*Facts) {
		return func(f *Facts) { f.Agent.Answers, f.Agent.Failure = false, message }
	}
	secrets := func(all ...PullSecret) func(*Facts) { return func(f *Facts) { f.PullSecrets = all } }
	for name, test := range map[string]struct {
		edits      edits
		want, says string
	}{
		"never initialised": {edits{withoutAgent, func(f *Facts) {
			f.StateMissing, f.Registry, f.Git = true, Registry{Server: absent()}, Git{}
		}}, "warning zarf-not-initialised", "zarf_init"},
		"no state":   {edits{func(f *Facts) { f.StateMissing = true }}, "critical zarf-state-lost", "backup"},
		"no cluster": {edits{func(f *Facts) { f.Err = errors.New("refused") }}, "unknown unchecked", "refused"},
		"few rights": {edits{func(f *Facts) {
			*f = Facts{Now: f.Now, Unread: []Unread{{"the agent", denial}, {"the locks", denial}}}
		}}, "unknown unchecked", "list on pods"},
		"a read that fails": {edits{func(f *Facts) { f.Unread = []Unread{{"the locks", errors.New("etcd")}} }}, "unknown unchecked", "etcd"},

		"the Secret and the pods": {edits{loseSecretAndPods}, "critical agent-secret-missing", "zarf_init"},
		"only the Secret":         {edits{func(f *Facts) { f.Agent.Secret = Read[Certificate]{Missing: true} }}, "warning agent-secret-missing", "no new pod"},
		"the whole agent":         {edits{withoutAgent, func(f *Facts) { f.Agent.Recorded = true }}, "critical agent-missing, critical agent-webhook-missing", "zarf_init"},
		"the agent's Service":     {edits{failure("no service"), func(f *Facts) { f.Agent.Service = absent().Service }}, "critical agent-missing", "Service zarf/agent-hook"},
		"the webhook": {edits{func(f *Facts) {
			f.Agent.Webhook = Read[admissionv1.MutatingWebhookConfiguration]{Missing: true}
		}}, "critical agent-webhook-missing", "zarf_init"},
		"an agent at zero":     {edits{func(f *Facts) { f.Agent.Deployment.Found.Spec.Replicas = new(int32(0)) }}, "critical agent-down", "scaled to zero"},
		"an agent that starts": {edits{agentWaits("ContainerCreating", time.Minute)}, "warning agent-degraded", "is starting"},
		"and never finishes":   {edits{agentWaits("ContainerCreating", time.Hour)}, "critical agent-down", "has not been ready since"},
		"or cannot pull":       {edits{agentWaits("ErrImagePull", time.Second)}, "critical agent-down", "cannot pull"},
		"or has no volume": {edits{agentWaits("ContainerCreating", time.Second), func(f *Facts) {
			f.Agent.Events = []corev1.Event{{InvolvedObject: corev1.ObjectReference{UID: "pod"}, Reason: "FailedMount", Message: "no NFS"}}
		}}, "critical agent-down", "no NFS"},
		"pods that are all ending": {edits{func(f *Facts) { f.Agent.Pods[0].DeletionTimestamp = &metav1.Time{} }}, "critical agent-down", "none has started"},
		"pods that cannot be listed": {edits{func(f *Facts) {
			f.Agent.Pods, f.Agent.PodsKnown, f.Agent.Deployment.Found.Status.ReadyReplicas = nil, false, 0
		}}, "critical agent-down", "zarf_init"},
		"one pod of two": {edits{func(f *Facts) {
			f.Agent.Pods = append(f.Agent.Pods, waiting(f, "CrashLoopBackOff", time.Minute))
		}}, "warning agent-degraded", "CrashLoopBackOff"},
		"a firewall":            {edits{failure("context deadline exceeded")}, "critical agent-unreachable", "8443"},
		"pods with an old pair": {edits{failure("x509: certificate signed by unknown authority")}, "critical agent-certificate-mismatch", "rollout restart"},
		"another authority": {edits{failure("x509"), func(f *Facts) {
			f.Agent.Webhook.Found.Webhooks[0].ClientConfig.CABundle = another().CA
		}}, "critical agent-certificate-mismatch", "not signed by"},
		"another Secret, not yet read": {edits{func(f *Facts) { f.Agent.Secret.Found.PEM = another().Cert }}, "warning agent-certificate-mismatch", "once its pods restart"},
		"another key":                  {edits{func(f *Facts) { f.Agent.Secret.Found.KeyFits = false }}, "warning agent-certificate-mismatch", "its key"},
		"29 days left":                 {edits{daysBeforeExpiry(29)}, "warning agent-certificate-expiring", "29 days left"},
		"of a given one":               {edits{daysBeforeExpiry(1), func(f *Facts) { f.Agent.Given = true }}, "warning agent-certificate-expiring", "agent_tls_cert"},
		"expired":                      {edits{daysBeforeExpiry(-1), failure("x509: certificate has expired")}, "critical agent-certificate-expired", "zarf_init"},
		"unreadable":                   {edits{func(f *Facts) { f.Agent.Stored = []byte("junk") }}, "critical agent-certificate-expired", "cannot be read"},
		"the agent's image":            {edits{func(f *Facts) { f.Agent.LostImage = "agent:1" }}, "warning agent-image-missing", "agent:1"},

		"a registry at zero": {edits{scaleRegistryToZero}, "critical registry-scaled-to-zero", "autoscaler"},
		"no registry":        {edits{func(f *Facts) { f.Registry.Server = absent(); f.Registry.Recorded = true }}, "critical registry-missing", "zarf_init"},
		"a lost node": {edits{agentWaits("ImagePullBackOff", time.Hour), func(f *Facts) {
			f.Registry.Pods = f.Agent.Pods
		}}, "critical registry-cannot-pull, critical agent-down", "zarf_init"},
		"no place": {edits{func(f *Facts) {
			f.Registry.Pods[0].Status.Conditions = []corev1.PodCondition{{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Message: "unbound claim"}}
		}}, "critical registry-down", "unbound claim"},
		"a finished injector": {edits{onInjector, func(f *Facts) { f.Registry.PastSeed = true }}, "warning registry-on-injector", "32456"},
		"its own image":       {edits{func(f *Facts) { f.Registry.LostImage = "registry:1" }}, "warning registry-image-missing", "verify_layers"},
		"another node port":   {edits{func(f *Facts) { f.Registry.Port = 30001 }}, "critical registry-unreachable", "30001"},
		"silence":             {edits{func(f *Facts) { f.Registry.Silence = "EOF" }}, "critical registry-unreachable", "EOF"},
		"external silence":    {edits{external, func(f *Facts) { f.Registry.Silence = "EOF" }}, "warning registry-unreachable", "harbor.site"},
		"a pull login":        {edits{func(f *Facts) { f.Registry.PullRefused = "zarf-pull" }}, "critical registry-login-refused", "zarf_update_creds"},
		"an expired token":    {edits{external, func(f *Facts) { f.Registry.PushRefused = "AWS" }}, "warning registry-login-refused", "AWS"},
		"a killed prune":      {edits{func(f *Facts) { f.Registry.LeftReadOnly = true }}, "warning registry-read-only", "zarf_registry_prune"},
		"a low disk":          {edits{disk(20<<30, 1<<30)}, "warning registry-disk-low", "1.0 GiB of 20 GiB"},
		"a full disk":         {edits{disk(20<<30, 4096)}, "critical registry-disk-full", "zarf_registry_prune"},
		"no proxy":            {edits{proxied, func(f *Facts) { f.Registry.Proxy = daemonSet(0, 2) }}, "critical registry-proxy-down", "no node"},
		"one proxy":           {edits{proxied, func(f *Facts) { f.Registry.Proxy = daemonSet(1, 2) }}, "warning registry-proxy-down", "1 of 2"},
		"no injector":         {edits{proxied, func(f *Facts) { f.Registry.Injector = daemonSet(0, 2) }}, "warning registry-image-missing", "zarf-injector"},
		"no payload":          {edits{proxied, func(f *Facts) { f.Registry.LostPayload = []string{"rust-binary"} }}, "warning registry-image-missing", "rust-binary"},
		"an expired proxy":    {edits{proxied, withoutAgent, daysBeforeExpiry(-2)}, "critical registry-certificate-expired", "zarf/server"},

		"pull Secrets": {edits{secrets(
			PullSecret{drift.PullSecret{Namespace: "idle", Name: "private-registry"}, false},
			PullSecret{drift.PullSecret{Namespace: "a", Name: "private-registry", Missing: true}, true},
			PullSecret{drift.PullSecret{Namespace: "b", Name: "private-registry", Missing: true}, false},
		)}, "critical pull-secret-missing, warning pull-secret-stale", "a, b"},

		"a git server that was never deployed, and is needed": {edits{func(f *Facts) {
			f.Git.Server, f.Git.Users = absent(), []string{"flux-apps"}
		}}, "critical git-missing", "flux-apps"},
		"one that is down": {edits{func(f *Facts) { f.Git.Pods = []corev1.Pod{waiting(f, "ErrImagePull", time.Hour)} }}, "critical git-down", "git-server"},
		"its login":        {edits{func(f *Facts) { f.Git.PullRefused = "reader" }}, "critical git-login-refused", "service: git"},

		"a release just left":   {edits{pending("shop", time.Minute)}, "warning release-stuck", "recover_pending"},
		"a release long left":   {edits{pending("shop", time.Hour)}, "critical release-stuck", "shop/web"},
		"another tool's":        {edits{pending("", time.Hour)}, "warning release-stuck", "zarf did not deploy it"},
		"a killed run":          {edits{pending("shop", time.Minute), locked(lease.Holding{Name: "zarf-ansible.shop"})}, "warning release-stuck, warning lock-stuck", "pending-upgrade"},
		"a lock with long term": {edits{locked(lease.Holding{Name: lease.Init, Term: time.Hour})}, "warning lock-stuck", "kubectl delete lease"},
		"a hung run":            {edits{locked(lease.Holding{Name: lease.Init, Holder: "awx", Alive: true, For: day})}, "warning lock-stuck", "awx"},
	} {
		findings := Judge(edited(test.edits...))
		var got []string
		for _, finding := range findings {
			got = append(got, fmt.Sprint(finding.Severity, " ", finding.ID))
			assert.Check(t, strings.HasSuffix(finding.Problem, ".") && strings.HasSuffix(finding.Cure, "."), finding)
		}
		if assert.Check(t, cmp.Equal(strings.Join(got, ", "), test.want), name) {
			assert.Check(t, cmp.Contains(findings[0].String(), test.says), name)
		}
	}
}
