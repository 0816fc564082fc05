package soak

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/generate"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
)

// Each function here returns the ways in which a step broke one promise.

func (s snapshot) writesUntil(after snapshot) []string {
	return slices.Concat(
		written(s.contents(), after.contents()), written(s.revisions, after.revisions),
		written(s.pullSecrets, after.pullSecrets),
	)
}

func judgeCheckMode(before, after snapshot) (faults []string) {
	if writes := append(before.writesUntil(after), written(before.records, after.records)...); len(writes) > 0 {
		faults = append(faults, fmt.Sprintf("check mode wrote to %q", writes))
	}
	return faults
}

// judgeVerdict holds the two verdicts to each other, and to what was written.
func (tr trial) judgeVerdict() (faults []string) {
	if tr.check.Status != tr.run.Status {
		faults = append(faults, fmt.Sprintf("check mode was %s, and the run was %s", tr.check.Status, tr.run.Status))
	}
	changed, writes := tr.run.Status == ansible.Changed, tr.before.writesUntil(tr.after)
	// What is removed or restored may be only an entry of zarf's record, and so may all that is new in a build.
	isNewBuild := slices.ContainsFunc(reported(tr.run, "reasons"), func(reason string) bool {
		return strings.Contains(reason, `"reason":"package"`)
	})
	if changed && (!tr.converges() || tr.options["prune"] == true || isNewBuild) {
		writes = append(writes, written(tr.before.records, tr.after.records)...)
	}
	if (len(writes) > 0) != changed {
		faults = append(faults, fmt.Sprintf("the run was %s, and wrote to %q", tr.run.Status, writes))
	}
	return faults
}

// judgeUndone holds a package's objects to what they were before a deploy that says it was rolled back completely.
func (tr trial) judgeUndone(name string, edited map[types.UID]bool) (faults []string) {
	if !slices.Contains(reported(tr.run, "rollback.complete"), "true") {
		return nil
	}
	for _, key := range tr.before.objects.keys() {
		was, is := tr.before.objects[key], tr.after.objects[key]
		if packageOf(was) != name || releaseOf(was) == "" || edited[was.GetUID()] || isHook(was) {
			continue
		}
		if is == nil {
			faults = append(faults, fmt.Sprintf("the deploy was rolled back completely, but %s is gone", key))
			continue
		}
		// docs/reference/history.md lists what stays.
		// The API server keeps a Secret's keys, and zarf a Namespace's labels.
		stays := []generate.Kind{generate.CRD, generate.Secret, generate.Namespace}
		if releaseOf(is) != releaseOf(was) || slices.Contains(stays, kindOf(was)) {
			continue
		}
		if differences := fieldDifferences(is, was); len(differences) > 0 {
			faults = append(faults,
				fmt.Sprintf("the deploy was rolled back completely, but in %s %q", key, differences))
		}
	}
	return faults
}

// dependsOnAction says that a preview holds a stand-in for an action's output, and admits it.
func dependsOnAction(diffs []scenario.Diff, key string) bool {
	admitted := slices.ContainsFunc(diffs, func(diff scenario.Diff) bool {
		return strings.Contains(diff.Prepared, "which an action sets")
	})
	return admitted && slices.ContainsFunc(diffs, func(diff scenario.Diff) bool {
		return strings.HasPrefix(diff.Header, key+" (") && strings.Contains(diff.After, "-from-action")
	})
}

// judgeDiff holds the objects in a diff to those that the run changed. One that it kept need not be there.
func (tr trial) judgeDiff(whose string, diffs []scenario.Diff) (faults []string) {
	before, after := tr.before.objects, tr.after.objects
	changed, shown := altered(before, after), map[string]bool{}
	for _, diff := range diffs {
		key, _, isObject := strings.Cut(diff.Header, " (")
		shown[key] = true
		if !isObject || slices.Contains(changed, key) || dependsOnAction(diffs, key) {
			continue
		}
		// A hook is deleted and made again, which may leave it saying the same.
		if replaced := before[key] != nil && before[key].GetUID() != after[key].GetUID(); !replaced {
			faults = append(faults, fmt.Sprintf("%s diff has %s, which the run left alone:\n%s--- becomes\n%s",
				whose, diff.Header, diff.Before, diff.After))
		}
	}
	for _, key := range changed {
		if !shown[key] && !slices.Contains(kept(tr.run), key) {
			faults = append(faults,
				fmt.Sprintf("%s diff lacks %s, which the run %s", whose, key, describe(before[key], after[key])))
		}
	}
	return faults
}

func describe(before, after *unstructured.Unstructured) string {
	switch {
	case before == nil:
		return "created"
	case after == nil:
		return "deleted"
	default:
		return fmt.Sprintf("changed: %q", fieldDifferences(after, before))
	}
}

// isAboutHealth matches the warnings that any workload or claim gets on a bare API server.
func isAboutHealth(warning string) bool {
	return strings.Contains(warning, "not healthy") || strings.Contains(warning, "cannot get a volume")
}

// warnedOf does not count the warnings that name an object but say that the package's fields are in order.
func warnedOf(warnings []string, name string) bool {
	return slices.ContainsFunc(warnings, func(warning string) bool {
		inOrder := isAboutHealth(warning) || strings.Contains(warning, "another client added")
		return strings.Contains(warning, name) && !inOrder
	})
}

// judgeConverged holds a cluster on which the task is ok to a fresh deploy. An object that was edited by hand may
// differ in fields that the package does not set. Any other must be equal in full.
func (s *sequence) judgeConverged(live objects, fresh freshDeploy, warnings []string) (faults []string) {
	if fresh.failure != "" {
		// The CRD of an earlier build can make custom resources valid.
		if warnedOf(warnings, generate.Widget.Plural+".") {
			return nil
		}
		return []string{"the task is ok, but a fresh deploy of it fails: " + fresh.failure}
	}
	releases := map[string]bool{}
	for _, key := range fresh.objects.keys() {
		got, want := live[key], fresh.objects[key]
		releases[releaseOf(want)] = true
		var differences []string
		switch {
		case got == nil:
			differences = []string{"it is missing"}
		case isHook(want) && s.wentBack[got.GetUID()]: // docs/reference/history.md says that it stays as it is.
		case kindOf(want) == generate.Namespace && !s.edited[got.GetUID()]:
			differences = fieldDifferences(withoutMoreMetadata(got, want), want)
		case !s.edited[got.GetUID()]:
			differences = fieldDifferences(got, want)
		case fresh.manifests[key] != nil:
			differences = setDifferences(fresh.manifests[key].Object, got.Object, want.Object, "")
		}
		if len(differences) > 0 && !warnedOf(warnings, want.GetName()) {
			faults = append(faults,
				fmt.Sprintf("the task is ok, but %s differs from a fresh deploy: %q", key, differences))
		}
	}
	delete(releases, "")
	for _, key := range live.keys() {
		got := live[key]
		stays := hasKeepPolicy(got) || kindOf(got).HoldsData()
		if fresh.objects[key] == nil && releases[releaseOf(got)] && !stays && !warnedOf(warnings, got.GetName()) {
			faults = append(faults,
				fmt.Sprintf("the task is ok, but release %s still has %s, which a fresh deploy lacks",
					releaseOf(got), key))
		}
	}
	return faults
}

// withoutMoreMetadata takes from a Namespace the labels and annotations that zarf leaves out,
// as it applies only those of the first release that needs it.
func withoutMoreMetadata(got, want *unstructured.Unstructured) *unstructured.Unstructured {
	only := func(all, wanted map[string]string) map[string]string {
		maps.DeleteFunc(all, func(key, _ string) bool { return wanted[key] == "" })
		return all
	}
	got = got.DeepCopy()
	got.SetLabels(only(got.GetLabels(), want.GetLabels()))
	got.SetAnnotations(only(got.GetAnnotations(), want.GetAnnotations()))
	return got
}

func isHook(object *unstructured.Unstructured) bool {
	return object.GetAnnotations()["helm.sh/hook"] != ""
}

func hasKeepPolicy(object *unstructured.Unstructured) bool {
	return object != nil && object.GetAnnotations()["helm.sh/resource-policy"] != ""
}

func packageOf(object *unstructured.Unstructured) string {
	return object.GetLabels()["zarf.dev/package"]
}

func releaseOf(object *unstructured.Unstructured) string {
	annotations := object.GetAnnotations()
	return strings.Trim(annotations["meta.helm.sh/release-namespace"]+"/"+annotations["meta.helm.sh/release-name"], "/")
}
