// Package helm rolls releases back and uninstalls them, as zarf would. zarf has a command for neither on its own.
package helm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/zarf-dev/zarf/src/config"
	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"helm.sh/helm/v4/pkg/action"
	helmkube "helm.sh/helm/v4/pkg/kube"
	"helm.sh/helm/v4/pkg/storage/driver"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// MaxRevisions is as many as zarf's upgrades keep.
const MaxRevisions = 10

// Under any other manager, a rollback would own fields on which zarf's next upgrade then conflicts.
func init() { helmkube.ManagedFieldsManager = cluster.FieldManagerName }

// Connection lends Helm the task's connection.
type Connection struct {
	Client    *kube.Client
	Namespace string
}

// ToRESTConfig implements genericclioptions.RESTClientGetter, as the next three do.
func (c Connection) ToRESTConfig() (*rest.Config, error) {
	return rest.CopyConfig(c.Client.Config), nil
}

// ToDiscoveryClient shares the client's cache.
func (c Connection) ToDiscoveryClient() (discovery.CachedDiscoveryInterface, error) {
	return c.Client.Discovery, nil
}

// ToRESTMapper shares the client's cache.
func (c Connection) ToRESTMapper() (meta.RESTMapper, error) { return c.Client.Mapper, nil }

// ToRawKubeConfigLoader gives only the namespace, which is all that Helm asks of it.
func (c Connection) ToRawKubeConfigLoader() clientcmd.ClientConfig {
	return clientcmd.NewDefaultClientConfig(api.Config{}, &clientcmd.ConfigOverrides{
		Context: api.Context{Namespace: c.Namespace},
	})
}

// Options are those of one operation.
type Options struct {
	// Timeout is zarf's default if it is zero.
	Timeout                time.Duration
	NoWait, ForceConflicts bool
}

// Rollback stores a copy of the target revision as the release's next one, and applies it.
func Rollback(ctx context.Context, client *kube.Client, target *kube.Release, options Options) error {
	return run(ctx, client, target.Namespace, func(helm *action.Configuration) error {
		rollback := action.NewRollback(helm)
		rollback.Version = target.Revision
		rollback.MaxHistory = MaxRevisions
		rollback.ForceConflicts = options.ForceConflicts && target.ServerSide
		rollback.Timeout = cmp.Or(options.Timeout, config.ZarfDefaultTimeout)
		rollback.WaitStrategy = helmkube.LegacyStrategy
		if options.NoWait {
			rollback.WaitStrategy = helmkube.HookOnlyStrategy
		}
		if err := rollback.Run(target.Name); err != nil {
			return fmt.Errorf("rolling the Helm %s back to revision %d: %w", target, target.Revision, err)
		}
		return nil
	})
}

// Uninstall deletes a release with all of its revisions, and waits until its objects are gone.
func Uninstall(ctx context.Context, client *kube.Client, release *kube.Release, timeout time.Duration) error {
	return run(ctx, client, release.Namespace, func(helm *action.Configuration) error {
		uninstall := action.NewUninstall(helm)
		uninstall.Timeout = cmp.Or(timeout, config.ZarfDefaultTimeout)
		uninstall.WaitStrategy = helmkube.LegacyStrategy
		uninstall.DeletionPropagation = "background"
		// IgnoreNotFound would also forgive a history that cannot be read.
		if _, err := uninstall.Run(release.Name); err != nil && !errors.Is(err, driver.ErrReleaseNotFound) {
			return fmt.Errorf("uninstalling the Helm %s: %w", release, err)
		}
		return nil
	})
}

// run gives up on an operation when the context ends, since Helm takes none.
// Its requests then fail, so it writes no more.
func run(ctx context.Context, client *kube.Client, namespace string, operation func(
	*action.Configuration,
) error) error {
	bound, err := client.BoundTo(ctx)
	if err != nil {
		return err
	}
	helm := action.NewConfiguration(action.ConfigurationSetLogger(slog.DiscardHandler))
	if err := helm.Init(Connection{bound, namespace}, namespace, "secret"); err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() { done <- operation(helm) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
