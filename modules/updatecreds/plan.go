package updatecreds

import (
	"errors"
	"fmt"
	"time"

	"github.com/zarf-dev/zarf/src/pkg/pki"
	"github.com/zarf-dev/zarf/src/pkg/state"
	corev1 "k8s.io/api/core/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/gitea"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// intent is what an update sets out to store.
type intent struct {
	Login login `json:"login,omitzero"`
	// Certificate is nil where zarf is to generate one.
	Certificate *pki.GeneratedPKI `json:"certificate,omitempty"`
	// Generated says that the passwords came of rotate.
	Generated bool `json:"generated,omitempty"`
}

func (i intent) secrets() []string {
	secrets := []string{i.Login.PushPassword, gitea.EnvValue(i.Login.PushPassword), i.Login.PullPassword}
	if i.Certificate != nil {
		secrets = append(secrets, string(i.Certificate.Key))
	}
	return secrets
}

type request struct {
	service                   string
	given                     login
	certificate               *pki.GeneratedPKI
	rotate, force             bool
	renewBefore               time.Duration
	recoverPending, checkMode bool
	// generated are the push and pull passwords for a rotation to use.
	generated [2]string
}

// facts are what the cluster says of one service.
type facts struct {
	now time.Time
	// initialised says that zarf has a state, and configured that the service is in it.
	initialised, configured bool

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

	// initPackage is the one whose record has the service's component, if any.
	initPackage string
	// release holds the credentials. It is nil for an external server.
	release *kube.Release
	// adminPassword is the one that zarf's own git server accepts now. It is empty if we know of none.
	adminPassword string

	// obstacles is nil until a plan has said that zarf is to run.
	obstacles *obstacles
}

type obstacles struct {
	// conflicts are the fields of the release's objects that someone else owns.
	conflicts []drift.Conflict
	// foreignSecrets are the pull Secrets that zarf leaves alone.
	foreignSecrets []corev1.Secret
}

// plan is what a run would do.
type plan struct {
	flow.Verdict
	wanted intent
	// runZarf is false if only pull Secrets need repair, which needs no restart.
	runZarf bool
	// upgradesInPlace says that zarf will apply the stored release's objects again, where a conflict would stop it.
	upgradesInPlace bool
	// failPending has the release's pending revision marked as failed first.
	failPending bool
	// updated names the settings that get a new value.
	updated []string
	diffs   []module.Diff
}

func (p *plan) because(reason, format string, args ...any) {
	p.Reasons = append(p.Reasons, module.Reason{Reason: reason, Detail: fmt.Sprintf(format, args...)})
}

func (p *plan) warn(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}

func decide(have facts, asked request) plan {
	var p plan
	if p.Refusal = setUpRefusal(have, asked.service); p.Refusal == nil {
		p.Refusal = p.planUpdate(have, asked)
	}
	// In check mode, an earlier task that would have put this right has not run.
	if asked.checkMode && errors.Is(p.Refusal, errNotSetUp) {
		cause := p.Refusal
		p = plan{}
		p.warn("unless an earlier task sees to it, this task will fail: %v", cause)
		p.because("unverified", "the %s is not set up yet", asked.service)
	}
	p.diffs = diffsOf(asked.service, have, p)
	return p
}

func (p *plan) planUpdate(have facts, asked request) (err error) {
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
		err = p.planCertificate(have, asked)
	} else {
		err = p.planLogin(have, asked)
	}
	p.runZarf = p.Changes()
	for _, secret := range have.pullSecrets {
		p.because("pull-secret", "%s", secret)
	}
	if err != nil || !p.runZarf {
		return err
	}
	if err := p.planRelease(have, asked); err != nil {
		return err
	}
	if p.Incomplete = have.obstacles == nil; p.Incomplete {
		return nil
	}
	p.warnOfCopies(have)
	return (&drift.Report{Conflicts: have.obstacles.conflicts}).Err()
}

var errNotSetUp = errors.New("run zarf_init first")

func setUpRefusal(have facts, service string) error {
	own := have.internal && have.staysInternal
	switch {
	case !have.initialised:
		return fmt.Errorf("the cluster is not initialised; %w", errNotSetUp)
	case !have.configured:
		return fmt.Errorf("zarf's state has no %s to update; %w, with the component %s",
			service, errNotSetUp, components[service])
	case own && have.release == nil:
		return fmt.Errorf("zarf's own %s is not deployed; %w, with the component %s",
			service, errNotSetUp, components[service])
	case own && service == git && have.adminPassword == "":
		return fmt.Errorf("zarf's git server refuses the stored password of %s, with which zarf makes every change; "+
			"give that user's real password in git_push_password", have.stored.PushUsername)
	}
	return nil
}

// planRelease refuses what zarf would fail on only after it has begun.
func (p *plan) planRelease(have facts, asked request) error {
	switch release := have.release; {
	case !have.staysInternal:
	case release == nil, have.initPackage == "" && asked.service != git:
		return fmt.Errorf("zarf's record of the init package lacks the component %s, "+
			"as after phases with the command line; %w, with that component",
			components[asked.service], errNotSetUp)
	case release.Pending() && have.unfinished == nil && !asked.recoverPending:
		return fmt.Errorf("the Helm %s is %s: another Helm or zarf is working on it, "+
			"or was killed; once you are sure that none is, set recover_pending: true",
			release, release.Status)
	case release.Pending():
		p.failPending = true
		p.warn("the Helm %s is %s, so revision %d is first marked failed", release, release.Status, release.Revision)
	default:
		p.upgradesInPlace = asked.service != git && release.Status == kube.StatusDeployed &&
			p.wanted.Login.Address == have.stored.Address
	}
	return nil
}

// warnOfCopies names the foreign pull Secrets that hold a password which is about to stop working.
func (p *plan) warnOfCopies(have facts) {
	var outgoing redact.Set
	for _, password := range []string{have.stored.PushPassword, have.stored.PullPassword} {
		if password != p.wanted.Login.PushPassword && password != p.wanted.Login.PullPassword {
			outgoing.Add(password)
		}
	}
	for _, secret := range have.obstacles.foreignSecrets {
		for _, data := range secret.Data {
			if outgoing.Contains(string(data)) {
				p.warn("the Secret %s/%s holds the old password, and is not zarf's to update; "+
					"update it, or label it %s=zarf and run this task again",
					secret.Namespace, secret.Name, state.ZarfManagedByLabel)
				break
			}
		}
	}
}
