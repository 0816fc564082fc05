package updatecreds

import (
	"errors"
	"fmt"
	"time"

	"github.com/zarf-dev/zarf/src/pkg/pki"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/agenttls"
)

func (p *plan) planCertificate(have facts, asked request) error {
	chosen := asked.certificate
	switch {
	case chosen != nil && asked.rotate:
		return errors.New("rotate has zarf generate a certificate, and agent_tls_cert gives one; leave one out")
	case chosen == nil && have.unfinished != nil:
		chosen = have.unfinished.Certificate
	}
	if chosen != nil {
		p.wanted.Certificate = chosen
		if !agenttls.Same(*chosen, have.certificate) {
			p.updated = []string{"agent_tls_cert"}
			p.because("credential", "agent_tls_cert differs from the stored one")
		}
		if end := agenttls.End(*chosen); end.Sub(have.now) <= asked.renewBefore {
			p.Warnings = append(p.Warnings, "agent_tls_cert ends on "+end.Format(time.DateOnly)+"; give a newer one")
		}
		return nil
	}

	end := agenttls.End(have.certificate)
	due := end.Sub(have.now) <= asked.renewBefore
	switch {
	case have.userProvided && (due || asked.rotate):
		return fmt.Errorf("the agent's certificate, which ends on %s, is not zarf's to renew; "+
			"give a new one in agent_tls_ca, agent_tls_cert and agent_tls_key",
			end.Format(time.DateOnly))
	case have.userProvided:
		p.wanted.Certificate = &have.certificate
		return nil
	case asked.rotate:
		p.because("rotate", "the agent's certificate is generated anew")
	case due:
		p.because("expiry", "the agent's certificate ends on %s", end.Format(time.DateOnly))
	}
	if p.Changes() {
		p.updated = []string{"agent_tls_cert"}
	}
	if leaf, err := pki.ParseCertFromPEM(have.certificate.Cert); err == nil &&
		asked.renewBefore >= leaf.NotAfter.Sub(leaf.NotBefore) {
		p.Warnings = append(p.Warnings,
			"renew_before is longer than a certificate's whole life, so every run renews it")
	}
	return nil
}
