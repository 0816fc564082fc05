package record

import (
	"strings"
	"testing"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"
	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

// recordOf makes a record in which each component has one chart, named after the component and the build.
func recordOf(build, components string) *state.DeployedPackage {
	deployed := &state.DeployedPackage{Digest: build}
	for name := range strings.FieldsSeq(components) {
		chart := state.InstalledChart{ChartName: name + build, ConnectStrings: state.ConnectStrings{name: {URL: build}}}
		deployed.DeployedComponents = append(deployed.DeployedComponents, state.DeployedComponent{Name: name, InstalledCharts: []state.InstalledChart{chart}})
		deployed.Data.Components = append(deployed.Data.Components, v1alpha1.ZarfComponent{Name: name, Description: build})
	}
	return deployed
}

func TestMergeKeepsEveryComponentInOrder(t *testing.T) {
	for _, c := range []struct{ earlier, current, order, want string }{
		{"injector seed git", "registry agent", "injector seed registry agent git", "injector seed registry agent git"},
		{"a dropped c", "a c", "a c", "a dropped c"},
		{"dropped a", "a b", "a b", "dropped a b"},
		{"a b", "c", "", "a b c"},
	} {
		merged := Merge(recordOf("1", c.earlier), recordOf("2", c.current), strings.Fields(c.order))
		assert.Equal(t, strings.Join(names(merged), " "), c.want)
		for i, definition := range merged.Data.Components {
			assert.Equal(t, definition.Name, merged.DeployedComponents[i].Name)
			assert.Equal(t, definition.Description == "2", strings.Contains(" "+c.current+" ", " "+definition.Name+" "))
		}
		assert.Equal(t, len(merged.ConnectStrings), len(merged.DeployedComponents))
	}
}

func TestMergeKeepsDroppedChartsAndNoBlanks(t *testing.T) {
	earlier := recordOf("1", "a")
	earlier.DeployedComponents[0].InstalledCharts = append(earlier.DeployedComponents[0].InstalledCharts, state.InstalledChart{})
	charts := Merge(earlier, recordOf("2", "a"), nil).DeployedComponents[0].InstalledCharts
	assert.Equal(t, len(charts), 2)
	assert.Equal(t, charts[0].ChartName+charts[1].ChartName, "a1a2")
}

func TestAKilledRunLosesNoPhase(t *testing.T) {
	receipts := &receipt.Set{}
	assert.NilError(t, BackUp(receipts, recordOf("1", "seed")))
	merged, err := WithBackup(recordOf("2", "registry"), receipts, []string{"seed", "registry"})
	assert.NilError(t, err)
	assert.DeepEqual(t, names(merged), []string{"seed", "registry"})
}
