package remove

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/zarf-ansible/zarf-ansible/shared/converge"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/lease"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/record"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/zarfcli"
)

const (
	// tidyTime bounds the bookkeeping after zarf, which goes on after an interrupt.
	tidyTime = 2 * time.Minute
	// removedMark stands in for a host in the key of a void receipt, which tells a removed component from a misspelt one.
	removedMark = "removed"
)

// anchor is a definition that needs a cluster and is never deployed. Selected beside a host-side component, it makes zarf
// work on the real record. Otherwise zarf invents one, and deletes the record of that name with no namespace override.
var anchor = v1alpha1.ZarfComponent{Name: "zarf-ansible-anchor", Images: []string{"none"}}

// apply runs zarf once for each component: it logs nothing by which to tell how far a removal got.
func (r *removal) apply(ctx context.Context, lock *lease.Lock, s *situation, p plan) error {
	r.report(p)
	if p.empty() {
		return nil
	}
	doomed, err := r.doomed(lock.Context, s, p)
	if err != nil {
		return err
	}
	if s.client != nil {
		r.command.PassArg(r.subject.Package)
	} else if r.pkg != nil {
		if err := r.pkg.Handoff(lock.Context, r.command); err != nil {
			return err
		}
	}
	converge.DisownOvertaken(s.mainLedger().Book, s.record)
	r.task.Changed = true
	if len(p.steps) == 0 {
		s.record = nil
		s.forgetPackage()
		return errors.Join(r.settle(lock.Context, s), r.addDiffs(nil, p.reasons))
	}
	for i, step := range p.steps {
		r.task.Progress.Component(i+1, len(p.steps), step.Name)
		r.task.Progress.Step("removing")
		last := i == len(p.steps)-1
		if err := r.removeOne(ctx, lock, s, step, last, last && len(p.remaining) == 0); err != nil {
			return fmt.Errorf("component %s: %w\nOnce the cause is mended, run the task again, and it carries on from here", step.Name, kube.Explain(err))
		}
	}
	if doomed, err = gone(ctx, s, doomed); err != nil && !kube.Unreachable(err) {
		return err
	}
	return r.addDiffs(doomed, p.reasons)
}

func (r *removal) removeOne(ctx context.Context, lock *lease.Lock, s *situation, step component, last, whole bool) error {
	if err := r.stage(lock.Context, s, step); err != nil {
		return err
	}
	// A component such as k3s removes the cluster itself, and the Lease with it.
	mayEndCluster := last && !step.RequiresCluster() && step.runsCommands()
	if !mayEndCluster {
		ctx = lock.Context
	}
	var failure error
	if s.client != nil || (r.pkg != nil && step.runsCommands()) {
		r.result.ComponentsRan = append(r.result.ComponentsRan, step.Name)
		_, failure = zarfcli.Run(ctx, r.task, r.command)
	}
	if failure == nil {
		r.forget(s, step)
		if whole {
			s.forgetPackage()
		}
	}
	err := lock.Lost()
	if err == nil {
		tidying, stopTidying := context.WithTimeout(context.WithoutCancel(ctx), tidyTime)
		defer stopTidying()
		err = r.settle(tidying, s)
	}
	if failure == nil && mayEndCluster && kube.Unreachable(err) {
		r.task.Warn("the cluster no longer answers now that %s is removed; if it comes back, run the task again", step.Name)
		return nil
	}
	return errors.Join(failure, err)
}

// stage voids the component's receipts, and has zarf's record say just what zarf is to do.
func (r *removal) stage(ctx context.Context, s *situation, step component) error {
	for _, ledger := range s.ledgers {
		for _, key := range append(r.hostKeys(step), step.Name) {
			if ledger.Receipts[key] != nil {
				ledger.Void(key)
			}
		}
	}
	if s.client == nil {
		r.command.PassFlag("components", step.Name)
		return s.saveLedgers(ctx)
	}
	r.command.PassFlag("components", step.Name+","+anchor.Name)
	r.markRemoving(s, step)
	if err := record.Keep(s.mainLedger().Book, s.record); err != nil {
		return err
	}
	if err := s.saveLedgers(ctx); err != nil {
		return err
	}
	staged := *s.record
	staged.Data.Components = append(slices.Clone(staged.Data.Components), anchor)
	return s.client.Zarf.UpdateDeployedPackage(ctx, staged)
}

// markRemoving lists the component in the record, with the definition and the releases of the plan.
func (r *removal) markRemoving(s *situation, step component) {
	if s.record == nil {
		s.record = &state.DeployedPackage{Name: r.subject.Package, NamespaceOverride: r.subject.Namespace}
		s.record.Data.Kind, s.record.Data.Metadata.Name = v1alpha1.ZarfPackageConfig, r.subject.Package
		if r.pkg != nil {
			s.record.Data.Kind = r.pkg.Definition.Kind
		}
	}
	if record.Component(s.record, step.Name) == nil {
		s.record.DeployedComponents = append(s.record.DeployedComponents, state.DeployedComponent{Name: step.Name})
	}
	listed := record.Component(s.record, step.Name)
	listed.Status, listed.InstalledCharts = state.ComponentStatusRemoving, nil
	for _, going := range step.releases {
		listed.InstalledCharts = append(listed.InstalledCharts, state.InstalledChart{Namespace: going.namespace, ChartName: going.name})
	}
	replaced := func(definition v1alpha1.ZarfComponent) bool {
		return definition.Name == step.Name || definition.Name == anchor.Name
	}
	s.record.Data.Components = append(slices.DeleteFunc(s.record.Data.Components, replaced), step.ZarfComponent)
}

// forget takes a removed component out of the record and the books.
func (r *removal) forget(s *situation, step component) {
	if s.record != nil {
		s.record.DeployedComponents = slices.DeleteFunc(s.record.DeployedComponents, func(c state.DeployedComponent) bool { return c.Name == step.Name })
		// Merging drops the definitions and the connect strings of what is no longer listed.
		if s.record = record.Merge(s.record, s.record, nil); len(s.record.DeployedComponents) == 0 {
			s.record = nil
		}
	}
	own := r.hostKeys(step)
	for _, ledger := range s.ledgers {
		var elsewhere []string
		for key := range ledger.Receipts {
			place, isStep := strings.CutPrefix(key, step.Name+"@")
			if isStep && place != removedMark && !slices.Contains(own, key) && step.runsCommands() && !step.RequiresCluster() {
				elsewhere = append(elsewhere, key)
			}
		}
		ledger.Drop(step.Name)
		// The removal actions have yet to run there.
		for _, key := range elsewhere {
			ledger.Void(key)
			r.task.Warn("%s is still deployed; to remove it, run this task there too, with the package's file or address", key)
		}
	}
	s.mainLedger().Void(receipt.Key(step.Name, removedMark))
}

// forgetPackage drops every receipt, stale ones too, but those of host-side components that remain on other hosts.
func (s *situation) forgetPackage() {
	for _, ledger := range s.ledgers {
		ledger.RecordDigest = ""
		before := maps.Clone(ledger.Receipts)
		maps.DeleteFunc(ledger.Receipts, func(key string, have *receipt.Receipt) bool {
			name, place, _ := strings.Cut(key, "@")
			return place == "" || place == removedMark || before[name] != nil || have.Recorded
		})
	}
}

// settle stores the record and the books as they now stand.
func (r *removal) settle(ctx context.Context, s *situation) (err error) {
	s.mainLedger().EarlierRecord = nil
	if s.record != nil {
		err = s.client.Zarf.UpdateDeployedPackage(ctx, *s.record)
	} else if s.client != nil {
		err = s.client.Zarf.DeleteDeployedPackage(ctx, state.DeployedPackage{Name: r.subject.Package, NamespaceOverride: r.subject.Namespace})
	}
	if err != nil && !apierrors.IsNotFound(err) {
		return errors.Join(fmt.Errorf("storing zarf's record: %w", err), s.ledgers[0].save(ctx))
	}
	return s.saveLedgers(ctx)
}

func (l ledger) save(ctx context.Context) error { return l.store.Save(ctx, l.Book) }

func (s *situation) saveLedgers(ctx context.Context) error {
	for _, ledger := range s.ledgers {
		if err := ledger.save(ctx); err != nil {
			return err
		}
	}
	return nil
}
