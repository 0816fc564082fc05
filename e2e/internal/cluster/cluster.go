// Package cluster gives tests real Kubernetes clusters, and ways to ask them what happened.
package cluster

import (
	"crypto/rand"
	"net"
	"os"
	"path/filepath"
	"strings"

	"gotest.tools/v3/assert"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/e2e-framework/klient/k8s/resources"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/relay"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// Cluster is a running cluster, as its administrator sees it.
type Cluster struct {
	Config    *rest.Config
	Client    kubernetes.Interface
	Dynamic   dynamic.Interface
	Resources *resources.Resources

	kind provider
	dir  string
	stop func() error
}

func connect(t suite.T, kind provider, dir string) *Cluster {
	t.Helper()
	c := &Cluster{kind: kind, dir: dir}
	var err error
	c.Config, err = clientcmd.BuildConfigFromFlags("", c.Kubeconfig())
	assert.NilError(t, err)
	c.Config.QPS = -1
	c.Client, err = kubernetes.NewForConfig(c.Config)
	assert.NilError(t, err)
	c.Dynamic, err = dynamic.NewForConfig(c.Config)
	assert.NilError(t, err)
	c.Resources, err = resources.New(c.Config)
	assert.NilError(t, err)
	return c
}

// Kubeconfig returns the path of the administrator's kubeconfig.
func (c *Cluster) Kubeconfig() string { return filepath.Join(c.dir, "kubeconfig") }

var keptSuffix = "-" + strings.ToLower(rand.Text()[:4])

// Unique returns a name for a package or a namespace on the shared cluster. It is the given name, which no other test
// may use, with a suffix for this run if the cluster is kept between runs.
func Unique(name string) string {
	if os.Getenv("E2E_KEEP") != "" {
		return name + keptSuffix
	}
	return name
}

// Zarf runs the plain zarf command line against the cluster.
func (c *Cluster) Zarf(t suite.T, args ...string) tools.Output {
	t.Helper()
	cmd := tools.ZarfCommand(t, args...)
	cmd.Env = append(cmd.Env, "KUBECONFIG="+c.Kubeconfig())
	return tools.Run(t, cmd)
}

// Kubectl runs the plain kubectl against the cluster.
func (c *Cluster) Kubectl(t suite.T, args ...string) tools.Output {
	t.Helper()
	cmd := tools.Command(tools.Path("conda/kubernetes/bin/kubectl"), args...)
	cmd.Env = append(tools.Environment(t), "HOME="+c.dir, "KUBECONFIG="+c.Kubeconfig())
	return tools.Run(t, cmd)
}

// Apply applies YAML documents with kubectl.
func (c *Cluster) Apply(t suite.T, manifest string) {
	t.Helper()
	dir := t.TempDir()
	tools.WriteFiles(t, dir, map[string]string{"manifest.yaml": manifest})
	c.Kubectl(t, "apply", "--validate=false", "--filename", dir).OK(t)
}

// Expose makes a server on this machine's loopback, such as "127.0.0.1:5000", answer at the same address on the node
// until the test ends. Pods reach it on that port of NodeIP.
func (c *Cluster) Expose(t suite.T, address string) {
	t.Helper()
	_, port, err := net.SplitHostPort(address)
	assert.NilError(t, err)
	listener, err := c.kind.listen(c.dir, port)
	assert.NilError(t, err)
	suite.Cleanup(t, relay.Serve(listener, address).Close)
}
