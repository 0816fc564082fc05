// Package stackrollback is the Ansible module zarf_stack_rollback.
package stackrollback

import (
	"context"
	_ "embed"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/revert"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

//go:embed VERSION
var version string

const description = `
Returns every package of a named stack to one of the stack's last ten runs, with no package file and no variables or
values at hand. That run's own zarf_stack task is then ok again. A stack that is there already is ok.

It first checks every package: that it has not been pruned since, that Helm still has the revisions and the registry the
images, and that the cluster accepts each change. Otherwise it fails with nothing written.

The packages, components and Helm releases that have been added since go. Volume claims, volumes and CRDs stay unless
keep_data is false. An init package stays as it is. No action of any package runs, and none is undone.

Check mode writes nothing. With --diff it shows each object that would change, with secrets masked. Every run returns a
digest of its plan, which plan_digest takes.`

const examples = `
- name: Return the platform to the release 2026.1
  airgap.zarf.zarf_stack_rollback:
    name: platform
    to_label: "2026.1"

- name: Take back what a zarf_stack task, registered as release, has done
  airgap.zarf.zarf_stack_rollback:
    name: platform
    to_number: "{{ release.zarf.run.previous }}"
  when: release.zarf.run.previous is not none`

// Modules returns the module.
func Modules() []module.Module {
	return []module.Module{module.Define(module.Spec{
		Name: "zarf_stack_rollback", Version: version, Short: "Return a stack of zarf packages to an earlier run",
		Description: description, Examples: examples,
	}, run)}
}

func run(ctx context.Context, task *module.Task, p *parameters, result *revert.Result) error {
	config, err := task.RESTConfig()
	if err != nil {
		return err
	}
	client, err := kube.New(config)
	if err != nil {
		return err
	}
	request := revert.Request{
		Name: p.Name, To: revert.Destination{Label: p.ToLabel, Number: p.ToNumber},
		Params: &p.Params, PlanDigest: p.PlanDigest,
	}
	return revert.Run(ctx, task, client, request, result)
}
