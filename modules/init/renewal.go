package zarfinit

import (
	"errors"
	"time"

	"github.com/zarf-dev/zarf/src/pkg/pki"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/agenttls"
)

// planRenewal keeps the stored certificate of the agent until its end is near. given may be nil.
func (s *settings) planRenewal(given *pki.GeneratedPKI, isSelected bool, now time.Time) (err error) {
	end := agenttls.End(s.next.AgentTLS)
	isDue := isSelected && end.Sub(now) <= agenttls.RenewBefore
	isReplaced := given != nil && !agenttls.Same(*given, s.next.AgentTLS)
	ending := "the agent's certificate ends on " + end.Format(time.DateOnly)
	if end.Before(now) {
		ending = "the agent's certificate expired on " + end.Format(time.DateOnly)
	}
	switch {
	case isReplaced && !isDue:
		return refuseChanges("agent", fixed{"agent_tls_cert", "given", "stored"})
	case !isDue:
	case isReplaced:
		s.renewal = ending
		s.next.AgentTLS, s.next.AgentTLSUserProvided = *given, true
	case given == nil && !s.next.AgentTLSUserProvided:
		s.renewal = ending
		s.next.AgentTLS, err = pki.GeneratePKI(state.ZarfAgentHost)
	default:
		advice := ending + ", and it is yours, so zarf cannot renew it; give a new one in agent_tls_ca, " +
			"agent_tls_cert and agent_tls_key, to this task or to zarf_update_creds with service: agent"
		if end.Before(now) {
			return errors.New(advice)
		}
		s.warnings = append(s.warnings, advice)
	}
	return err
}
