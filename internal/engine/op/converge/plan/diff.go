package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/preview"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/extension"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Diff is what --diff shows of a plan.
type Diff struct {
	// Changes are in the order in which their releases deploy. They are not masked.
	Changes []drift.Change
	// Files are the host's, which are not masked either. Pushes has a line for each image and git ref.
	Files  []preview.FileChange
	Pushes []string
	// Masker says what may not be shown, in these changes or in those that are read after the deploy.
	// It has no Secrets.
	Masker preview.Masker
	// Unknowns say what the preview could not know.
	Unknowns []module.Diff
	// Releases are those that the deploy may touch. One that could not be rendered has no objects.
	Releases []*kube.Release
}

func diffOf(want *desired.Desired, seen *observed.Snapshot, deploy []string, steps flow.Sequence) (d Diff) {
	// A Namespace is relabelled with no deploy.
	d.Masker = maskerFor(want, seen, want.Named(deploy...))
	if len(deploy) == 0 {
		return d
	}
	d.Changes = steps.Changes(flow.Install, flow.Upgrade)
	for _, name := range deploy {
		prediction := seen.Preview.Components[name]
		for _, release := range prediction.Releases {
			if len(release.Incomplete) > 0 {
				d.Unknowns = append(d.Unknowns, preview.Incomplete(release.String(), release.Incomplete))
			}
		}
		d.Releases = append(d.Releases, prediction.Rendered()...)
		for _, release := range seen.Releases(name) {
			if prediction.Reports[release.ReleaseName] == nil {
				d.Releases = append(d.Releases, &kube.Release{Namespace: release.Namespace, Name: release.Name})
			}
		}
	}
	d.Files = fileChanges(want, seen, want.Named(deploy...))
	d.Pushes = describePushes(seen.Preview.Pushes)
	return d
}

// objectChanges says what each release's install or upgrade does.
func (p *Plan) objectChanges(seen *observed.Snapshot) map[kube.ReleaseName][]drift.Change {
	var order []kube.ReleaseName
	// Where two components deploy one release, as the seed and the registry do, the last wins.
	reports := map[kube.ReleaseName]*drift.Report{}
	for _, name := range p.Deploy {
		for _, release := range seen.Releases(name) {
			if report := seen.Preview.Components[name].Reports[release.ReleaseName]; report != nil {
				order = append(order, release.ReleaseName)
				reports[release.ReleaseName] = report
			}
		}
	}
	changes := map[kube.ReleaseName][]drift.Change{}
	// Releases that share a new namespace each foresee its creation.
	listed := map[kube.Ref]drift.Action{}
	for _, release := range order {
		for _, change := range reports[release].Changes {
			if listed[change.Ref] != change.Action &&
				(change.Action != drift.Delete || !p.Ownership.Keeps(change.Ref)) {
				listed[change.Ref] = change.Action
				changes[release] = append(changes[release], p.asDescribed(change))
			}
		}
	}
	return changes
}

func describePushes(findings []artifact.Finding) (lines []string) {
	for _, push := range findings {
		line := fmt.Sprintf("image %s (pushed): %s", push.Name, push.Want)
		if push.Kind == artifact.KindRepo {
			line = fmt.Sprintf("repo %s %s (pushed): %s", push.Name, push.Ref, push.Want)
		}
		if push.Have != "" {
			line += ", in place of " + push.Have
		}
		// A repository that only lacks its reader has no ref to push.
		if (push.Kind == artifact.KindImage || strings.HasPrefix(push.Ref, "refs/")) && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// hasSecrets says that the package has, or had, a sensitive input.
func hasSecrets(want *desired.Desired, seen *observed.Snapshot, components []desired.Component) bool {
	isSensitive := func(variable v1alpha1.InteractiveVariable) bool { return variable.Sensitive }
	return slices.ContainsFunc(components, want.SetsSecrets) || want.HasSecrets || len(seen.Receipts.Marks) > 0 ||
		slices.ContainsFunc(want.Definition.Variables, isSensitive) ||
		(seen.Record != nil && slices.ContainsFunc(seen.Record.Data.Variables, isSensitive))
}

func maskerFor(want *desired.Desired, seen *observed.Snapshot, deploying []desired.Component) (masker preview.Masker) {
	// The receipts say where the old secrets are.
	for _, have := range seen.Receipts.Receipts {
		masker.Fields = append(masker.Fields, have.Sensitive...)
	}
	for _, component := range want.Components {
		if rendered := seen.WholeCandidate(component.Name); rendered != nil &&
			describesBeforeAMark(want, seen, component.Name) {
			masker.Fields = append(masker.Fields, rendered.Sensitive...)
		}
	}
	actionSecrets, sensitive := slices.ContainsFunc(deploying, want.SetsSecrets), hasSecrets(want, seen, deploying)
	for _, component := range deploying {
		prediction, releases := seen.Preview.Components[component.Name], seen.Releases(component.Name)
		have := seen.Receipts.Receipts[receipt.Key(component.Name, "")]
		for i, release := range releases {
			described := have != nil && have.Releases[release.String()] == release.Hash &&
				have.Marks.Covers(seen.Marks(want))
			described = described || (have == nil && holdsNoStraySecret(want, seen, component, i))
			masker.HideOld = masker.HideOld || (sensitive && release.Latest != nil && !described)
		}
		masker.HideAll = masker.HideAll || (actionSecrets && len(prediction.Rendered()) < len(releases))
		masker.Fields = append(masker.Fields, prediction.Sensitive...)
	}
	slices.Sort(masker.Fields)
	return masker
}

// Notes lists, a line each, the reasons that have no before and after to show.
// With no object to show, that is all of them.
func (p *Plan) Notes(objectsShown bool) string {
	var notes strings.Builder
	for _, reason := range p.Reasons {
		if !objectsShown ||
			slices.Contains([]string{
				reasonFile, reasonPullSecret, string(artifact.KindImage), string(artifact.KindRepo),
				extension.ReasonHealth,
			}, reason.Reason) {
			fmt.Fprintf(&notes, "%s: %s\n", reason.Component, reason.Detail)
		}
	}
	return notes.String()
}
