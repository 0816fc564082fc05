package plan

import (
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/imagelist"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// steps puts what has been decided in the order in which it is written.
func (p *Plan) steps(want *desired.Desired, seen *observed.Snapshot) flow.Sequence {
	steps := slices.Concat(p.Mends.First, p.relabelling)
	if len(p.Layers) > 0 {
		steps = append(steps, p.layersStep())
	}
	owed := ownership.LiftingSteps(seen.Receipts.Holds())
	closing := flow.Step{
		Kind:    flow.CloseHistory,
		Targets: append(history.Secrets(want.Subject), flow.ZarfSecrets(want.Subject.Name())...),
	}
	if len(p.Deploy) > 0 {
		// The deploy stands, whatever becomes of the prune.
		deploy := flow.Step{Steps: p.deploySteps(want, seen, owed, closing)}
		return slices.Concat(steps, flow.Sequence{deploy}, p.Prune.steps(want, seen, nil))
	}
	if len(p.PullSecrets) > 0 {
		steps = append(steps, p.pullSecretsStep(nil))
	}
	steps = append(steps, p.Mends.BeforeZarf...)
	if len(p.Carry) > 0 {
		return slices.Concat(steps, flow.Sequence{p.carryStep(want, seen, closing)}, p.Prune.steps(want, seen, owed))
	}
	if p.Bookkeeping {
		steps = append(steps, flow.Step{Kind: flow.Record, Targets: storeTargets(want, seen)})
	}
	switch {
	case len(p.Prune.Parts) > 0:
		steps = append(steps, flow.Step{Steps: p.Prune.steps(want, seen, owed), CleanUp: flow.Sequence{closing}})
	case seen.Receipts.HasOpenEntry(), p.Marks.AreNew && seen.HasCluster: // Saving seals an older module's history.
		p.Bookkeeping = true
		steps = append(steps, closing)
	}
	return steps
}

func (p *Plan) deploySteps(
	want *desired.Desired, seen *observed.Snapshot, owed flow.Sequence, closing flow.Step,
) flow.Sequence {
	before := slices.Clone(p.keepingFiles)
	noting := flow.Step{Kind: flow.NoteImages, Targets: imagelist.Secrets(want.Subject)}
	if seen.HasCluster {
		before = append(before, noting)
	}
	for _, push := range p.Pushes {
		if push.During == "" {
			before = append(before, pushStep(push))
		}
	}

	var namespaces []string
	for _, component := range want.Components {
		namespaces = append(namespaces, drift.NamespacesOf(seen.Stored(component.Name)...)...)
	}
	pullSecrets := p.pullSecretsStep(
		append(namespaces, drift.NamespacesOf(StayingReleases(want, seen, p.Deploy)...)...))
	stored := storeTargets(want, seen)
	record := flow.Step{Kind: flow.Record, Targets: stored, Needs: []string{string(flow.Begin)}}
	confirming := flow.Step{
		Kind: flow.ConfirmImages, Targets: noting.Targets, Needs: []string{string(flow.Zarf), string(flow.Record)},
	}
	attempt := flow.Sequence{
		{
			Kind: flow.Begin, Targets: stored, Work: p.receiptsToVoid(want, seen),
			CleanUp: flow.Sequence{record, confirming},
		},
		{Kind: flow.OpenHistory, Targets: history.Secrets(want.Subject)},
	}
	attempt = slices.Concat(attempt, owed, p.preparingSteps(want, seen, len(owed) > 0))
	// Pods must be able to pull while zarf waits for them.
	zarf := flow.Step{Kind: flow.Zarf, Steps: p.componentSteps(want, seen)}
	attempt = slices.Concat(append(attempt, pullSecrets), p.Mends.BeforeZarf, flow.Sequence{zarf}, p.Mends.AfterZarf)

	cleanUp := flow.Sequence{closing}
	if want.RollbackOnFailure {
		undo := flow.Step{Kind: flow.Undo, Targets: append(releaseTargets(seen, p.Deploy), stored...), IfFailed: true}
		cleanUp = flow.Sequence{undo, closing}
	}
	return flow.Sequence{{Steps: append(before, flow.Step{Kind: flow.Attempt, Steps: attempt}), CleanUp: cleanUp}}
}

// carryStep is all that a deploy stores, for a new build of which nothing needs to deploy.
func (p *Plan) carryStep(want *desired.Desired, seen *observed.Snapshot, closing flow.Step) flow.Step {
	stored, images := storeTargets(want, seen), imagelist.Secrets(want.Subject)
	begin := flow.Step{Kind: flow.Begin, Targets: stored, Reasons: p.carrying, Work: p.receiptsToVoid(want, seen)}
	record := flow.Step{Kind: flow.Record, Targets: stored}
	if !seen.HasCluster {
		return flow.Step{Steps: flow.Sequence{begin, record}}
	}
	steps := flow.Sequence{
		{Kind: flow.NoteImages, Targets: images}, begin,
		{Kind: flow.OpenHistory, Targets: history.Secrets(want.Subject)}, record,
		{Kind: flow.ConfirmImages, Targets: images},
	}
	return flow.Step{Steps: flow.Sequence{{Steps: steps, CleanUp: flow.Sequence{closing}}}}
}

// preparingSteps come before zarf starts, so that nothing that keeps data depends on following its log.
func (p *Plan) preparingSteps(want *desired.Desired, seen *observed.Snapshot, mustNote bool) flow.Sequence {
	var steps flow.Sequence
	guarding := p.Ownership.Guarding()
	if mustNote || len(guarding.Holds) > 0 {
		steps = append(steps, store.NoteStep(want.Subject, receipt.Underway{Holds: guarding.Holds}))
	}
	for _, release := range p.Unsettled {
		steps = append(steps, flow.RecoverStep(release))
	}
	steps = append(steps, guarding.Steps...)
	if crds := crdsToUpgrade(want, seen, p.Deploy); len(crds) > 0 {
		steps = append(steps, flow.ApplyCRDsStep(crds))
	}
	amended := amendments(seen, p.Deploy)
	for _, name := range p.Deploy {
		for _, release := range seen.Releases(name) {
			key := release.String()
			if release.Latest != nil && release.Latest.Amended {
				steps = append(steps, flow.RestoreStep(release.Latest))
			}
			amendment := amended[key]
			amendment.Omit = slices.Concat(amendment.Omit, p.Ownership.Omit[key])
			if amendment.Revision != nil && !amendment.Empty() {
				steps = append(steps, flow.AmendStep(amendment.Revision, amendment.Amendment))
			}
			steps = append(steps,
				ownership.TakingSteps(key, seen.Preview.Components[name].Report(release.ReleaseName).Taken)...)
		}
	}
	if p.Prepare != nil {
		steps = append(steps, flow.Step{Kind: flow.PrepareInit, Targets: p.Prepare.Targets(), Work: p.Prepare})
	}
	return steps
}

func (p *Plan) layersStep() flow.Step {
	step := flow.Step{Kind: flow.RestoreLayers, Work: p.Layers}
	for _, layer := range p.Layers {
		step.Targets = append(step.Targets, "layer "+layer.Repository+"@"+layer.Descriptor.Digest.String())
	}
	step.Reasons = p.reasonsWhere(p.isLayerReason)
	return step
}

func (p *Plan) isLayerReason(reason module.Reason) bool {
	return slices.ContainsFunc(p.Layers, func(layer artifact.Layer) bool { return layer.String() == reason.Detail })
}

// pullSecretsStep covers the broken ones, and those that zarf or a deploy's end may write in some namespaces.
func (p *Plan) pullSecretsStep(namespaces []string) flow.Step {
	step := flow.Step{Kind: flow.PullSecrets}
	if len(p.Deploy) == 0 {
		step.Work = p.PullSecrets
	}
	for _, secret := range p.PullSecrets {
		namespaces = append(namespaces, secret.Namespace)
	}
	for _, namespace := range slices.Compact(slices.Sorted(slices.Values(namespaces))) {
		step.Targets = append(step.Targets, "pull Secrets in "+namespace)
	}
	step.Reasons = p.reasonsWhere(func(reason module.Reason) bool { return reason.Reason == reasonPullSecret })
	return step
}

func pushStep(push Push) flow.Step {
	step := flow.Step{Kind: flow.PushImages, Component: push.During, Work: push}
	for _, component := range push.Images.Components {
		for _, image := range component.GetImages() {
			step.Targets = append(step.Targets, "image "+image)
		}
	}
	for _, component := range push.Ahead {
		for _, image := range component.GetImages() {
			step.Targets = append(step.Targets, "layers of image "+image)
		}
	}
	return step
}

func storeTargets(want *desired.Desired, seen *observed.Snapshot) []string {
	switch {
	case !seen.HasCluster && !want.NeedsCluster():
		return []string{"the receipts on this host"}
	case want.IsInit():
		return append(store.Secrets(want.Subject), store.StateSecrets()...)
	}
	return store.Secrets(want.Subject)
}

func releaseTargets(seen *observed.Snapshot, components []string) []string {
	var targets []string
	for _, name := range components {
		for _, release := range seen.Releases(name) {
			targets = append(targets, flow.OfRelease(release.String()))
		}
	}
	return targets
}

func (p *Plan) reasonsWhere(matches func(module.Reason) bool) []module.Reason {
	return slices.DeleteFunc(slices.Clone(p.Reasons), func(reason module.Reason) bool { return !matches(reason) })
}

// inOrderOfWeight puts the causes of a deploy first, since a message has room for few.
func inOrderOfWeight(reasons []module.Reason) []module.Reason {
	later := []string{reasonPullSecret, ReasonCompanion, reasonPrune}
	slices.SortStableFunc(reasons, func(a, b module.Reason) int {
		return slices.Index(later, a.Reason) - slices.Index(later, b.Reason)
	})
	return reasons
}
