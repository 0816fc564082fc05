package api

import (
	"crypto/tls"
	"os"
	"path/filepath"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/otherzarf"
)

func TestInitRenewsAndTakesBackTheAgentsCertificate(t *testing.T) {
	t.Parallel()
	task := newInit(t, "zarf-agent")
	ansible.Direct(t, "zarf_init", task.args, ansible.On(task)).Is(t, ansible.Changed)
	daysLeft := func() int {
		secret := task.Secret(t, "zarf", "agent-hook-tls")
		pair, err := tls.X509KeyPair(secret["tls.crt"], secret["tls.key"])
		assert.NilError(t, err)
		return int(time.Until(pair.Leaf.NotAfter).Round(24*time.Hour).Hours() / 24)
	}

	// Each of these edits is a conflict for Helm.
	task.inZarf(t, "scale", "deployment/agent-hook", "--replicas=0")
	task.inZarf(t, "patch", "secret/agent-hook-tls", `--patch={"stringData": {"tls.crt": "another"}}`)
	task.inZarf(t, "patch", "mutatingwebhookconfiguration/zarf", "--type=json",
		`--patch=[{"op": "replace", "path": "/webhooks/1/clientConfig/caBundle", "value": "YW5vdGhlcg=="}]`)
	otherzarf.SetAgentCertificate(t, task.Cluster, time.Now().AddDate(0, 0, 20), false)
	predicted := task.converges(t)
	assert.Check(t, cmp.Contains(predicted.Text("msg"), "the agent's certificate ends on"))
	assert.Check(t, cmp.Equal(task.inZarf(t, "get", "deployment/agent-hook", "--output=jsonpath={.spec.replicas}"), "2"))
	assert.Check(t, cmp.Equal(daysLeft(), 375))

	otherzarf.SetAgentCertificate(t, task.Cluster, time.Now().AddDate(0, 0, -1), true)
	task.isRefused(t, "expired on", "give a new one in agent_tls_ca")
	folder := t.TempDir()
	certificate, key := fixture.AgentCertificate(t, time.Now().AddDate(0, 0, 90))
	assert.NilError(t, os.WriteFile(filepath.Join(folder, "own.crt"), certificate, 0o600))
	assert.NilError(t, os.WriteFile(filepath.Join(folder, "own.key"), key, 0o600))
	own := task.with(ansible.Args{"directory": folder, "agent_tls_ca": "own.crt", "agent_tls_cert": "own.crt", "agent_tls_key": "own.key"})
	own.converges(t)
	assert.Check(t, cmp.Equal(daysLeft(), 90))

	// An edit that does not stop the agent may be meant.
	task.inZarf(t, "scale", "deployment/agent-hook", "--replicas=5")
	own.isRefused(t, "force_conflicts")
}
