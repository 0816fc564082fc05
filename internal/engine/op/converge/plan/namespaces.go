package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/render"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// describedNamespace has the first of the task's components that describes it.
type describedNamespace struct {
	drift.DescribedNamespace
	component string
}

// describedNamespaces joins what the components say of each namespace. As in zarf, the first has its way.
func describedNamespaces(want *desired.Desired, seen *observed.Snapshot, p *Plan) map[string]describedNamespace {
	all := map[string]describedNamespace{}
	add := func(component string, labelsOf, annotationsOf map[string]map[string]string) {
		for name := range sets.KeySet(labelsOf).Union(sets.KeySet(annotationsOf)) {
			earlier := all[name]
			all[name] = describedNamespace{
				component: cmp.Or(earlier.component, component),
				DescribedNamespace: drift.DescribedNamespace{
					Name: name, Labels: labels.Merge(labelsOf[name], earlier.Labels),
					Annotations: labels.Merge(annotationsOf[name], earlier.Annotations),
				},
			}
		}
	}
	known := map[string]bool{}
	for _, component := range want.Components {
		name := component.Name
		have := seen.Receipts.Receipts[receipt.Key(name, "")]
		rendering := p.Adopt[name]
		if slices.Contains(p.Deploy, name) {
			rendering = seen.Preview.Components[name].Rendering
		} else if describesBeforeAMark(want, seen, name) {
			rendering = seen.WholeCandidate(name)
		}
		switch {
		case rendering != nil:
			rendered, unmasked := rendering.Rendered(), &redact.Set{}
			add(name, drift.NamespaceLabels(unmasked, rendered...), drift.NamespaceAnnotations(unmasked, rendered...))
			known[name] = len(rendered) == len(rendering.Releases)
		case have != nil:
			have = have.Under(seen.Marks(want))
			add(name, have.NamespaceLabels, have.NamespaceAnnotations)
		}
	}
	// What other components and unrendered releases have given a namespace stays as it is.
	for key, have := range seen.Receipts.Receipts {
		for name, namespace := range all {
			if !known[key] {
				protect(namespace.Labels, have.NamespaceLabels[name])
				protect(namespace.Annotations, have.NamespaceAnnotations[name])
			}
		}
	}
	return all
}

// describesBeforeAMark says that a receipt's labels may be secret, or masked whole by a rollback. Only a render tells.
func describesBeforeAMark(want *desired.Desired, seen *observed.Snapshot, component string) bool {
	have, constraint := seen.Receipt(receipt.Key(component, "")), seen.Rules.Components[component]
	return have != nil && len(have.NamespaceLabels)+len(have.NamespaceAnnotations) > 0 &&
		!have.Marks.Covers(seen.Marks(want)) && !constraint.SkippedByZarf && !constraint.OnlyWhenNeeded
}

func protect(described, others map[string]string) {
	for key := range others {
		if _, isDescribed := described[key]; !isDescribed {
			described[key] = redact.Placeholder
		}
	}
}

// planNamespaces gives the namespaces that exist their labels and annotations, which zarf gives only to a new one.
func (p *Plan) planNamespaces(want *desired.Desired, seen *observed.Snapshot) {
	if !seen.HasCluster {
		return
	}
	for _, component := range want.Components {
		name := component.Name
		if !slices.Contains(p.Deploy, name) && describesBeforeAMark(want, seen, name) &&
			seen.Components[name].Candidates == nil {
			p.Request.Candidates = append(p.Request.Candidates, name)
		}
	}
	if !p.Request.Empty() {
		return
	}
	p.namespaces = describedNamespaces(want, seen, p)
	if seen.Relabelling == nil {
		for _, name := range slices.Sorted(maps.Keys(p.namespaces)) {
			if !p.zarfWrites(seen, name) && !render.HasMarker(name) {
				p.Request.Namespaces = append(p.Request.Namespaces, p.namespaces[name].DescribedNamespace)
			}
		}
		return
	}
	p.leaveUnrepaired(seen.Relabelling.Unrepaired)
	for i, change := range seen.Relabelling.Changes {
		reason := module.Reason{
			Component: p.namespaces[change.Ref.Name].component, Reason: reasonDrift, Detail: change.String(),
		}
		p.relabelling = append(p.relabelling, flow.Step{
			Kind: flow.Relabel, Component: reason.Component, Targets: []string{change.Ref.String()},
			Reasons: []module.Reason{reason}, Changes: []drift.Change{change}, Work: seen.Relabelling.Repairs[i],
		})
	}
}

// zarfWrites says that the deploy creates a namespace, or relabels it under take_ownership.
func (p *Plan) zarfWrites(seen *observed.Snapshot, namespace string) bool {
	isIt := func(change drift.Change) bool { return change.Ref == kube.Ref{Kind: "Namespace", Name: namespace} }
	for _, name := range p.Deploy {
		for _, report := range seen.Preview.Components[name].Reports {
			if slices.ContainsFunc(report.Changes, isIt) {
				return true
			}
		}
	}
	return false
}

// asDescribed has a new namespace start with all that the package says of it, whichever release needs it first.
func (p *Plan) asDescribed(change drift.Change) drift.Change {
	if isNewNamespace(change) {
		change.After = p.namespaces[change.Ref.Name].Onto(change.After)
	}
	return change
}

// isNewNamespace is false of one that only zarf can make, since it holds an action's output.
func isNewNamespace(change drift.Change) bool {
	return change.Ref == kube.Ref{Kind: "Namespace", Name: change.Ref.Name} && change.Action == drift.Create &&
		change.After != nil && !render.HasMarker(fmt.Sprint(change.After.Object))
}
