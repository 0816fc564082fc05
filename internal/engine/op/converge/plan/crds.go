package plan

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

// Where several of a task's charts have the same CRD in their crds folders, the last one's counts. Otherwise they
// would take turns to overwrite it.

// crdsToCheck lists, by release, the CRDs that a converged component answers for.
func crdsToCheck(
	want *desired.Desired, seen *observed.Snapshot, component desired.Component, own map[string]drift.Fingerprints,
) map[string]drift.Fingerprints {
	toCheck, later := map[string]drift.Fingerprints{}, drift.Fingerprints{}
	for _, other := range slices.Backward(want.Components) {
		known := own
		if other.Name != component.Name {
			known = receiptCRDs(seen, other.Name)
		}
		for _, release := range slices.Backward(seen.Stored(other.Name)) {
			crds, found := known[release.Key()]
			if !found {
				// An older receipt lists none. Helm has stored the chart's own, though not its subcharts'.
				crds = drift.FingerprintsOf(release)
			}
			crds = maps.Clone(crds)
			maps.DeleteFunc(crds, func(name string, _ drift.Fingerprint) bool { return later[name] != nil })
			maps.Copy(later, crds)
			if other.Name == component.Name {
				toCheck[release.Key()] = crds
			}
		}
		if other.Name == component.Name {
			break
		}
	}
	return toCheck
}

func receiptCRDs(seen *observed.Snapshot, component string) map[string]drift.Fingerprints {
	if have := seen.Receipt(receipt.Key(component, "")); have != nil {
		return have.CRDs
	}
	return nil
}

func crdsToUpgrade(
	want *desired.Desired, seen *observed.Snapshot, deploy []string,
) (upgrades []*unstructured.Unstructured) {
	last := map[string]*unstructured.Unstructured{}
	for _, component := range want.Components {
		if !slices.Contains(deploy, component.Name) {
			for _, crds := range receiptCRDs(seen, component.Name) {
				maps.DeleteFunc(last, func(name string, _ *unstructured.Unstructured) bool { return crds[name] != nil })
			}
			continue
		}
		for _, release := range component.Releases {
			for _, crd := range seen.Preview.Components[component.Name].Report(release).CRDs {
				last[crd.Name] = crd.Upgrade
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(last)) {
		if last[name] != nil {
			upgrades = append(upgrades, last[name])
		}
	}
	return upgrades
}
