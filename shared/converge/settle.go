package converge

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/drift"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/preview"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/record"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/zarfcli"
)

// settle puts zarf's record in order, and writes the receipts of the components that finished or were adopted.
// It returns the situation as it then is.
func (r *run) settle(ctx context.Context, before *assessment, outcome zarfcli.Outcome) (*Situation, error) {
	if r.client != nil {
		r.client.Refresh()
	}
	after, err := r.look(ctx)
	if err != nil {
		return nil, err
	}
	if after.Client == nil && before.Client != nil {
		return nil, errors.New("the Kubernetes API can no longer be reached")
	}
	if len(outcome.Started) == 0 {
		DisownOvertaken(after.book, after.Record)
	}
	if err := r.mendRecord(ctx, after, outcome); err != nil {
		return nil, err
	}
	if err := r.rereadVariableFiles(); err != nil {
		return nil, err
	}
	for i, component := range after.Components {
		judged := before.Components[i]
		component.Exempt, component.Inert = judged.Exempt, judged.Inert
		if err := readReleases(ctx, after.Client, component); err != nil {
			return nil, err
		}
		switch planned := slices.Contains(before.plan.deploy, component.Name); {
		case planned && slices.Contains(outcome.Finished, component.Name):
			err = r.writeReceipts(ctx, after, component, before.forecast.rendered[component.Name])
		case planned:
			r.noteSensitive(after, component, before.forecast.rendered[component.Name])
		case judged.adopted != nil:
			// The receipt is for what was judged, not for what anyone may have deployed since.
			err = r.writeReceipts(ctx, after, judged, judged.adopted)
		}
		if err != nil {
			return nil, inComponent(component.Name, err)
		}
	}
	if len(outcome.Finished) > 0 {
		if err := r.repairPullSecrets(ctx, after); err != nil {
			return nil, err
		}
	}
	return after, after.store.Save(ctx, after.book)
}

// mendRecord stores the record that look has merged, with the host's components, which zarf lists only by chance.
func (r *run) mendRecord(ctx context.Context, s *Situation, outcome zarfcli.Outcome) error {
	s.book.EarlierRecord = nil
	if s.Record == nil {
		return nil
	}
	unlisted := *s.Record
	unlisted.DeployedComponents, unlisted.Data.Components = nil, nil
	for _, component := range s.Components {
		if !component.RequiresCluster() && slices.Contains(outcome.Finished, component.Name) {
			unlisted.Data.Components = append(unlisted.Data.Components, component.ZarfComponent)
			unlisted.DeployedComponents = append(unlisted.DeployedComponents,
				state.DeployedComponent{Name: component.Name, Status: state.ComponentStatusSucceeded, ObservedGeneration: 1})
		}
	}
	if len(unlisted.DeployedComponents) > 0 {
		s.Record = record.Merge(s.Record, &unlisted, componentNames(r.Package.Definition.Components))
	}
	r.markAsOurs(s, outcome.Finished)
	s.book.RecordDigest = s.Record.Digest
	stored, err := record.Load(ctx, s.Client.Zarf, r.subject)
	if err != nil || reflect.DeepEqual(stored, s.Record) {
		return err
	}
	return s.Client.Zarf.UpdateDeployedPackage(ctx, *s.Record)
}

// rereadVariableFiles takes in the files that the deploy itself has made. One edited meanwhile still counts as changed.
func (r *run) rereadVariableFiles() error {
	for name, variable := range r.variables {
		if variable.IsFile && variable.FileHash == "" {
			now, err := r.Params.SetVariables.Resolve(r.task, r.Package.Definition)
			if err != nil {
				return err
			}
			r.variables[name] = now[name]
		}
	}
	return nil
}

func (r *run) writeReceipts(ctx context.Context, s *Situation, component *Component, rendered *rendering) error {
	read, err := r.stateRead(ctx, component)
	if err != nil {
		return err
	}
	stateValues := stateInputs(s.State)
	for _, slot := range r.slotsOf(component) {
		made := receipt.Receipt{
			Identity: r.Package.Identity, Version: r.Package.Definition.Metadata.Version,
			Recorded: !slot.onHost || record.Component(s.Record, component.Name) != nil,
		}
		for name, value := range r.inputsOf(component, slot.onHost) {
			made.SetInput(name, value)
		}
		for _, name := range read {
			made.SetInput(name, stateValues[name])
		}
		if slot.onHost {
			if made.Files, err = drift.ObserveFiles(rendered.files); err != nil {
				return err
			}
		} else {
			made.Releases, made.Namespaces = map[string]string{}, rendered.namespaces()
			for _, release := range component.releases {
				made.Releases[release.key()] = release.hash
			}
			r.pinRevisions(&made, component)
			made.Sensitive = r.sensitiveFields(component, rendered)
		}
		s.book.Put(slot.key, made)
	}
	return nil
}

// noteSensitive adds to a void receipt where a failed deploy may have left secrets, beside where the last good one did.
func (r *run) noteSensitive(s *Situation, component *Component, rendered *rendering) {
	if have := s.book.Receipts[receipt.Key(component.Name, "")]; have != nil {
		have.Sensitive = slices.Compact(slices.Sorted(slices.Values(append(have.Sensitive, r.sensitiveFields(component, rendered)...))))
	}
}

func (r *run) sensitiveFields(component *Component, rendered *rendering) []string {
	return preview.SensitiveFields(r.task.Secrets, append(rendered.plain(), component.stored()...)...)
}
