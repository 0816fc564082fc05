// Package gitea holds what an init and an update of credentials both need to know of zarf's own git server.
package gitea

import (
	"cmp"
	"context"
	"fmt"

	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/state"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// ReleaseName is the name that zarf's own git-server component gives the server's Helm release.
const ReleaseName = "zarf-gitea"

// LastRelease reads the server's release, or returns nil if it is not deployed. zarf's state cannot tell: up to v0.75.0
// it names the server in every cluster, and it goes on naming one that was removed.
func LastRelease(ctx context.Context, client *kube.Client) (*kube.Release, error) {
	release, err := client.LastRelease(ctx, kube.ZarfsRelease(ReleaseName))
	if release != nil || err != nil {
		return release, err
	}
	// Another init package may name the release otherwise, but not the Service.
	service, err := client.Typed.CoreV1().Services(state.ZarfNamespaceName).
		Get(ctx, cluster.ZarfGitServerName, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("reading the git server's Service: %w", err)
	}
	name := cmp.Or(service.Annotations[kube.ReleaseNameAnnotation], ReleaseName)
	return client.LastRelease(ctx, kube.ZarfsRelease(name))
}
