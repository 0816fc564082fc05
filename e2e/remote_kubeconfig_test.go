package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/server"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// remoteIdentity is a user's kubeconfig, taken apart.
type remoteIdentity struct {
	cluster *api.Cluster
	login   *api.AuthInfo
	name    string
}

func remoteNewIdentity(t *testing.T, c *cluster.Cluster) remoteIdentity {
	t.Helper()
	path := c.NewUser(t).Kubeconfig()
	config, err := clientcmd.LoadFromFile(path)
	assert.NilError(t, err)
	assert.NilError(t, api.FlattenConfig(config))
	current := config.Contexts[config.CurrentContext]
	name := c.Kubectl(t, "auth", "whoami", "--kubeconfig", path, "-o", "jsonpath={.status.userInfo.username}").OK(t)
	return remoteIdentity{config.Clusters[current.Cluster], config.AuthInfos[current.AuthInfo], name}
}

func (i remoteIdentity) kubeconfig(t *testing.T, context string) string {
	t.Helper()
	text, err := clientcmd.Write(api.Config{
		Clusters: map[string]*api.Cluster{context: i.cluster}, AuthInfos: map[string]*api.AuthInfo{context: i.login},
		Contexts: map[string]*api.Context{context: {Cluster: context, AuthInfo: context}}, CurrentContext: context,
	})
	assert.NilError(t, err)
	return string(text)
}

// awx returns what AWX's Kubernetes credential sets.
func (i remoteIdentity) awx(caFile string) []string {
	return []string{
		"K8S_AUTH_HOST=" + i.cluster.Server, "K8S_AUTH_API_KEY=" + i.login.Token, "K8S_AUTH_VERIFY_SSL=True", "K8S_AUTH_SSL_CA_CERT=" + caFile,
	}
}

// The API server says whose credentials each form of kubeconfig led to.
func TestRemoteKubeconfigForms(t *testing.T) {
	t.Parallel()
	remoteOnEachCore(t, func(t *testing.T, core ansible.Option) {
		c, host := cluster.Shared(t), server.NewHost(t)
		first, second, third := remoteNewIdentity(t, c), remoteNewIdentity(t, c), remoteNewIdentity(t, c)
		tools.WriteFiles(t, host.Home("operator"), map[string]string{
			".kube/config": first.kubeconfig(t, "first"),
			"second":       "\ufeff" + strings.ReplaceAll(second.kubeconfig(t, "second"), "\n", "\r\n"),
		})
		controller := t.TempDir()
		tools.WriteFiles(t, controller, map[string]string{"ca": string(third.cluster.CertificateAuthorityData)})

		run := ansible.Playbook(t, tools.Root("e2e/testdata/remote/kubeconfig.yml"), core, remoteKubectlOnly(t),
			ansible.Inventory(host.Inventory("node")), ansible.Env(third.awx(filepath.Join(controller, "ca"))...),
			ansible.Vars(ansible.Args{"home": host.Home("operator"), "inline": third.kubeconfig(t, "third")})).OK(t)
		for name, want := range map[string]remoteIdentity{
			"default": first, "path": second, "list": second, "list and context": first, "mapping": third,
			"AWX credential": third, "parameter over AWX credential": first,
		} {
			assert.Equal(t, run.Task(t, name).Text("zarf.data.status.userInfo.username"), want.name, name)
		}
		run.Task(t, "unknown context").Is(t, ansible.Failed, `no context "frist"`, "first")
	})
}
