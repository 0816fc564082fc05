package checkup

import (
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
)

const (
	web = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web},
  spec: {replicas: 2, template: {metadata: {labels: {app: web}}, spec: {containers: [{image: nginx}]}}}}`
	settings = `{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}`
	bare     = `{apiVersion: v1, kind: Pod, metadata: {name: bare}, spec: {containers: [{image: nginx}]}}`
	hookJob  = `{apiVersion: batch/v1, kind: Job, metadata: {name: migrate, annotations: {helm.sh/hook: EVENT}}}`
	network  = `{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: cni, namespace: kube-system}}`
	election = `{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: election, namespace: kube-system}}`
	volume   = `{apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}}`
	tlsPair  = `{apiVersion: v1, kind: Secret, metadata: {name: agent-hook-tls, namespace: zarf}}`
)

// install is a component whose one release creates the objects.
func install(t *testing.T, manifests ...string) Work {
	t.Helper()
	objects, err := kube.Parse(strings.Join(manifests, "\n---\n"))
	assert.NilError(t, err)
	operation := Operation{Release: &kube.Release{Namespace: "shop", ServerSide: true}, Event: "install"}
	for _, object := range objects {
		if object.GetAnnotations()["helm.sh/hook"] != "" {
			operation.Hooks = append(operation.Hooks, object)
			continue
		}
		operation.Objects = append(operation.Objects, object)
		operation.Changes = append(operation.Changes, drift.Change{Ref: kube.GuessRef(object, "shop"), Action: drift.Create})
	}
	return Work{Pulls: true, Releases: []Operation{operation}}
}

// upgrade changes web, which has had that many replicas, at the paths.
func upgrade(t *testing.T, replicas string, paths ...string) Work {
	t.Helper()
	work := install(t, web)
	change := &work.Releases[0].Changes[0]
	change.Action, change.Paths = drift.Update, paths
	change.Before = install(t, strings.Replace(web, "2", replicas, 1)).Releases[0].Objects[0]
	return work
}

func TestOnlyWorkThatWouldFailIsRefused(t *testing.T) {
	app := install(t, web)
	with := func(edit func(*Work)) Work {
		work := app
		edit(&work)
		return work
	}
	webWith := func(old, replacement string) Work { return install(t, strings.Replace(web, old, replacement, 1)) }
	pushing := with(func(w *Work) { w.Pushes = true })
	noWebhook := func(f *Facts) {
		f.Agent.Answers, f.Agent.Webhook = false, Read[admissionv1.MutatingWebhookConfiguration]{Missing: true}
	}
	for name, test := range map[string]struct {
		broken func(*Facts)
		work   []Work
		around surroundings
		want   ID
	}{
		"an app":                  {work: []Work{app}, want: AgentSecretMissing},
		"a bare pod":              {work: []Work{install(t, bare)}, want: AgentSecretMissing},
		"a later component":       {work: []Work{install(t, settings, election, volume), app}, want: AgentSecretMissing},
		"a hook that runs":        {work: []Work{install(t, strings.Replace(hookJob, "EVENT", "pre-install", 1))}, want: AgentSecretMissing},
		"a new image":             {work: []Work{upgrade(t, "2", "/spec/template/spec/containers/0/image")}, want: AgentSecretMissing},
		"more replicas":           {work: []Work{upgrade(t, "1", "/spec/replicas")}, want: AgentSecretMissing},
		"an action that cannot":   {work: []Work{with(func(w *Work) { w.Before = []string{"./zarf tools kubectl get ns -n zarf-demo"} })}, want: AgentSecretMissing},
		"a cure that comes later": {work: []Work{app, install(t, tlsPair)}, want: AgentSecretMissing},
		"a second try": {
			work: []Work{upgrade(t, "2")}, want: AgentSecretMissing,
			around: surroundings{shortOfPods: map[kube.Ref]bool{app.Releases[0].Changes[0].Ref: true}},
		},

		"no pods":                {work: []Work{install(t, settings)}},
		"no replicas":            {work: []Work{webWith("2", "0")}},
		"fewer replicas":         {work: []Work{upgrade(t, "3", "/spec/replicas")}},
		"pods that stay":         {work: []Work{upgrade(t, "2", "/metadata/labels/version")}},
		"a hook that sleeps":     {work: []Work{install(t, strings.Replace(hookJob, "EVENT", "test", 1))}},
		"pods that opt out":      {work: []Work{webWith("app: web", "zarf.dev/agent: ignore")}},
		"a namespace that does":  {work: []Work{app}, around: surroundings{namespaces: map[string]map[string]string{"shop": {"zarf.dev/agent": "ignore"}}}},
		"the cure itself":        {work: []Work{install(t, tlsPair), app}},
		"the network":            {work: []Work{install(t, network), app}},
		"an action that may":     {work: []Work{with(func(w *Work) { w.Before = []string{"./zarf tools update-creds agent"} })}},
		"an earlier stack item":  {work: []Work{{IsOpaque: true}, app}},
		"an agent that starts":   {broken: agentWaits("ContainerCreating", time.Minute), work: []Work{app}},
		"an agent that answers":  {broken: func(f *Facts) { f.Agent.Secret = Read[Certificate]{Missing: true} }, work: []Work{app}},
		"an agent not installed": {broken: withoutAgent, work: []Work{app}},

		"no webhook":                    {broken: noWebhook, work: []Work{app}, want: AgentWebhookMissing},
		"no webhook, and connected":     {broken: noWebhook, work: []Work{with(func(w *Work) { w.Pulls = false })}},
		"no webhook, and zarf's images": {broken: noWebhook, work: []Work{webWith("nginx", `"`+address+`/nginx"`)}},

		"no registry":                 {broken: scaleRegistryToZero, work: []Work{pushing}, want: RegistryScaledToZero},
		"no registry, and no images":  {broken: scaleRegistryToZero, work: []Work{app}},
		"no registry, but its volume": {broken: scaleRegistryToZero, work: []Work{install(t, volume), pushing}},
	} {
		if test.broken == nil {
			test.broken = loseSecretAndPods
		}
		var got ID
		if found := obstacles(edited(test.broken), test.work, test.around); len(found) > 0 {
			got = found[0].ID
		}
		assert.Check(t, got == test.want, "%s: %q", name, got)
	}
}

func TestOnlyARecentFaultThatMayPassIsWaitedFor(t *testing.T) {
	assert.Check(t, mayRecover(edited(agentWaits("ErrImagePull", time.Second))))
	assert.Check(t, !mayRecover(edited(agentWaits("ErrImagePull", time.Hour))))
	assert.Check(t, !mayRecover(edited(loseSecretAndPods)))
	assert.Check(t, !mayRecover(edited(scaleRegistryToZero, agentWaits("ErrImagePull", time.Second))))
	assert.Check(t, !mayRecover(sound()))
}
