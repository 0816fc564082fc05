package cluster

import (
	"encoding/base64"
	"encoding/json"
	"fmt"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
)

// SetPullLogin writes a login, as "user:password", to the pull Secrets of some namespaces, as ECR's CronJob does.
func (c *Cluster) SetPullLogin(t suite.T, login string, namespaces ...string) {
	t.Helper()
	docker := fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`,
		c.State(t).Registry.Address, base64.StdEncoding.EncodeToString([]byte(login)))
	for _, namespace := range namespaces {
		c.Apply(t, fmt.Sprintf("apiVersion: v1\nkind: Secret\ntype: kubernetes.io/dockerconfigjson\n"+
			"metadata: {name: private-registry, namespace: %s}\nstringData: {.dockerconfigjson: %q}\n",
			namespace, docker))
	}
}

// PullLogin reads that back.
func (c *Cluster) PullLogin(t suite.T, namespace string) string {
	t.Helper()
	var docker struct {
		Auths map[string]struct{ Auth []byte }
	}
	assert.NilError(t, json.Unmarshal(c.Secret(t, namespace, "private-registry")[".dockerconfigjson"], &docker))
	return string(docker.Auths[c.State(t).Registry.Address].Auth)
}
