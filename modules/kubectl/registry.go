package kubectl

import (
	"context"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/zarf-ansible/zarf-ansible/internal/base/leasewatch"
	"github.com/zarf-ansible/zarf-ansible/internal/base/stall"
	"github.com/zarf-ansible/zarf-ansible/shared/maintenance"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// briefLook is for a cluster that may be why kubectl failed.
const briefLook = 2 * time.Second

// usesTasksCluster is false for a command that needs no cluster, chooses its own way there, or is
// asked to change nothing.
func (p plan) usesTasksCluster() bool {
	command, _, _ := strings.Cut(p.verb, " ")
	return !slices.Contains([]string{"completion", "config", "help", "kustomize", "options", "plugin"}, command) &&
		!slices.ContainsFunc(
			[]string{"help", "client", "local", "kubeconfig", "server", "cluster", "user", "token", "as"}, p.isSet) &&
		(!p.isSet("dry-run") || p.flags("dry-run") == "none")
}

// recoverRegistry finishes for a registry prune that was killed.
// It leaves a running one alone, and does not wait for it.
func recoverRegistry(ctx context.Context, task *module.Task, kubectlFailed bool) (recovered bool) {
	config, err := task.RESTConfig()
	if err != nil {
		return false
	}
	config = rest.CopyConfig(config)
	config.WarningHandler = rest.NoWarnings{}
	client, err := kubernetes.NewForConfig(config)
	if err != nil {
		return false
	}
	lookTime := stall.Limit
	if kubectlFailed {
		lookTime = briefLook
	}
	isReadOnly := func() bool {
		ctx, stop := context.WithTimeout(ctx, lookTime)
		defer stop()
		mark, err := maintenance.Find(ctx, client)
		return err == nil && mark.ReadOnly
	}
	if !isReadOnly() {
		return false
	}
	var watch leasewatch.Watch
	err = wait.PollUntilContextTimeout(ctx, leasewatch.Interval,
		2*leasewatch.Term, true, func(ctx context.Context) (bool, error) {
			if task.CheckMode {
				return true, nil
			}
			holder, err := watch.Holder(ctx, client.CoordinationV1().Leases(maintenance.Namespace), maintenance.Prune)
			return holder == "" || watch.Renewed, err
		})
	if err != nil {
		task.Warn("zarf's registry is read-only, "+
			"and this task cannot tell whether its zarf_registry_prune is still running: %v", err)
	}
	return err == nil && !watch.Renewed && isReadOnly() && maintenance.Recover(ctx, task, client)
}
