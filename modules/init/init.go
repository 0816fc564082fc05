// Package zarfinit is the Ansible module zarf_init.
package zarfinit

import (
	"context"
	_ "embed"
	"errors"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

//go:embed VERSION
var version string

const description = `
Initialises a cluster for zarf with the selected components of an init package, unless they are converged. A cluster
that the zarf command line initialised is adopted without a deploy when it matches.

An init may be split into phases, a task each, with other packages between them. Every phase stays in zarf's record,
and a repeat of them all changes nothing. Once the permanent registry exists, the injector and the seed count as
converged.

The task also repairs zarf's registry and agent, by the smallest step, and renews the agent's certificate in its last
30 days.

Settings and credentials that a task leaves out keep what the cluster has. To change a stored credential, use
zarf_update_creds.

Check mode writes nothing and runs no action. With --diff it shows each object that would change, with secrets masked.`

const examples = `
- name: Initialise the cluster, with a git server
  airgap.zarf.zarf_init:
    init_package: /srv/packages/zarf-init-amd64-v0.84.0.tar.zst
    kubeconfig: /etc/rancher/rke2/rke2.yaml
    components: [git-server]

- name: Start with the seed registry alone, on a cluster with no storage yet
  airgap.zarf.zarf_init:
    init_package: /srv/packages/zarf-init-slim-amd64-v0.84.0.tar.zst
    components: [zarf-injector, zarf-seed-registry]

- name: Use an external registry
  airgap.zarf.zarf_init:
    init_package: /srv/packages
    registry_url: registry.example.com/zarf
    registry_push_username: pusher
    registry_push_password: "{{ vault_registry_password }}"`

// Modules returns the module.
func Modules() []module.Module {
	return []module.Module{module.Define(module.Spec{
		Name: "zarf_init", Version: version, Short: "Initialise a cluster for zarf, in one step or in phases",
		Description: description, Examples: examples,
	}, run)}
}

func run(ctx context.Context, task *module.Task, p *parameters, result *converge.Result) error {
	if p.InitPackage == "" && task.Common.Directory == "" {
		return errors.New("set init_package, or a directory that holds the init package")
	}
	initialise, err := command(task, p)
	if err != nil {
		return err
	}
	result.Command = initialise.String()
	certificate, err := p.Read(task)
	if err != nil {
		return err
	}
	p.Spool, p.RequestRetries = !task.CheckMode, p.Retries
	pkg, err := source.OpenInit(ctx, task, p.InitPackage, p.Options)
	if err != nil {
		return err
	}
	p.Show(initialise, pkg.Ref)
	asked := &request{task: task, given: p, pkg: pkg, certificate: certificate}
	err = runOnItsCluster(ctx, task, converge.Deployment{
		Params: &p.Params, Package: pkg, Command: initialise,
		Extension:  asked,
		PlanDigest: p.PlanDigest, Settings: []any{p.settings(), certificate},
	}, result)
	// zarf pushes an init's images itself, and passes on only the registry's words.
	if err != nil && strings.Contains(err.Error(), zarfcli.ImagesFailure) {
		return errors.Join(artifact.ExplainFull(err, asked.hasOwnRegistry), err)
	}
	return err
}
