package remove

import (
	"cmp"
	"maps"
	"slices"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/k3s"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/removing"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
)

// listComponents gathers the components that the package, the record or a receipt knows of.
func (r *removal) listComponents(s *observed, packaged []v1alpha1.ZarfComponent) {
	deployed, definitions := s.main().Record, packaged
	if s.hasRecord = deployed != nil; s.hasRecord {
		definitions = slices.Concat(packaged, deployed.Data.Components)
	}
	var keys []string
	for _, loaded := range s.stores {
		keys = append(keys, slices.Sorted(maps.Keys(loaded.Receipts.Receipts))...)
	}
	known := namesOf(definitions)
	for _, key := range keys {
		known = append(known, receipt.ParseKey(key).Component)
	}
	for _, name := range inOrder(known, deployed, namesOf(packaged)) {
		found := component{
			ZarfComponent: v1alpha1.ZarfComponent{Name: name}, recorded: record.Component(deployed, name) != nil,
		}
		if i := slices.IndexFunc(definitions, func(c v1alpha1.ZarfComponent) bool { return c.Name == name }); i >= 0 {
			found.ZarfComponent, found.defined = definitions[i], true
		}
		found.hostKeys = r.hostKeys(found)
		found.onHost = s.isOnHost(found)
		// With a name, force forgets. And what guards the removal of k3s needs its whole definition.
		if found.onHost && !found.defined && !r.params.Force && name != k3s.Component {
			found.Actions.OnRemove, found.defined = s.removalActions(found)
		}
		for _, key := range keys {
			parsed := receipt.ParseKey(key)
			if parsed.Component == name && parsed.IsOnHost() && !slices.Contains(found.hostKeys, key) {
				found.otherHostKeys = append(found.otherHostKeys, key)
			}
		}
		s.components = append(s.components, found)
	}
}

// inOrder lists each name once, with the record's: in the package's order, or else in the record's.
func inOrder(known []string, deployed *state.DeployedPackage, packaged []string) []string {
	everything := &state.DeployedPackage{}
	for _, name := range known {
		if name != removing.Anchor.Name && record.Component(everything, name) == nil &&
			record.Component(deployed, name) == nil {
			everything.DeployedComponents = append(everything.DeployedComponents, state.DeployedComponent{Name: name})
		}
	}
	var names []string
	for _, listed := range record.Merge(everything, cmp.Or(deployed, everything), packaged).DeployedComponents {
		names = append(names, listed.Name)
	}
	return names
}

func namesOf(components []v1alpha1.ZarfComponent) []string {
	names := make([]string, len(components))
	for i, definition := range components {
		names[i] = definition.Name
	}
	return names
}

// hostKeys are the keys under which a component's receipt for this host may be.
func (r *removal) hostKeys(c component) []string {
	keys := []string{receipt.Key(c.Name, receipt.Host()), store.LocalKey(r.task, c.ZarfComponent)}
	if !c.defined { // It may have had actions, which put the cluster in its key.
		c.Actions.OnDeploy.Before = []v1alpha1.ZarfComponentAction{{}}
		keys = append(keys, store.LocalKey(r.task, c.ZarfComponent))
	}
	return keys
}

// isOnHost does not believe a receipt that relies on zarf's record: the command line removes only the record.
func (s *observed) isOnHost(c component) bool {
	for _, loaded := range s.stores {
		receipts := loaded.Receipts.Receipts
		for _, key := range c.hostKeys {
			if have := receipts[key]; have != nil && (have.Void || !have.Recorded) && receipts[c.Name] == nil {
				return !c.RequiresCluster()
			}
		}
	}
	return false
}

// removalActions are those that a deploy has left in the component's receipt for this host.
func (s *observed) removalActions(c component) (actions v1alpha1.ZarfComponentActionSet, areKnown bool) {
	for _, loaded := range s.stores {
		for _, key := range c.hostKeys {
			if have := loaded.Receipts.Receipts[key]; have != nil && have.OnRemove != nil {
				return *have.OnRemove, true
			}
		}
	}
	return actions, false
}
