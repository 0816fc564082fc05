package converge

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/packager/filters"
	"github.com/zarf-dev/zarf/src/pkg/pki"
	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/source"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/zarfcli"
)

var errNotInitialised = errors.New("zarf has not been initialised on this cluster: it has no Secret zarf/zarf-state. " +
	"Run zarf_init first, or set connected: true if the cluster can pull the package's images itself")

// preflight finds, without writing, whatever would make the planned deploy fail halfway.
func (r *run) preflight(ctx context.Context, a *assessment) error {
	r.result.Reasons = a.plan.reasons
	if len(a.plan.deploy) == 0 {
		a.ready = true
		return nil
	}
	deploying := a.deploying()
	if err := errors.Join(r.checkPending(a), checkActionValues(deploying, r.values), r.checkCluster(ctx, a, deploying)); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return r.Package.Check(ctx, source.Use{Components: deploying, Connected: r.connected()}) })
	group.Go(func() (err error) { a.forecast, err = r.foresee(ctx, a); return err })
	if err := group.Wait(); err != nil {
		return err
	}
	a.ready = true
	return nil
}

// deploying lists the definitions of the components that zarf will run.
func (a *assessment) deploying() []v1alpha1.ZarfComponent {
	var components []v1alpha1.ZarfComponent
	for _, name := range a.plan.deploy {
		components = append(components, a.Find(name).ZarfComponent)
	}
	return components
}

func (a *assessment) pending() []*kube.Release {
	var pending []*kube.Release
	for _, name := range a.plan.deploy {
		for _, release := range a.Find(name).stored() {
			listed := func(other *kube.Release) bool { return other.String() == release.String() }
			if release.Pending() && !slices.ContainsFunc(pending, listed) {
				pending = append(pending, release)
			}
		}
	}
	return pending
}

func (r *run) checkPending(a *assessment) error {
	var problems []error
	for _, release := range a.pending() {
		if !r.Params.RecoverPending {
			problems = append(problems, fmt.Errorf("the Helm %s is %s (revision %d): a run was killed midway, or another Helm or zarf is working on it. "+
				"If none is, set recover_pending: true, which marks it failed and upgrades it without uninstalling anything",
				release, release.Status, release.Revision))
		}
	}
	return errors.Join(problems...)
}

func (r *run) checkCluster(ctx context.Context, a *assessment, deploying []v1alpha1.ZarfComponent) error {
	if a.Client == nil || !slices.ContainsFunc(deploying, v1alpha1.ZarfComponent.RequiresCluster) {
		return r.Package.CheckNodes(deploying, nil)
	}
	if err := r.checkState(ctx, a, deploying); err != nil {
		// In check mode, an earlier task that would have put this right has not run.
		if !r.task.CheckMode {
			return err
		}
		r.task.Warn("unless an earlier task sees to it, this task will fail: %v", err)
	}
	var architectures []string
	if slices.ContainsFunc(deploying, func(c v1alpha1.ZarfComponent) bool { return len(c.GetImages()) > 0 }) {
		nodes, err := a.Client.Typed.CoreV1().Nodes().List(ctx, metav1.ListOptions{ResourceVersion: "0"})
		if err != nil && !kube.Denied(err) {
			return fmt.Errorf("listing the nodes: %w", err)
		}
		for i := 0; err == nil && i < len(nodes.Items); i++ {
			architectures = append(architectures, nodes.Items[i].Status.NodeInfo.Architecture)
		}
	}
	return r.Package.CheckNodes(deploying, architectures)
}

func (r *run) checkState(ctx context.Context, a *assessment, deploying []v1alpha1.ZarfComponent) error {
	if a.State != nil && a.State.AgentIsConfigured() {
		if err := pki.CheckForExpiredCert(ctx, a.State.AgentTLS); err != nil {
			return errors.New("the zarf agent's certificate has expired or cannot be read; renew it with zarf_update_creds and service: agent")
		}
	}
	switch {
	case r.connected():
		return nil
	case a.Next == nil:
		return errNotInitialised
	}
	for _, component := range deploying {
		if len(component.Repos) > 0 && !a.Next.GitServer.IsConfigured() {
			return fmt.Errorf("component %s holds git repositories, and zarf has no git server on this cluster; "+
				"run zarf_init with the git-server component, or with git_url", component.Name)
		}
		if len(component.GetImages()) > 0 && !a.Next.RegistryInfo.IsConfigured() {
			return fmt.Errorf("component %s holds images, and zarf has no registry on this cluster; "+
				"run zarf_init with the registry's components, or with registry_url", component.Name)
		}
	}
	return nil
}

// narrow has zarf run the planned components and no other.
func (r *run) narrow(p plan) error {
	r.Command.Components = p.deploy
	available, err := r.Package.Filter(filters.Empty())
	if err != nil {
		return err
	}
	var request []string
	for _, component := range available {
		if slices.Contains(p.deploy, component.Name) {
			request = append(request, component.Name)
		} else {
			request = append(request, "-"+component.Name)
		}
		if setsSecrets(r.Package.Definition, component) {
			r.Command.Secretive = append(r.Command.Secretive, component.Name)
		}
	}
	chosen, err := r.Package.Select(request)
	if err != nil || !slices.Equal(componentNames(chosen), p.deploy) {
		return fmt.Errorf("internal error: zarf would run %v, not the planned %v: %w", componentNames(chosen), p.deploy, err)
	}
	r.Command.PassFlag("components", zarfcli.Components(request).String())
	return nil
}
