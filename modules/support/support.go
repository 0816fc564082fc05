// Package support is the module zarf_support_bundle, which packs what an expert needs to judge a cluster from afar.
package support

import (
	"context"
	_ "embed"
	"fmt"
	"strings"
	"time"

	"github.com/zarf-ansible/zarf-ansible/internal/base/atomicfile"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/checkup"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/modules/support/internal/archive"
	"github.com/zarf-ansible/zarf-ansible/modules/support/internal/collect"
	"github.com/zarf-ansible/zarf-ansible/modules/support/internal/learn"
	"github.com/zarf-ansible/zarf-ansible/modules/support/internal/mask"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

var (
	//go:embed VERSION
	version string
	//go:embed examples.yml
	examples string
)

const description = `Writes one .tar.gz for an expert who cannot reach the cluster: the check-up's findings, versions,
zarf's records, the histories, the state of unhealthy workloads and of zarf's own, events, and the ends of logs. It is
plain text with an index, so that someone can read it before it leaves the site.

It holds no Secret's data. The values of all Secrets are masked wherever they were printed, and where a namespace's
Secrets cannot be read, its logs and messages are left out.

It changes nothing in the cluster, and works on a broken one: what it cannot read, it lists, with a warning.

The task is ok if the bundle at dest already says the same, and otherwise replaces it in one step, with mode 0600. It
replaces no other file. Check mode reads the cluster too, and writes nothing.`

// Modules returns zarf_support_bundle.
func Modules() []module.Module {
	return []module.Module{module.Define(module.Spec{
		Name: "zarf_support_bundle", Version: version,
		Short:       "Pack a cluster's state, events and logs for an expert, without its secrets",
		Description: description, Examples: examples,
	}, converge)}
}

// run is one run of the module.
type run struct {
	task   *module.Task
	result *result
	bundle collect.Bundle
	// draft is set while the lock is held.
	draft *atomicfile.File
}

func converge(ctx context.Context, task *module.Task, p *parameters, out *result) error {
	out.Path = pathOf(p.Dest)
	// A bad dest is refused before the cluster is read, which may take minutes.
	if _, err := inspect(out.Path); err != nil {
		return err
	}
	bundle, err := read(ctx, task, p)
	if err != nil {
		return err
	}
	out.Unread, out.Findings = bundle.Unread, bundle.Findings
	for _, file := range bundle.Files {
		out.Files = append(out.Files, file.Name)
	}
	if len(bundle.Unread) > 0 {
		task.Warn("the bundle is not complete, and zarf.unread lists all that it lacks. %s", bundle.Unread[0])
	}
	r := &run{task: task, result: out, bundle: bundle}
	return flow.Run(ctx, task, &out.Report, flow.Stages[observed, plan]{
		Observe: r.observe,
		Plan:    decide,
		Lock:    func(observed) flow.Locker { return flow.OnHost(r.lock) },
		Report:  r.report,
		Apply:   r.apply,
	})
}

func read(ctx context.Context, task *module.Task, p *parameters) (collect.Bundle, error) {
	// The bundle's masker is told all that the task's is, which starts with the kubeconfig's credentials.
	learner, tell := learn.Learner{Masker: mask.New()}, task.Secrets.OnAdd
	task.Secrets.OnAdd = func(secret string) {
		learner.Value("", secret)
		if tell != nil {
			tell(secret)
		}
	}
	config, err := task.RESTConfig()
	if err != nil {
		return collect.Bundle{}, err
	}
	client, err := kube.New(config)
	if err != nil {
		return collect.Bundle{}, err
	}
	remote := source.Options{PlainHTTP: p.PlainHTTP, InsecureSkipTLSVerify: p.InsecureSkipTLSVerify, CAFile: p.CAFile}
	bundle := collect.Collect(ctx, collect.Options{
		Client: client, Learner: learner, Progress: task.Progress, ModuleVersion: strings.TrimSpace(version),
		Namespaces: p.Namespaces, LogLines: p.LogLines, Timeout: p.Timeout,
		CheckUp: func(ctx context.Context) checkup.Findings {
			return checkup.Run(ctx, task, client, checkup.Options{Remote: remote})
		},
	})
	// A run that was interrupted has read only a part, which must not replace a whole bundle.
	return bundle, context.Cause(ctx)
}

func (r *run) observe(context.Context) (observed, error) {
	found, err := inspect(r.result.Path)
	return observed{r.result.Path, found, archive.SumsOf(r.bundle.Files), r.bundle.Reached}, err
}

func (r *run) lock(ctx context.Context) (_ *lease.Lock, err error) {
	r.draft, err = lockDraft(ctx, r.result.Path)
	if err != nil {
		return nil, cannotWrite(r.result.Path, err)
	}
	return lease.Held(ctx, func() {
		if err := r.draft.Close(); err != nil {
			r.task.Warn("cannot remove the draft, which the next run will take over: %v", err)
		}
	}), nil
}

func (r *run) report(_ context.Context, seen observed, decided plan) error {
	if decided.Changes() {
		r.describe("would write", seen)
	} else {
		r.task.Msg = seen.path + " is current"
	}
	return nil
}

func (r *run) apply(_ *lease.Lock, seen observed, decided plan) error {
	content, err := archive.Pack(r.bundle.Files, time.Now())
	if err != nil {
		return err
	}
	if err := commit(r.draft, content, seen.path, decided.keepAs); err != nil {
		return cannotWrite(seen.path, err)
	}
	r.describe("wrote", seen)
	return nil
}

func (r *run) describe(verb string, seen observed) {
	r.task.Msg = fmt.Sprintf("%s %d files to %s; read its index.txt first", verb, len(r.bundle.Files), seen.path)
	r.task.AddDiff(module.Diff{
		BeforeHeader: seen.path, AfterHeader: seen.path, Before: listing(seen.found.sums), After: listing(seen.wanted),
	})
}
