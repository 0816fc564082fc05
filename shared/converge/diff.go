package converge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/drift"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/preview"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// previewDiff is check mode's diff.
func (r *run) previewDiff(a *assessment) error {
	if !r.task.WantDiff || a.plan.empty() {
		return nil
	}
	if a.forecast == nil {
		return r.addDiffs(a, r.masker(a), nil)
	}
	if err := r.addDiffs(a, r.masker(a), a.forecast.changes(a.plan)); err != nil {
		return err
	}
	for _, name := range a.plan.deploy {
		if a.forecast.failed[name] != nil {
			r.task.AddDiff(preview.Incomplete("component "+name, []string{"something that is missing now: see the warning"}))
		}
		for _, release := range a.forecast.rendered[name].releases {
			if len(release.Incomplete) > 0 {
				r.task.AddDiff(preview.Incomplete(release.String(), release.Incomplete))
			}
		}
	}
	return nil
}

// addDiffs shows the changes to objects, and then those that have no before and after to show.
func (r *run) addDiffs(a *assessment, masker preview.Masker, changes []drift.Change) error {
	diffs, err := masker.Diffs(changes)
	if err != nil {
		return err
	}
	r.task.AddDiff(diffs...)
	var others strings.Builder
	for _, reason := range a.plan.reasons {
		if len(diffs) == 0 || slices.Contains([]string{reasonFile, reasonPullSecret, "image", "repo"}, reason.Reason) {
			fmt.Fprintf(&others, "%s: %s\n", reason.Component, reason.Detail)
		}
	}
	if others.Len() > 0 {
		r.task.AddDiff(module.Diff{Prepared: others.String()})
	}
	return nil
}

// masker must be made before the receipts are rewritten: they say where the old secrets are.
func (r *run) masker(a *assessment) preview.Masker {
	masker := preview.Masker{Secrets: r.task.Secrets}
	if a.forecast == nil {
		return masker
	}
	masker.Fields = preview.SensitiveFields(r.task.Secrets, a.forecast.releases(a.plan)...)
	for _, have := range a.book.Receipts {
		masker.Fields = append(masker.Fields, have.Sensitive...)
	}
	pkg := r.Package.Definition
	actionSecrets := slices.ContainsFunc(a.deploying(), func(c v1alpha1.ZarfComponent) bool { return setsSecrets(pkg, c) })
	isSensitive := func(variable v1alpha1.InteractiveVariable) bool { return variable.Sensitive }
	sensitive := actionSecrets || slices.ContainsFunc(pkg.Variables, isSensitive) ||
		(a.Record != nil && slices.ContainsFunc(a.Record.Data.Variables, isSensitive))
	for _, name := range a.plan.deploy {
		component, rendered := a.Find(name), a.forecast.rendered[name]
		have := a.book.Receipts[name]
		for _, release := range component.releases {
			described := have != nil && have.Releases[release.key()] == release.hash
			masker.HideOld = masker.HideOld || (sensitive && release.latest != nil && !described)
		}
		masker.HideAll = masker.HideAll || (actionSecrets && len(rendered.plain()) < len(component.releases))
	}
	return masker
}
