package api

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/guide"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

const oldLog4j = "pkg:maven/org.apache.logging.log4j/log4j-core < 2.17"

func oldJavaShop(t *testing.T) string {
	t.Helper()
	return fixture.JavaApp(t, "shop", []string{"orders:2.14.1", "search:2.17.1"})
}

// statuses reads as "orders:2.14.1 found, search:2.17.1 clean".
func statuses(t *testing.T, task ansible.Task, path string) string {
	t.Helper()
	var images []struct{ Reference, Status string }
	task.Decode(t, path, &images)
	var each []string
	for _, image := range images {
		each = append(each, filepath.Base(image.Reference)+" "+image.Status)
	}
	return strings.Join(each, ", ")
}

func TestALibraryIsFoundThroughEverySourceOfSBOMs(t *testing.T) {
	t.Parallel()
	s, base, folder := newSite(t), oldJavaShop(t), t.TempDir()
	differential := fixture.JavaApp(t, "shop", []string{"billing:2.20.0", "orders:2.14.1", "search:2.17.1"},
		fixture.Version("2.0.0"), fixture.Flags("--differential="+base))
	ansible.Direct(t, "zarf_stack", ansible.Args{"packages": []string{base, differential}, "plain_http": true}, ansible.On(s)).Is(t, ansible.Changed)
	bundle := fixture.NewBundle(t, "{metadata: {name: shop, version: 1.0.0}, packages: [{name: shop, path: "+base+"}]}").Tarball(t)
	store, loose := filepath.Join(folder, "store"), filepath.Join(folder, "loose")
	ansible.Direct(t, "zarf_store", ansible.Args{"path": store, "add": []string{base, differential}}).Is(t, ansible.Changed)
	writeSBOMs(t, filepath.Join(loose, "bundle"), ansible.Args{"package": bundle}).Is(t, ansible.Changed)
	user := s.NewUser(t)
	search := func(sboms ...string) ansible.Task {
		return ansible.Direct(t, "zarf_image_info", ansible.Args{"sboms": sboms, "find": oldLog4j, "plain_http": true}, ansible.On(user))
	}

	const ofTheBase = "billing:2.20.0 unknown, orders:2.14.1 found, search:2.17.1 clean, pause:1 unknown"
	for _, source := range []string{base, filepath.Dir(base), bundle, loose} {
		assert.Check(t, cmp.Equal(statuses(t, search(source).Is(t, ansible.OK), "images"), ofTheBase), source)
	}
	whole := search(store).Is(t, ansible.OK, "4 images: 1 found")
	assert.Equal(t, statuses(t, whole, "images"), strings.Replace(ofTheBase, "unknown", "clean", 1))
	assert.Equal(t, whole.Text("images.1.matches.0.paths.0"), "/app/log4j-core.jar")
	assert.DeepEqual(t, whole.Strings("images.1.packages"), []string{"shop"})
	assert.Equal(t, whole.Text("images.1.digest"), tags(t, s.registry)["mirror/java/orders:2.14.1"])
	assert.Check(t, cmp.Len(whole.Strings("images.3.packages"), 0))

	alone := search(differential).Is(t, ansible.OK)
	assert.Equal(t, statuses(t, alone, "images"), "billing:2.20.0 clean, orders:2.14.1 unknown, search:2.17.1 unknown, pause:1 unknown")
	assert.Check(t, alone.Text("status") == "unknown" && strings.Contains(alone.Text("images.1.reason"), "its base"))
	assert.Equal(t, search(base, filepath.Join(folder, "absent")).Is(t, ansible.Failed, "absent").Text("status"), "unknown")

	t.Log("A stack reads its own packages, and the base that it has left behind.")
	for _, source := range []ansible.Args{{"bundle": bundle}, {"folder": store}, {"packages": []string{base, differential}}} {
		stack := ansible.Direct(t, "zarf_stack", plus(source, ansible.Args{"check_cluster": true, "find": oldLog4j, "plain_http": true}), ansible.On(user), ansible.Check())
		assert.Check(t, cmp.Contains(statuses(t, stack, "zarf.clusters.0.images"), "orders:2.14.1 found, search:2.17.1 clean"), stack.Output)
	}
	assert.Check(t, cmp.Len(user.Writes(t), 0))

	t.Log("An empty registry leaves the digests that were pushed.")
	s.reset(t, nil)
	assert.Equal(t, statuses(t, search(base), "images"), ofTheBase)
}

// markReady plays the controller of a namespace's Deployments.
func markReady(t *testing.T, c *cluster.Cluster, namespace string) {
	t.Helper()
	deployments := c.Client.AppsV1().Deployments(namespace)
	all, err := deployments.List(t.Context(), metav1.ListOptions{})
	assert.NilError(t, err)
	for _, deployment := range all.Items {
		deployment.Status = appsv1.DeploymentStatus{
			ObservedGeneration: deployment.Generation, Replicas: 1, UpdatedReplicas: 1, ReadyReplicas: 1, AvailableReplicas: 1,
			Conditions: []appsv1.DeploymentCondition{{Type: "Available", Status: "True"}, {Type: "Progressing", Status: "True", Reason: "NewReplicaSetAvailable"}},
		}
		_, err := deployments.UpdateStatus(t.Context(), &deployment, metav1.UpdateOptions{})
		assert.NilError(t, err)
	}
}

func TestGuideFind(t *testing.T) {
	t.Parallel()
	north, south := newSite(t), newSite(t)
	page := guide.Open(t, "docs/guides/find.md", ansible.On(south))
	page.Show(fixture.ImageHost, "registry.example.com")
	for name, deployment := range map[string]struct {
		*site
		pkg string
	}{
		"north": {north, page.Place("shop-1.1.0.tar.zst", fixture.JavaApp(t, "shop", []string{"orders:2.17.1"}, fixture.Version("1.1.0")))},
		"south": {south, page.Place(firstShop, oldJavaShop(t))},
	} {
		page.Place(name+".kubeconfig", deployment.Kubeconfig())
		ansible.Direct(t, "zarf_stack", ansible.Args{"name": "shop", "label": "release-" + name, "packages": []string{deployment.pkg}}, ansible.On(deployment)).Is(t, ansible.Changed)
		markReady(t, deployment.Cluster, "shop")
	}
	deployShop(t, south.Cluster, ansible.Args{"package": fixture.Settings(t, "wiki")})
	north.Kubectl(t, "delete", "pod/resident", "--namespace=kube-system").OK(t)
	page.Next().Unchanged(t)

	vars := ansible.Vars(ansible.Args{"zarf_stack_name": "shop"})
	page.Next(ansible.Flags("--forks=1"), vars).OK(t) // One at a time, the hosts answer in order.
	page.Again(ansible.Flags("--limit=north"), vars).OK(t)
	var report ansible.Task
	assert.NilError(t, json.Unmarshal([]byte(tools.ReadFile(t, page.Folder, "audit/audit.json")), &report.Result))
	assert.Equal(t, report.Text("find.found")+report.Text("find.clean"), `["south"]["north"]`)
	assert.Equal(t, statuses(t, report, "clusters.1.images"), "orders:2.14.1 found, search:2.17.1 clean, pause:1 unknown")
	assert.Equal(t, report.Text("clusters.1.label")+" "+report.Text("clusters.1.unlisted.0.name"), "release-south wiki")
	assert.Check(t, cmp.Contains(tools.ReadFile(t, page.Folder, "audit/audit.html"), "log4j-core 2.14.1"))
}

func TestAnExpiredCertificateFailsTheAudit(t *testing.T) {
	t.Parallel()
	c, pkg := initialisedBare(t), fixture.Settings(t, "shop")
	ansible.Direct(t, "zarf_init", ansible.Args{"init_package": fixture.BareInit(t), "components": "zarf-agent"}, ansible.On(c)).Is(t, ansible.Changed)
	deployShop(t, c, ansible.Args{"package": pkg})
	audit := func() ansible.Task {
		checked := ansible.Direct(t, "zarf_stack", ansible.Args{"packages": []string{pkg}, "check_cluster": true}, ansible.On(c), ansible.Check()).Is(t, ansible.OK)
		return ansible.Direct(t, "zarf_audit_report", ansible.Args{"dest": t.TempDir(), "hosts": []string{"site"}, "results": []any{checked.Result}})
	}
	assert.Equal(t, audit().Get("passed"), true)

	public, private, err := ed25519.GenerateKey(nil)
	assert.NilError(t, err)
	expired := &x509.Certificate{NotBefore: time.Now().AddDate(-1, 0, 0), NotAfter: time.Now().AddDate(0, 0, -1)}
	der, err := x509.CreateCertificate(rand.Reader, expired, expired, public, private)
	assert.NilError(t, err)
	patch := ansible.Args{"data": ansible.Args{"tls.crt": pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})}}
	c.Kubectl(t, "patch", "secret/agent-hook-tls", "--namespace=zarf", "--patch="+scenario.JSON(t, patch)).OK(t)
	failed := audit()
	assert.Check(t, failed.Get("passed") == false && strings.Contains(failed.Text("findings.site"), "expired"), failed.Output)
}
