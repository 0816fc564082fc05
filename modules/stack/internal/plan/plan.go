// Package plan joins the previews of a stack's items into one value. It does no I/O.
package plan

import (
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/graph"
)

// Item is one of a stack's, as its preview has left it.
type Item struct {
	Node  graph.Node
	Label string
	// Name stands for its module and its imports in the digest.
	Name string
	// Earlier are the places of all the items that it comes after.
	Earlier []int

	Skipped, IsPruned, TouchesHost bool
	// PrunesLast says that what its new build has dropped goes only when every listed item has succeeded.
	PrunesLast bool
	// Waits says that it gives its prerequisites time to be met, and IsUnmet that they are not met now.
	Waits, IsUnmet bool
	// IsRefused is for a fault that the stack has found without a preview.
	IsRefused       bool
	Changed, Failed bool
	Summary         stackitem.Summary
}

func (it Item) isIdle() bool { return it.Skipped || (!it.Changed && !it.Failed) }

// Plan is all that a stack would do.
type Plan struct {
	Steps []Listed
	// Digest is empty if an item Fails.
	Digest         string
	Changes, Fails bool
	// refusing are the places of the items whose failure is sure, and so keeps every other from writing.
	refusing []int
}

// Listed is a step as a result shows it.
type Listed struct {
	Package string `json:"package" result:"verbatim" doc:"The item that it belongs to, or empty for the stack's own."`
	flow.Listed
}

// For takes the items in their order, and the stack's own steps.
func For(name string, items []Item, own flow.Sequence) (p Plan, err error) {
	var fingerprints []stackitem.Fingerprint
	for at, it := range items {
		if it.Skipped {
			continue
		}
		p.Changes = p.Changes || it.Changed
		p.Fails = p.Fails || it.Failed
		if it.IsRefused || (it.Failed && isSureToFail(items, it)) {
			p.refusing = append(p.refusing, at)
		}
		fingerprint := it.Summary.Fingerprint
		fingerprint.Sum = it.Name + ":" + fingerprint.Sum
		fingerprints = append(fingerprints, fingerprint)
	}
	p.Steps = listAll(items)
	if p.Changes {
		p.Steps = append(p.Steps, List("", own)...)
	}
	if !p.Fails {
		p.Digest, err = stackitem.Digest(name, fingerprints...)
	}
	return p, err
}

// List names the item to which each step belongs.
func List(label string, steps flow.Sequence) []Listed {
	var listed []Listed
	for _, step := range steps.List() {
		listed = append(listed, Listed{label, step})
	}
	return listed
}

// listAll moves the prunes that are put off to where they are taken: after the last item that the stack lists.
func listAll(items []Item) []Listed {
	var steps, prunes []Listed
	for _, it := range items {
		if it.Skipped {
			continue
		}
		own := it.Summary.Steps
		if it.IsPruned {
			steps = append(steps, prunes...)
			prunes = nil
		}
		if at := slices.IndexFunc(own, isPrune); at >= 0 && it.PrunesLast {
			prunes = append(prunes, List(it.Label, own[at:])...)
			own = own[:at]
		}
		steps = append(steps, List(it.Label, own)...)
	}
	return append(steps, prunes...)
}

// DropsParts reports whether the item prunes components or charts that its new build no longer has.
func (it Item) DropsParts() bool {
	return !it.Node.Absent && slices.ContainsFunc(it.Summary.Steps, isPrune)
}

func isPrune(step flow.Step) bool {
	return step.Kind == flow.Remove || slices.ContainsFunc(step.Steps, isPrune)
}

// IsRefused reports whether the stack must write nothing.
func (p Plan) IsRefused() bool { return len(p.refusing) > 0 }

// Refuses reports whether the item at this place is a cause of that.
func (p Plan) Refuses(at int) bool { return slices.Contains(p.refusing, at) }

// isSureToFail weighs a failed preview against what the earlier items may do that it could not foresee.
func isSureToFail(items []Item, it Item) bool {
	fault := it.Summary.Fault
	if it.IsUnmet && !it.Waits {
		fault = max(fault, stackitem.ForNow)
	}
	needed := stackitem.ForNow
	if it.Waits {
		needed = stackitem.ForGood // What it waits for may be what it lacks.
	}
	for _, place := range it.Earlier {
		earlier := items[place]
		switch supply := earlier.Summary.Supply; {
		case earlier.isIdle():
		case earlier.Node.SameDeployment(it.Node), supply.NewCluster:
			return false
		case earlier.TouchesHost, supply.Opaque:
			needed = stackitem.ForGood
		default:
			needed = max(needed, stackitem.UnlessActedOn)
		}
	}
	return fault >= needed && !it.Summary.Contended
}
