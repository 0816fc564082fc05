package api

import (
	"encoding/base64"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// Each planted secret starts with "planted", and is printed where no name gives it away.
const supportObjects = `---
{apiVersion: v1, kind: Namespace, metadata: {name: other}}
---
{apiVersion: v1, kind: Secret, metadata: {name: elsewhere, namespace: other}, stringData: {a: planted-lime-elsewhere}}
---
apiVersion: v1
kind: Secret
metadata: {name: db, namespace: shop}
stringData:
  password: planted-Zq9wXy7vKp2mT4hB
  word: swordfish
  host: crashing
  url: postgres://shop:planted%2Fplum@db/shop
  lines: "planted-fig-first\nplanted-date-second\n"
  config.json: '{"inner": {"note": "planted-pear-nested"}}'
  config.yaml: "server:\n  note: planted-mango-setting\n"
  .dockerconfigjson: '{"auths": {"r": {"auth": "dXNlcjpwbGFudGVkLXBlYWNoLWxvZ2lu"}}}'
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: shop}, data: {API_TOKEN: planted-melon-configmap}}
---
apiVersion: v1
kind: Pod
metadata:
  name: crashing
  namespace: shop
  labels: {app: crashing, copy: planted-lime-elsewhere}
  annotations: {note: planted-unknown-annotation}
spec:
  containers:
    - name: app
      image: shop:1
      command: [serve, --port=planted-unknown-flag, -pplanted-unknown-short, --password, planted-grape-argument]
      env: [{name: ANY, value: planted-unknown-variable}, {name: DB_PASSWORD, value: planted-olive-literal}]
      envFrom: [{secretRef: {name: db}}]
      readinessProbe: {httpGet: {port: 80, path: "/?k=planted-unknown-query", httpHeaders: [{name: K, value: planted-unknown-header}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: hanging, namespace: shop}, spec: {containers: [{name: app, image: "shop:1"}]}}
---
apiVersion: v1
kind: Pod
metadata: {name: rotated, namespace: shop}
spec: {containers: [{name: app, image: "shop:1", envFrom: [{secretRef: {name: db}}]}]}
---
apiVersion: v1
kind: Event
metadata: {name: probe, namespace: shop}
involvedObject: {kind: Pod, name: crashing, namespace: shop}
type: Warning
reason: Unhealthy
message: "the probe failed with planted-Zq9wXy7vKp2mT4hB"
`

var supportLog = strings.Join([]string{
	"starting up", "planted-Zq9wXy7vKp2mT4hB", base64.StdEncoding.EncodeToString([]byte("shop:planted-Zq9wXy7vKp2mT4hB")),
	"7vKp2mT4hB is all that is left", "swordfish", "planted/plum", "planted-date-second", "planted-pear-nested",
	"planted-mango-setting", "planted-peach-login", "planted-melon-configmap", "planted-lime-elsewhere",
	"planted-kiwi-earlier", "planted-grape-argument", "planted-olive-literal", "planted-quince-default",
	"planted-cherry-given", "planted-apple-value", "bare-registry-push", "bare-git-pull",
	strings.Repeat("x", 16380) + "planted-Zq9wXy7vKp2mT4hB", "fatal: no route to the database\n",
}, "\n")

var planted = []string{"planted", "garbled", "Zq9wXy7v", "Kp2mT4hB", "swordfish", "bare-registry", "bare-git", "quince", "cherry", "apple", "peach"}

// The deploy fails after Helm, so no receipt lists the fields that its secrets went to.
var supportPackage = fixture.Files{
	"zarf.yaml": `kind: ZarfPackageConfig
metadata: {name: supported, version: 1.2.3}
variables:
  - {name: LICENCE, sensitive: true, default: planted-quince-default}
  - {name: PLAIN, default: planted-unknown-default}
constants: [{name: ANY, value: planted-unknown-constant}]
components:
  - name: app
    required: true
    charts: [{name: web, version: 0.1.0, localPath: web, namespace: shop, noWait: true, valuesFiles: [values.yaml]}]
    actions: {onDeploy: {after: [{cmd: "exit 1 # planted-unknown-action", env: [ANY=planted-unknown-env]}]}}
`,
	"values.yaml":    "adminPassword: planted-apple-value",
	"web/Chart.yaml": "{apiVersion: v2, name: web, version: 0.1.0}",
	"web/templates/web.yaml": `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "shop:1", args: ["run ###ZARF_VAR_LICENCE### now; echo starting up"]}]}
`,
}

// supportFront stands before the API server, and plays the kubelet. It returns a kubeconfig.
func supportFront(t *testing.T, c *cluster.Cluster, intercept func(http.ResponseWriter, *http.Request) bool) string {
	t.Helper()
	target, err := url.Parse(c.Config.Host)
	assert.NilError(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport, err = rest.TransportFor(c.Config)
	assert.NilError(t, err)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case intercept != nil && intercept(w, r):
		case strings.HasSuffix(r.URL.Path, "/log"):
			_, _ = io.WriteString(w, supportLog)
		default:
			proxy.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(front.Close)
	return fmt.Sprintf(`{"apiVersion": "v1", "kind": "Config", "current-context": "c", "clusters": [{"name": "c", "cluster": {"server": %q}}],
"contexts": [{"name": "c", "context": {"cluster": "c"}}]}`, front.URL)
}

func crash(t *testing.T, c *cluster.Cluster, name string, started time.Time) {
	t.Helper()
	pods := c.Client.CoreV1().Pods("shop")
	pod, err := pods.Get(t.Context(), name, metav1.GetOptions{})
	assert.NilError(t, err)
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "app", State: corev1.ContainerState{
		Terminated: &corev1.ContainerStateTerminated{ExitCode: 7, StartedAt: metav1.NewTime(started), Message: "ended with swordfish"},
	}}}
	_, err = pods.UpdateStatus(t.Context(), pod, metav1.UpdateOptions{})
	assert.NilError(t, err)
}

func writeSupportBundle(t *testing.T, dest, kubeconfig string, more ansible.Args, options ...ansible.Option) ansible.Task {
	t.Helper()
	args := ansible.Args{"dest": dest, "kubeconfig": kubeconfig}
	maps.Copy(args, more)
	task := ansible.Direct(t, "zarf_support_bundle", args, append(options, ansible.Diff())...)
	scenario.SupportBundle{"the result": task.Output}.Hides(t, planted...)
	return task
}

func TestSupportBundle(t *testing.T) {
	t.Parallel()
	c := cluster.FreshBare(t)
	c.AddState(t)
	ansible.Direct(t, "zarf_package_deploy", ansible.Args{
		"package": fixture.FromFiles(t, supportPackage), "set_variables": ansible.Args{"LICENCE": "planted-cherry-given"},
	}, ansible.On(c)).Is(t, ansible.Failed, "exit")
	c.Apply(t, supportObjects)
	c.Kubectl(t, "annotate", "secret", "elsewhere", "--namespace=other", "--overwrite",
		corev1.LastAppliedConfigAnnotation+`={"kind": "Secret", "stringData": {"a": "planted-kiwi-earlier"}}`).OK(t)
	crash(t, c, "crashing", time.Now())
	crash(t, c, "hanging", time.Now())
	crash(t, c, "rotated", time.Now().Add(-time.Hour))
	sound := supportFront(t, c, nil)
	const log = "namespaces/shop/logs/crashing/app.log"

	open := func(t *testing.T, kubeconfig string, more ansible.Args) (scenario.SupportBundle, ansible.Task) {
		t.Helper()
		task := writeSupportBundle(t, t.TempDir(), kubeconfig, more).Is(t, ansible.Changed)
		bundle := scenario.OpenSupportBundle(t, task.Text("zarf.path"))
		bundle.Hides(t, planted...)
		bundle.Shows(t, "index.txt", task.Strings("zarf.unread")...)
		return bundle, task
	}

	t.Run("says what is wrong, and no secret", func(t *testing.T) {
		bundle, task := open(t, sound, nil)
		bundle.Shows(t, log, "starting up\n********\n", "is left out", "fatal: no route to the database")
		bundle.Shows(t, "namespaces/shop/pods.yaml", "name: crashing", "exitCode: 7", "ended with ********", "--port=(withheld)", "DB_PASSWORD")
		bundle.Shows(t, "namespaces/shop/deployments.yaml", "name: web")
		bundle.Shows(t, "namespaces/shop/events.txt", "Unhealthy Pod/crashing (x1): the probe failed with ********")
		bundle.Shows(t, "zarf/state.yaml", "registryMode: nodeport")
		bundle.Shows(t, "zarf/records/supported.yaml", "name: LICENCE")
		bundle.Shows(t, "zarf/history/supported.yaml", "outcome: failed")
		bundle.Shows(t, "zarf/receipts/supported.yaml", "void: true")
		bundle.Shows(t, "versions.yaml", "kubernetes: v1.", "version: 1.2.3")
		bundle.Shows(t, "helm-releases.txt", "shop/web: revision 1")
		bundle.Shows(t, "findings.txt")
		assert.Check(t, cmp.Len(task.Strings("zarf.unread"), 1))
		bundle.Shows(t, "index.txt", "shop/rotated is left out: the Secret db has changed")
	})

	t.Run("writes only what differs", func(t *testing.T) {
		dest, user := filepath.Join(t.TempDir(), "new", "bundle.tar.gz"), c.NewUser(t)
		quiet := ansible.Args{"log_lines": 0}
		check := writeSupportBundle(t, dest, user.Kubeconfig(), quiet, ansible.Check()).Is(t, ansible.Changed, "would write")
		_, err := os.Stat(filepath.Dir(dest))
		assert.Assert(t, os.IsNotExist(err))
		first := writeSupportBundle(t, dest, user.Kubeconfig(), quiet).Is(t, ansible.Changed)
		assert.DeepEqual(t, check.Get("diff"), first.Get("diff"))
		before := sumsIn(t, filepath.Dir(dest))
		writeSupportBundle(t, dest, user.Kubeconfig(), quiet).Is(t, ansible.OK)
		assert.DeepEqual(t, sumsIn(t, filepath.Dir(dest)), before)
		assert.Check(t, cmp.Len(user.Writes(t), 0))

		assert.NilError(t, os.Chmod(dest, 0o644))
		writeSupportBundle(t, dest, user.Kubeconfig(), quiet).Is(t, ansible.Changed)
		scenario.OpenSupportBundle(t, dest)
		assert.NilError(t, os.Truncate(dest, 200))
		assert.Check(t, cmp.Contains(writeSupportBundle(t, dest, sound, nil).Is(t, ansible.Changed).Text("zarf.reasons"), "damaged"))

		silent := supportFront(t, c, func(_ http.ResponseWriter, r *http.Request) bool {
			<-r.Context().Done()
			return true
		})
		writeSupportBundle(t, dest, silent, ansible.Args{"timeout": 1}).Is(t, ansible.Changed)
		scenario.OpenSupportBundle(t, dest).Shows(t, "index.txt", "The whole cluster could not be read", "did not answer")
		scenario.OpenSupportBundle(t, dest+".kept").Shows(t, log, "starting up")
		assert.Check(t, cmp.Len(sumsIn(t, filepath.Dir(dest)), 2))
	})

	t.Run("replaces no other file", func(t *testing.T) {
		folder := t.TempDir()
		tools.WriteFiles(t, folder, fixture.Files{"mine.tar.gz": "mine"})
		assert.NilError(t, os.Symlink("mine.tar.gz", filepath.Join(folder, "link")))
		writeSupportBundle(t, filepath.Join(folder, "mine.tar.gz"), sound, nil, ansible.Check()).Is(t, ansible.Failed, "is not a support bundle")
		writeSupportBundle(t, filepath.Join(folder, "mine.tar.gz"), sound, nil).Is(t, ansible.Failed, "is not a support bundle")
		writeSupportBundle(t, filepath.Join(folder, "link"), sound, nil).Is(t, ansible.Failed, "is a link")
		assert.Equal(t, tools.ReadFile(t, folder, "mine.tar.gz"), "mine")
	})

	t.Run("outlasts a log that hangs in the middle of a secret", func(t *testing.T) {
		bundle, _ := open(t, supportFront(t, c, func(w http.ResponseWriter, r *http.Request) bool {
			if !strings.HasSuffix(r.URL.Path, "/hanging/log") {
				return false
			}
			_, _ = io.WriteString(w, "a whole line\nplanted")
			assert.Check(t, http.NewResponseController(w).Flush())
			<-r.Context().Done()
			return true
		}), ansible.Args{"timeout": 30, "log_lines": 3})
		bundle.Shows(t, "index.txt", "shop/hanging could not be read")
		bundle.Shows(t, "namespaces/shop/logs/hanging/app.log", "a whole line")
		assert.Equal(t, strings.Count(bundle[log], "\n"), 3)
	})

	t.Run("shows no text that it cannot mask", func(t *testing.T) {
		user := c.NewUser(t, rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{"pods", "pods/log", "events"}, Verbs: []string{"get", "list"}})
		bundle, task := open(t, user.Kubeconfig(), nil)
		bundle.Shows(t, "index.txt", "The Secrets in", "lacks a permission", "The logs, messages and specs in")
		bundle.Shows(t, "namespaces/shop/pods.yaml", "exitCode: 7", "message: (withheld)")
		bundle.Shows(t, "namespaces/shop/events.txt", "Unhealthy Pod/crashing (x1): (withheld)")
		assert.Check(t, !slices.ContainsFunc(user.Requests(t), func(r cluster.Request) bool { return strings.Contains(r.URI, "/log?") }))
		assert.Check(t, cmp.Contains(task.Text("warnings"), "not complete"))
	})

	t.Run("goes on past damaged documents", func(t *testing.T) {
		damage := func(namespace, name, key, text string) {
			c.Kubectl(t, "patch", "secret", name, "--namespace="+namespace, fmt.Sprintf(`--patch={"stringData": {%q: %q}}`, key, text)).OK(t)
		}
		damage("zarf", "zarf-state", "state", `{"registryInfo": {"pushPassword": "bare-registry-push", "pullPassword": "bare-git-pull`)
		damage("zarf", "zarf-ansible-history.supported", "history.json.gz", "not gzip")
		c.Apply(t, `{apiVersion: v1, kind: Secret, metadata: {name: zarf-package-broken, namespace: zarf, labels: {package-deploy-info: broken}}, stringData: {data: "{garbled"}}
---
{apiVersion: v1, kind: Secret, type: helm.sh/release.v1, metadata: {name: sh.helm.release.v1.broken.v1, namespace: other,
  labels: {owner: helm, name: broken, version: "1", status: failed}}, stringData: {release: garbled}}`)
		bundle, _ := open(t, sound, nil)
		bundle.Shows(t, "index.txt", "zarf/zarf-state could not be read: it is damaged", "zarf-package-broken", "zarf-ansible-history.supported", "other/broken")
		bundle.Shows(t, "zarf/records/supported.yaml", "1.2.3")
		bundle.Shows(t, log, "fatal: no route")

		c.Kubectl(t, "delete", "secret", "zarf-state", "--namespace=zarf").OK(t)
		bundle, _ = open(t, sound, ansible.Args{"namespaces": []string{"other", "misspelt"}})
		bundle.Shows(t, "index.txt", "there is no Secret zarf/zarf-state", "no namespace misspelt")
		bundle.Shows(t, "findings.txt", "zarf-")
		assert.Check(t, !strings.Contains(bundle["index.txt"], "namespaces/shop"))
	})
}
