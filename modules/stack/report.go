package stack

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// The values of an item's status.
const (
	statusOK      = "ok"
	statusChanged = "changed"
	statusFailed  = "failed"
	statusBlocked = "blocked"
	statusSkipped = "skipped"
	// statusUndone is for an item that had succeeded.
	statusUndone = "rolled-back"
)

// pruned sets apart, in the task's message, the changed items that remove a dropped package.
const pruned = "pruned"

// report fills in the result, and returns the failures of all the items.
func (s *stack) report(result *result) error {
	byStatus := map[string][]string{}
	var failures, warnings grouped
	var kept ownership.Kept
	s.dropWarningsOfSharedValues()
	for _, it := range s.items {
		described, label := s.describe(it), s.label(it)
		group := it.status
		if it.dropped != nil && it.status == statusChanged {
			group = pruned
		}
		result.Packages = append(result.Packages, described)
		byStatus[group] = append(byStatus[group], label)
		if it.skipped {
			continue
		}
		answer := it.latest.answer
		kept = append(kept, it.latest.summary.Kept...)
		s.task.Changed = s.task.Changed || described.Changed
		if it.status == statusFailed {
			failures.add(label, strings.ReplaceAll(answer.Msg, "\n", "\n  "))
		}
		for _, warning := range answer.Warnings {
			warnings.add(label, strings.TrimPrefix(warning, label+": "))
		}
		for _, diff := range answer.Diffs {
			diff.Position = it.position
			s.task.AddDiff(diff)
		}
		addReport(&result.Report, label, answer.Report)
	}
	for _, warning := range warnings.lines() {
		s.task.Warn("%s", warning)
	}
	s.reportDropped(result)
	result.Rollback = s.undone
	result.Steps = s.plan.Steps
	result.Leaving = ownership.Leaving{Kept: kept.Names(), DeleteKept: kept.Commands()}
	var tally []string
	order := []string{statusFailed, statusBlocked, statusUndone, statusChanged, pruned, statusOK, statusSkipped}
	for _, status := range order {
		word := status
		if s.task.CheckMode {
			word = cmp.Or(map[string]string{statusChanged: "would change", pruned: "would be pruned"}[status], status)
		}
		switch labels := byStatus[status]; {
		case len(labels) == 0:
		case status == statusOK || status == statusSkipped:
			tally = append(tally, fmt.Sprintf("%d %s", len(labels), word))
		default:
			tally = append(tally, fmt.Sprintf("%d %s (%s)", len(labels), word, abridge(labels)))
		}
	}
	s.task.Msg = strings.TrimSpace("stack "+s.params.Name) + ": " + cmp.Or(strings.Join(tally, ", "), "no packages")
	if len(byStatus[pruned]) > 0 && s.params.KeepData {
		s.task.Msg += "; pruning keeps volume claims and CRDs"
	}
	if len(failures.texts) == 0 {
		return nil
	}
	return errors.New(s.task.Msg + "\n- " + strings.Join(failures.lines(), "\n- ") + s.describeUndo(kept))
}

func abridge(labels []string) string {
	const shown = 10
	if len(labels) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(labels[:shown], ", "), len(labels)-shown)
	}
	return strings.Join(labels, ", ")
}

// addReport names each component after its package.
func addReport(all *module.Report, label string, own module.Report) {
	qualified := func(component string) string { return strings.TrimSuffix(label+"/"+component, "/") }
	for _, reason := range own.Reasons {
		reason.Component = qualified(reason.Component)
		all.Reasons = append(all.Reasons, reason)
	}
	for _, component := range own.ComponentsRan {
		all.ComponentsRan = append(all.ComponentsRan, qualified(component))
	}
	for _, component := range own.ChangedUndeclared {
		all.ChangedSignal, all.ChangedUndeclared = module.SignalPartial, append(all.ChangedUndeclared,
			qualified(component))
	}
}

func (s *stack) describe(it *item) packageResult {
	described := packageResult{
		Position: it.position, Name: it.name(), Namespace: it.node.Namespace,
		Version:     cmp.Or(it.keys.Version, it.pkg.version),
		PackageType: map[bool]string{true: "init", false: "package"}[it.isInit()],
		State:       map[bool]string{true: absent, false: present}[it.absent],
		Path:        it.source(), Status: it.status,
	}
	if it.pkg.name == "" && source.IsRemote(described.Path) {
		// Only opening an address makes a secret of its login.
		described.Path = it.fileName()
	}
	if it.skipped {
		described.Msg = cmp.Or(it.leftOut, "skipped, as the task leaves it out")
		return described
	}
	answer, summary := it.latest.answer, it.latest.summary
	described.Changed = answer.Changed
	described.Msg = answer.Msg
	described.Reasons = answer.Report.Reasons
	described.Warnings = answer.Warnings
	described.DeployedVersion = summary.DeployedVersion
	described.Prerequisites = it.latest.prerequisites
	described.Zarf = s.ownKeys(it)
	if it.absent && it.status == statusChanged && !s.task.CheckMode && !it.node.Partly {
		described.DeployedVersion, summary.Deployed = "", false
	}
	outputs, _ := described.Zarf["outputs"].(map[string]any)
	described.Outputs = map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		described.Outputs[name] = text(outputs[name])
		if summary.Outputs[name].Unknown {
			described.OutputsUnknown = append(described.OutputsUnknown, name)
		}
	}
	switch described.Unhealthy = summary.Unhealthy; {
	case !s.params.CheckHealth || it.status == statusBlocked || (!summary.Planned && !summary.Deployed):
	case !summary.Deployed:
		described.Health = "absent"
	case it.absent: // A removal reads no health.
	case len(summary.Unhealthy) > 0:
		described.Health = "unhealthy"
	default:
		described.Health = "healthy"
	}
	return described
}

// ownKeys is the result of the item's module, without its steps, which the stack lists, and the
// outputs that only other items asked for.
func (s *stack) ownKeys(it *item) map[string]any {
	keys := maps.Clone(it.latest.answer.Keys)
	delete(keys, "steps")
	outputs, hasOutputs := keys["outputs"].(map[string]any)
	if !hasOutputs {
		return keys
	}
	asked, _ := params.List(s.arguments(it, it.own, it.module().Parameters())["outputs"])
	outputs = maps.Clone(outputs)
	maps.DeleteFunc(outputs, func(name string, _ any) bool {
		return !slices.ContainsFunc(asked, func(given any) bool {
			return strings.EqualFold(strings.TrimSpace(text(given)), name)
		})
	})
	for name, value := range outputs {
		outputs[name] = s.shownOutput(it, name, value)
	}
	keys["outputs"] = outputs
	delete(keys, "planDigest")
	return keys
}
