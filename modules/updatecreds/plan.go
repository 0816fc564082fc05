package updatecreds

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/zarf-dev/zarf/src/pkg/pki"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/agenttls"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/drift"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// longestPassword is all that bcrypt, and so the registry's htpasswd, can hold.
const longestPassword = 72

// login is how zarf reaches a registry or a git server.
type login struct {
	Address      string `json:"address"`
	PushUsername string `json:"pushUsername"`
	PushPassword string `json:"pushPassword"`
	PullUsername string `json:"pullUsername"`
	PullPassword string `json:"pullPassword"`
}

type setting struct {
	name, value string
	secret      bool
}

// settings names each part as its parameter is named, less the service.
func (l login) settings() []setting {
	return []setting{
		{"url", l.Address, false},
		{"push_username", l.PushUsername, false}, {"push_password", l.PushPassword, true},
		{"pull_username", l.PullUsername, false}, {"pull_password", l.PullPassword, true},
	}
}

// intent is what an update sets out to store.
type intent struct {
	Login login `json:"login,omitzero"`
	// Certificate is nil where zarf is to generate one.
	Certificate *pki.GeneratedPKI `json:"certificate,omitempty"`
	// Generated says that the passwords came of rotate.
	Generated bool `json:"generated,omitempty"`
}

func (i intent) secrets() []string {
	secrets := []string{i.Login.PushPassword, i.Login.PullPassword}
	if i.Certificate != nil {
		secrets = append(secrets, string(i.Certificate.Key))
	}
	return secrets
}

type request struct {
	service       string
	given         login
	certificate   *pki.GeneratedPKI
	rotate, force bool
	renewBefore   time.Duration
	generate      func() string
}

// facts are what the cluster says of one service.
type facts struct {
	stored login
	// internal says that the stored address is of zarf's own server, and staysInternal that the task's is.
	internal, staysInternal bool

	certificate  pki.GeneratedPKI
	userProvided bool

	// unfinished is the intent of an update that did not end well, or nil.
	unfinished *intent
	// mismatches say where the service itself disagrees with zarf's state.
	mismatches  []string
	pullSecrets []drift.PullSecret
}

// plan is what a run would do.
type plan struct {
	wanted intent
	// runZarf is false if only pull Secrets need repair, which needs no restart.
	runZarf bool
	// updated names the settings that get a new value.
	updated  []string
	reasons  []module.Reason
	warnings []string
}

func (p *plan) empty() bool { return len(p.reasons) == 0 }

func (p *plan) because(reason, format string, args ...any) {
	p.reasons = append(p.reasons, module.Reason{Reason: reason, Detail: fmt.Sprintf(format, args...)})
}

func decide(have facts, asked request, now time.Time) (p plan, err error) {
	if have.unfinished != nil {
		p.because("unfinished", "the last update of the %s's credentials did not finish", asked.service)
	}
	for _, mismatch := range have.mismatches {
		p.because("drift", "%s", mismatch)
	}
	if asked.force {
		p.because("forced", "force is set")
	}
	if asked.service == agent {
		err = p.planCertificate(have, asked, now)
	} else {
		err = p.planLogin(have, asked)
	}
	p.runZarf = !p.empty()
	for _, secret := range have.pullSecrets {
		p.because("pull-secret", "%s", secret)
	}
	return p, err
}

func (p *plan) planLogin(have facts, asked request) error {
	base, given := have.stored, asked.given
	if have.unfinished != nil {
		base, p.wanted.Generated = have.unfinished.Login, have.unfinished.Generated
	}
	if given.Address != "" && given.Address != base.Address {
		base = have.stored
		if have.internal && !have.staysInternal {
			base = login{} // zarf's own accounts mean nothing there.
		}
	}
	if asked.rotate {
		if err := vetRotation(have, asked); err != nil {
			return err
		}
		// The passwords of an unfinished rotation may be in use already, and are as new as any.
		if !p.wanted.Generated {
			base.PushPassword, base.PullPassword, p.wanted.Generated = asked.generate(), asked.generate(), true
		}
	}
	p.wanted.Login = overlay(base, given, have.staysInternal)
	if err := vetLogin(have, asked.service, p.wanted.Login); err != nil {
		return err
	}
	for i, next := range p.wanted.Login.settings() {
		if next == have.stored.settings()[i] {
			continue
		}
		name := asked.service + "_" + next.name
		if p.updated = append(p.updated, name); asked.rotate && next.secret && given.settings()[i].value == "" {
			p.because("rotate", "%s is generated anew", name)
		} else {
			p.because("credential", "%s differs from the stored one", name)
		}
	}
	if p.wanted.Login.Address != have.stored.Address {
		p.warnings = append(p.warnings, fmt.Sprintf("nothing is copied from %s to %s; run the init and deploy tasks again to fill it",
			have.stored.Address, p.wanted.Login.Address))
	}
	return nil
}

// overlay keeps what is not given. Where one account both pushes and pulls, its two halves stay together.
func overlay(base, given login, internal bool) login {
	next := login{
		Address:      cmp.Or(given.Address, base.Address),
		PushUsername: cmp.Or(given.PushUsername, base.PushUsername), PushPassword: cmp.Or(given.PushPassword, base.PushPassword),
		PullUsername: cmp.Or(given.PullUsername, base.PullUsername), PullPassword: cmp.Or(given.PullPassword, base.PullPassword),
	}
	oneLogin := base.PullUsername == base.PushUsername && base.PullPassword == base.PushPassword
	if oneLogin && given.PullUsername+given.PullPassword == "" {
		next.PullUsername, next.PullPassword = next.PushUsername, next.PushPassword
	}
	// An external server may give one user two tokens, but zarf's own have one password for each.
	if internal && next.PullUsername == next.PushUsername {
		shared := cmp.Or(given.PushPassword, given.PullPassword, next.PushPassword)
		next.PushPassword, next.PullPassword = shared, cmp.Or(given.PullPassword, shared)
	}
	return next
}

func vetRotation(have facts, asked request) error {
	switch {
	case !have.staysInternal:
		return fmt.Errorf("rotate cannot change the accounts of an external server; change them there, "+
			"and give them in %[1]s_push_password and %[1]s_pull_password", asked.service)
	case asked.given.PushPassword != "" && asked.given.PullPassword != "":
		return errors.New("rotate generates the passwords that the task leaves out, and both are given; leave out rotate, or a password")
	}
	return nil
}

func vetLogin(have facts, service string, wanted login) error {
	switch {
	case slices.ContainsFunc(wanted.settings(), func(s setting) bool { return s.value == "" }) && wanted.Address != have.stored.Address:
		return fmt.Errorf("an external %[1]s_url needs %[1]s_push_username and %[1]s_push_password, and both or neither of "+
			"%[1]s_pull_username and %[1]s_pull_password", service)
	case !have.staysInternal:
	case wanted.PushUsername == wanted.PullUsername && wanted.PushPassword != wanted.PullPassword:
		return fmt.Errorf("%s both pushes and pulls, and can have only one password; give the same, or only one", wanted.PushUsername)
	case service == registry && max(len(wanted.PushPassword), len(wanted.PullPassword)) > longestPassword:
		return fmt.Errorf("registry_push_password and registry_pull_password can be at most %d bytes long in zarf's own registry", longestPassword)
	case service == git && !have.internal:
		return errors.New("git_url: zarf cannot move from an external git server to its own; give an external one")
	case service == git && (wanted.PushUsername != have.stored.PushUsername || wanted.PullUsername != have.stored.PullUsername):
		return fmt.Errorf("zarf cannot rename the users of its own git server, %s and %s; leave out git_push_username and git_pull_username",
			have.stored.PushUsername, have.stored.PullUsername)
	}
	return nil
}

func (p *plan) planCertificate(have facts, asked request, now time.Time) error {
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
		if end := endOf(*chosen); end.Sub(now) <= asked.renewBefore {
			p.warnings = append(p.warnings, "agent_tls_cert ends on "+end.Format(time.DateOnly)+"; give a newer one")
		}
		return nil
	}

	end := endOf(have.certificate)
	due := end.Sub(now) <= asked.renewBefore
	switch {
	case have.userProvided && (due || asked.rotate):
		return fmt.Errorf("the agent's certificate, which ends on %s, is not zarf's to renew; give a new one in agent_tls_ca, agent_tls_cert and agent_tls_key",
			end.Format(time.DateOnly))
	case have.userProvided:
		p.wanted.Certificate = &have.certificate
		return nil
	case asked.rotate:
		p.because("rotate", "the agent's certificate is generated anew")
	case due:
		p.because("expiry", "the agent's certificate ends on %s", end.Format(time.DateOnly))
	}
	if !p.empty() {
		p.updated = []string{"agent_tls_cert"}
	}
	if leaf, err := pki.ParseCertFromPEM(have.certificate.Cert); err == nil && asked.renewBefore >= leaf.NotAfter.Sub(leaf.NotBefore) {
		p.warnings = append(p.warnings, "renew_before is longer than a certificate's whole life, so every run renews it")
	}
	return nil
}

// endOf takes a certificate that cannot be read for one that ended long ago.
func endOf(certificate pki.GeneratedPKI) time.Time {
	leaf, err := pki.ParseCertFromPEM(certificate.Cert)
	if err != nil {
		return time.Unix(0, 0).UTC()
	}
	return leaf.NotAfter
}
