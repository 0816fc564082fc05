// Package store is the module zarf_store, which keeps a site's packages and bundles with each blob once.
package store

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/zarf-ansible/zarf-ansible/internal/base/atomicfile"
	"github.com/zarf-ansible/zarf-ansible/internal/base/phrase"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/pkgstore"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

var (
	//go:embed VERSION
	version string
	//go:embed examples.yml
	examples string
)

const description = `Keeps a site's packages and UDS bundles in a folder on the host, with each blob once, and imports
the shipments that zarf_shipment makes. It needs no cluster.

Each package gets a source, which every module takes in place of a file. It has the identity and the signature of the
original, so a cluster that was deployed from either is ok with the other.

A package appears only when all of it has arrived and been verified. An import can be repeated, in any order, and after
a kill or a full disk. Nothing is deleted without remove or keep_versions, and deploys may run meanwhile.`

const (
	// briefly bounds the wait of bookkeeping, which the run that holds the lock will do anyway.
	briefly = 100 * time.Millisecond
	// listWidth bounds a list of packages in a warning.
	listWidth = 400
)

// Modules returns zarf_store.
func Modules() []module.Module {
	return []module.Module{module.Define(module.Spec{
		Name: "zarf_store", Version: version, Short: "Keep a site's packages in a store, and import shipments",
		Description: description, Examples: examples,
	}, converge)}
}

// run is one run of the module.
type run struct {
	task    *module.Task
	params  *parameters
	result  *result
	store   *pkgstore.Store
	request pkgstore.Request
	// volumeFaults holds, by shipment, the volumes that are missing or have the wrong size.
	volumeFaults sync.Map
	// writer is set while the lock is held.
	writer *pkgstore.Writer
}

type observed struct {
	*pkgstore.Snapshot
	holdings holdingsFile
	// unwritable says why this user cannot write to the store.
	unwritable error
}

type plan struct {
	flow.Verdict
	outcome pkgstore.Outcome
}

func converge(ctx context.Context, task *module.Task, params *parameters, out *result) error {
	if err := params.Resolve(task, zarfcli.New("package", "pull"), params); err != nil {
		return err
	}
	r := &run{task: task, params: params, result: out, store: pkgstore.New(params.Path)}
	r.store.Report = task.Progress.Step
	if params.Recheck {
		r.store.Doubt()
	}
	r.request = r.newRequest(ctx)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return flow.Run(ctx, task, &out.Report, flow.Stages[observed, plan]{
		Observe: r.observe,
		Plan:    r.decide,
		Lock:    r.locker,
		Report:  r.report,
		Apply:   r.apply,
	})
}

func (r *run) observe(ctx context.Context) (seen observed, err error) {
	if seen.holdings, err = readHoldings(r.params.HoldingsDest); err != nil {
		return seen, err
	}
	if seen.Snapshot, err = r.store.Observe(ctx); err != nil {
		return observed{}, err
	}
	seen.unwritable = r.explain(cargo.AsWriteError(atomicfile.CheckWritable(r.store.Path)))
	return seen, nil
}

func (r *run) decide(seen observed) plan {
	decided := plan{outcome: seen.Plan(r.request)}
	decided.Reasons = reasonsOf(decided.outcome)
	if decided.Changes() {
		decided.Refusal = seen.unwritable
	}
	if seen.holdings.differsFrom(decided.outcome.After.Holdings()) {
		decided.Reasons = append(decided.Reasons, r.holdingsReason())
	}
	return decided
}

func (r *run) holdingsReason() module.Reason {
	return module.Reason{Reason: "holdings", Detail: r.params.HoldingsDest + " does not list what the store holds"}
}

// locker is nil for a run that only reads the store, which then need not be writable, nor wait for an import.
func (r *run) locker(seen observed) flow.Locker {
	if seen.Snapshot == nil || len(seen.Plan(r.request).Changes) == 0 {
		return nil
	}
	return flow.OnHost(r.lock)
}

func (r *run) lock(ctx context.Context) (_ *lease.Lock, err error) {
	waiting, cancel := context.WithTimeout(ctx, max(r.params.LockTimeout, briefly))
	defer cancel()
	if r.writer, err = r.store.Lock(waiting); errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another run is changing the store %s, and lock_timeout (%s) has passed; "+
			"let it finish, or raise lock_timeout", r.store.Path, r.params.LockTimeout)
	} else if err != nil {
		return nil, r.explain(err)
	}
	return lease.Held(ctx, func() {
		if err := r.writer.Close(); err != nil {
			r.task.Warn("cannot remove a draft, which the next run will: %v", err)
		}
	}), nil
}

func (r *run) report(ctx context.Context, seen observed, decided plan) error {
	if r.task.CheckMode {
		return r.conclude(ctx, seen, seen.Rehearse(ctx, r.request))
	}
	if seen.Untidy && r.writer == nil {
		waiting, cancel := context.WithTimeout(ctx, briefly)
		defer cancel()
		if writer, err := r.store.Lock(waiting); err == nil {
			writer.Close()
		}
	}
	return r.conclude(ctx, seen, decided.outcome)
}

func (r *run) apply(lock *lease.Lock, seen observed, decided plan) error {
	if r.writer == nil {
		return r.report(lock.Context, seen, decided)
	}
	return r.conclude(lock.Context, seen, r.writer.Apply(lock.Context, seen.Snapshot, r.request))
}

// conclude reports what has happened, which may be less than was planned, and writes the holdings either way.
func (r *run) conclude(ctx context.Context, before observed, outcome pkgstore.Outcome) error {
	after, out := outcome.After, r.result
	out.Reasons = reasonsOf(outcome)
	out.Packages = describe(r.store, after.Packages())
	out.Incomplete = describe(r.store, after.Unusable())
	out.Bytes = after.Size()
	out.BytesAdded = outcome.Stored
	out.BytesFreed = outcome.Freed
	if len(out.Reasons) > 0 {
		path := r.store.Path
		r.task.AddDiff(
			module.Diff{BeforeHeader: path, AfterHeader: path, Before: listing(before.Snapshot), After: listing(after)})
	}
	r.warn(outcome)
	if !r.task.CheckMode && after.Exists {
		// Without the proofs a later run only reads the blobs again, as it must in a store that it cannot write.
		_ = r.store.SaveProofs(ctx)
	}
	wroteHoldings, err := r.writeHoldings(ctx, before.holdings, after.Holdings())
	r.task.Changed = len(out.Reasons) > 0
	r.task.Msg = r.summarise(outcome, wroteHoldings)
	return errors.Join(r.explain(outcome.Failure), err)
}

func (r *run) writeHoldings(ctx context.Context, file holdingsFile, held cargo.Holdings) (wrote bool, err error) {
	switch {
	case !file.differsFrom(held):
		return false, nil
	case r.task.CheckMode:
		err = file.checkWritable()
	default:
		err = file.write(ctx, held)
	}
	if err != nil {
		return false, err
	}
	r.result.Reasons = append(r.result.Reasons, r.holdingsReason())
	r.task.AddDiff(module.Diff{
		BeforeHeader: file.path, AfterHeader: file.path,
		Before: fmt.Sprintf("%d digests\n", len(file.held)), After: fmt.Sprintf("%d digests, renewed\n", len(held)),
	})
	return true, nil
}

func (r *run) warn(outcome pkgstore.Outcome) {
	for _, warning := range outcome.Warnings {
		r.task.Warn("%s", warning)
	}
	if outcome.Failure != nil {
		return
	}
	for _, stored := range r.volumeFaults.Range {
		faults, _ := stored.([]error)
		for _, fault := range faults {
			r.task.Warn("%v", fault)
		}
	}
	var names []string
	for _, item := range outcome.After.Unusable() {
		names = append(names, item.String())
	}
	if len(names) > 0 {
		r.task.Warn("the store has these only in part, or damaged: %s; add them again, or a shipment that was made "+
			"for the store's holdings, or name them under remove", phrase.Fit(names, ", ", listWidth))
	}
}

func (r *run) explain(err error) error {
	return cargo.ExplainWrite(err, "path", r.store.Path,
		"Free some space there, as a task with only remove or keep_versions does")
}
