package deployoptions

import (
	"maps"

	"github.com/zarf-dev/zarf/src/api"
)

// Alterations are what a bundle changes in a package's definition. The module and the child apply the same ones.
type Alterations struct {
	Name        string
	Annotations map[string]string
	// ChartNamespaces is by component and then by chart.
	ChartNamespaces map[string]map[string]string
}

// Apply comes before any override of the whole package's namespace.
func (a *Alterations) Apply(definition *api.PackageDefinition) {
	definition.SetName(a.Name)
	annotations := map[string]string{}
	maps.Copy(annotations, definition.AsV1alpha1().Metadata.Annotations)
	maps.Copy(annotations, a.Annotations)
	definition.SetAnnotations(annotations)
	for component, charts := range a.ChartNamespaces {
		for chart, namespace := range charts {
			definition.SetChartNamespace(component, chart, namespace)
		}
	}
}
