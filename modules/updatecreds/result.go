package updatecreds

import (
	"fmt"
	"strings"
	"time"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/agenttls"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

type result struct {
	module.Report
	Service        string   `json:"service" result:"verbatim" doc:"The service."`
	Updated        []string `json:"updated" result:"verbatim" doc:"The settings that get a new value, by the names of their parameters."`
	CertificateEnd string   `json:"certificateEnd" result:"verbatim" doc:"For the agent, when the stored certificate ends, in RFC 3339."`
}

func (u *update) report(have facts, p plan) {
	u.result.Updated = p.updated
	if have.certificate.Cert != nil {
		u.result.CertificateEnd = agenttls.End(have.certificate).Format(time.RFC3339)
	}
	if !p.Changes() {
		u.task.Msg = fmt.Sprintf("the credentials of the %s hold", u.service)
		return
	}
	var details []string
	for _, reason := range p.Reasons {
		details = append(details, reason.Detail)
	}
	const shown = 3
	if len(details) > shown {
		details = append(details[:shown], fmt.Sprintf("and %d more", len(details)-shown))
	}
	verb := map[bool]string{true: "would update", false: "updated"}[u.task.CheckMode]
	u.task.Msg = fmt.Sprintf("%s the credentials of the %s: %s", verb, u.service, strings.Join(details, "; "))
	u.task.AddDiff(p.diffs...)
}
