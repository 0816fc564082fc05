package gitea

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

const loginTime = time.Minute

// Connect forwards a port to the server, until hangUp.
func Connect(ctx context.Context, client *kube.Client) (endpoint string, hangUp func(), _ error) {
	tunnel, err := client.Zarf.NewTunnel(state.ZarfNamespaceName,
		cluster.SvcResource, cluster.ZarfGitServerName, "", 0, cluster.ZarfGitServerPort)
	if err != nil {
		return "", nil, err
	}
	if err := kube.Forward(ctx, tunnel); err != nil {
		tunnel.Close()
		return "", nil, fmt.Errorf("cannot reach zarf's git server; "+
			"check that its pod is running, and that this user may port-forward: %w", err)
	}
	return tunnel.HTTPEndpoints()[0], tunnel.Close, nil
}

// FirstAccepted tries a user's passwords in turn. It returns nothing if the server refuses them all.
func FirstAccepted(ctx context.Context, endpoint, user string, passwords ...string) (string, error) {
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
