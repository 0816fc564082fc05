// Package plan is the third stage: what a run would do, as a pure function of what is desired and what was observed.
// It takes no context, no client and no clock, and a linter holds it to that.
package plan

import (
	"errors"
	"fmt"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/extension"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Plan is all that a run would do, and all that it has to say beforehand.
type Plan struct {
	flow.Verdict
	// Request is what an incomplete plan lacks.
	Request observed.Request

	// Fault says how sure the Refusal is, to a stack that has earlier packages yet to deploy.
	Fault stackitem.Fault

	// What follows is decided first, and the Steps are made of it.
	Pushes []Push
	// HasNoPush says that the registry has all the images of an init, which then needs no room there.
	HasNoPush bool
	// Unsettled are the revisions to mark as failed.
	Unsettled []*kube.Release
	Ownership ownership.UpgradePlan
	Prepare   extension.Step
	Mends     extension.Mends
	// Layers and PullSecrets are repaired without zarf, which would not.
	Layers      []artifact.Layer
	PullSecrets []drift.PullSecret
	// Deploy lists the components for zarf to run.
	Deploy []string
	// Carry lists those that a new build leaves as they were. Only their receipts and zarf's record change.
	Carry []string
	// LoadsState names the host-side component for which zarf must load its state, if no other has it do so.
	LoadsState string
	// Outputs names, by component, the variables to store once it has run.
	Outputs map[string][]string
	// Adopt holds, by component, the rendering that a deploy by hand was found to match.
	Adopt map[string]*observed.Rendering
	// NewAnswers holds, by component, the changes in the cluster's capabilities that only its receipt needs to know.
	NewAnswers map[string][]observed.CapabilityChange
	Prune      Prune
	Marks      Marks

	Diff Diff
	// Kept is the data that the deploy leaves behind. Prune has its own.
	Kept ownership.Kept
	// Leftovers are deployed, and no longer in the package. What Prune takes is not among them.
	Leftovers []string
	// Unrepaired are the warnings of differences that will outlast the run.
	Unrepaired []string
	// Opaque lists the components whose actions or data injections have effects that cannot be observed.
	Opaque []string

	namespaces   map[string]describedNamespace
	relabelling  flow.Sequence
	keepingFiles flow.Sequence
	// carrying are the reasons of a run that has nothing to deploy.
	carrying []module.Reason
}

// For makes the plan. If it is Incomplete, add its Request to the snapshot and call For again.
func For(want *desired.Desired, seen *observed.Snapshot) *Plan {
	p := &Plan{}
	for _, stage := range []func(*desired.Desired, *observed.Snapshot){
		p.checkTask, p.choose, p.checkDeploy, p.checkPreview, p.planNamespaces, p.planPrune, p.planMarks,
		p.planMends, p.describe,
	} {
		stage(want, seen)
		if p.Refusal != nil {
			p.Request = observed.Request{}
			break
		}
		if p.Incomplete = !p.Request.Empty(); p.Incomplete {
			break
		}
	}
	p.Warnings = artifact.GroupWarnings(drift.GroupWarnings(p.Warnings))
	p.Unrepaired = artifact.GroupWarnings(drift.GroupWarnings(p.Unrepaired))
	return p
}

func (p *Plan) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(p.Warnings, warning) {
		p.Warnings = append(p.Warnings, warning)
	}
}

func (p *Plan) warnAll(warnings []string) {
	for _, warning := range warnings {
		p.warn("%s", warning)
	}
}

func (p *Plan) leaveUnrepaired(differences []string) {
	p.warnAll(differences)
	for _, difference := range differences {
		if !slices.Contains(p.Unrepaired, difference) {
			p.Unrepaired = append(p.Unrepaired, difference)
		}
	}
}

func (p *Plan) refuse(problems ...error) { p.refuseAs(stackitem.UnlessActedOn, problems...) }

func (p *Plan) refuseAs(fault stackitem.Fault, problems ...error) {
	if problem := errors.Join(problems...); problem != nil {
		p.Refusal = errors.Join(p.Refusal, problem)
		p.Fault = max(p.Fault, fault)
	}
}

// requestReads asks what the component reads, unless that is known. It reports whether it is.
func (p *Plan) requestReads(seen *observed.Snapshot, component string) bool {
	known := seen.Components[component].Reads != nil
	if !known && !slices.Contains(p.Request.Reads, component) {
		p.Request.Reads = append(p.Request.Reads, component)
	}
	return known
}

// describe completes a plan that nothing refuses.
func (p *Plan) describe(want *desired.Desired, seen *observed.Snapshot) {
	p.Outputs = outputsToStore(want, seen, p.Deploy)
	p.LoadsState = loadsState(want, seen, p.Deploy)
	p.Kept = p.Ownership.Data.Kept
	if p.Changes() {
		p.Kept = slices.Concat(p.Kept, ownership.KeptEarlier(seen.Receipts.Holds()))
	}
	p.Steps = p.steps(want, seen)
	p.Reasons = inOrderOfWeight(p.Steps.Reasons())
	p.Diff = diffOf(want, seen, p.Deploy, p.Steps)
	p.findLeftovers(want, seen)
	for _, component := range want.Components {
		if component.IsOpaque() && !seen.Rules.Components[component.Name].SkippedByZarf {
			p.Opaque = append(p.Opaque, component.Name)
		}
	}
}

// BringsBuild reports whether any component deploys or is carried over, which makes the run a deploy in the history.
func (p *Plan) BringsBuild() bool { return len(p.Deploy)+len(p.Carry) > 0 }

// AllKept is the data that a run would leave behind, if it succeeded.
func (p *Plan) AllKept(want *desired.Desired, seen *observed.Snapshot) ownership.Kept {
	return slices.Concat(p.Kept, p.Prune.Data.Kept).Unused(StayingReleases(want, seen, p.Deploy)...)
}

func inComponent(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("component %s: %w", name, err)
}
