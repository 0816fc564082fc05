package plan

import (
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
)

// Receipts says what happens to the receipts before zarf starts, so that a run that is killed vouches for nothing.
// zarf's record is no guide to that: it calls a component succeeded before its last actions run.
type Receipts struct {
	// Void holds keys, and VoidEverywhere the components whose receipts are voided for every host.
	Void, VoidEverywhere []string
	// OtherBuild lists the components that someone deployed from another build. They get a receipt that says so:
	// once the record is merged, it would pass them off as this build's.
	OtherBuild []string
	// Carried holds the keys of the receipts that are to be carried over. Until then they name no build, since zarf's
	// record may name either. So after a failure, the task of either build puts the record right.
	Carried []string
	// Marks are stored at once, since a run that is killed may have deployed what they name.
	Marks receipt.Marks
}

func (p *Plan) receiptsToVoid(want *desired.Desired, seen *observed.Snapshot) (r Receipts) {
	r.Marks = seen.Marks(want)
	for _, component := range want.Named(p.Deploy...) {
		// The record does not say on which host it was deployed by hand.
		if lostOurGeneration(want, seen, component) {
			r.VoidEverywhere = append(r.VoidEverywhere, component.Name)
		}
		for _, key := range seen.ReceiptKeys(component) {
			r.Void = append(r.Void, key.Key)
		}
	}
	if seen.Record == nil || want.IsRecordedIn(seen.Record) {
		return r
	}
	for _, component := range want.Named(p.Carry...) {
		for _, key := range seen.ReceiptKeys(component) {
			r.Carried = append(r.Carried, key.Key)
		}
	}
	for _, component := range seen.Record.Data.Components {
		if component.RequiresCluster() && !slices.Contains(p.Deploy, component.Name) &&
			seen.Receipts.Receipts[receipt.Key(component.Name, "")] == nil {
			r.OtherBuild = append(r.OtherBuild, component.Name)
		}
	}
	return r
}

// Inputs lists the task's inputs that one of a component's receipts holds.
func Inputs(
	want *desired.Desired, seen *observed.Snapshot, component desired.Component, key observed.ReceiptKey,
) map[string]string {
	if seen.Rules.Components[component.Name].SkippedByZarf {
		return nil
	}
	return want.Inputs(component, key.OnHost)
}

// StateInputs names the inputs from zarf's state that a component's receipts hold. The snapshot must have its Reads.
func StateInputs(want *desired.Desired, seen *observed.Snapshot, component desired.Component) []string {
	if seen.Rules.Components[component.Name].SkippedByZarf || !want.NeedsCluster() {
		return nil
	}
	return seen.Components[component.Name].Reads.StateInputs(component.ZarfComponent, want.Connected)
}

// A deploy by hand can give hooks and actions other inputs than the task's, and leave the same objects. So that it is
// noticed, a receipt pins the exact revision of a release. Where there is no release, the record's entry gets a
// generation that zarf never writes. An init has neither, since update-creds also rewrites its releases.

// OurGeneration is replaced by any deploy by hand.
const OurGeneration = 0

// hidesInputs also counts outputs, to which actions that are run by hand may give other values.
func hidesInputs(want *desired.Desired, component desired.Component) bool {
	return !want.IsInit() &&
		(want.HasInputs() || len(want.ChartOverrides[component.Name]) > 0 ||
			slices.ContainsFunc(want.Outputs, component.Sets))
}

// PinsRevision reports whether the component's receipt vouches for just this revision of one of its releases.
func PinsRevision(want *desired.Desired, component desired.Component, release *kube.Release) bool {
	return hidesInputs(want, component) && (len(release.Hooks) > 0 || component.IsOpaque())
}

// GetsOurGeneration reports whether the component's entry in the record is set to OurGeneration.
func GetsOurGeneration(want *desired.Desired, component desired.Component) bool {
	return hidesInputs(want, component) && component.IsOpaque() && len(component.Releases) == 0
}

func lostOurGeneration(want *desired.Desired, seen *observed.Snapshot, component desired.Component) bool {
	entry := record.Component(seen.Record, component.Name)
	return GetsOurGeneration(want, component) && entry != nil && entry.ObservedGeneration != OurGeneration
}
