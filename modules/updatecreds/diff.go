package updatecreds

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/zarf-dev/zarf/src/pkg/pki"

	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// diffsOf shows the settings that change, and then the reasons that have no before and after to show.
func diffsOf(service string, have facts, p plan) []module.Diff {
	var diffs []module.Diff
	if len(p.updated) > 0 {
		diffs = append(diffs, settingsDiff(service, have, p.wanted))
	}
	var others string
	for _, reason := range p.Reasons {
		if !slices.Contains([]string{"credential", "rotate", "expiry"}, reason.Reason) {
			others += reason.Detail + "\n"
		}
	}
	if others != "" {
		diffs = append(diffs, module.Diff{Prepared: others})
	}
	return diffs
}

func settingsDiff(service string, have facts, wanted intent) module.Diff {
	shown := module.Diff{BeforeHeader: service, AfterHeader: service}
	if service == agent {
		shown.Before = describe(&have.certificate)
		shown.After = describe(wanted.Certificate)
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
	return fmt.Sprintf("agent_tls_cert: SHA-256 %x, until %s\n",
		sha256.Sum256(leaf.Raw), leaf.NotAfter.Format(time.DateOnly))
}
