// Package rollingback takes one package back, under its lock and with its history kept true. An Operation returns to an
// entry of that history, and a Reversal takes back a run that has just ended. Package restore plans both.
package rollingback

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/zarfstate"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/restore"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/imagelist"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Operation is one package's rollback, on its own or as a part of its stack's.
type Operation struct {
	Task   *module.Task
	Params *Params
	Store  store.Store
	// Choose is pure. Its error refuses the rollback.
	Choose func(past *history.History, now store.Contents) (Target, error)
	Stack  restore.Stack
	// Review, if set, may refuse a plan.
	Review func(*Observed, *restore.Plan) error
	// Describe gets the plan that is reported or applied.
	Describe func(*Observed, *restore.Plan)

	// Revisions holds the revision that each release is at, once a plan has been applied.
	Revisions map[string]int
}

// Target is where a package returns to.
type Target struct {
	// Entry is nil for a time at which the package was not deployed.
	Entry *history.Entry
	Added restore.Added
}

// Observed is the package with its history.
type Observed struct {
	restore.Observed
	Target
	past *history.History
	// refusal is from Choose. If it is set, the releases have not been read.
	refusal error
}

// Run takes the operation through the flow.
func (o *Operation) Run(ctx context.Context, report *module.Report) error {
	return kube.Explain(flow.Run(ctx, o.Task, report, flow.Stages[*Observed, *restore.Plan]{
		Observe: o.Observe, Plan: o.Plan, Apply: o.apply, WaitWhenIdle: true,
		Review: func(seen *Observed, p *restore.Plan) error {
			if err := o.CheckZarf(ctx, seen, p); err != nil || o.Review == nil {
				return err
			}
			return o.Review(seen, p)
		},
		Lock: func(*Observed) flow.Locker { return o.Store.Locker(o.Task, o.Params.Locking, false) },
		Report: func(_ context.Context, seen *Observed, p *restore.Plan) error {
			o.Describe(seen, p)
			return o.ShowDiff(seen, p)
		},
	}))
}

// Observe only reads.
func (o *Operation) Observe(ctx context.Context) (seen *Observed, err error) {
	seen, client := &Observed{}, o.Store.Client
	var group sync.WaitGroup
	var stateErr, storeErr error
	group.Go(func() { seen.State, stateErr = zarfstate.Load(ctx, client.Zarf, o.Task.Secrets) })
	group.Go(func() { seen.Contents, storeErr = o.Store.Load(ctx, nil) })
	seen.past, err = history.Load(ctx, client, o.Store.Subject)
	group.Wait()
	if err := cmp.Or(stateErr, storeErr, err); err != nil {
		return nil, err
	}
	registry := o.Params.registry(o.Task, client, seen.State)
	if registry != nil {
		defer registry.Close()
	}
	if err := restore.CatchUp(ctx, client, registry, seen.past, seen.Contents); err != nil {
		return nil, o.explainRegistry(ctx, err)
	}
	if seen.Target, seen.refusal = o.Choose(seen.past, seen.Contents); seen.refusal != nil {
		return seen, nil
	}
	// It may be the oldest, which this run's own entry would push out.
	seen.past.Spare(seen.Entry)
	return seen, o.explainRegistry(ctx, restore.Observe(ctx, client, registry, o.request(seen), &seen.Observed))
}

func (t Target) point() *history.Point {
	if t.Entry == nil {
		return &history.Point{}
	}
	return t.Entry.Point
}

func (o *Operation) request(seen *Observed) restore.Request {
	p := o.Params
	return restore.Request{
		Subject: o.Store.Subject, Point: seen.point(), Added: seen.Added, Stack: o.Stack,
		Timeout: p.Timeout, IgnoreDrift: p.IgnoreDrift, KeepData: p.KeepData,
		ForceConflicts: p.ForceConflicts, TakeOwnership: p.TakeOwnership, RecoverPending: p.RecoverPending,
	}
}

// Plan is pure.
func (o *Operation) Plan(seen *Observed) *restore.Plan {
	if seen.refusal != nil {
		return &restore.Plan{Verdict: flow.Verdict{Refusal: seen.refusal}}
	}
	p := restore.For(o.request(seen), &seen.Observed)
	subject := o.Store.Subject
	noting := flow.Step{Kind: flow.NoteImages, Targets: imagelist.Secrets(subject)}
	closing := flow.Step{
		Kind: flow.CloseHistory, Targets: append(history.Secrets(subject), flow.ZarfSecrets(subject.Name())...),
	}
	switch {
	case p.Changes() && seen.Entry == nil:
		p.Steps = slices.Concat(flow.Sequence{noting}, p.Steps, flow.Sequence{closing})
	case p.Changes():
		opening := flow.Step{Kind: flow.OpenHistory, Targets: history.Secrets(subject), CleanUp: flow.Sequence{closing}}
		confirming := flow.Step{Kind: flow.ConfirmImages, Targets: noting.Targets}
		p.Steps = slices.Concat(flow.Sequence{noting, opening}, p.Steps, flow.Sequence{confirming})
	case seen.Receipts.HasOpenEntry() && seen.Entry != nil:
		p.Steps = flow.Sequence{closing}
		p.Bookkeeping = true
	}
	return p
}

// Effects names the components whose deploys have done what the plan cannot take back.
func Effects(seen *Observed, p *restore.Plan) []string {
	var names []string
	for i := 0; seen.Record != nil && i < len(seen.Record.Data.Components); i++ {
		component := seen.Record.Data.Components[i]
		actions := component.Actions.OnDeploy
		effects := len(actions.Before) + len(actions.After) + len(actions.OnSuccess) +
			len(component.Files) + len(component.Repos) + len(component.DataInjections)
		if effects > 0 && slices.Contains(p.Components, component.Name) {
			names = append(names, component.Name)
		}
	}
	return names
}
