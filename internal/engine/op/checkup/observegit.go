package checkup

import (
	"context"
	"slices"

	"github.com/zarf-dev/zarf/src/pkg/cluster"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/gitea"
)

func (o *observer) observeGit(ctx context.Context) {
	if o.state == nil || !o.state.GitServer.IsConfigured() {
		return
	}
	git, info := &o.facts.Git, o.state.GitServer
	git.Address, git.External = info.Address, !info.IsInternal()
	someRepo := ""
	for _, component := range o.airGappedComponents() {
		if len(component.Repos) > 0 {
			someRepo = component.Repos[0]
			git.Users = append(git.Users, component.owner)
		}
	}
	git.Users = slices.Compact(git.Users)
	ctx, cancel := context.WithTimeout(ctx, probeTime)
	defer cancel()
	logins := [2]login{{info.PushUsername, info.PushPassword}, {info.PullUsername, info.PullPassword}}
	if git.External {
		o.probeExternalGit(ctx, logins, someRepo)
		return
	}

	git.Server = o.readServer(ctx, "the git server", gitName, cluster.ZarfGitServerName)
	git.Recorded = o.hasDeployed("git-server")
	switch {
	case git.Service.Missing && !git.isExpected():
		o.limit("zarf's state names a git server of its own, which no init has deployed.")
	case git.Service.Found == nil, len(git.serving()) == 0:
		o.limit("No pod of the git server is known to be ready, so its logins were not checked.")
	default:
		o.probeOwnGit(ctx, logins)
	}
}

func (o *observer) probeOwnGit(ctx context.Context, logins [2]login) {
	endpoint, hangUp, connectErr := gitea.Connect(ctx, o.client)
	if connectErr == nil {
		defer hangUp()
	}
	o.facts.Git.Probe = o.tryLogins("the git server", logins, func(tried login) (bool, error) {
		if connectErr != nil {
			return false, connectErr
		}
		accepted, err := gitea.FirstAccepted(ctx, endpoint, tried.username, tried.password)
		return accepted != "", err
	})
}

func (o *observer) probeExternalGit(ctx context.Context, logins [2]login, repo string) {
	if repo == "" {
		o.limit("The git server is external, and no deployed package has a repository on which to try its logins.")
		return
	}
	checker := artifact.NewChecker(o.task, artifact.Target{
		Cluster: o.client.Zarf, Git: o.state.GitServer, Options: o.Remote,
	})
	defer checker.Close()
	o.facts.Git.Probe = o.tryLogins("the git server", logins, func(tried login) (bool, error) {
		return checker.TryGitLogin(ctx, tried.username, tried.password, repo)
	})
}
