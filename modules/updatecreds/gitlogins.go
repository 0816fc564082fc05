package updatecreds

import (
	"context"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/gitea"
)

// checkGitLogins also finds the administrator's password if it is not the stored one: that of an unfinished update,
// or the release's, to which Gitea's chart resets it at each start.
func (u *update) checkGitLogins(ctx context.Context, s *observed) error {
	endpoint, hangUp, err := gitea.Connect(ctx, u.client)
	if err != nil {
		return err
	}
	defer hangUp()
	held := gitea.AdminPassword(s.release)
	// Where the release does not escape $$, its pod gets $.
	candidates := []string{s.stored.PushPassword, held, strings.ReplaceAll(held, "$$", "$"), u.given.PushPassword}
	if s.unfinished != nil {
		candidates = append(candidates, s.unfinished.Login.PushPassword)
	}
	u.task.Secrets.Add(candidates...)
	s.adminPassword, err = gitea.FirstAccepted(ctx, endpoint, s.stored.PushUsername, candidates...)
	if err != nil || s.adminPassword == "" {
		return err
	}
	pullPassword, err := gitea.FirstAccepted(ctx, endpoint, s.stored.PullUsername, s.stored.PullPassword)
	if s.adminPassword != s.stored.PushPassword {
		s.mismatches = append(s.mismatches,
			"the git server does not accept the stored password of "+s.stored.PushUsername)
	}
	if holdsOtherPassword(s.release, s.stored.PushPassword) {
		s.mismatches = append(s.mismatches,
			"the git server's Helm release holds an old password of "+s.stored.PushUsername)
	}
	if pullPassword == "" {
		s.mismatches = append(s.mismatches,
			"the git server does not accept the stored password of "+s.stored.PullUsername)
	}
	return err
}
