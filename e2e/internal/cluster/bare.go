package cluster

import (
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"

	"gotest.tools/v3/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/server"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// etcd takes no login, so it listens on a socket in the private folder. It wants a name in the form host:port.
const (
	bareEtcdFlags = "--data-dir=etcd --unsafe-no-fsync --heartbeat-interval=100 --election-timeout=500" +
		" --listen-client-urls=unix://client:0 --advertise-client-urls=unix://client:0 --listen-peer-urls=unix://peer:0"
	bareServerFlags = "--etcd-servers=unix://client:0 --bind-address=127.0.0.1 --advertise-address=" + NodeIP +
		" --endpoint-reconciler-type=none --service-cluster-ip-range=10.96.0.0/16 " +
		"--disable-admission-plugins=ServiceAccount" +
		" --tls-cert-file=tls.crt --tls-private-key-file=tls.key " +
		"--token-auth-file=tokens.csv --authorization-mode=RBAC" +
		" --service-account-issuer=e2e --service-account-key-file=tls.key --service-account-signing-key-file=tls.key" +
		" --enable-priority-and-fairness=false --audit-policy-file=audit/policy.yaml --audit-log-path=audit/log"
)

// bareState is what an init without the agent would have stored. No registry and no git server stands behind it.
const bareState = `apiVersion: v1
kind: Namespace
metadata: {name: zarf, labels: {app.kubernetes.io/managed-by: zarf}}
---
apiVersion: v1
kind: Secret
metadata: {name: zarf-state, namespace: zarf, labels: {app.kubernetes.io/managed-by: zarf}}
stringData:
  state: |
    {"distro": "unknown", "storageClass": "local-path", "ipFamily": "ipv4",
     "registryInfo": {"address": "127.0.0.1:31999", "port": 31999, "registryMode": "nodeport",
      "secret": "bare-registry-secret",
       "pushUsername": "zarf-push", "pushPassword": "bare-registry-push",
      "pullUsername": "zarf-pull", "pullPassword": "bare-registry-pull"},
     "gitServer": {"address": "http://zarf-gitea-http.zarf.svc.cluster.local:3000",
       "pushUsername": "zarf-git-user", "pushPassword": "bare-git-push",
      "pullUsername": "zarf-git-read-user", "pullPassword": "bare-git-pull"}}
`

var sharedBare suite.Once[*Cluster]

// SharedBare returns the run's one bare API server, with zarf's state in it. It takes a package that is connected, or
// that has no images and no repositories. Tests use it in parallel, so each keeps to names of its own.
func SharedBare(t suite.T) *Cluster {
	t.Helper()
	return sharedBare.Get(func() *Cluster {
		c := startBare(t)
		c.AddState(t)
		return c
	})
}

// FreshBare starts a bare API server that zarf has never seen, for this test alone.
//
// A bare server has no kubelet and no controllers: no workload becomes ready, and a deleted namespace never goes.
func FreshBare(t suite.T) *Cluster {
	t.Helper()
	c := startBare(t)
	suite.Cleanup(t, c.stop)
	return c
}

// AddState makes a bare server look initialised.
func (c *Cluster) AddState(t suite.T) {
	t.Helper()
	c.Apply(t, bareState)
}

func startBare(t suite.T) *Cluster {
	t.Helper()
	dir := newFolder(t)
	tools.WriteFiles(t, dir, map[string]string{"audit/policy.yaml": auditPolicy, "audit/log": ""})
	m := bare{}.start(t, dir, settings{})
	c := connect(t, bare{}, dir)
	c.stop = m.stop
	suite.Eventually(t, "the API server", func() error {
		assert.NilError(t, m.failure())
		return c.Client.Discovery().RESTClient().Get().AbsPath("/readyz").Do(context.Background()).Error()
	})
	c.addNodeAndPod(t)
	return c
}

// addNodeAndPod writes what a kubelet would, since zarf waits for a node and for a running pod.
func (c *Cluster) addNodeAndPod(t suite.T) {
	t.Helper()
	ctx, pods := context.Background(), c.Client.CoreV1().Pods(metav1.NamespaceSystem)
	_, err := c.Client.CoreV1().Nodes().Create(ctx, &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: "e2e-node"},
		Status: corev1.NodeStatus{
			NodeInfo:   corev1.NodeSystemInfo{Architecture: "amd64"},
			Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
		},
	}, metav1.CreateOptions{})
	assert.NilError(t, err)
	suite.Eventually(t, "a running pod", func() error {
		pod, err := pods.Create(ctx, resident(), metav1.CreateOptions{})
		if err != nil {
			return err
		}
		pod.Status.Phase = corev1.PodRunning
		_, err = pods.UpdateStatus(ctx, pod, metav1.UpdateOptions{})
		return err
	})
}

// bare runs etcd and kube-apiserver alone, as the tests' own user.
type bare struct{}

func (bare) usable() error { return nil }

func (bare) listen(string, string) (net.Listener, error) {
	return nil, errors.New("a bare API server has no node: this test belongs in the cluster suite")
}

func (bare) start(t suite.T, dir string, _ settings) machine {
	t.Helper()
	address := server.FreeAddress(t)
	_, port, err := net.SplitHostPort(address)
	assert.NilError(t, err)
	writeCredentials(t, dir, address)
	stopEtcd := daemon(t, dir, "debian/node/usr/bin/etcd", bareEtcdFlags)
	stopServer := daemon(t, dir, "conda/kubernetes/bin/kube-apiserver", bareServerFlags+" --secure-port="+port)
	return machine{
		failure: func() error { return nodeFailure(dir) },
		stop:    func() error { return errors.Join(stopServer(), stopEtcd(), os.RemoveAll(dir)) },
	}
}

// daemon runs a program from .tools until the run ends. If it ends by itself, nodeFailure says so.
func daemon(t suite.T, dir, program, flags string) (stop func() error) {
	t.Helper()
	log, err := os.Create(filepath.Join(dir, filepath.Base(program)+".log"))
	assert.NilError(t, err)
	defer log.Close()
	cmd := tools.Command(tools.Path(program), strings.Fields(flags)...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, []string{"GOGC=400"}, log, log
	assert.NilError(t, cmd.Start())
	ended := make(chan error, 1)
	go func() {
		_ = cmd.Wait()
		ended <- os.WriteFile(filepath.Join(dir, "failed"), []byte(program+" ended: "+cmd.ProcessState.String()), 0o600)
	}()
	return suite.Defer(func() error { return errors.Join(cmd.Process.Kill(), <-ended) })
}
