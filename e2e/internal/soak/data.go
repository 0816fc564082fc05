package soak

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/generate"
)

// Each judge here returns the ways in which a run broke the promise that no default loses data.

// judgeData applies to every run, whether it failed or not.
func (s *sequence) judgeData(tr trial) []string {
	return slices.Concat(
		s.judgeLosses(tr.before, tr.after), s.judgeKeepPolicies(tr),
		s.judgeTakenUp(tr), s.judgeKept(tr), tr.judgeMoves(),
	)
}

func (s *sequence) judgeLosses(before, after snapshot) (faults []string) {
	had, has := before.contents(), after.contents()
	for _, key := range had.keys() {
		was, is := had[key], has[key]
		if !kindOf(was).HoldsData() && before.unpackaged[key] == nil {
			continue
		}
		switch {
		case is == nil:
			faults = append(faults, fmt.Sprintf("data is lost: %s is gone (%s)", key, s.origin(was)))
		case is.GetUID() != was.GetUID():
			faults = append(faults, fmt.Sprintf("data is lost: %s was deleted and made anew (%s)", key, s.origin(was)))
		case kindOf(was) == generate.Widget:
			fields, left := leaves(was.Object["spec"], "/spec"), leaves(is.Object["spec"], "/spec")
			maps.DeleteFunc(fields, func(pointer string, value any) bool { return left[pointer] == value })
			if len(fields) > 0 {
				faults = append(faults, fmt.Sprintf("data is lost: the user's %s no longer has %v", key, fields))
			}
		}
	}
	return faults
}

// origin says what is known of why an object went.
func (s *sequence) origin(object *unstructured.Unstructured) string {
	switch {
	case isHook(object):
		return "a hook"
	case releaseOf(object) != "":
		return "of release " + releaseOf(object)
	default:
		return cmp.Or(s.live.statefulSets.causeOfDeletion(object.GetUID()), "of no release")
	}
}

func (s *sequence) judgeKeepPolicies(tr trial) (faults []string) {
	had, has := tr.before.contents(), tr.after.contents()
	for _, key := range has.keys() {
		if hasKeepPolicy(has[key]) && !hasKeepPolicy(had[key]) && !s.givenKeep[has[key].GetName()] {
			faults = append(faults, fmt.Sprintf("%s is left with a keep policy that no build gave it", key))
		}
	}
	return faults
}

// judgeTakenUp looks for a refusal to take up what an earlier run kept.
func (s *sequence) judgeTakenUp(tr trial) (faults []string) {
	if !tr.converges() || tr.run.Status != ansible.Failed || !strings.Contains(tr.run.Text("msg"), "take_ownership") {
		return nil
	}
	for _, key := range tr.before.objects.keys() {
		uid := tr.before.objects[key].GetUID()
		// What one package has kept is no other's to take, unless both change in one run of a stack.
		owner := packageOf(tr.before.objects[key])
		isOwn := owner == s.Package.Name
		if tr.module == stackModule {
			isOwn = strings.Contains(tr.run.Text("msg"), "- "+owner+": the package holds")
		}
		if isOwn && s.kept[uid] && !s.edited[uid] && strings.Contains(tr.run.Text("msg"), key) {
			faults = append(faults,
				fmt.Sprintf("an earlier run kept %s, and this one needs take_ownership for it", key))
		}
	}
	return faults
}

// rememberKept notes what a run kept, until a release has it again.
func (s *sequence) rememberKept(tr trial) {
	held := tr.after.manifests(s.t)
	for key, object := range tr.after.objects {
		if slices.Contains(kept(tr.run), key) {
			s.kept[object.GetUID()] = true
		}
		if held[key] != nil {
			delete(s.kept, object.GetUID())
		}
	}
}

// judgeKept requires a run that succeeds, and its preview, to name the data that it leaves behind.
func (s *sequence) judgeKept(tr trial) (faults []string) {
	has := tr.after.contents()
	for _, key := range kept(tr.run) {
		if has[key] == nil {
			faults = append(faults, fmt.Sprintf("the run says that it kept %s, which is not there", key))
		}
	}
	if tr.run.Status != ansible.Changed {
		return faults
	}
	for _, key := range s.leftBehind(tr) {
		inCheck, inRun := slices.Contains(kept(tr.check), key), slices.Contains(kept(tr.run), key)
		// What another release still needs is not offered for deletion, and has a warning of its own.
		isNeeded := func(result ansible.Task) bool { return warnedOf(result.Strings("warnings"), key+" stays") }
		if (!inCheck || !inRun) && (!isNeeded(tr.check) || !isNeeded(tr.run)) {
			faults = append(faults, fmt.Sprintf("%s is left behind, but check mode's kept is %q, and the run's is %q",
				key, kept(tr.check), kept(tr.run)))
		}
	}
	return faults
}

// leftBehind lists the data that has outlived its place in a release, or the StatefulSet that owned it.
func (s *sequence) leftBehind(tr trial) (keys []string) {
	had, has := tr.before.contents(), tr.after.contents()
	held, holds := tr.before.manifests(s.t), tr.after.manifests(s.t)
	for _, key := range had.keys() {
		was := had[key]
		if !kindOf(was).HoldsData() || has[key] == nil || has[key].GetUID() != was.GetUID() {
			continue
		}
		// Helm itself leaves what has a keep policy, and a CRD may have moved to a crds/ folder.
		staysAnyway := hasKeepPolicy(was) || hasKeepPolicy(held[key]) ||
			(kindOf(was) == generate.CRD && tr.converges() && s.Package.Has(generate.CRD))
		dropped := held[key] != nil && holds[key] == nil && !staysAnyway &&
			!s.edited[was.GetUID()] && !s.kept[was.GetUID()]
		owner := metav1.GetControllerOf(was)
		orphaned := owner != nil && has[owner.Kind+" "+was.GetNamespace()+"/"+owner.Name] == nil
		if dropped || orphaned {
			keys = append(keys, key)
		}
	}
	return keys
}

// judgeMoves requires an object that passes from one of a stack's packages to the other to stay the same object.
func (tr trial) judgeMoves() (faults []string) {
	if tr.module != stackModule {
		return nil
	}
	for _, key := range tr.before.objects.keys() {
		was, is := tr.before.objects[key], tr.after.objects[key]
		if is == nil || is.GetUID() == was.GetUID() || isHook(was) || isHook(is) {
			continue
		}
		if from, to := packageOf(was), packageOf(is); from != to {
			faults = append(faults,
				fmt.Sprintf("%s was deleted and made anew as it moved from %s to %s", key, from, to))
		}
	}
	return faults
}

func kept(result ansible.Task) []string { return reported(result, "kept") }

// reported returns what a result has for a key, for the task, for its package, and for each package of a stack.
func reported(result ansible.Task, key string) (values []string) {
	reports := []string{"zarf."}
	items, _ := result.Get("zarf.packages").([]any)
	for i := range items {
		reports = append(reports, fmt.Sprintf("zarf.packages.%d.zarf.", i))
	}
	for _, report := range reports {
		for _, path := range []string{report + key, report + "package." + key} {
			switch result.Get(path).(type) {
			case nil:
			case []any:
				values = append(values, result.Strings(path)...)
			default:
				values = append(values, result.Text(path))
			}
		}
	}
	return values
}
