package ownership

import (
	"maps"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

// Guarding is the guard's part in a plan. Note the Holds before the Steps are taken, so that no kill can strand one.
type Guarding struct {
	Holds []receipt.Hold
	Steps flow.Sequence
}

// Guarding leaves out Omit, which the caller joins with its own amendments.
func (p UpgradePlan) Guarding() Guarding {
	g := p.Data.guarding()
	for _, stale := range p.Stale {
		g.Steps = append(g.Steps, liftStep(stale.hold()))
	}
	for _, protection := range p.Protections {
		hold := protection.hold()
		targets := []string{protection.Ref.String()}
		step := flow.Step{Kind: flow.Keep, Targets: targets, Work: keep(hold), CleanUp: givingSteps(hold)}
		if protection.Adopts {
			// Helm's own marks are missing after a client-side upgrade, and after the old release's rollback.
			step.CleanUp = append(step.CleanUp,
				handOverStep(handOver{Ref: protection.Ref, To: protection.For, IfHeld: true}))
		}
		step.CleanUp = append(step.CleanUp, liftStep(hold))
		if protection.DroppedBy != "" {
			work := deletion{Ref: protection.Ref, DroppedBy: protection.DroppedBy}
			step.CleanUp = append(step.CleanUp, flow.Step{
				Kind: flow.Delete, Targets: targets, Work: work, Needs: needs(protection.Until),
			})
		}
		g.Holds = append(g.Holds, hold)
		g.Steps = append(g.Steps, step)
	}
	return g
}

// Guarding is for one of the uninstalls, whose revision is given.
func (p UninstallPlan) Guarding(observed Observed, rules Rules, revision *kube.Release) Guarding {
	key := revision.Key()
	g := p.Data.of(observed, key).guarding()
	limit := limitUninstall{Revision: revision, Owners: map[kube.Ref]string{}}
	for _, ref := range p.Deleted[key] {
		limit.Owners[ref] = observed.Live[ref].Owner
	}
	step := flow.Step{Kind: flow.Amend, Targets: []string{revision.String()}, Work: limit}
	step.CleanUp = append(step.CleanUp, flow.RestoreStep(revision))
	for _, ref := range p.Kept[key] {
		if taker := rules.Gives[ref]; taker != "" {
			hold := receipt.Hold{Object: ref, For: taker, GivenBy: key}
			g.Holds = append(g.Holds, hold)
			step.CleanUp = append(step.CleanUp, givingSteps(hold)...)
		}
	}
	g.Steps = append(g.Steps, step)
	return g
}

// of leaves out what only other releases would take with them.
func (d Data) of(observed Observed, release string) Data {
	var own []kube.Ref
	for _, operation := range observed.Operations {
		if operation.Release == release {
			own = slices.Concat(operation.Stored, operation.Hooks)
		}
	}
	part := Data{Unpins: d.Unpins}
	for _, leftover := range d.Kept {
		if slices.Contains(own, leftover.Ref) || slices.Contains(own, leftover.With) {
			part.Kept = append(part.Kept, leftover)
		}
	}
	part.Pins = slices.DeleteFunc(slices.Clone(d.Pins), func(pin Pin) bool { return !part.Kept.Has(pin.Ref) })
	return part
}

func (d Data) guarding() Guarding {
	var g Guarding
	for _, ref := range d.Kept.refs() {
		g.Holds = append(g.Holds, receipt.Hold{Object: ref, Kept: true})
	}
	if len(d.Unpins) > 0 {
		g.Steps = append(g.Steps, unpinStep(d.Unpins))
	}
	if len(d.Pins) == 0 {
		return g
	}
	step := flow.Step{Kind: flow.Pin, Work: pinning(d.Pins)}
	for _, pin := range d.Pins {
		targets := []string{pin.Ref.String()}
		g.Holds = append(g.Holds, receipt.Hold{Object: pin.Ref, Pinned: true, StatefulSet: pin.StatefulSet})
		step.Targets = append(step.Targets, targets...)
		if pin.UntilSuccess {
			work := deletion{Ref: pin.Ref}
			step.CleanUp = append(step.CleanUp, flow.Step{
				Kind: flow.Delete, Targets: targets, Work: work, Needs: needs([]string{Everything}),
			})
		}
	}
	step.CleanUp = append(step.CleanUp, unpinStep(d.Pins))
	g.Steps = append(g.Steps, step)
	return g
}

// PutOffDeletions takes out of a plan the deletions that wait for the whole deploy, so that they can wait longer.
func PutOffDeletions(steps flow.Sequence) (rest, deletions flow.Sequence) {
	for _, step := range steps {
		if step.Kind == flow.Delete && slices.Equal(step.Needs, needs([]string{Everything})) {
			step.Needs = nil
			deletions = append(deletions, step)
			continue
		}
		var ofParts, ofCleanUp flow.Sequence
		step.Steps, ofParts = PutOffDeletions(step.Steps)
		step.CleanUp, ofCleanUp = PutOffDeletions(step.CleanUp)
		rest = append(rest, step)
		deletions = slices.Concat(deletions, ofParts, ofCleanUp)
	}
	return rest, deletions
}

// TakingSteps give a release the objects that it takes, and give back those that it has not come to hold.
func TakingSteps(release string, taken []drift.Taken) flow.Sequence {
	var steps flow.Sequence
	for _, object := range taken {
		step := handOverStep(handOver{Ref: object.Ref, From: object.From, To: release})
		back := handOverStep(handOver{Ref: object.Ref, From: release, To: object.From, IfLetGo: true})
		back.IfFailed = true
		step.CleanUp = flow.Sequence{back}
		steps = append(steps, step)
	}
	return steps
}

// ReturningStep does nothing unless the object still bears the marks of the release from, and the other holds it.
func ReturningStep(ref kube.Ref, from, to string) flow.Step {
	return handOverStep(handOver{Ref: ref, From: from, To: to, IfHeld: true})
}

// LiftingSteps are the clean-ups that a killed run still owes.
func LiftingSteps(holds []receipt.Hold) flow.Sequence {
	var steps flow.Sequence
	pins := map[kube.Ref]Pin{}
	for _, hold := range holds {
		if hold.Pinned {
			pins[hold.Object] = Pin{Ref: hold.Object, StatefulSet: hold.StatefulSet}
		} else if !hold.Kept {
			step := liftStep(hold)
			step.CleanUp = givingSteps(hold)
			steps = append(steps, step)
		}
	}
	if len(pins) > 0 {
		byRef := func(a, b Pin) int { return a.Ref.Compare(b.Ref) }
		steps = append(steps, unpinStep(slices.SortedFunc(maps.Values(pins), byRef)))
	}
	return steps
}

func (p Protection) hold() receipt.Hold {
	return receipt.Hold{Object: p.Ref, For: p.For, GivenBy: p.GivenBy, KeepPolicy: p.KeepPolicy}
}

// givingSteps mark an object for the other package's release, which can then take it even if this
// stack's run ends here.
func givingSteps(hold receipt.Hold) flow.Sequence {
	if hold.GivenBy == "" {
		return nil
	}
	return flow.Sequence{handOverStep(handOver{Ref: hold.Object, From: hold.GivenBy, To: hold.For, IfLetGo: true})}
}

func needs(releases []string) []string {
	var names []string
	for _, release := range releases {
		if release == Everything {
			names = append(names, string(flow.Zarf))
		} else {
			names = append(names, flow.OfRelease(release))
		}
	}
	return names
}

func liftStep(hold receipt.Hold) flow.Step {
	return flow.Step{Kind: flow.Lift, Targets: []string{hold.Object.String()}, Work: lift(hold)}
}

func handOverStep(work handOver) flow.Step {
	return flow.Step{Kind: flow.HandOver, Targets: []string{work.Ref.String()}, Work: work}
}

func unpinStep(pins []Pin) flow.Step {
	step := flow.Step{Kind: flow.Unpin, Work: unpinning(pins)}
	for _, pin := range pins {
		step.Targets = append(step.Targets, pin.Ref.String())
	}
	return step
}
