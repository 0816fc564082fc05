// Package deploy is the Ansible module zarf_package_deploy.
package deploy

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

//go:embed VERSION
var version string

const description = `
Deploys the selected components of a zarf package, unless they are converged: deployed from this very package with these
variables and values, with every object, image, git ref, pull Secret and host file as the deploy left it.

Only the components that need it are deployed, with those that zarf requires and those whose actions feed them.
A package that the zarf command line deployed is adopted without a deploy when it can be shown to match.

Check mode writes nothing and runs no action. With --diff it shows each object that would change, with secrets masked.`

const examples = `
- name: Deploy a package, and do nothing when it is there
  airgap.zarf.zarf_package_deploy:
    package: /srv/packages/zarf-package-shop-amd64-1.4.0.tar.zst
    kubeconfig: /etc/rancher/rke2/rke2.yaml
    components: [dashboards]
    set_variables:
      DOMAIN: shop.example.com
    set_values:
      web:
        replicas: 3

- name: Deploy a signed package from a registry
  airgap.zarf.zarf_package_deploy:
    package: oci://registry.example.com/packages/shop:1.4.0
    public_key: /etc/zarf/cosign.pub
    verify: always

- name: Repair hand edits, but leave the number of replicas alone
  airgap.zarf.zarf_package_deploy:
    package: /srv/packages/zarf-package-shop-amd64-1.4.0.tar.zst
    force_conflicts: true
    ignore_drift:
      - kind: Deployment
        name: web
        paths: [/spec/replicas]`

// Modules returns the module.
func Modules() []module.Module {
	return []module.Module{module.Define(module.Spec{
		Name: "zarf_package_deploy", Version: version, Short: "Deploy a zarf package, if the cluster differs from it",
		Description: description, Examples: examples,
	}, run)}
}

func run(ctx context.Context, task *module.Task, p *parameters, result *converge.Result) error {
	deploy, err := command(task, p)
	if err != nil {
		return err
	}
	result.Command = deploy.String()
	p.Spool, p.RequestRetries = !task.CheckMode, p.Retries
	pkg, err := source.Open(ctx, task, p.Package, p.Options)
	if err != nil {
		return err
	}
	if pkg.Definition.IsInitConfig() {
		return fmt.Errorf("%s is an init package; deploy it with zarf_init", pkg.Definition.Metadata.Name)
	}
	return converge.Run(ctx, task, converge.Deployment{
		Params: &p.Params, Package: pkg, Command: deploy, Namespace: p.Namespace,
		Connected: p.Connected != nil && *p.Connected,
		Prune:     p.Prune, RollbackOnFailure: p.RollbackOnFailure, PlanDigest: p.PlanDigest,
	}, result)
}
