package updatecreds

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/zarf-dev/zarf/src/pkg/pki"

	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

type result struct {
	module.Report
	Service        string   `json:"service" result:"verbatim" doc:"The service."`
	Updated        []string `json:"updated" result:"verbatim" doc:"The settings that get a new value, by the names of their parameters."`
	CertificateEnd string   `json:"certificateEnd" result:"verbatim" doc:"For the agent, when the stored certificate ends, in RFC 3339."`
}

func (u *update) report(have facts, p plan) {
	u.result.Reasons, u.result.Updated = p.reasons, p.updated
	if have.certificate.Cert != nil {
		u.result.CertificateEnd = endOf(have.certificate).Format(time.RFC3339)
	}
	for _, warning := range p.warnings {
		u.task.Warn("%s", warning)
	}
	if p.empty() {
		u.task.Msg = fmt.Sprintf("the credentials of the %s hold", u.service)
		return
	}
	var details, unseen []string
	for _, reason := range p.reasons {
		if details = append(details, reason.Detail); !slices.Contains([]string{"credential", "rotate", "expiry"}, reason.Reason) {
			unseen = append(unseen, reason.Detail+"\n")
		}
	}
	const shown = 3
	if len(details) > shown {
		details = append(details[:shown], fmt.Sprintf("and %d more", len(details)-shown))
	}
	verb := map[bool]string{true: "would update", false: "updated"}[u.task.CheckMode]
	u.task.Msg = fmt.Sprintf("%s the credentials of the %s: %s", verb, u.service, strings.Join(details, "; "))
	if len(p.updated) > 0 {
		u.task.AddDiff(diff(u.service, have, p.wanted))
	}
	if len(unseen) > 0 {
		u.task.AddDiff(module.Diff{Prepared: strings.Join(unseen, "")})
	}
}

func diff(service string, have facts, wanted intent) module.Diff {
	shown := module.Diff{BeforeHeader: service, AfterHeader: service}
	if service == agent {
		shown.Before, shown.After = describe(&have.certificate), describe(wanted.Certificate)
		return shown
	}
	for i, next := range wanted.Login.settings() {
		before, after := have.stored.settings()[i].value, next.value
		switch {
		case next.secret && before == after:
			before, after = redact.Placeholder, redact.Placeholder
		case next.secret:
			before, after = redact.Placeholder+" (before)", redact.Placeholder+" (after)"
		}
		shown.Before += fmt.Sprintf("%s_%s: %s\n", service, next.name, before)
		shown.After += fmt.Sprintf("%s_%s: %s\n", service, next.name, after)
	}
	return shown
}

func describe(certificate *pki.GeneratedPKI) string {
	if certificate == nil {
		return "agent_tls_cert: a new one, which zarf generates\n"
	}
	leaf, err := pki.ParseCertFromPEM(certificate.Cert)
	if err != nil {
		return "agent_tls_cert: not a certificate\n"
	}
	return fmt.Sprintf("agent_tls_cert: SHA-256 %x, until %s\n", sha256.Sum256(leaf.Raw), leaf.NotAfter.Format(time.DateOnly))
}
