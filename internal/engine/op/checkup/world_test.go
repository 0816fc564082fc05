package checkup

import (
	"sync"
	"time"

	"github.com/zarf-dev/zarf/src/pkg/pki"
	"github.com/zarf-dev/zarf/src/pkg/state"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/registryserver"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/agenttls"
)

const address = "127.0.0.1:31999"

func generated(host string) func() pki.GeneratedPKI {
	return sync.OnceValue(func() pki.GeneratedPKI {
		certificate, err := pki.GeneratePKI(host)
		if err != nil {
			panic(err)
		}
		return certificate
	})
}

var ours, another = generated(state.ZarfAgentHost), generated("another.zarf.svc")

// sound is a cluster with an agent, a registry and a git server, whose pods have been ready for a day.
func sound() *Facts {
	f := &Facts{Now: time.Now().Add(day)}
	hook := Agent{}.hooks()[0]
	hook.Name, hook.FailurePolicy, hook.ClientConfig.CABundle = "agent-pod.zarf.dev", nil, ours().CA
	f.Agent = Agent{Server: running(f, "agent"), Stored: ours().Cert, Answers: true}
	f.Agent.Secret.Found = &Certificate{PEM: ours().Cert, KeyFits: true}
	f.Agent.Webhook.Found = &admissionv1.MutatingWebhookConfiguration{Webhooks: []admissionv1.MutatingWebhook{hook}}
	f.Registry = Registry{
		Server: running(f, "registry"), Address: address, Port: 31999, Probe: Probe{Answers: true},
		Disk: &registryserver.Disk{Capacity: 20 << 30, Free: 10 << 30},
	}
	f.Git = Git{Server: running(f, "gitea"), Address: state.ZarfInClusterGitServiceURL, Probe: Probe{Answers: true}}
	return f
}

func running(f *Facts, name string) (s Server) {
	s.Deployment.Found = &appsv1.Deployment{Status: appsv1.DeploymentStatus{ObservedGeneration: 1, ReadyReplicas: 1}}
	s.Deployment.Found.Spec.Template.Spec.Containers = []corev1.Container{{Image: address + "/" + name + ":1"}}
	s.Service.Found = &corev1.Service{Spec: corev1.ServiceSpec{Ports: []corev1.ServicePort{{NodePort: 31999}}}}
	s.Pods, s.PodsKnown = []corev1.Pod{waiting(f, "", day)}, true
	s.Pods[0].Status = corev1.PodStatus{Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}}
	return s
}

// waiting is a pod of some age whose container waits for a reason.
func waiting(f *Facts, reason string, age time.Duration) corev1.Pod {
	return corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: "pod", UID: "pod", CreationTimestamp: metav1.NewTime(f.Now.Add(-age))},
		Status: corev1.PodStatus{Phase: corev1.PodPending, ContainerStatuses: []corev1.ContainerStatus{
			{State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason}}},
		}},
	}
}

func absent() Server {
	return Server{Deployment: Read[appsv1.Deployment]{Missing: true}, Service: Read[corev1.Service]{Missing: true}}
}

func withoutAgent(f *Facts) {
	f.Agent = Agent{Server: absent()}
	f.Agent.Webhook.Missing, f.Agent.Secret.Missing = true, true
}

func agentWaits(reason string, age time.Duration) func(*Facts) {
	return func(f *Facts) { f.Agent.Pods, f.Agent.Answers = []corev1.Pod{waiting(f, reason, age)}, false }
}

func loseSecretAndPods(f *Facts) {
	agentWaits("ContainerCreating", time.Second)(f)
	f.Agent.Secret = Read[Certificate]{Missing: true}
}

func scaleRegistryToZero(f *Facts) {
	f.Registry.Deployment.Found.Spec.Replicas, f.Registry.Pods, f.Registry.Autoscaled = new(int32(0)), nil, true
}

func daemonSet(ready, desired int32) Read[appsv1.DaemonSet] {
	status := appsv1.DaemonSetStatus{ObservedGeneration: 1, NumberReady: ready, DesiredNumberScheduled: desired}
	return Read[appsv1.DaemonSet]{Found: &appsv1.DaemonSet{Status: status}}
}

func proxied(f *Facts) {
	f.Registry.Proxied, f.Registry.Proxy, f.Registry.Injector = true, daemonSet(2, 2), daemonSet(2, 2)
	f.Registry.Certificates = map[string]Read[Certificate]{"server": {Found: &Certificate{another().Cert, true}}}
	f.Registry.Service.Found.Spec.Ports = nil
	onInjector(f)
}

func onInjector(f *Facts) {
	f.Registry.Deployment.Found.Spec.Template.Spec.Containers[0].Image = "127.0.0.1:32456/library/registry:1"
}

func external(f *Facts) { f.Registry = Registry{Address: "harbor.site/zarf", External: true} }

func daysBeforeExpiry(count int) func(*Facts) {
	return func(f *Facts) {
		end, _ := agenttls.EndOf(ours().Cert)
		f.Now = end.Add(-time.Duration(count)*day - time.Hour)
	}
}

func edited(edits ...func(*Facts)) *Facts {
	f := sound()
	for _, edit := range edits {
		edit(f)
	}
	return f
}
