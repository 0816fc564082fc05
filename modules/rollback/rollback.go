// Package rollback is the Ansible module zarf_package_rollback.
package rollback

import (
	"context"
	_ "embed"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/zarfstate"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/restore"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/imagelist"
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
	params *parameters
	result *result
	store  store.Store
}

// observed is the package with its history.
// If the history has no deploy to return to, unknown says why and the rest is not read.
type observed struct {
	restore.Observed
	past    *history.History
	entry   *history.Entry
	unknown error
	request restore.Request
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
	r := &rollback{task, p, out, store.Store{
		Client: client, Subject: receipt.Subject{Package: p.Package, Namespace: p.Namespace}, Env: task.Env,
	}}
	return kube.Explain(flow.Run(ctx, task, &out.Report, flow.Stages[*observed, *restore.Plan]{
		Observe: r.observe, Plan: decide, Report: r.report, Apply: r.apply,
		Review: func(seen *observed, plan *restore.Plan) error { return r.checkZarfFirst(ctx, seen, plan) },
		Lock:   func(*observed) flow.Locker { return r.store.Locker(task, p.Locking, false) }, WaitWhenIdle: true,
	}))
}

func decide(seen *observed) *restore.Plan {
	if seen.unknown != nil {
		return &restore.Plan{Verdict: flow.Verdict{Refusal: seen.unknown}}
	}
	p := restore.For(seen.request, &seen.Observed)
	subject := seen.request.Subject
	closing := flow.Step{
		Kind: flow.CloseHistory, Targets: append(history.Secrets(subject), flow.ZarfSecrets(subject.Name())...),
	}
	switch {
	case p.Changes():
		noting := flow.Step{Kind: flow.NoteImages, Targets: imagelist.Secrets(subject)}
		opening := flow.Step{Kind: flow.OpenHistory, Targets: history.Secrets(subject), CleanUp: flow.Sequence{closing}}
		confirming := flow.Step{Kind: flow.ConfirmImages, Targets: noting.Targets}
		p.Steps = slices.Concat(flow.Sequence{noting, opening}, p.Steps, flow.Sequence{confirming})
	case seen.Receipts.HasOpenEntry():
		p.Steps = flow.Sequence{closing}
		p.Bookkeeping = true
	}
	return p
}

func (r *rollback) observe(ctx context.Context) (seen *observed, err error) {
	seen, client, p := &observed{}, r.store.Client, r.params
	if seen.State, err = zarfstate.Load(ctx, client.Zarf, r.task.Secrets); err != nil {
		return nil, err
	}
	if seen.Contents, err = r.store.Load(ctx, nil); err != nil {
		return nil, err
	}
	if seen.past, err = history.Load(ctx, client, r.store.Subject); err != nil {
		return nil, err
	}
	registry := r.registry(seen)
	if registry != nil {
		defer registry.Close()
	}
	if err := restore.CatchUp(ctx, client, registry, seen.past, seen.Contents); err != nil {
		return nil, err
	}
	if seen.entry, seen.unknown = target(p, seen.past, seen.Contents); seen.unknown != nil {
		return seen, nil // The plan refuses it.
	}
	// It may be the oldest, which this run's own entry would push out.
	seen.past.Spare(seen.entry)
	seen.request = restore.Request{
		Subject: r.store.Subject, Point: seen.entry.Point, Timeout: p.Timeout,
		IgnoreDrift: p.IgnoreDrift, KeepData: p.KeepData,
		ForceConflicts: p.ForceConflicts, TakeOwnership: p.TakeOwnership, RecoverPending: p.RecoverPending,
	}
	return seen, restore.Observe(ctx, client, registry, seen.request, &seen.Observed)
}

// registry is nil on a cluster that has none.
func (r *rollback) registry(seen *observed) *artifact.Checker {
	if seen.State == nil || !seen.State.RegistryInfo.IsConfigured() {
		return nil
	}
	options := source.Options{
		PlainHTTP: r.params.PlainHTTP, InsecureSkipTLSVerify: r.params.InsecureSkipTLSVerify, CAFile: r.params.CAFile,
	}
	return artifact.NewChecker(r.task, artifact.Target{
		Cluster: r.store.Client.Zarf, Registry: seen.State.RegistryInfo, Options: options,
	})
}
