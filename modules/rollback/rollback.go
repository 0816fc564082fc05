// Package rollback is the Ansible module zarf_package_rollback.
package rollback

import (
	"cmp"
	"context"
	_ "embed"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/rollingback"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

//go:embed VERSION
var version string

const description = `
Returns a package to one of its last ten deploys, with no package file and no variables or values at hand. Its Helm
releases, its images' tags and zarf's record go back, so that the earlier deploy's task is ok again. A package that is
there already is ok.

It first checks that Helm still has the revisions and the registry the images, and otherwise fails with nothing
written. Volume claims, volumes and CRDs stay unless keep_data is false. So do the releases that a later build added.
No action of the package runs, and none is undone.

Check mode writes nothing. With --diff it shows each object that would change, with secrets masked.`

const examples = `
- name: Return to the last deploy of version 1.3.0
  airgap.zarf.zarf_package_rollback:
    package: shop
    to_version: "1.3.0"

- name: Return the copy in staging to one build
  airgap.zarf.zarf_package_rollback:
    package: shop
    namespace: staging
    to_identity: 9c1185a5c5e9`

// Modules returns the module.
func Modules() []module.Module {
	return []module.Module{module.Define(module.Spec{
		Name: "zarf_package_rollback", Version: version, Short: "Return a zarf package to an earlier deploy",
		Description: description, Examples: examples,
	}, run)}
}

// rollback is one run of the module.
type rollback struct {
	task   *module.Task
	result *result
}

func run(ctx context.Context, task *module.Task, p *parameters, out *result) error {
	out.Package.Name, out.ChangedSignal = p.Package, module.SignalComplete
	config, err := task.RESTConfig()
	if err != nil {
		return err
	}
	client, err := kube.New(config)
	if err != nil {
		return err
	}
	subject := receipt.Subject{Package: p.Package, Namespace: p.Namespace}
	operation := &rollingback.Operation{
		Task: task, Params: &p.Params, Store: store.Store{Client: client, Subject: subject, Env: task.Env},
		Describe: (&rollback{task, out}).describe,
		Choose: func(past *history.History, now store.Contents) (rollingback.Target, error) {
			entry, err := target(p, past, now)
			return rollingback.Target{Entry: entry}, err
		},
	}
	err = operation.Run(ctx, &out.Report)
	for i, release := range out.Package.Releases {
		name := kube.ReleaseName{Namespace: release.Namespace, Name: release.Name}
		out.Package.Releases[i].Revision = cmp.Or(operation.Revisions[name.Key()], release.Revision)
	}
	return err
}
