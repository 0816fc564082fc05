package outcome

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/artifact"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/desired"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/library"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/observed"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/plan"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/record"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/zarfcli"
)

// zarfRun is zarf's part of a deploy.
type zarfRun struct {
	command *zarfcli.Command
	// request is empty for an init that zarf's own command can do.
	request library.Request
	// turns is nil unless a push must wait for zarf.
	turns *library.Turns
}

// newZarfRun gives zarf the package. It writes only to the task's temporary folder.
func newZarfRun(ctx context.Context, o *observed.Observer, command *zarfcli.Command, p *plan.Plan) (run *zarfRun, err error) {
	run, want := &zarfRun{command: command}, o.Desired
	if err := narrow(command, o.Package, want, p.Deploy); err != nil {
		return nil, err
	}
	if want.IsInit() {
		if err = o.Package.Handoff(ctx, command); len(want.ChartOverrides)+len(p.Outputs) == 0 {
			return run, err
		}
	} else if err = o.Package.PassAuthorities(command); err == nil {
		run.request.Folder, err = o.Package.Folder(ctx, desired.Definitions(want.Named(p.Deploy...)))
		command.PassArg(run.request.Folder)
	}
	if err != nil {
		return nil, err
	}
	private, err := o.Task.TempDir("request")
	if err != nil {
		return nil, err
	}
	request := &run.request
	request.Identity, request.Digest, request.Variables, request.ChartOverrides = want.Identity, want.Digest, want.Params.SetVariables, want.ChartOverridesFile
	if len(p.Outputs) > 0 {
		request.Reply = filepath.Join(private, "reply.json")
	}
	if slices.ContainsFunc(p.Pushes, func(push plan.Push) bool { return push.During != "" }) {
		if run.turns, err = library.NewTurns(private); err != nil {
			return nil, err
		}
		request.Await = map[string]string{}
		for _, push := range p.Pushes {
			request.Await[push.During] = run.turns.Command(push.During)
		}
	}
	return run, request.Send(command, private)
}

// run runs zarf, with the pushes that it waits for. It returns the variables only if they are wanted and all went well.
func (r *zarfRun) run(ctx context.Context, o *observed.Observer, seen *observed.Snapshot, p *plan.Plan) (zarfcli.Outcome, map[string]v1alpha1.SetVariable, error) {
	stop := func() error { return nil }
	if r.turns != nil {
		stop = r.turns.Serve(ctx, func(ctx context.Context, component string) error { return pushImages(ctx, o, seen, p, component) })
	}
	ran, failure := zarfcli.Run(ctx, o.Task, r.command)
	// Of a push that failed, zarf knows only that our action did.
	if failure = cmp.Or(stop(), failure); failure != nil {
		return ran, nil, failure
	}
	variables, err := r.request.Answered()
	return ran, variables, err
}

// pushImages takes the plan's push for a component that waits for it, or with no name the one that comes before zarf.
func pushImages(ctx context.Context, o *observed.Observer, seen *observed.Snapshot, p *plan.Plan, during string) error {
	at := slices.IndexFunc(p.Pushes, func(push plan.Push) bool { return push.During == during })
	if at < 0 {
		return nil
	}
	checker, err := pusher(ctx, o, seen)
	if err != nil {
		return err
	}
	defer checker.Close()
	return checker.Push(ctx, o.Package, p.Pushes[at].Images, p.Pushes[at].Missing, func() {
		if during == "" {
			o.Task.Changed = true
		}
	})
}

// pusher reads zarf's state afresh if there was none, as an action may have made the cluster and initialised it.
func pusher(ctx context.Context, o *observed.Observer, seen *observed.Snapshot) (*artifact.Checker, error) {
	if seen.State != nil {
		return o.Artifacts(seen), nil
	}
	late := *o
	if err := late.Connect(); err != nil {
		return nil, err
	}
	state, err := record.State(ctx, late.Client.Zarf, o.Task.Secrets)
	if err != nil || state == nil {
		return nil, cmp.Or(err, errors.New("unable to push images: zarf has not been initialised on this cluster; run zarf_init first"))
	}
	return late.Artifacts(&observed.Snapshot{State: state}), nil
}
