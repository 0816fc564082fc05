// Package mirror is the module zarf_package_mirror_resources, which keeps a package's images and git repositories
// in a registry and a git server.
package mirror

import (
	"context"
	_ "embed"
	"errors"
	"slices"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/base/phrase"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

var (
	//go:embed VERSION
	version string
	//go:embed examples.yml
	examples string
)

const description = `Pushes a package's images to a registry and its git repositories to a git server, and deploys
nothing.

It compares image digests and git refs with the target first, and is ok when they are all there. A branch that is
ahead of the package's is in order. What a push cannot repair, such as a branch that has diverged, is a warning.
If such a branch would fail the push of other refs, the task is refused before any write.

With registry_url and git_url it needs no cluster. Without them, the servers and their logins come from the cluster's
zarf state.`

// Modules returns zarf_package_mirror_resources.
func Modules() []module.Module {
	return []module.Module{module.Define(module.Spec{
		Name:        "zarf_package_mirror_resources",
		Version:     version,
		Short:       "Push a zarf package's images and git repositories, unless they are there",
		Description: description,
		Examples:    examples,
	}, converge)}
}

// run is one run of the module.
type run struct {
	task    *module.Task
	params  *parameters
	result  *result
	command *zarfcli.Command

	pkg        *source.Package
	components []v1alpha1.ZarfComponent
	target     artifact.Target
	// fromState says which of the target's servers zarf's state gave.
	fromState kinds
}

func converge(ctx context.Context, task *module.Task, params *parameters, out *result) error {
	r := &run{task: task, params: params, result: out, command: newCommand()}
	if err := r.open(ctx); err != nil {
		return err
	}
	var needed kinds
	for _, component := range r.components {
		needed = needed.or(r.holds(component))
	}
	if needed == (kinds{}) {
		task.Msg = "the selected components hold nothing to mirror"
		return nil
	}
	steps := flow.Stages[[]observation, plan]{
		Observe: r.observe,
		Plan:    func(seen []observation) plan { return decide(seen, params.Force) },
		Lock:    r.locker,
		Report:  r.report,
		Apply:   r.apply,
	}
	if err := r.findTarget(ctx, needed); errors.Is(err, errNoState) && task.CheckMode {
		// An earlier task of the play that is being checked may initialise the cluster.
		task.Warn("%v yet; a real run needs zarf_init first", errNoState)
		steps.Observe, out.ChangedSignal = r.observeNoTarget, module.SignalPartial
	} else if err != nil {
		return err
	}
	return flow.Run(ctx, task, &out.Report, steps)
}

func (r *run) open(ctx context.Context) (err error) {
	if err := r.params.Resolve(r.task, r.command, r.params); err != nil {
		return err
	}
	r.params.render(r.command)
	r.result.Command = r.command.String()
	r.params.RequestRetries = r.params.Retries
	opts := r.params.Options
	opts.Spool = !r.task.CheckMode
	if r.pkg, err = source.Open(ctx, r.task, r.params.Package, opts); err != nil {
		return err
	}
	if err := r.pkg.CheckSupported(); err != nil {
		return err
	}
	return r.selectComponents()
}

func (r *run) report(ctx context.Context, _ []observation, decided plan) error {
	if !decided.Changes() {
		r.task.Msg = "everything is mirrored"
		return r.noteImages(ctx)
	}
	if err := r.check(ctx, decided); err != nil {
		return err
	}
	r.describe("would push", decided.pushes)
	return r.warnOfKeptImages(ctx, decided)
}

// warnOfKeptImages tells in check mode of the tags that the push adds to others' images.
func (r *run) warnOfKeptImages(ctx context.Context, decided plan) error {
	if r.target.Registry.Address == "" {
		return nil
	}
	checker := artifact.NewChecker(r.task, r.target)
	defer checker.Close()
	images := artifact.Images{Components: r.named(decided.withImages), Tags: r.tags()}
	warnings, err := checker.KeptWarnings(ctx, r.pkg, images)
	for _, warning := range warnings {
		r.task.Warn("%s", warning)
	}
	return err
}

// check proves the part of the package that is about to be read, and that zarf's own registry has room for it.
func (r *run) check(ctx context.Context, decided plan) error {
	use := source.Use{Components: r.named(decided.components), Connected: !r.params.kinds().images}
	err := r.pkg.Check(ctx, use)
	if err != nil || !r.target.Registry.IsInternal() {
		return err
	}
	checker := artifact.NewChecker(r.task, r.target)
	defer checker.Close()
	images := artifact.Images{Components: r.named(decided.withImages), Tags: r.tags()}
	missing, err := checker.Missing(ctx, r.pkg, images)
	if err != nil {
		return err
	}
	return checker.Room(ctx, missing.Size()).Err()
}

// namesWidth is what a message shows of the images and repositories, in characters.
const namesWidth = 250

func (r *run) describe(verb string, pushes []artifact.Finding) {
	r.task.AddDiff(diffs(pushes)...)
	r.task.Msg = verb + " everything again"
	if pushed := slices.Concat(names(pushes, artifact.KindImage), names(pushes, artifact.KindRepo)); len(pushed) > 0 {
		r.task.Msg = verb + " " + phrase.Fit(pushed, ", ", namesWidth)
	}
}
