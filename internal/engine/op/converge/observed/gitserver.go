package observed

import (
	"context"
	"slices"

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
