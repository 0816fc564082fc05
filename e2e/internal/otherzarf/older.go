package otherzarf

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
)

// Older is a release of zarf before v0.84, by its minor version.
type Older int

// OlderReleases are those that the tests play. A cluster can be aged to each in this order.
var OlderReleases = []Older{75, 73, 64}

func (o Older) String() string { return fmt.Sprintf("v0.%d.0", int(o)) }

// stateFieldsSince and recordFieldsSince hold the first release whose .0 writes each field.
var (
	stateFieldsSince = map[string]Older{
		"registryInfo.registryMode": 65, "injectorInfo": 65, "ipFamily": 65, "registryInfo.mtlsStrategy": 71,
		"registryInfo.port": 75, "agentTLSUserProvided": 75, "agentMutationPolicy": 78,
	}
	recordFieldsSince = map[string]Older{"packageConnectivity": 75, "digest": 80}
)

// firstWithHelm4 is also the first whose state has no architecture.
const firstWithHelm4 Older = 74

// UnusedGitPassword starts the passwords that an older zarf generates for a git server that it never deployed.
const UnusedGitPassword = "generated-for-no-server"

// Age rewrites the state, every record and every Helm release as this release would have left
// them, and deletes the receipts.
func (o Older) Age(t *testing.T, c *cluster.Cluster) {
	t.Helper()
	o.ageState(t, c)
	for _, secret := range secretsOf(t, c, "zarf", "package-deploy-info") {
		stored := Secret{c, secret.Name, "data"}
		record := stored.Read(t)
		o.dropLaterFields(record, recordFieldsSince)
		record["cliVersion"] = o.String()
		stored.Write(t, record, "")
	}
	for _, secret := range secretsOf(t, c, "zarf", "") {
		if strings.HasPrefix(secret.Name, "zarf-ansible.") {
			assert.NilError(t,
				c.Client.CoreV1().Secrets("zarf").Delete(t.Context(), secret.Name, metav1.DeleteOptions{}))
		}
	}
	if o < firstWithHelm4 {
		asHelm3(t, c)
	}
}

func (o Older) ageState(t *testing.T, c *cluster.Cluster) {
	t.Helper()
	const address = "http://zarf-gitea-http.zarf.svc.cluster.local:3000"
	state := StateOf(c).Read(t)
	if registry := state["registryInfo"].(document); registry["port"] != nil {
		registry["nodePort"] = registry["port"]
	}
	o.dropLaterFields(state, stateFieldsSince)
	if o < firstWithHelm4 {
		state["architecture"] = "amd64"
	}
	// Up to v0.75.0 the state names zarf's own git and artifact servers, whether or not they exist.
	if c.State(t).Git.Address == "" {
		state["gitServer"] = document{
			"address": address, "pushUsername": "zarf-git-user", "pushPassword": UnusedGitPassword + "-push",
			"pullUsername": "zarf-git-read-user", "pullPassword": UnusedGitPassword + "-pull",
		}
		state["artifactServer"] = document{
			"address": address + "/api/packages/zarf-git-user", "pushUsername": "zarf-git-user", "pushPassword": "",
		}
		for _, secret := range secretsOf(t, c, "", "app.kubernetes.io/managed-by=zarf") {
			if secret.Name == "private-registry" {
				c.Apply(t, `{apiVersion: v1, kind: Secret, stringData: {username: zarf-git-read-user, password: `+
					UnusedGitPassword+`-pull},
  metadata: {name: private-git-server, namespace: `+secret.Namespace+`, labels: {app.kubernetes.io/managed-by: zarf}}}`)
			}
		}
	}
	StateOf(c).Write(t, state, "")
}

func (o Older) dropLaterFields(content document, since map[string]Older) {
	for path, first := range since {
		if o >= first {
			continue
		}
		if outer, inner, isNested := strings.Cut(path, "."); isNested {
			delete(content[outer].(document), inner)
		} else {
			delete(content, path)
		}
	}
}

func secretsOf(t *testing.T, c *cluster.Cluster, namespace, selector string) []corev1.Secret {
	t.Helper()
	secrets, err := c.Client.CoreV1().Secrets(namespace).List(t.Context(), metav1.ListOptions{LabelSelector: selector})
	assert.NilError(t, err)
	return secrets.Items
}
