package observed

import (
	"context"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
)

// gitServerMissing says that the package has repositories for zarf's own git server, which the
// state names and the cluster lacks.
// An init may be about to deploy it. If its Service cannot be read, it may well be there.
func (o *Observer) gitServerMissing(ctx context.Context, s *Snapshot) bool {
	hasRepos := func(component desired.Component) bool { return len(component.Repos) > 0 }
	if s.State == nil || !s.State.GitServer.IsInternal() || o.Desired.IsInit() ||
		!slices.ContainsFunc(o.Desired.Components, hasRepos) {
		return false
	}
	exists, err := o.Client.Zarf.InternalGitServerExists(ctx)
	return err == nil && !exists
}

// Repos is how the git server's copies differ from a component's repositories, or why it could not be asked.
type Repos struct {
	Findings []artifact.Finding
	Err      error
}

// observeRepos is for the components that deploy: zarf pushes their repositories, whatever the reason for the deploy.
func (o *Observer) observeRepos(
	ctx context.Context, checker *artifact.Checker, s *Snapshot, deploying []desired.Component,
) map[string]Repos {
	if s.GitServerMissing || !s.State.GitServer.IsConfigured() {
		return nil
	}
	all := map[string]Repos{}
	for _, component := range deploying {
		if len(component.Repos) == 0 || s.Rules.Components[component.Name].SkippedByZarf {
			continue
		}
		if live := s.Components[component.Name].Live; live != nil && live.Unreachable == nil {
			all[component.Name] = Repos{Findings: live.Artifacts}
			continue
		}
		findings, err := checker.Repos(ctx, o.Package, component.ZarfComponent)
		all[component.Name] = Repos{findings, err}
	}
	return all
}
