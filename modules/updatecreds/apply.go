package updatecreds

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/zarf-dev/zarf/src/pkg/state"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/diagnose"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/gitea"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/zarfstate"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/agenttls"
)

func (u *update) apply(lock *lease.Lock, s *observed, p plan) error {
	ctx := lock.Context
	u.report(s.facts, p)
	if !p.runZarf {
		u.task.Changed = true
		return u.repairPullSecrets(ctx, s.state)
	}
	if err := instruct(u.task, u.command, u.service, s.stored, p.wanted); err != nil {
		return err
	}
	claims, err := u.claims(ctx, s)
	if err != nil {
		return err
	}
	u.task.Changed = true
	if err := u.prepareForZarf(ctx, s); err != nil {
		return err
	}
	if err := u.begin(ctx, s, journal{intent: p.wanted, Claims: claims}); err != nil {
		return err
	}
	if p.failPending {
		if err := u.client.MarkFailed(ctx, s.release); err != nil {
			return err
		}
	}
	if s.release != nil {
		if err := drift.PrepareWebhooks(ctx, u.client, s.release); err != nil {
			return err
		}
	}
	u.task.Progress.Step("updating the credentials of the %s", u.service)
	if err = u.runZarf(ctx, s, p); err != nil {
		err = u.diagnosed(ctx, s, err)
	} else if err = lock.Lost(); err == nil {
		err = u.finish(ctx, s, p, claims)
	}
	if lost := lock.Lost(); err != nil && lost != nil {
		err = lost
	}
	if err != nil {
		return fmt.Errorf("%w\nThe update is saved in the Secret zarf/%s. "+
			"Once the cause is put right, run the task again to finish it; "+
			"credentials that it gives then win over the saved ones", kube.Explain(err), u.journalName())
	}
	return nil
}

func (u *update) refresher() store.Refresher {
	return store.Refresher{
		Client: u.client, Blank: func(object *unstructured.Unstructured) { blank(u.service, object) },
	}
}

// claims are those of an unfinished update, unless the receipt holds again now.
func (u *update) claims(ctx context.Context, s *observed) ([]store.Claim, error) {
	if s.initPackage == "" {
		return nil, nil
	}
	outgoing := []string{
		s.stored.PushPassword, gitea.EnvValue(s.stored.PushPassword), s.stored.PullPassword,
		string(s.certificate.Key), string(s.certificate.Cert), string(s.certificate.CA),
	}
	claim, err := u.refresher().Claim(ctx, s.initPackage, components[u.service], s.state, outgoing...)
	switch {
	case claim != nil:
		return []store.Claim{*claim}, err
	case s.journal != nil:
		return s.journal.Claims, err
	}
	return nil, err
}

// begin leaves no moment at which a password in use is written down nowhere.
func (u *update) begin(ctx context.Context, s *observed, entry journal) error {
	// zarf logs in to the git server with the password in its state, so that must be the one that works.
	stateIsStale := s.adminPassword != "" && s.adminPassword != s.stored.PushPassword
	saveWorking := func() error {
		working := *s.state
		working.GitServer.PushPassword = s.adminPassword
		return u.client.Zarf.SaveState(ctx, &working)
	}
	onlyInJournal := stateIsStale && s.unfinished != nil && s.unfinished.Login.PushPassword == s.adminPassword
	if onlyInJournal {
		if err := saveWorking(); err != nil {
			return err
		}
	}
	if err := u.saveJournal(ctx, entry, s.journal); err != nil {
		return err
	}
	if stateIsStale && !onlyInJournal {
		if err := saveWorking(); err != nil {
			return err
		}
	}
	return nil
}

// finish does what zarf leaves undone, and only then closes the journal.
func (u *update) finish(ctx context.Context, s *observed, p plan, claims []store.Claim) error {
	after, err := zarfstate.Load(ctx, u.client.Zarf, u.task.Secrets)
	if err != nil {
		return err
	}
	if after == nil || loginOf(after, u.service) != p.wanted.Login {
		return errors.New("zarf's state does not hold the new credentials: something else has written it meanwhile")
	}
	if u.service == agent {
		u.result.CertificateEnd = agenttls.End(after.AgentTLS).Format(time.RFC3339)
	}
	if err := u.repairPullSecrets(ctx, after); err != nil {
		return err
	}
	rewritten := s.staysInternal
	if rewritten && u.service == git {
		if err := u.rewriteGitRelease(ctx, s.release, p.wanted.Login.PushPassword); err != nil {
			return err
		}
		rewritten = gitea.AdminPassword(s.release) != ""
	}
	for i := 0; rewritten && i < len(claims); i++ {
		if err := u.refresher().Refresh(ctx, claims[i], after); err != nil {
			return err
		}
	}
	if err := store.RestoreState(ctx, u.client.Zarf); err != nil {
		return err
	}
	return u.closeJournal(ctx)
}

// diagnosed adds why pods cannot start to a failure, of which zarf says only that time ran out.
func (u *update) diagnosed(ctx context.Context, s *observed, failure error) error {
	if !s.staysInternal {
		return failure
	}
	// What could not be asked is simply not said.
	causes, _ := diagnose.Pods(ctx, u.client.Typed, state.ZarfNamespaceName)
	if len(causes) == 0 {
		return failure
	}
	return fmt.Errorf("%w\nIn the cluster:\n- %s", failure, strings.Join(causes, "\n- "))
}
