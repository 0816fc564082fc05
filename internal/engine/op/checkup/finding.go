// Package checkup finds what is wrong with zarf itself in a cluster, and names the cure.
// Observe gathers facts and writes nothing. Judge is a pure function of them.
package checkup

import "slices"

// Severity says how much a finding matters.
type Severity string

// The severities.
const (
	// Critical is for what keeps pods from starting, or packages from deploying.
	Critical Severity = "critical"
	// Warning is for what works now, and will not go on working.
	Warning Severity = "warning"
	// Unknown is for what could not be checked.
	Unknown Severity = "unknown"
)

var worstFirst = []Severity{Critical, Warning, Unknown}

// ID names a kind of finding. Playbooks test it, so it never changes.
type ID string

// The findings. docs/reference/check-up.md has a line for each.
const (
	ZarfNotInitialised ID = "zarf-not-initialised"
	ZarfStateLost      ID = "zarf-state-lost"
	Unchecked          ID = "unchecked"

	AgentMissing             ID = "agent-missing"
	AgentDown                ID = "agent-down"
	AgentDegraded            ID = "agent-degraded"
	AgentUnreachable         ID = "agent-unreachable"
	AgentWebhookMissing      ID = "agent-webhook-missing"
	AgentSecretMissing       ID = "agent-secret-missing"
	AgentCertificateMismatch ID = "agent-certificate-mismatch"
	AgentCertificateExpired  ID = "agent-certificate-expired"
	AgentCertificateExpiring ID = "agent-certificate-expiring"
	AgentImageMissing        ID = "agent-image-missing"

	RegistryMissing             ID = "registry-missing"
	RegistryScaledToZero        ID = "registry-scaled-to-zero"
	RegistryDown                ID = "registry-down"
	RegistryDegraded            ID = "registry-degraded"
	RegistryCannotPull          ID = "registry-cannot-pull"
	RegistryOnInjector          ID = "registry-on-injector"
	RegistryImageMissing        ID = "registry-image-missing"
	RegistryUnreachable         ID = "registry-unreachable"
	RegistryLoginRefused        ID = "registry-login-refused"
	RegistryReadOnly            ID = "registry-read-only"
	RegistryProxyDown           ID = "registry-proxy-down"
	RegistryCertificateExpired  ID = "registry-certificate-expired"
	RegistryCertificateExpiring ID = "registry-certificate-expiring"
	RegistryDiskLow             ID = "registry-disk-low"
	RegistryDiskFull            ID = "registry-disk-full"

	PullSecretMissing ID = "pull-secret-missing"
	PullSecretStale   ID = "pull-secret-stale"

	GitMissing      ID = "git-missing"
	GitDown         ID = "git-down"
	GitDegraded     ID = "git-degraded"
	GitUnreachable  ID = "git-unreachable"
	GitLoginRefused ID = "git-login-refused"

	ReleaseStuck ID = "release-stuck"
	LockStuck    ID = "lock-stuck"
)

// Finding is one thing that is wrong, or that could not be checked.
type Finding struct {
	ID       ID       `json:"id" result:"verbatim" doc:"The kind of finding, such as agent-down. It does not change between releases."`
	Severity Severity `json:"severity" result:"verbatim" doc:"critical if pods cannot start or packages cannot deploy, warning if it will come to that, and unknown for what could not be checked."`
	Problem  string   `json:"problem" doc:"What is wrong."`
	Cure     string   `json:"cure" doc:"What to do about it."`
}

// String reads as the problem and then the cure.
func (f Finding) String() string { return f.Problem + " " + f.Cure }

// Findings are ordered with the worst first.
type Findings []Finding

// Only returns those with any of the IDs.
func (f Findings) Only(ids ...ID) Findings {
	return f.where(func(finding Finding) bool { return slices.Contains(ids, finding.ID) })
}

// Of returns those of one severity.
func (f Findings) Of(severity Severity) Findings {
	return f.where(func(finding Finding) bool { return finding.Severity == severity })
}

// Has reports whether there is one with any of the IDs.
func (f Findings) Has(ids ...ID) bool { return len(f.Only(ids...)) > 0 }

// Worst is empty if there are none.
func (f Findings) Worst() Severity {
	if len(f) == 0 {
		return ""
	}
	return f[0].Severity
}

func (f Findings) where(matches func(Finding) bool) (found Findings) {
	for _, finding := range f {
		if matches(finding) {
			found = append(found, finding)
		}
	}
	return found
}
