package otherzarf

import (
	"testing"
	"time"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
)

// SetAgentCertificate puts a certificate with this end in zarf's state, as an init of long ago would have.
func SetAgentCertificate(t *testing.T, c *cluster.Cluster, end time.Time, isUsers bool) {
	t.Helper()
	certificate, key := fixture.AgentCertificate(t, end)
	state := StateOf(c).Read(t)
	state["agentTLS"] = map[string]any{"ca": certificate, "cert": certificate, "key": key}
	state["agentTLSUserProvided"] = isUsers
	StateOf(c).Write(t, state, "")
}
