package api

import (
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// k3sHost has no cluster until a task installs one, which is a bare API server.
type k3sHost struct {
	*cluster.K3s
	pkg, state string
}

func newK3sHost(t *testing.T) k3sHost {
	t.Helper()
	pkg := fixture.FromFiles(t, fixture.WithK3s(t, fixture.Files{
		"zarf.yaml":   "kind: ZarfInitConfig\nmetadata: {name: init}\ncomponents:\n  - {name: marker, required: true, manifests: [{name: marker, namespace: zarf, files: [marker.yaml]}]}\n",
		"marker.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: marker}, data: {made: here}}\n",
	}))
	start := func() *cluster.Cluster {
		c := cluster.FreshBare(t)
		// A first init waits for the account that a controller would make.
		c.Apply(t, "apiVersion: v1\nkind: Namespace\nmetadata: {name: zarf}\n---\napiVersion: v1\nkind: ServiceAccount\nmetadata: {name: default, namespace: zarf}\n")
		return c
	}
	return k3sHost{&cluster.K3s{Root: t.TempDir(), Start: start}, pkg, t.TempDir()}
}

func (h k3sHost) run(t *testing.T, module string, args ansible.Args, options ...ansible.Option) ansible.Task {
	t.Helper()
	options = append(options, ansible.Env("XDG_STATE_HOME="+h.state))
	return h.Serve(t, func() ansible.Task { return ansible.Direct(t, module, args, options...) })
}

func (h k3sHost) init(t *testing.T, options ...ansible.Option) ansible.Task {
	t.Helper()
	return h.run(t, "zarf_init", h.InitArgs(h.pkg), options...)
}

func (h k3sHost) remove(t *testing.T, pkg string, options ...ansible.Option) ansible.Task {
	t.Helper()
	return h.run(t, "zarf_package_remove", ansible.Args{"package": pkg, "components": "k3s", "directory": h.Root}, options...)
}

func TestK3sIsInitialisedWhateverTheKubeconfigNames(t *testing.T) {
	t.Parallel()
	host, other := newK3sHost(t), cluster.SharedBare(t).NewUser(t)
	elsewhere := ansible.On(other)

	assert.Check(t, cmp.Contains(host.init(t, elsewhere, ansible.Check()).Is(t, ansible.Changed).Text("warnings"), "set kubeconfig to "+host.Kubeconfig()))
	assert.Assert(t, host.Cluster == nil)
	host.init(t, elsewhere).Is(t, ansible.Changed)
	assert.Equal(t, host.Cluster.ConfigMap(t, "zarf", "marker")["made"], "here")
	host.init(t, elsewhere).Is(t, ansible.OK)

	t.Log("a kubeconfig of the same cluster is kept")
	auditor := host.Cluster.NewUser(t)
	assert.Equal(t, host.init(t, ansible.On(auditor)).Is(t, ansible.OK).Text("warnings"), "")
	assert.Check(t, cmp.Len(auditor.Writes(t), 0))

	t.Log("a repair restarts k3s")
	assert.NilError(t, os.WriteFile(filepath.Join(host.Root, "k3s.service"), []byte(tools.ReadFile(t, host.Root, "k3s.service")+"# edited\n"), 0o600))
	host.Cluster.Kubectl(t, "delete", "--namespace=zarf", "configmap/marker").OK(t)
	host.init(t, elsewhere).Is(t, ansible.Changed, "k3s.service")
	assert.Equal(t, host.Cluster.ConfigMap(t, "zarf", "marker")["made"], "here")

	t.Log("a k3s that is down is not taken for a new one")
	link := host.Cluster.NewLink(t)
	link.Cut()
	assert.Equal(t, host.init(t, ansible.On(link)).Is(t, ansible.Failed, "cannot be reached").Get("changed"), false)

	t.Log("k3s's own kubeconfig has been replaced")
	tools.WriteFiles(t, host.Root, map[string]string{".kube/config": tools.ReadFile(t, other.Kubeconfig())})
	host.init(t, ansible.On(host)).Is(t, ansible.Failed, "restart the k3s service")
	tools.WriteFiles(t, host.Root, map[string]string{".kube/config": tools.ReadFile(t, host.Cluster.Kubeconfig())})

	host.remove(t, host.pkg, elsewhere).Is(t, ansible.Changed)
	assert.Assert(t, host.Cluster == nil)
	assert.Check(t, cmp.Len(other.Requests(t), 0))
}

func TestK3sSavesTheKubeconfigThatItReplacesAndCanBeInstalledAgain(t *testing.T) {
	t.Parallel()
	host, other := newK3sHost(t), cluster.SharedBare(t).NewUser(t)
	own, before := ansible.On(host), tools.ReadFile(t, other.Kubeconfig())
	tools.WriteFiles(t, host.Root, map[string]string{".kube/config": before, "broken": ""})

	assert.Check(t, cmp.Contains(host.init(t, own, ansible.Check()).Is(t, ansible.Changed).Text("warnings"), "config.before-k3s"))
	host.init(t, own).Is(t, ansible.Failed, "test ! -e broken")
	assert.Equal(t, tools.ReadFile(t, host.Kubeconfig()), before)

	assert.NilError(t, os.Remove(filepath.Join(host.Root, "broken")))
	for _, saved := range []string{"config.before-k3s", "config.before-k3s.2"} {
		assert.Check(t, cmp.Contains(host.init(t, own).Is(t, ansible.Changed).Text("warnings"), saved))
		assert.Equal(t, host.Cluster.ConfigMap(t, "zarf", "marker")["made"], "here")
		assert.Equal(t, host.init(t, own).Is(t, ansible.OK).Text("warnings"), "")
		host.remove(t, "init", own).Is(t, ansible.Changed)
		assert.Assert(t, host.Cluster == nil)
		host.remove(t, host.pkg, own).Is(t, ansible.OK)
	}
	assert.Equal(t, tools.ReadFile(t, host.Root, ".kube/config.before-k3s"), before)
	assert.Check(t, cmp.Len(other.Requests(t), 0))
}

func TestK3sIsNotRemovedOnAnotherClustersRecord(t *testing.T) {
	t.Parallel()
	host, other := newK3sHost(t), newK3sHost(t)
	host.init(t).Is(t, ansible.Changed)
	other.init(t).Is(t, ansible.Changed)

	auditor := other.Cluster.NewUser(t)
	host.remove(t, "init", ansible.On(auditor), ansible.Check()).Is(t, ansible.Failed, "would delete this host's cluster")
	host.remove(t, "init", ansible.On(auditor)).Is(t, ansible.Failed, "would delete this host's cluster", host.Kubeconfig())
	assert.Check(t, cmp.Len(auditor.Writes(t), 0))
	assert.Assert(t, host.Cluster != nil)
}
