package updatecreds

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/gitea"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

const loginTime = time.Minute

// checkGitLogins also finds the administrator's password if it is not the stored one: that of an unfinished update,
// or the release's, to which Gitea's chart resets it at each start.
func (u *update) checkGitLogins(ctx context.Context, s *observed) error {
	tunnel, err := u.client.Zarf.NewTunnel(state.ZarfNamespaceName,
		cluster.SvcResource, cluster.ZarfGitServerName, "", 0, cluster.ZarfGitServerPort)
	if err != nil {
		return err
	}
	defer tunnel.Close()
	if err := kube.Forward(ctx, tunnel); err != nil {
		return fmt.Errorf("cannot reach zarf's git server; "+
			"check that its pod is running, and that this user may port-forward: %w", err)
	}
	endpoint := tunnel.HTTPEndpoints()[0]
	held := gitea.AdminPassword(s.release)
	// Where the release does not escape $$, its pod gets $.
	candidates := []string{s.stored.PushPassword, held, strings.ReplaceAll(held, "$$", "$"), u.given.PushPassword}
	if s.unfinished != nil {
		candidates = append(candidates, s.unfinished.Login.PushPassword)
	}
	u.task.Secrets.Add(candidates...)
	if s.adminPassword, err = firstAccepted(ctx, endpoint, s.stored.PushUsername, candidates...); err != nil ||
		s.adminPassword == "" {
		return err
	}
	pullPassword, err := firstAccepted(ctx, endpoint, s.stored.PullUsername, s.stored.PullPassword)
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

// firstAccepted returns nothing if the server refuses them all.
func firstAccepted(ctx context.Context, endpoint, user string, passwords ...string) (string, error) {
	client := &http.Client{Timeout: loginTime}
	tried := map[string]bool{"": true}
	for _, password := range passwords {
		if tried[password] {
			continue
		}
		tried[password] = true
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, endpoint+"/api/v1/user", nil)
		if err != nil {
			return "", err
		}
		request.SetBasicAuth(user, password)
		response, err := client.Do(request)
		if err == nil {
			err = response.Body.Close()
		}
		switch {
		case err != nil:
			// Not wrapped: this is no failure of the Kubernetes API's.
			return "", errors.New("zarf's git server does not answer; check that its pod is ready: " + err.Error())
		case response.StatusCode == http.StatusOK:
			return password, nil
		case response.StatusCode != http.StatusUnauthorized:
			return "", fmt.Errorf("zarf's git server answers the login of %s with %s; check its pod's log",
				user, response.Status)
		}
	}
	return "", nil
}
