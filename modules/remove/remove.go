// Package remove is the Ansible module zarf_package_remove.
package remove

import (
	"context"
	_ "embed"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"
	"github.com/zarf-dev/zarf/src/pkg/value"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

//go:embed VERSION
var version string

const description = `
Removes a deployed zarf package, or some of its components, with every phase that deployed it. What is absent is ok. A
removal that failed midway is finished by the next run.

Volume claims, volumes and CRDs stay, unless keep_data is false. As with zarf itself, namespaces, pull Secrets,
images, repositories and host files stay, unless the package's removal actions delete them. So does any object that
another Helm release now owns.

Check mode writes nothing and runs no action. With --diff it shows each object that would go, with secrets masked.`

const examples = `
- name: Remove a package by name
  airgap.zarf.zarf_package_remove:
    package: shop
    kubeconfig: /etc/rancher/rke2/rke2.yaml

- name: Remove one component from the deployment in another namespace
  airgap.zarf.zarf_package_remove:
    package: shop
    namespace: staging
    components: [dashboards]

- name: Remove a package that needs no cluster
  airgap.zarf.zarf_package_remove:
    package: /srv/packages/zarf-package-tools-amd64-1.0.0.tar.zst`

// Modules returns the module.
func Modules() []module.Module {
	return []module.Module{module.Define(module.Spec{
		Name: "zarf_package_remove", Version: version, Short: "Remove a zarf package, if it is deployed",
		Description: description, Examples: examples,
	}, run)}
}

// removal is one task's request, with what is known before the cluster is asked.
type removal struct {
	task    *module.Task
	params  *parameters
	result  *result
	command *zarfcli.Command
	subject receipt.Subject
	// pkg is nil if the task gives only a name.
	pkg *source.Package
	// values are those that the removal actions get.
	values value.Values
}

func run(ctx context.Context, task *module.Task, p *parameters, result *result) (err error) {
	p.Package = strings.TrimSpace(p.Package)
	r := &removal{task: task, params: p, result: result, subject: receipt.Subject{Package: p.Package}}
	if r.command, r.values, err = command(ctx, task, p); err != nil {
		return err
	}
	result.Command = r.command.String()
	var definition v1alpha1.ZarfPackage
	if !state.DeployedPackageNameRegex(p.Package) {
		if r.pkg, err = source.Open(ctx, task, p.Package, p.Options); err != nil {
			return err
		}
		definition, r.subject.Package = r.pkg.Definition, r.pkg.Definition.Metadata.Name
		if r.values, err = passDefaults(ctx, task, r.pkg, p.Values, r.command); err != nil {
			return err
		}
	}
	if _, err := (inputs.Sensitive{Values: p.SensitiveValues}).Mark(task, definition, nil, r.values, nil); err != nil {
		return err
	}
	r.subject.Namespace, result.Package.Name = p.Namespace, r.subject.Package
	if err := r.directToK3s(); err != nil {
		return err
	}
	stack := stackitem.From(ctx)
	asked := request{
		subject: r.subject, components: p.Components, force: p.Force,
		skipVersionCheck: ptr.Deref(p.SkipVersionCheck, false),
		rules:            ownership.Rules{KeepData: p.KeepData, Gives: stack.Moves.Gives},
		isPrune:          stack.ConfirmPrune != nil,
	}
	return kube.Explain(flow.Run(ctx, task, &result.Report, flow.Stages[*observed, plan]{
		Observe: r.observe, Deepen: deepen,
		Plan:   func(seen *observed) plan { return decide(seen.inventory, asked) },
		Review: func(seen *observed, decided plan) error { return r.review(stack, seen, decided) },
		Lock:   r.locker, WaitWhenIdle: true,
		OnContended: func() { stack.Summary.Contended = true },
		Report: func(_ context.Context, seen *observed, decided plan) error {
			r.report(decided)
			return r.addDiffs(seen, decided.removal.Deletions, decided)
		},
		Apply: func(lock *lease.Lock, seen *observed, decided plan) error { return r.apply(ctx, lock, seen, decided) },
	}))
}

func (r *removal) locker(seen *observed) flow.Locker {
	if seen == nil {
		return nil
	}
	main := seen.main()
	isInit := (r.pkg != nil && r.pkg.Definition.IsInitConfig()) ||
		(main.Record != nil && main.Record.Data.IsInitConfig())
	return main.Locker(r.task, r.params.Locking, isInit)
}
