package plan

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/base/phrase"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/placeholders"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
)

// compareWithReceipts holds a component's receipts against the task, zarf's record and Helm's releases.
func compareWithReceipts(want *desired.Desired, seen *observed.Snapshot, component desired.Component) []cause {
	for _, key := range seen.ReceiptKeys(component) {
		have := seen.Receipt(key.Key)
		if have == nil {
			return because(reasonNew, "it has not been deployed from this host")
		}
		causes := comparePackage(want, have)
		if causes == nil || isUnchanged(want, seen, component, have) {
			changed := compareInputs(want, component.Name, Inputs(want, seen, component, key),
				placeholders.StateInputs(seen.NextState()), have)
			// Under another build an input may differ only by its default, so the build stays the reason.
			if causes == nil || changed == nil {
				causes = changed
			}
		}
		if causes == nil && have.Recorded {
			causes = compareRecord(record.Component(seen.Record, component.Name))
		}
		if causes == nil && !key.OnHost {
			causes = compareReleases(seen.Releases(component.Name), have.Releases)
		}
		if causes == nil && !key.OnHost {
			causes = compareRevisions(seen.Releases(component.Name), have)
		}
		if causes != nil {
			return causes
		}
	}
	if lostOurGeneration(want, seen, component) {
		return because(reasonUnverified, "it was deployed by hand, and what its actions were given cannot be known")
	}
	return nil
}

func comparePackage(want *desired.Desired, have *receipt.Receipt) []cause {
	switch {
	case have.Void:
		return because(reasonUnfinished, "its last deploy or removal did not finish")
	case have.Identity == want.Identity:
		return nil
	case have.Version != want.Version():
		return because(reasonPackage, "the package changed from version %s to %s",
			cmp.Or(have.Version, "none"), cmp.Or(want.Version(), "none"))
	case have.Identity == receipt.UnknownBuild:
		return because(reasonPackage, "another build of the package has been deployed, at least in part")
	}
	return because(reasonPackage, "the package was rebuilt: its identity changed from %.12s to %.12s",
		have.Identity, want.Identity)
}

// compareInputs counts the task's inputs that the component reads, and those from zarf's state that the receipt lists.
func compareInputs(
	want *desired.Desired, component string, given, fromState map[string]string, have *receipt.Receipt,
) []cause {
	var causes []cause
	reads := readsOf(have)
	isUnread := func(name string) bool {
		variable, isVariable := strings.CutPrefix(name, desired.VariablePrefix)
		return isVariable && !reads.HasVariable(variable)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		switch {
		case have.HasInput(name, given[name]), isUnread(name):
		case name == desired.ValuesInput && have.HasInput(desired.ReadValuesInput, reads.ValuesText(want.Values)):
		case slices.Contains(want.Pending, strings.TrimPrefix(name, desired.VariablePrefix)):
			causes = append(causes,
				because(reasonInput, "%s is imported, and may change when an earlier package deploys", name)...)
		case name == desired.ValuesInput:
			causes = append(causes, because(reasonInput, "values changed%s",
				changedKeys(want.ValueKeys(), have, have.HasInput(name, "{}"), reads.HasValue))...)
		case strings.HasPrefix(name, desired.OverridesPrefix):
			keys := want.OverrideKeys(component, strings.TrimPrefix(name, desired.OverridesPrefix))
			changed := changedKeys(keys, have, have.Inputs[name] == "", func(string) bool { return true })
			causes = append(causes, because(reasonInput, "%s changed%s", name, changed)...)
		default:
			causes = append(causes, because(reasonInput, "%s changed", name)...)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(have.Inputs)) {
		_, stillGiven := given[name]
		if value, isState := fromState[name]; isState && !have.HasInput(name, value) {
			causes = append(causes, because(reasonInput, "the %s in zarf's state changed",
				strings.TrimPrefix(name, placeholders.StatePrefix))...)
		} else if !stillGiven && !isUnread(name) &&
			(strings.HasPrefix(name, desired.VariablePrefix) || strings.HasPrefix(name, desired.OverridesPrefix)) {
			causes = append(causes, because(reasonInput, "%s is no longer set", name)...)
		}
	}
	return causes
}

// changedKeys names the keys after a colon, if the receipt can tell them.
func changedKeys(keys desired.Keys, have *receipt.Receipt, hadNone bool, isRead func(path string) bool) string {
	var changed []string
	for _, name := range keysThatChanged(keys, have, hadNone) {
		if path := strings.TrimPrefix(name, keys.Prefix); isRead(path) {
			changed = append(changed, path)
		}
	}
	if len(changed) == 0 {
		return ""
	}
	slices.Sort(changed)
	return ": " + strings.Join(phrase.Abridge(changed, 10), ", ")
}

func keysThatChanged(keys desired.Keys, have *receipt.Receipt, hadNone bool) []string {
	known := slices.DeleteFunc(slices.Collect(maps.Keys(have.Inputs)), func(name string) bool {
		return !strings.HasPrefix(name, keys.Prefix)
	})
	if len(known) == 0 && !hadNone {
		return nil
	}
	changed := slices.DeleteFunc(slices.Clone(known), func(name string) bool {
		return have.HasInput(name, keys.Text(name))
	})
	for name := range keys.Inputs() {
		overlaps := func(other string) bool {
			return strings.HasPrefix(name+".", other+".") || strings.HasPrefix(other, name+".")
		}
		if !slices.ContainsFunc(known, overlaps) {
			changed = append(changed, name)
		}
	}
	return changed
}

func compareRecord(recorded *state.DeployedComponent) []cause {
	switch {
	case recorded == nil:
		return because(reasonStatus, "zarf's record of the package does not list it")
	case recorded.Status != state.ComponentStatusSucceeded:
		return because(reasonStatus, "zarf records it as %s", strings.ToLower(string(recorded.Status)))
	}
	return nil
}

// compareReleases wants each release deployed, with the objects whose hash is expected of it.
func compareReleases(releases []observed.Release, expected map[string]string) []cause {
	var causes []cause
	for _, release := range releases {
		switch latest := release.Latest; {
		case latest == nil:
			causes = append(causes, because(reasonRelease, "Helm release %s is missing", release)...)
		case latest.Status != kube.StatusDeployed:
			causes = append(causes, because(reasonRelease, "Helm release %s is %s", release, latest.Status)...)
		case release.Hash == expected[release.String()]:
		case strings.HasPrefix(latest.Description, "Rollback"):
			causes = append(causes,
				because(reasonRelease, "Helm release %s was rolled back, as revision %d", release, latest.Revision)...)
		default:
			causes = append(causes,
				because(reasonRelease, "Helm release %s holds other objects than this task deploys, as of revision %d",
					release, latest.Revision)...)
		}
	}
	return causes
}

// compareRevisions notices a deploy by hand of a release whose revision the receipt pins.
func compareRevisions(releases []observed.Release, have *receipt.Receipt) []cause {
	for _, release := range releases {
		name := desired.RevisionPrefix + release.String()
		if _, pinned := have.Inputs[name]; pinned && !have.HasInput(name, strconv.Itoa(release.Latest.Revision)) {
			return because(reasonUnverified, "Helm release %s was deployed by hand, "+
				"and what its hooks or actions were given cannot be known", release)
		}
	}
	return nil
}
