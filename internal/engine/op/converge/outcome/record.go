package outcome

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/preview"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/plan"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/placeholders"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/versionskew"
)

// voidReceipts is the plan's first step.
func voidReceipts(want *desired.Desired, contents store.Contents, step plan.Receipts) {
	contents.VoidOutdated()
	contents.Receipts.Marks = step.Marks
	for _, component := range step.VoidEverywhere {
		contents.Receipts.VoidEverywhere(component)
	}
	for _, key := range step.Void {
		contents.Receipts.Void(key)
		// A deploy that fails may still have set a secret, which the next must not leave out.
		for _, variable := range want.Definition.Variables {
			if want.IsSensitive(variable) {
				contents.Receipts.Receipts[key].SetInput(desired.VariablePrefix+variable.Name,
					want.VariableInput(variable.Name))
			}
		}
		for name, origin := range want.Origins() {
			contents.Receipts.Receipts[key].SetInput(name, origin)
		}
	}
	for _, key := range step.Carried {
		contents.Receipts.Receipts[key].Identity = receipt.UnknownBuild
	}
	for _, component := range step.OtherBuild {
		contents.Receipts.Put(receipt.Key(component, ""), receipt.Receipt{
			Identity: receipt.UnknownBuild, Version: contents.Record.Data.Metadata.Version, Recorded: true,
		})
	}
}

// describeDeploy is what decides which parts of a newer zarf's record still hold afterwards.
func describeDeploy(want *desired.Desired, p *plan.Plan) versionskew.Deploy {
	return versionskew.Deploy{
		Digest: want.Digest, Components: p.Deploy, Connected: want.Connected,
		Variables: want.Params.SetVariables, Overrides: want.Overrides,
		Values: want.Values, ChartOverrides: want.ChartOverrides,
	}
}

// record puts zarf's record in order, and stores the receipts of the components that finished or were adopted.
func (r *results) record(ctx context.Context, step flow.Step) error {
	if part, isPrune := step.Work.(plan.PrunePart); isPrune {
		return r.recordPrune(ctx, part)
	}
	if !r.runner.IsTidy() {
		r.out.Finished = nil // So the next run deploys, and cleans up.
	}
	err := r.commit(ctx)
	if err != nil && len(r.plan.Deploy) > 0 {
		r.unrecorded = fmt.Errorf("the deploy could not be recorded, so the next run will repeat it: %w",
			kube.Explain(err))
		return r.unrecorded
	}
	return err
}

func (r *results) commit(ctx context.Context) error {
	o, out, seen, p := r.observer, r.out, r.seen, r.plan
	used := r.usedState
	if len(out.Started) == 0 {
		used = seen.State
	}
	if o.Client != nil {
		o.Client.Refresh()
	}
	after, err := o.ObserveStored(ctx)
	if err != nil {
		return err
	}
	if seen.HasCluster && !after.HasCluster {
		return errors.New("the Kubernetes API can no longer be reached")
	}
	after.Rules, out.After = seen.Rules, after
	if err := out.learn(ctx, o, seen, p, used); err != nil {
		return err
	}
	out.learnCapabilities(ctx, o, seen)
	after.Contents = out.contents(o.Desired, seen, p)
	r.noteMarks(after.Receipts)
	if err := r.noteAdditions(ctx, after); err != nil {
		return err
	}
	if len(out.Finished) > 0 {
		if err := r.ensurePullSecrets(ctx, after); err != nil {
			return err
		}
	}
	o.Store().Settle(ctx, after.Receipts, r.runner)
	return o.Store().Commit(ctx, after.Contents)
}

// contents is what the store should hold now.
func (out *Outcome) contents(want *desired.Desired, seen *observed.Snapshot, p *plan.Plan) store.Contents {
	contents := out.After.Contents
	if len(out.Started) == 0 {
		contents.VoidOutdated()
	}
	for _, name := range p.Deploy {
		// Beside where the last good deploy left secrets, a failed one may have left more.
		if have := contents.Receipts.Receipts[receipt.Key(name, "")]; have != nil {
			have.Sensitive = union(have.Sensitive, out.Sensitive[name])
		}
	}
	if anotherBuildCameBetween(want, seen.Record, contents.Record) {
		for key := range contents.Receipts.Receipts {
			contents.Receipts.Void(key)
		}
		return contents
	}
	contents.Record = completeRecord(want, contents.Record, want.Named(out.Finished...))
	// After a failure, the others keep the version from which they last deployed.
	if len(p.Carry) > 0 && len(out.Finished) == len(p.Deploy) {
		carry(want, seen, want.Named(p.Carry...), &contents)
	}
	contents.Record = plan.NamingTheBundle(want, contents.Record)

	withFiles := *want
	withFiles.Variables = out.Variables
	for _, component := range want.Components {
		var made applied
		if adopted := p.Adopt[component.Name]; adopted != nil {
			made = applied{placeholders.StateInputs(seen.NextState()), seen.Releases(component.Name),
				adopted.Namespaces(), adopted.NamespaceLabels, adopted.Files, adopted.Sensitive,
				adopted.Capabilities(), adopted.CRDs, adopted.NamespaceAnnotations}
		} else if slices.Contains(out.Finished, component.Name) {
			rendered := seen.Preview.Components[component.Name]
			made = applied{out.State, nil, rendered.Namespaces(), rendered.NamespaceLabels,
				out.Files[component.Name], out.Sensitive[component.Name],
				out.Capabilities[component.Name], rendered.CRDs, rendered.NamespaceAnnotations}
			for _, release := range seen.Releases(component.Name) {
				made.releases = append(made.releases, out.Releases[release.ReleaseName])
			}
		} else {
			if have := contents.Receipts.Receipts[receipt.Key(component.Name, "")]; have != nil {
				have.Capabilities = withNewAnswers(have.Capabilities, p.NewAnswers[component.Name])
			}
			continue
		}
		for _, key := range out.After.ReceiptKeys(component) {
			receipt := made.receipt(&withFiles, seen, component, key)
			receipt.Recorded = !key.OnHost || record.Component(contents.Record, component.Name) != nil
			if out.After.Unreachable != nil {
				receipt.SetInput(plan.OfflineInput, "")
			}
			contents.Receipts.Put(key.Key, receipt)
		}
		for _, name := range p.Outputs[component.Name] {
			if output, isKnown := out.Outputs[name]; isKnown {
				contents.PutOutput(plan.OutputsKey(out.After, component), name, output)
			}
		}
	}
	return contents
}

// carry has the record and the receipts name this build for components that it leaves as they were.
func carry(want *desired.Desired, seen *observed.Snapshot, components []desired.Component, contents *store.Contents) {
	build := want.Definition
	build.Components = desired.Definitions(components)
	contents.Record = record.OfBuild(contents.Record, build, want.Digest)
	for _, component := range components {
		for _, key := range seen.ReceiptKeys(component) {
			if have := contents.Receipts.Receipts[key.Key]; have != nil {
				have.Identity, have.Version = want.Identity, want.Version()
			}
		}
	}
}

func anotherBuildCameBetween(want *desired.Desired, before, after *state.DeployedPackage) bool {
	return after != nil && (before == nil || before.Digest != after.Digest) &&
		after.Digest != want.Digest && !want.HasContentOf(after)
}

// completeRecord adds the host's components, which zarf lists only by chance, and marks those that need it as ours.
func completeRecord(
	want *desired.Desired, deployed *state.DeployedPackage, finished []desired.Component,
) *state.DeployedPackage {
	if deployed == nil {
		return nil
	}
	unlisted := *deployed
	unlisted.DeployedComponents, unlisted.Data.Components = nil, nil
	for _, component := range finished {
		if !component.RequiresCluster() {
			unlisted.Data.Components = append(unlisted.Data.Components, component.ZarfComponent)
			unlisted.DeployedComponents = append(unlisted.DeployedComponents,
				state.DeployedComponent{
					Name: component.Name, Status: state.ComponentStatusSucceeded, ObservedGeneration: 1,
				})
		}
	}
	if len(unlisted.DeployedComponents) > 0 {
		deployed = record.Merge(deployed, &unlisted, want.Order())
	}
	for _, component := range finished {
		if entry := record.Component(deployed, component.Name); entry != nil &&
			plan.GetsOurGeneration(want, component) {
			entry.ObservedGeneration = plan.OurGeneration
		}
	}
	return deployed
}

// applied is what one component's receipts vouch for, beside the task's own inputs.
type applied struct {
	state        map[string]string
	releases     []observed.Release
	namespaces   map[string][]string
	labels       map[string]map[string]string
	files        []drift.File
	sensitive    preview.Fields
	capabilities map[string]kube.Capabilities
	crds         map[string]drift.Fingerprints
	annotations  map[string]map[string]string
}

func (a applied) receipt(
	want *desired.Desired, seen *observed.Snapshot, component desired.Component, key observed.ReceiptKey,
) receipt.Receipt {
	made := receipt.Receipt{Identity: want.Identity, Version: want.Version()}
	inputs := plan.Inputs(want, seen, component, key)
	if inputs != nil {
		maps.Copy(inputs, want.KeyInputs(component))
	}
	for name, value := range inputs {
		made.SetInput(name, value)
	}
	for _, name := range plan.StateInputs(want, seen, component) {
		made.SetInput(name, a.state[name])
	}
	plan.Vouch(want, seen, component, a.releases, &made)
	if key.OnHost {
		made.Files = a.files
		if !component.RequiresCluster() {
			made.OnRemove = &component.Actions.OnRemove
		}
		return made
	}
	made.Releases = map[string]string{}
	made.Namespaces = a.namespaces
	made.NamespaceLabels = a.labels
	made.Sensitive = a.sensitive
	made.Marks = seen.Marks(want)
	made.NamespaceAnnotations = a.annotations
	made.Capabilities, made.CRDs = a.capabilities, a.crds
	for _, release := range a.releases {
		made.Releases[release.String()] = release.Hash
		if release.Latest != nil && plan.PinsRevision(want, component, release.Latest) {
			made.SetInput(desired.RevisionPrefix+release.String(), strconv.Itoa(release.Latest.Revision))
		}
	}
	return made
}
