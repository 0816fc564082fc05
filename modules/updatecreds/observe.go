package updatecreds

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/state"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/gitea"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/zarfstate"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/checkup"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
)

// components names the init component that deploys each service.
var components = map[string]string{registry: "zarf-registry", git: "git-server", agent: "zarf-agent"}

// observed is what the cluster says of the service, at one moment.
type observed struct {
	facts
	state   *state.State
	journal *journal
}

func loginOf(zarfState *state.State, service string) login {
	r, g := zarfState.RegistryInfo, zarfState.GitServer
	switch service {
	case registry:
		return login{r.Address, r.PushUsername, r.PushPassword, r.PullUsername, r.PullPassword}
	case git:
		return login{g.Address, g.PushUsername, g.PushPassword, g.PullUsername, g.PullPassword}
	}
	return login{}
}

func (u *update) observe(ctx context.Context) (s *observed, err error) {
	s = &observed{facts: facts{now: time.Now()}}
	if s.state, err = zarfstate.Load(ctx, u.client.Zarf, u.task.Secrets); err != nil {
		return nil, err
	}
	if s.initialised = s.state != nil; !s.initialised {
		return s, nil
	}
	s.stored = loginOf(s.state, u.service)
	if s.configured = s.stored.Address != "" || (u.service == agent && s.state.AgentIsConfigured()); !s.configured {
		return s, nil
	}
	if s.journal, err = u.loadJournal(ctx); err != nil {
		return nil, err
	} else if s.journal != nil {
		s.unfinished = &s.journal.intent
	}
	if err := u.locate(ctx, s); err != nil {
		return nil, err
	}
	if s.staysInternal {
		if err := u.observeOwn(ctx, s); err != nil {
			return nil, err
		}
	}
	s.pullSecrets, err = u.stalePullSecrets(ctx, s.state)
	return s, err
}

// locate finds out whether the service is zarf's own, now and at the address that it is to have.
func (u *update) locate(ctx context.Context, s *observed) error {
	address := u.given.Address
	if s.unfinished != nil {
		address = cmp.Or(address, s.unfinished.Login.Address)
	}
	address = cmp.Or(address, s.stored.Address)
	switch u.service {
	case agent:
		s.internal, s.staysInternal = true, true
		s.certificate, s.userProvided = s.state.AgentTLS, s.state.AgentTLSUserProvided
	case git:
		s.internal = s.state.GitServer.IsInternal()
		s.staysInternal = address == state.ZarfInClusterGitServiceURL
	case registry:
		s.internal = s.state.RegistryInfo.IsInternal()
		s.staysInternal = s.internal
		if address != s.stored.Address {
			mode, _, err := u.client.Zarf.ResolveRegistryMode(ctx, address)
			s.staysInternal = mode != state.RegistryModeExternal
			return err
		}
	}
	return nil
}

// observeOwn asks zarf's own server whether the stored credentials hold.
func (u *update) observeOwn(ctx context.Context, s *observed) (err error) {
	if s.release, err = u.findDeployment(ctx, s); err != nil {
		return err
	}
	switch {
	case !s.internal, s.release == nil:
		return nil
	case u.service == git:
		return u.checkGitLogins(ctx, s)
	case u.service == registry:
		return u.checkHtpasswd(ctx, s)
	}
	return u.checkAgent(ctx, s)
}

// findDeployment looks for the service's component as zarf will, and reads its release, which may be nil.
func (u *update) findDeployment(ctx context.Context, s *observed) (*kube.Release, error) {
	packages, err := record.List(ctx, u.client.Zarf)
	if err != nil {
		return nil, fmt.Errorf("listing the deployed packages: %w", err)
	}
	name := components[u.service]
	for _, deployed := range packages {
		if deployed.Data.IsInitConfig() &&
			slices.ContainsFunc(deployed.Data.Components, func(c v1alpha1.ZarfComponent) bool {
				return c.Name == name
			}) {
			s.initPackage = deployed.Name
			break
		}
	}
	switch u.service {
	case registry:
		return u.client.LastRelease(ctx, kube.ZarfsRelease(cluster.ZarfRegistryName))
	case git:
		return gitea.LastRelease(ctx, u.client)
	}
	// The name of the agent's release depends on the init package.
	hook, err := u.client.Typed.AppsV1().Deployments(state.ZarfNamespaceName).
		Get(ctx, checkup.AgentName, metav1.GetOptions{})
	if err != nil {
		return nil, unlessNotFound(err)
	}
	return u.client.LastRelease(ctx, kube.ZarfsRelease(hook.Annotations[kube.ReleaseNameAnnotation]))
}

func unlessNotFound(err error) error {
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

// observeObstacles reads what matters only if zarf is to run.
func (u *update) observeObstacles(ctx context.Context, s *observed, p plan) (_ *observed, err error) {
	s.obstacles = &obstacles{}
	if _, s.obstacles.foreignSecrets, err = u.listPullSecrets(ctx); err != nil || !p.upgradesInPlace {
		return s, err
	}
	checker := drift.Checker{
		Client: u.client, ForceConflicts: u.params.ForceConflicts != nil && *u.params.ForceConflicts,
	}
	report, err := checker.Detect(ctx, s.release)
	if err == nil {
		// zarf's upgrade leaves an added field alone.
		s.obstacles.conflicts = slices.DeleteFunc(report.Conflicts, func(c drift.Conflict) bool { return c.IsAdded })
	}
	return s, err
}
