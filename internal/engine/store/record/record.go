// Package record reads and merges zarf's own record of a deployed package, which each deploy overwrites.
package record

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

// WithBackup is the record as it should be: the current one, merged with the backup that an unfinished run left.
func WithBackup(current *state.DeployedPackage, receipts *receipt.Set, order []string) (*state.DeployedPackage, error) {
	if len(receipts.EarlierRecord) == 0 {
		return current, nil
	}
	earlier := &state.DeployedPackage{}
	if err := json.Unmarshal(receipts.EarlierRecord, earlier); err != nil {
		return nil, fmt.Errorf("the record kept with the receipts of %s is damaged: %w", receipts.Package, err)
	}
	return Merge(earlier, current, order), nil
}

// BackUp puts a copy of a record among the receipts, since zarf overwrites it with only the components that it runs.
// Defaults and constants may be secret, and stay out: a merge takes them from the record itself.
func BackUp(receipts *receipt.Set, deployed *state.DeployedPackage) (err error) {
	receipts.EarlierRecord = nil
	if deployed == nil {
		return nil
	}
	backup := *deployed
	backup.Data.Constants = nil
	backup.Data.Variables = slices.Clone(backup.Data.Variables)
	for i := range backup.Data.Variables {
		backup.Data.Variables[i].Default = ""
	}
	receipts.EarlierRecord, err = json.Marshal(backup)
	return err
}

// Component finds a component in a record, which may be nil.
func Component(deployed *state.DeployedPackage, name string) *state.DeployedComponent {
	if deployed == nil {
		return nil
	}
	for i := range deployed.DeployedComponents {
		if deployed.DeployedComponents[i].Name == name {
			return &deployed.DeployedComponents[i]
		}
	}
	return nil
}

// Merge returns the current record plus the components and charts that only the earlier one has. Either may be nil.
// order lists the package's components, if known: removal runs through a record backwards, so its order matters.
func Merge(earlier, current *state.DeployedPackage, order []string) *state.DeployedPackage {
	if earlier == nil {
		return current
	}
	if current == nil {
		return earlier
	}
	merged := *current
	merged.DeployedComponents, merged.Data.Components, merged.ConnectStrings = nil, nil, state.ConnectStrings{}
	for _, name := range interleave(order, interleave(names(earlier), names(current))) {
		before, now := Component(earlier, name), Component(current, name)
		if before == nil && now == nil {
			continue
		}
		component := mergeComponent(before, now)
		merged.DeployedComponents = append(merged.DeployedComponents, component)
		for _, chart := range component.InstalledCharts {
			maps.Copy(merged.ConnectStrings, chart.ConnectStrings)
		}
		// The definition holds the removal actions, which must be those of the build that was deployed.
		definitions := slices.Concat(earlier.Data.Components, current.Data.Components)
		if now != nil {
			definitions = slices.Concat(current.Data.Components, earlier.Data.Components)
		}
		if i := slices.IndexFunc(definitions, func(c v1alpha1.ZarfComponent) bool { return c.Name == name }); i >= 0 {
			merged.Data.Components = append(merged.Data.Components, definitions[i])
		}
	}
	return &merged
}

func names(deployed *state.DeployedPackage) []string {
	var list []string
	for _, component := range deployed.DeployedComponents {
		list = append(list, component.Name)
	}
	return list
}

// interleave adds to a list the names that only the other has, each after its predecessor there.
// Those with none go before their first successor, or last.
func interleave(list, other []string) []string {
	list = slices.Clone(list)
	next := len(list)
	if first := slices.IndexFunc(other, func(name string) bool { return slices.Contains(list, name) }); first >= 0 {
		next = slices.Index(list, other[first])
	}
	for _, name := range other {
		if at := slices.Index(list, name); at >= 0 {
			next = at + 1
			continue
		}
		list = slices.Insert(list, next, name)
		next++
	}
	return list
}

func mergeComponent(before, now *state.DeployedComponent) state.DeployedComponent {
	var merged state.DeployedComponent
	var charts []state.InstalledChart
	for _, version := range []*state.DeployedComponent{before, now} {
		if version == nil {
			continue
		}
		merged = *version
		for _, chart := range version.InstalledCharts {
			same := func(other state.InstalledChart) bool {
				return other.Namespace == chart.Namespace && other.ChartName == chart.ChartName
			}
			switch at := slices.IndexFunc(charts, same); {
			case chart.ChartName == "": // A removal that failed midway leaves blanks, on which the next one fails.
			case at >= 0:
				charts[at] = chart
			default:
				charts = append(charts, chart)
			}
		}
	}
	if len(charts)+len(merged.InstalledCharts) > 0 { // Otherwise it stays null or empty, as zarf wrote it.
		merged.InstalledCharts = charts
	}
	return merged
}

// Definition finds how a component was defined when it was deployed, in a record that may be nil.
func Definition(deployed *state.DeployedPackage, name string) *v1alpha1.ZarfComponent {
	for i := 0; deployed != nil && i < len(deployed.Data.Components); i++ {
		if deployed.Data.Components[i].Name == name {
			return &deployed.Data.Components[i]
		}
	}
	return nil
}

// Without returns a copy of the record less some components and charts. It is nil if no component is left.
func Without(deployed *state.DeployedPackage, component func(name string) bool, chart func(
	component string, chart state.InstalledChart,
) bool) *state.DeployedPackage {
	if deployed == nil {
		return nil
	}
	rest := *deployed
	rest.DeployedComponents = nil
	for _, entry := range deployed.DeployedComponents {
		if !component(entry.Name) {
			entry.InstalledCharts = slices.DeleteFunc(slices.Clone(entry.InstalledCharts),
				func(c state.InstalledChart) bool { return chart(entry.Name, c) })
			rest.DeployedComponents = append(rest.DeployedComponents, entry)
		}
	}
	if len(rest.DeployedComponents) == 0 {
		return nil
	}
	// Merging drops the definitions and the connect strings of what is no longer listed.
	return Merge(&rest, &rest, nil)
}
