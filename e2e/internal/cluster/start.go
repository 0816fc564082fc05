package cluster

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"gotest.tools/v3/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

const (
	// StorageClass is the default class of a cluster that has storage.
	StorageClass = "local-path"
	// InfraLabel is "true" on every node, unless the cluster was started with NoInfraLabel.
	InfraLabel = "adrp.xyz/is-infra"

	volumes = 12
	// freshAtOnce is what two cores can carry beside the shared cluster.
	freshAtOnce = 3
)

type settings struct{ noStorage, noInfraLabel, keep bool }

// Option changes how a fresh cluster starts.
type Option func(*settings)

// NoStorageClass leaves the cluster with no StorageClass and no volumes.
func NoStorageClass() Option { return func(s *settings) { s.noStorage = true } }

// NoInfraLabel leaves InfraLabel off the nodes.
func NoInfraLabel() Option { return func(s *settings) { s.noInfraLabel = true } }

var freshSlots = make(chan struct{}, freshAtOnce)

// Fresh starts a cluster that zarf has never seen, for this test alone. It waits its turn if too many are running, so a
// test must not hold two.
func Fresh(t suite.T, options ...Option) *Cluster {
	t.Helper()
	var s settings
	for _, option := range options {
		option(&s)
	}
	freshSlots <- struct{}{}
	t.Cleanup(func() { <-freshSlots })
	c := start(t, newFolder(t), s)
	suite.Cleanup(t, c.stop)
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(c.Kubectl(t, "get", "pods,persistentvolumeclaims", "--all-namespaces").Stdout)
		}
	})
	return c
}

func newFolder(t suite.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "cluster")
	assert.NilError(t, err)
	return dir
}

func start(t suite.T, dir string, s settings) *Cluster {
	t.Helper()
	kind, err := chooseProvider()
	assert.NilError(t, err)
	tools.WriteFiles(t, dir, map[string]string{"audit/policy.yaml": auditPolicy, "audit/log": ""})
	assert.NilError(t, os.Symlink(fixture.NodeImages(t), filepath.Join(dir, "images.tar")))
	m := kind.start(t, dir, s)
	c := connect(t, kind, dir)
	c.stop = m.stop
	suite.Eventually(t, "the cluster to run a pod", func() error {
		assert.NilError(t, m.failure())
		return c.runResident()
	})
	c.labelNodes(t, s)
	if _, isNative := kind.(native); isNative && !s.noStorage {
		c.addStorage(t)
	}
	return c
}

func resident() *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: "resident"},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "sleep", Image: fixture.BaseImage}}},
	}
}

// runResident keeps one pod running, since zarf waits for one and its injector borrows that pod's image.
func (c *Cluster) runResident() error {
	ctx, pods := context.Background(), c.Client.CoreV1().Pods(metav1.NamespaceSystem)
	pod, err := pods.Get(ctx, "resident", metav1.GetOptions{})
	if err != nil {
		pod, err = pods.Create(ctx, resident(), metav1.CreateOptions{})
	}
	if err == nil && !ready(*pod) {
		return fmt.Errorf("the pod is not ready: %s", &pod.Status)
	}
	return err
}

func (c *Cluster) labelNodes(t suite.T, s settings) {
	t.Helper()
	value := `"true"`
	if s.noInfraLabel {
		value = "null"
	}
	patch := fmt.Appendf(nil, `{"metadata":{"labels":{%q:%s}}}`, InfraLabel, value)
	nodes, err := c.Client.CoreV1().Nodes().List(context.Background(), metav1.ListOptions{})
	assert.NilError(t, err)
	for _, node := range nodes.Items {
		_, err := c.Client.CoreV1().Nodes().
			Patch(context.Background(), node.Name, types.MergePatchType, patch, metav1.PatchOptions{})
		assert.NilError(t, err)
	}
}

func volumePath(number int) string { return fmt.Sprintf("/var/lib/volumes/%d", number) }

// addStorage stands in for k3s's provisioner with a fixed pool of volumes.
func (c *Cluster) addStorage(t suite.T) {
	t.Helper()
	paths := make([]string, volumes)
	for number := range paths {
		paths[number] = volumePath(number)
	}
	c.Apply(t, fixture.StorageManifest(StorageClass, paths...))
}
