// Package remove is the Ansible module zarf_package_remove.
package remove

import (
	"context"
	_ "embed"
	"strings"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/lease"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/source"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/zarfmain"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

//go:embed VERSION
var version string

const description = `
Removes a deployed zarf package, or some of its components, with every phase that deployed it. What is absent is ok.
A removal that failed midway is finished by the next run.

As with zarf itself, namespaces, pull Secrets, images, repositories and host files stay, unless the package's removal actions delete them.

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
		Description: description, Examples: examples, Programs: zarfmain.Programs(),
	}, run)}
}

// removal is one task's request.
type removal struct {
	task    *module.Task
	params  *parameters
	result  *result
	command *zarfcli.Command
	subject receipt.Subject
	// pkg is nil if the task gives only a name.
	pkg *source.Package
}

func run(ctx context.Context, task *module.Task, p *parameters, result *result) (err error) {
	p.Package = strings.TrimSpace(p.Package)
	r := &removal{task: task, params: p, result: result, subject: receipt.Subject{Package: p.Package}}
	if r.command, err = command(ctx, task, p); err != nil {
		return err
	}
	result.Command = r.command.String()
	if !state.DeployedPackageNameRegex(p.Package) {
		if r.pkg, err = source.Open(ctx, task, p.Package, p.Options); err != nil {
			return err
		}
		r.subject.Package = r.pkg.Definition.Metadata.Name
	}
	r.subject.Namespace, result.Package.Name = p.Namespace, r.subject.Package
	return kube.Explain(r.converge(ctx))
}

func (r *removal) converge(ctx context.Context) error {
	seen, err := r.observe(ctx)
	if err != nil {
		return err
	}
	if seen.client == nil || !lease.Contended(ctx, r.task, seen.client.Typed, r.leaseName(seen)) {
		decided, err := r.decide(seen)
		if err != nil {
			return err
		}
		if r.task.CheckMode || decided.empty() {
			return r.predict(ctx, seen, decided)
		}
	}

	lock, err := r.lock(ctx, seen)
	if err != nil {
		return err
	}
	defer lock.Release()
	if seen, err = r.observe(lock.Context); err != nil {
		return err
	}
	decided, err := r.decide(seen)
	if err != nil {
		return err
	}
	return r.apply(ctx, lock, seen, decided)
}

func (r *removal) decide(seen *situation) (plan, error) {
	return decide(seen.inventory, request{components: r.params.Components, force: r.params.Force})
}

// predict is the answer of a run that writes nothing.
func (r *removal) predict(ctx context.Context, seen *situation, decided plan) error {
	r.report(decided)
	r.task.Changed = !decided.empty()
	doomed, err := r.doomed(ctx, seen, decided)
	if err != nil {
		return err
	}
	return r.addDiffs(doomed, decided.reasons)
}

func (r *removal) leaseName(seen *situation) string {
	if (r.pkg != nil && r.pkg.Definition.IsInitConfig()) || (seen.record != nil && seen.record.Data.IsInitConfig()) {
		return lease.Init
	}
	return r.subject.Name()
}

func (r *removal) lock(ctx context.Context, seen *situation) (*lease.Lock, error) {
	if seen.client == nil {
		return r.params.AcquireFile(ctx, r.task, receipt.OnHost(r.task.Env, r.subject).Path()+".lock")
	}
	return r.params.Acquire(ctx, r.task, seen.client.Typed, r.leaseName(seen))
}
