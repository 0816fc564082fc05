package remove

import (
	"context"
	"maps"
	"slices"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/removing"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
)

// begin voids the component's receipts, and has zarf's record say just what zarf is to do.
func (r *removal) begin(ctx context.Context, s *observed, step component) error {
	for _, loaded := range s.stores {
		for _, key := range append([]string{step.Name}, step.hostKeys...) {
			if loaded.Receipts.Receipts[key] != nil {
				loaded.Receipts.Void(key)
			}
		}
		if loaded.Client != nil {
			r.markRemoving(loaded, step)
		}
		if err := loaded.Begin(ctx, loaded.Contents); err != nil {
			return err
		}
	}
	main := s.main()
	if main.Client == nil {
		return nil
	}
	anchored := *main.Record
	anchored.Data.Components = append(slices.Clone(anchored.Data.Components), removing.Anchor)
	return main.SaveRecord(ctx, &anchored)
}

// markRemoving lists the component in the record, with the definition and the releases of the plan.
func (r *removal) markRemoving(s *loadedStore, step component) {
	if s.Record == nil {
		s.Record = &state.DeployedPackage{Name: r.subject.Package, NamespaceOverride: r.subject.Namespace}
		s.Record.Data.Kind, s.Record.Data.Metadata.Name = v1alpha1.ZarfPackageConfig, r.subject.Package
		if r.pkg != nil {
			s.Record.Data.Kind = r.pkg.Definition.Kind
		}
	}
	if record.Component(s.Record, step.Name) == nil {
		s.Record.DeployedComponents = append(s.Record.DeployedComponents, state.DeployedComponent{Name: step.Name})
	}
	listed := record.Component(s.Record, step.Name)
	listed.Status, listed.InstalledCharts = state.ComponentStatusRemoving, nil
	for _, going := range step.releases {
		listed.InstalledCharts = append(listed.InstalledCharts, state.InstalledChart{
			Namespace: going.Namespace, ChartName: going.Name,
		})
	}
	replaced := func(definition v1alpha1.ZarfComponent) bool {
		return definition.Name == step.Name || definition.Name == removing.Anchor.Name
	}
	s.Record.Data.Components = append(slices.DeleteFunc(s.Record.Data.Components, replaced), step.ZarfComponent)
}

// forget takes a removed component out of the record and the receipts.
func (s *observed) forget(step component) {
	main := s.main()
	if main.Record != nil {
		main.Record.DeployedComponents = slices.DeleteFunc(main.Record.DeployedComponents,
			func(c state.DeployedComponent) bool { return c.Name == step.Name })
		// Merging drops the definitions and the connect strings of what is no longer listed.
		if main.Record = record.Merge(main.Record, main.Record, nil); len(main.Record.DeployedComponents) == 0 {
			main.Record = nil
		}
	}
	for _, loaded := range s.stores {
		remaining := slices.DeleteFunc(slices.Clone(step.remainsOn()), func(key string) bool {
			return loaded.Receipts.Receipts[key] == nil
		})
		loaded.Receipts.Drop(step.Name)
		for _, key := range remaining {
			loaded.Receipts.Void(key)
		}
	}
	main.Receipts.Void(receipt.Key(step.Name, receipt.Removed))
}

// forgetPackage drops every receipt, stale ones too, but those of host-side components that remain on other hosts.
func (s *observed) forgetPackage() {
	for _, loaded := range s.stores {
		loaded.Receipts.RecordDigest = ""
		before := maps.Clone(loaded.Receipts.Receipts)
		maps.DeleteFunc(loaded.Receipts.Receipts, func(key string, have *receipt.Receipt) bool {
			parsed := receipt.ParseKey(key)
			return !parsed.IsOnHost() || before[parsed.Component] != nil || have.Recorded
		})
	}
}

// deletePackage deletes the history first: without the record, no later run would.
func (s *loadedStore) deletePackage(ctx context.Context) error {
	if s.Client == nil {
		return nil
	}
	if err := history.Delete(ctx, s.Client, s.Subject); err != nil {
		return err
	}
	return s.DeleteRecord(ctx)
}

// commit stores the record and the receipts as they now stand. The host's come first, as the cluster may be gone.
func (s *observed) commit(ctx context.Context) error {
	for _, loaded := range s.stores {
		if loaded.Record == nil {
			if err := loaded.deletePackage(ctx); err != nil {
				return err
			}
		}
		if err := loaded.Commit(ctx, loaded.Contents); err != nil {
			return err
		}
	}
	return nil
}
