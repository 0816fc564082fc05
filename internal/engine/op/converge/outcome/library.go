package outcome

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/plan"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/deployoptions"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
)

// zarfRun is zarf's part of a deploy.
type zarfRun struct {
	command *zarfcli.Command
	request deployoptions.Request
	// turns is nil if no component waits for the pusher or the checks.
	pusher *pusher
	checks *checks
	turns  *deployoptions.Turns
}

// newZarfRun gives zarf the package. It writes only to the task's temporary folder.
func newZarfRun(
	ctx context.Context, o *observed.Access, command *zarfcli.Command, p *plan.Plan, pusher *pusher,
) (run *zarfRun, err error) {
	run, want := &zarfRun{command: command, pusher: pusher, checks: newChecks(o, p)}, o.Desired
	err = errors.Join(describeRun(command, o.Package, want, p.Deploy), o.Package.PassAuthorities(command))
	if err != nil {
		return nil, err
	}
	deploying := desired.Definitions(want.Named(p.Deploy...))
	folder, err := o.Package.Folder(ctx, deploying)
	if err != nil {
		return nil, err
	}
	command.PassArg(folder)
	zarfPushes := want.IsInit() && !p.HasNoPush
	if zarfPushes {
		if err := o.Package.UnpackImages(ctx, deploying, folder); err != nil {
			return nil, err
		}
	}
	private, err := o.Task.TempDir("request")
	if err != nil {
		return nil, err
	}
	request := &run.request
	request.Components = p.Deploy
	request.HasNoPush = !zarfPushes
	request.LoadsState = p.LoadsState
	request.Identity = want.Identity
	request.Digest = want.Digest
	request.Variables = want.Params.SetVariables
	request.ChartOverrides = want.ChartOverridesFile
	request.Alterations = o.Package.Alterations
	if len(p.Outputs) > 0 {
		request.Reply = filepath.Join(private, "reply.json")
	}
	if len(pusher.waiting())+len(run.checks.goals) > 0 {
		if run.turns, err = deployoptions.NewTurns(private); err != nil {
			return nil, err
		}
		request.Await = map[string]string{}
		for _, component := range pusher.waiting() {
			request.Await[component] = run.turns.Command(component)
		}
		request.Checks = map[string]string{}
		for component := range run.checks.goals {
			request.Checks[component] = run.turns.Command(checksTurn + component)
		}
	}
	return run, request.Send(command, private)
}

// run runs zarf, with the work that it waits for. The reply is empty unless it is wanted and all went well.
func (r *zarfRun) run(ctx context.Context, o *observed.Access) (zarfcli.Outcome, deployoptions.Reply, error) {
	stop := func() error { return nil }
	if r.turns != nil {
		stop = r.turns.Serve(ctx, func(ctx context.Context, turn string) error {
			if component, isChecks := strings.CutPrefix(turn, checksTurn); isChecks {
				return r.checks.run(ctx, component)
			}
			return r.pusher.pushDuring(ctx, o, turn)
		})
	}
	ran, failure := zarfcli.Run(ctx, o.Task, r.command)
	// Of a turn that failed, zarf knows only that our action did.
	if failure = cmp.Or(stop(), failure); failure != nil {
		return ran, deployoptions.Reply{}, failure
	}
	reply, err := r.request.Answered()
	return ran, reply, err
}
