package zarfinit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/k3s"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/extension"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/kubeconfig"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// appliance is an init that selects the k3s component. It wraps the ordinary extension.Observer.
type appliance struct {
	converge.Deployment
	task      *module.Task
	component v1alpha1.ZarfComponent
	// server is the one that the package installs. It is read only when needed, since that unpacks the package.
	server *k3s.Server
	// setAside is where this run has moved the kubeconfig that k3s would overwrite.
	setAside string
}

// runOnItsCluster is converge.Run, on the cluster that the k3s component makes if the task selects that.
func runOnItsCluster(
	ctx context.Context, task *module.Task, deployment converge.Deployment, result *converge.Result,
) error {
	// converge.Run reports a selection that is wrong, and a package that is not supported.
	selected, _ := deployment.Package.Select(deployment.Params.Components)
	index := slices.IndexFunc(selected, k3s.Is)
	if index < 0 || deployment.Package.CheckSupported() != nil {
		return converge.Run(ctx, task, deployment, result)
	}
	a := &appliance{Deployment: deployment, task: task, component: selected[index]}
	if err := a.direct(ctx, slices.ContainsFunc(selected, v1alpha1.ZarfComponent.RequiresCluster)); err != nil {
		return err
	}
	deployment.Extension = a
	err := converge.Run(ctx, task, deployment, result)
	deploys := slices.ContainsFunc(result.Reasons, func(r module.Reason) bool {
		return r.Component == k3s.Component
	})
	switch {
	case err != nil || !deploys:
	case task.CheckMode:
		err = a.loadServer(ctx)
		if err == nil && a.wouldLoseKubeconfig() {
			task.Warn("k3s overwrites %s, so a real run first moves that file to %s",
				a.server.Kubeconfig, freeName(a.server.Kubeconfig))
		}
	case a.server != nil && !a.server.Exists():
		err = fmt.Errorf("k3s is installed, and %s does not exist; if its data is in another folder, "+
			"give that as --data-dir in K3S_ARGS", a.server.Authority)
	}
	return errors.Join(err, a.settleKubeconfig())
}

func (a *appliance) loadServer(ctx context.Context) error {
	if a.server != nil {
		return nil
	}
	variables, err := a.Params.SetVariables.Resolve(a.task, a.Package.Definition)
	if err != nil {
		return err
	}
	server, err := k3s.Packaged(ctx, a.Package, a.component, variables)
	if err == nil {
		a.server = &server
	}
	return err
}

func (a *appliance) direct(ctx context.Context, needsCluster bool) error {
	server, err := k3s.Installed(a.task.Env, a.component)
	if err != nil || !server.Exists() {
		// A unit that never made a cluster may be what this run is to correct.
		if err := a.loadServer(ctx); err != nil {
			return err
		}
		server = *a.server
	}
	if other := server.Direct(a.task); other != "" {
		a.task.Warn("%s", server.Instead(other))
	}
	if _, err := a.task.RESTConfig(); errors.Is(err, kubeconfig.ErrNotFound) && server.Exists() && needsCluster {
		return fmt.Errorf("this host has k3s, and neither %s nor the task's kubeconfig is of its cluster. "+
			"Set kubeconfig to one that is, "+
			"or restart the k3s service, which overwrites %[1]s. If k3s never started, "+
			"remove its component and try again", server.Kubeconfig)
	}
	return nil
}

func (a *appliance) Observe(
	ctx context.Context, cluster extension.Cluster, selected []v1alpha1.ZarfComponent,
) (extension.Rules, error) {
	rules, err := a.Extension.Observe(ctx, cluster, selected)
	if rules.Reviewer != nil {
		rules.Reviewer = applianceReview{rules.Reviewer, a}
	}
	return rules, err
}

type applianceReview struct {
	extension.Reviewer
	appliance *appliance
}

func (r applianceReview) Review(deploy []string, rendered map[string][]*kube.Release) (extension.Step, error) {
	step, err := r.Reviewer.Review(deploy, rendered)
	if err != nil || !slices.Contains(deploy, k3s.Component) {
		return step, err
	}
	return setKubeconfigAside{step, r.appliance}, nil
}

// setKubeconfigAside saves the other clusters' credentials, and leaves zarf no way to reach one of them.
type setKubeconfigAside struct {
	earlier extension.Step
	*appliance
}

// Targets implements extension.Step.
func (s setKubeconfigAside) Targets() []string {
	targets := []string{"the kubeconfig that k3s overwrites"}
	if s.earlier != nil {
		targets = append(s.earlier.Targets(), targets...)
	}
	return targets
}

func (s setKubeconfigAside) Run(ctx context.Context, client *kube.Client, initialise *zarfcli.Command) error {
	if s.earlier != nil {
		if err := s.earlier.Run(ctx, client, initialise); err != nil {
			return err
		}
	}
	if err := s.loadServer(ctx); err != nil || !s.wouldLoseKubeconfig() {
		return err
	}
	name := freeName(s.server.Kubeconfig)
	if err := os.Rename(s.server.Kubeconfig, name); err != nil {
		return fmt.Errorf("k3s would overwrite a kubeconfig that cannot be moved away: "+
			"%w; give --write-kubeconfig with another path in K3S_ARGS", err)
	}
	s.setAside = name
	return nil
}

func (a *appliance) wouldLoseKubeconfig() bool {
	config, err := clientcmd.LoadFromFile(a.server.Kubeconfig)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	for _, cluster := range config.Clusters {
		if !a.server.Is(cluster) {
			return true
		}
	}
	return len(config.AuthInfos) > 1
}

func freeName(path string) string {
	name := path + ".before-k3s"
	for number := 2; ; number++ {
		if _, err := os.Lstat(name); err != nil {
			return name
		}
		name = fmt.Sprintf("%s.before-k3s.%d", path, number)
	}
}

// settleKubeconfig moves the old file back if k3s has written none, and otherwise says where it is.
func (a *appliance) settleKubeconfig() error {
	if a.setAside == "" {
		return nil
	}
	if _, err := os.Lstat(a.server.Kubeconfig); errors.Is(err, fs.ErrNotExist) {
		return os.Rename(a.setAside, a.server.Kubeconfig)
	}
	a.task.Warn("k3s has written %s; the file that was there is now %s", a.server.Kubeconfig, a.setAside)
	return nil
}
