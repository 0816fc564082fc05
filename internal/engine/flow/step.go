package flow

import (
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/base/phrase"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Step is one part of a plan, as data. Every write of a deploy, a removal and a rollback is one.
type Step struct {
	Kind      Kind
	Component string
	// Targets name what it writes, such as "release shop/web" or "Secret zarf/zarf-state".
	Targets []string
	Reasons []module.Reason
	// Changes are the objects that it creates, updates and deletes, Helm's own deletions included. They are not masked.
	Changes []drift.Change
	// Cascade is the data that Kubernetes deletes in turn.
	Cascade []kube.Ref
	// Work is a Write, or what the Hand of this kind needs.
	Work any
	// Progress is for a step that may take long, and that zarf does not report.
	Progress Progress

	// Steps are its parts, whose clean-ups follow the last of them.
	Steps Sequence
	// CleanUp follows once the step has begun, whatever becomes of it and of the steps beside it.
	CleanUp Sequence

	// Needs names the kinds and the targets that must have been done, or else the step is left out.
	Needs []string
	// IfFailed is for a clean-up that only a failure calls for.
	IfFailed bool
	// Independent says that the next step is taken even if this one fails.
	Independent bool
}

// Progress is shown as "component 1/2 web: rolling back".
type Progress struct {
	Place, Of int
	Text      string
}

// Write is work that needs nothing but the cluster. It may test a precondition, and decides nothing else.
type Write interface {
	Apply(ctx context.Context, client *kube.Client) error
}

// Sequence is steps in the order in which they are taken.
type Sequence []Step

// All yields each step, then its parts, and last the clean-ups, of which it says so.
func (s Sequence) All() iter.Seq2[Step, bool] {
	return func(yield func(Step, bool) bool) { s.walk(false, yield) }
}

func (s Sequence) walk(isCleanUp bool, yield func(Step, bool) bool) bool {
	for _, step := range s {
		if !yield(step, isCleanUp) || !step.Steps.walk(isCleanUp, yield) {
			return false
		}
	}
	for _, step := range slices.Backward(s) {
		if !step.CleanUp.walk(true, yield) {
			return false
		}
	}
	return true
}

// Reasons say why the task is changed.
func (s Sequence) Reasons() []module.Reason {
	var reasons []module.Reason
	for step := range s.All() {
		reasons = append(reasons, step.Reasons...)
	}
	return reasons
}

// Changes lists what the steps of these kinds do to objects, or what all do.
func (s Sequence) Changes(kinds ...Kind) []drift.Change {
	var changes []drift.Change
	for step := range s.All() {
		if len(kinds) == 0 || slices.Contains(kinds, step.Kind) {
			changes = append(changes, step.Changes...)
		}
	}
	return changes
}

// CascadeDiffs show the data that goes in turn, which has no manifest to show.
func (s Sequence) CascadeDiffs() []module.Diff {
	var lines []string
	for step := range s.All() {
		for _, ref := range step.Cascade {
			lines = append(lines, ref.String()+" (deleted in turn)")
		}
	}
	if len(lines) == 0 {
		return nil
	}
	const shown = 100
	return []module.Diff{{Prepared: strings.Join(phrase.Abridge(lines, shown), "\n") + "\n"}}
}

// Listed is a step as a result shows it.
type Listed struct {
	Action    string   `json:"action" result:"verbatim" doc:"What kind of write it is, such as upgrade, keep or record."`
	Component string   `json:"component" result:"verbatim" doc:"The component that it belongs to, or empty."`
	Targets   []string `json:"targets" doc:"What it writes."`
	Deletes   []string `json:"deletes" doc:"The objects that it deletes, with the data that Kubernetes deletes in turn."`
	CleanUp   bool     `json:"cleanUp" doc:"Whether it follows the others even if they fail."`
}

// List leaves out the steps that only group others.
func (s Sequence) List() []Listed {
	var listed []Listed
	for step, isCleanUp := range s.All() {
		var deletes []kube.Ref
		for _, change := range step.Changes {
			if change.Action == drift.Delete {
				deletes = append(deletes, change.Ref)
			}
		}
		if len(step.Targets) > 0 {
			names := kube.Strings(append(deletes, step.Cascade...))
			listed = append(listed, Listed{string(step.Kind), step.Component, step.Targets, names, isCleanUp})
		}
	}
	return listed
}

// Outline is what a plan's digest covers of its steps. It leaves out the bookkeeping, and the names that may be random.
// It also leaves out the copy of a host file, which an earlier package of the same plan may write.
func (s Sequence) Outline() []Listed {
	outline := slices.DeleteFunc(s.List(), func(step Listed) bool {
		return Kind(step.Action).IsBookkeeping() || Kind(step.Action) == KeepFile
	})
	for i, step := range outline {
		if slices.Contains(namedByTheChart, Kind(step.Action)) {
			outline[i].Targets = nil
		}
	}
	return outline
}

// OfRelease is the target that stands for a release's revisions and objects, given its Key.
func OfRelease(key string) string { return "release " + key }

// ZarfSecrets are the targets that stand for Secrets in zarf's namespace.
func ZarfSecrets(names ...string) []string {
	var targets []string
	for _, name := range names {
		targets = append(targets, "Secret zarf/"+name)
	}
	return targets
}
