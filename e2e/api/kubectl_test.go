package api

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

func kubectlRun(t *testing.T, line, stdin string, options ...ansible.Option) ansible.Task {
	t.Helper()
	return ansible.Direct(t, "zarf_kubectl", ansible.Args{"args": strings.Fields(line), "stdin": stdin}, options...)
}

func kubectlConfigMap(namespace, name, value string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, namespace: %s, labels: {app: a}}, data: {key: %s}}\n",
		name, namespace, value)
}

// The cluster is this test's own, since it cordons the node.
func TestKubectl(t *testing.T) {
	t.Parallel()
	c := cluster.FreshBare(t)
	for name, test := range map[string]func(*testing.T, *cluster.Cluster){
		"writes": kubectlWrites, "unseen": kubectlUnseen, "reads": kubectlReads,
		"secrets": kubectlSecrets, "failures": kubectlFailures,
	} {
		t.Run(name, func(t *testing.T) { test(t, c) })
	}
}

func kubectlWrites(t *testing.T, c *cluster.Cluster) {
	c.Kubectl(t, "create", "namespace", "w").OK(t)
	c.Kubectl(t, "create", "deployment", "d", "-n", "w", "--image=none", "--replicas=0").OK(t)
	c.Kubectl(t, "rollout", "pause", "deployment/d", "-n", "w").OK(t)
	state := func() string {
		return c.Kubectl(t, "get", "configmaps,deployments,nodes", "-n", "w", "-l", "app", "-o",
			"jsonpath={range .items[*]}{.metadata.name}{.metadata.labels}{.metadata.annotations.note}{.data}"+
				`{.spec.replicas}{.spec.unschedulable}{.spec.taints[?(@.key=="a")]}{end}`).OK(t)
	}
	c.Kubectl(t, "label", "nodes", "--all", "app=node").OK(t)
	for _, step := range []struct{ line, stdin, reason, diff, again string }{
		{"apply -f -", kubectlConfigMap("w", "a", "one"), "created", "key: one", ""},
		{"apply -f -", kubectlConfigMap("w", "a", "two"), "modified", "key: two", ""},
		{"apply --server-side -f -", kubectlConfigMap("w", "b", "three"), "created", "key: three", ""},
		{"apply --server-side --field-manager=other -f -", kubectlConfigMap("w", "b", "three"), "modified", "that it manages", ""},
		{"create -f -", kubectlConfigMap("w", "c", "four"), "created", "key: four", "already exists"},
		{`patch -n w configmap c -p {"data":{"key":"five"}}`, "", "modified", "key: five", ""},
		{"label -n w configmaps -l app=a --overwrite tier=gold", "", "modified", "tier: gold", ""},
		{"annotate -n w configmap a --overwrite note=hello", "", "modified", "note: hello", ""},
		{"scale -n w deployment/d --replicas=1", "", "modified", "replicas: 1", ""},
		{"taint nodes -l app=node --overwrite a=b:PreferNoSchedule", "", "modified", "PreferNoSchedule", ""},
		{"cordon -l app=node", "", "modified", "unschedulable: true", ""},
		{"uncordon -l app=node", "", "modified", "unschedulable: true", ""},
		{"apply -n w --prune -l app=a --prune-allowlist=core/v1/ConfigMap -f -", kubectlConfigMap("w", "z", "six"), "created", "key: two", ""},
		{"delete -n w configmap c --ignore-not-found", "", "deleted", "key: five", ""},
	} {
		before := state()
		predicted := kubectlRun(t, step.line, step.stdin, ansible.On(c), ansible.Check(), ansible.Diff()).Is(t, ansible.Changed)
		assert.Equal(t, state(), before, "check mode wrote: %s", step.line)
		done := kubectlRun(t, step.line, step.stdin, ansible.On(c), ansible.Diff()).Is(t, ansible.Changed)
		assert.Assert(t, state() != before || strings.Contains(step.line, "--field-manager"), step.line)
		assert.Equal(t, done.Text("zarf.reasons.0.reason"), step.reason, step.line)
		assert.Equal(t, predicted.Text("zarf.reasons"), done.Text("zarf.reasons"), step.line)
		assert.Equal(t, done.Text("zarf.changedSignal"), "complete")
		for _, task := range []ansible.Task{predicted, done} {
			assert.Assert(t, is.Contains(task.Text("diff"), step.diff), step.line)
		}
		for _, mode := range [][]ansible.Option{{ansible.On(c), ansible.Check()}, {ansible.On(c)}} {
			if again := kubectlRun(t, step.line, step.stdin, mode...); step.again == "" {
				again.Is(t, ansible.OK)
			} else {
				assert.Equal(t, again.Is(t, ansible.Failed, step.again).Get("changed"), false)
			}
		}
	}
}

func kubectlUnseen(t *testing.T, c *cluster.Cluster) {
	on := ansible.On(c)
	early := "{apiVersion: v1, kind: Namespace, metadata: {name: later}}\n" + kubectlConfigMap("later", "a", "one") +
		"---\n{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}}\n"
	task := kubectlRun(t, "apply -f -", early, on, ansible.Check(), ansible.Diff()).Is(t, ansible.Changed)
	assert.Equal(t, task.Text("zarf.changedSignal"), "partial")
	assert.Assert(t, is.Contains(task.Text("diff"), "key: one"))
	assert.Equal(t, c.Kubectl(t, "get", "namespace", "later", "--ignore-not-found").OK(t), "")
	task = kubectlRun(t, "apply -f -", early, on).Is(t, ansible.Failed, `no matches for kind "Widget"`)
	assert.Equal(t, task.Get("changed"), true, "the namespace and its ConfigMap were made")

	replacement := kubectlConfigMap("later", "a", "two")
	kubectlRun(t, "replace -f -", replacement, on, ansible.Check()).Is(t, ansible.Skipped)
	assert.Equal(t, c.ConfigMap(t, "later", "a")["key"], "one")
	assert.Equal(t, kubectlRun(t, "replace -f -", replacement, on).Is(t, ansible.Changed).Text("zarf.changedSignal"), "unknown")
	assert.Equal(t, c.ConfigMap(t, "later", "a")["key"], "two")

	c.Kubectl(t, "patch", "configmap", "a", "-n", "later", "-p", `{"immutable":true}`).OK(t)
	kubectlRun(t, "apply --force -f -", kubectlConfigMap("later", "a", "three"), on, ansible.Check()).Is(t, ansible.Changed)
	assert.Equal(t, c.ConfigMap(t, "later", "a")["key"], "two")

	// An edit of the kubeconfig reaches the user's file.
	path := filepath.Join(t.TempDir(), "config")
	tools.WriteFiles(t, filepath.Dir(path), map[string]string{"config": tools.ReadFile(t, c.Kubeconfig())})
	kubectlRun(t, "config set-context added", "", ansible.Env("KUBECONFIG="+path)).Is(t, ansible.Changed)
	assert.Assert(t, is.Contains(tools.ReadFile(t, path), "name: added"))
}

func kubectlReads(t *testing.T, c *cluster.Cluster) {
	user := c.NewUser(t)
	on := ansible.On(user)
	version := kubectlRun(t, "version -o json", "", on, ansible.Check()).Is(t, ansible.OK)
	assert.Assert(t, is.Regexp(`^v1\.\d+\.\d+$`, version.Text("zarf.data.clientVersion.gitVersion")))
	assert.Assert(t, is.Regexp(`^v1\.`, version.Text("zarf.data.serverVersion.gitVersion")))
	found := kubectlRun(t, "get namespaces -l kubernetes.io/metadata.name=default -o name", "", on, ansible.Check()).Is(t, ansible.OK)
	assert.Equal(t, found.Text("zarf.output"), "namespace/default")
	assert.Equal(t, found.Get("zarf.data"), nil)
	none := kubectlRun(t, "get pods -n nowhere", "", on).Is(t, ansible.OK)
	assert.Assert(t, is.Contains(none.Text("zarf.stderr"), "No resources found"))
	assert.Assert(t, is.Len(user.Writes(t), 0))

	// A template that repeats a 100 kB value gives much output for little work.
	const size, repeats = 100_000, 1000
	c.Apply(t, kubectlConfigMap("default", "large", strings.Repeat("x", size)))
	large := func(times int) ansible.Args {
		return ansible.Args{"args": []string{"get", "configmap", "large", "-o", "go-template=" + strings.Repeat("{{.data.key}}", times)}}
	}
	task := ansible.Direct(t, "zarf_kubectl", large(repeats), on)
	assert.Equal(t, task.Status, ansible.OK, task.Text("msg"))
	assert.Equal(t, len(task.Text("zarf.output")), size*repeats)
	ansible.Direct(t, "zarf_kubectl", large(3*repeats), on).Is(t, ansible.Failed, "more than the limit of 256 MiB")
}

func kubectlSecrets(t *testing.T, c *cluster.Cluster) {
	const first, second, token, number = "canary-first-value", "canary-second-value", "canary-wrong-token", "4815162342"
	secret := func(value, kind string) string {
		return fmt.Sprintf("{apiVersion: v1, kind: Secret, type: %s, metadata: {name: s}, stringData: {key: %s}}", kind, value)
	}
	options := []ansible.Option{ansible.On(c), ansible.Diff()}
	tasks := []ansible.Task{
		kubectlRun(t, "create secret generic s --from-literal=key="+first, "", options...).Is(t, ansible.Changed),
		kubectlRun(t, "apply -f -", secret(second, "Opaque"), options...).Is(t, ansible.Changed),
		// kubectl calls this one "configured" every time.
		kubectlRun(t, "apply -f -", secret(second, "Opaque"), options...).Is(t, ansible.OK),
		kubectlRun(t, "apply -f -", secret(first, "other/type"), options...).Is(t, ansible.Failed, "immutable"),
		kubectlRun(t, "get pods --token "+token, "", ansible.On(c.NewUser(t))).Is(t, ansible.Failed, "logged in"),
		kubectlRun(t, "apply -f -", secret(number, "Opaque"), options...).Is(t, ansible.Failed),
		ansible.Direct(t, "zarf_kubectl", ansible.Args{"args": "create secret generic s --from-literal=key=" + first}).Is(t, ansible.Failed, "as a list"),
	}
	assert.Equal(t, string(c.Secret(t, "default", "s")["key"]), second)
	assert.Equal(t, tasks[0].Text("zarf.command"), "kubectl create secret generic s --from-literal=key=********")
	assert.Assert(t, is.Contains(tasks[1].Text("diff.0.after"), "(changed)"))
	for _, task := range tasks {
		for _, canary := range []string{first, second, token, number} {
			assert.Assert(t, !strings.Contains(task.Output, canary), task.Output)
			assert.Assert(t, !strings.Contains(task.Output, base64.StdEncoding.EncodeToString([]byte(canary))), task.Output)
		}
	}
	// What a task asks kubectl to print is its to use.
	printed := kubectlRun(t, "create secret generic s --from-literal=key="+first+" --dry-run=client -o json", "", options...)
	assert.Equal(t, printed.Is(t, ansible.OK).Text("zarf.data.data.key"), base64.StdEncoding.EncodeToString([]byte(first)))
	login := kubectlRun(t, "create secret docker-registry login --docker-username=ops --docker-password="+first+" --dry-run=client -o yaml", "", options...)
	c.Apply(t, login.Text("zarf.output"))
	assert.Assert(t, is.Contains(string(c.Secret(t, "default", "login")[".dockerconfigjson"]), first))
}

func kubectlFailures(t *testing.T, c *cluster.Cluster) {
	folder := t.TempDir()
	ran := filepath.Join(folder, "ran")
	plugin := "#!/bin/sh\necho >" + ran + "\n"
	tools.WriteFiles(t, folder, map[string]string{
		"kubectl-hello": plugin, "kubectl-create-hello": plugin,
		"kuberc": "{apiVersion: kubectl.config.k8s.io/v1beta1, kind: Preference, defaults: [{command: get, options: [{name: output, default: name}]}]}",
	})
	options := []ansible.Option{ansible.On(c), ansible.Env("PATH="+folder, "KUBERC="+filepath.Join(folder, "kuberc"))}
	kubectlRun(t, "hello", "", options...).Is(t, ansible.Failed, `no command "hello"`)
	kubectlRun(t, "create hello", "", options...).Is(t, ansible.Failed, `no command "hello"`)
	_, err := os.Stat(ran)
	assert.ErrorIs(t, err, os.ErrNotExist)
	assert.Assert(t, is.Regexp("^NAME", kubectlRun(t, "get namespaces", "", options...).Text("zarf.output")))

	// can-i calls os.Exit itself.
	reader := c.NewUser(t, rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{"pods"}, Verbs: []string{"get"}})
	denied := kubectlRun(t, "auth can-i delete pods", "", ansible.On(reader)).Is(t, ansible.Failed, "no")
	assert.Equal(t, denied.Text("zarf.exitCode"), "1")

	link := c.NewLink(t)
	link.Cut()
	assert.Equal(t, kubectlRun(t, "delete pod a --request-timeout=1s", "", ansible.On(link)).
		Is(t, ansible.Failed, "kubectl delete exited with status 1").Get("changed"), false)

	fallback := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("kubectl used its fallback server") }))
	defer fallback.Close()
	nowhere := ansible.Env("KUBECONFIG="+filepath.Join(folder, "missing"), "KUBERNETES_MASTER="+fallback.URL)
	kubectlRun(t, "get pods", "", nowhere).Is(t, ansible.Failed, "no kubeconfig found")
	kubectlRun(t, "version --client", "", nowhere).Is(t, ansible.OK)
}
