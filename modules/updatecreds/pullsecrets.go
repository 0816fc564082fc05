package updatecreds

import (
	"context"
	"errors"
	"slices"

	"github.com/zarf-dev/zarf/src/config"
	"github.com/zarf-dev/zarf/src/pkg/state"
	corev1 "k8s.io/api/core/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
)

var pullSecretNames = map[string][]string{
	registry: {config.ZarfImagePullSecretName, state.RegistryClientTLSSecret},
	git:      {config.ZarfGitServerSecretName},
}

func (u *update) listPullSecrets(ctx context.Context) (managed, foreign []corev1.Secret, err error) {
	return drift.ListPullSecrets(ctx, u.client, pullSecretNames[u.service]...)
}

func (u *update) pullLogins() *drift.PullLogins {
	return &drift.PullLogins{Task: u.task, Client: u.client}
}

// stalePullSecrets also finds those that zarf leaves behind: client certificates in ignored namespaces.
func (u *update) stalePullSecrets(ctx context.Context, zarfState *state.State) ([]drift.PullSecret, error) {
	managed, _, err := u.listPullSecrets(ctx)
	if err != nil || len(managed) == 0 {
		return nil, err
	}
	checker := &drift.Checker{Client: u.client}
	if u.service == registry {
		checker.Logins = u.pullLogins()
	}
	broken, err := checker.PullSecrets(ctx, zarfState, drift.HoldersOf(managed))
	return slices.DeleteFunc(broken, func(secret drift.PullSecret) bool {
		return !slices.ContainsFunc(managed, func(s corev1.Secret) bool {
			return s.Namespace == secret.Namespace && s.Name == secret.Name
		})
	}), err
}

// runZarf keeps the pull Secrets that work from being overwritten, unless the update is to give them a login.
func (u *update) runZarf(ctx context.Context, s *observed, p plan) error {
	before, after := s.stored, p.wanted.Login
	samePull := before.Address == after.Address && before.PullUsername == after.PullUsername &&
		before.PullPassword == after.PullPassword
	var holders []*kube.Release
	switch {
	case u.service == agent:
		holders = append(holders, drift.HoldersOf(nil))
	case u.service == registry && samePull && s.unfinished == nil && !u.params.Force:
		managed, _, err := u.listPullSecrets(ctx)
		if err != nil {
			return err
		}
		holders = append(holders, drift.HoldersOf(managed))
	}
	stopKeeping, err := u.pullLogins().Keep(ctx, s.state, holders...)
	if err != nil {
		return err
	}
	_, err = zarfcli.Run(ctx, u.task, u.command)
	return errors.Join(err, stopKeeping())
}

func (u *update) repairPullSecrets(ctx context.Context, zarfState *state.State) error {
	stale, err := u.stalePullSecrets(ctx, zarfState)
	if err != nil {
		return err
	}
	return drift.RepairPullSecrets(ctx, u.client, zarfState, stale)
}
