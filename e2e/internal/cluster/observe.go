package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"gotest.tools/v3/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
)

func ready(pod corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(condition corev1.PodCondition) bool {
		return condition.Type == corev1.PodReady && condition.Status == corev1.ConditionTrue
	})
}

// Pods returns the pods that match a label selector and are not being deleted. An empty namespace means all.
func (c *Cluster) Pods(t suite.T, namespace, selector string) []corev1.Pod {
	t.Helper()
	pods, err := c.Client.CoreV1().Pods(namespace).
		List(context.Background(), metav1.ListOptions{LabelSelector: selector})
	assert.NilError(t, err)
	return slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool { return pod.DeletionTimestamp != nil })
}

// ReadyPods waits until some pods match and all of them are ready.
func (c *Cluster) ReadyPods(t suite.T, namespace, selector string) []corev1.Pod {
	t.Helper()
	var pods []corev1.Pod
	suite.Eventually(t, fmt.Sprintf("pods %q in %q", selector, namespace), func() error {
		if pods = c.Pods(t, namespace, selector); len(pods) == 0 {
			return errors.New("there are none")
		}
		for _, pod := range pods {
			if !ready(pod) {
				return fmt.Errorf("%s is not ready: %s", pod.Name, &pod.Status)
			}
		}
		return nil
	})
	return pods
}

// Revisions returns the newest revision of each Helm release, by "namespace/name". An empty namespace means all.
func (c *Cluster) Revisions(t suite.T, namespace string) map[string]int {
	t.Helper()
	secrets, err := c.Client.CoreV1().Secrets(namespace).
		List(context.Background(), metav1.ListOptions{LabelSelector: "owner=helm"})
	assert.NilError(t, err)
	revisions := map[string]int{}
	for _, secret := range secrets.Items {
		revision, err := strconv.Atoi(secret.Labels["version"])
		assert.NilError(t, err)
		release := secret.Namespace + "/" + secret.Labels["name"]
		revisions[release] = max(revisions[release], revision)
	}
	return revisions
}

// ConfigMap returns a ConfigMap's data.
func (c *Cluster) ConfigMap(t suite.T, namespace, name string) map[string]string {
	t.Helper()
	found, err := c.Client.CoreV1().ConfigMaps(namespace).Get(context.Background(), name, metav1.GetOptions{})
	assert.NilError(t, err)
	return found.Data
}

// Secret returns a Secret's data.
func (c *Cluster) Secret(t suite.T, namespace, name string) map[string][]byte {
	t.Helper()
	found, err := c.Client.CoreV1().Secrets(namespace).Get(context.Background(), name, metav1.GetOptions{})
	assert.NilError(t, err)
	return found.Data
}

// Service is how zarf's state describes its registry or its git server.
type Service struct {
	Address      string `json:"address"`
	Mode         string `json:"registryMode"`
	PushUsername string `json:"pushUsername"`
	PushPassword string `json:"pushPassword"`
	PullUsername string `json:"pullUsername"`
	PullPassword string `json:"pullPassword"`
}

// State is the part of zarf's state that tests ask about.
type State struct {
	StorageClass   string  `json:"storageClass"`
	MutationPolicy string  `json:"agentMutationPolicy"`
	Registry       Service `json:"registryInfo"`
	Git            Service `json:"gitServer"`
}

// State reads zarf's state from the cluster.
func (c *Cluster) State(t suite.T) State {
	t.Helper()
	var state State
	assert.NilError(t, json.Unmarshal(c.Secret(t, "zarf", "zarf-state")["state"], &state))
	return state
}
