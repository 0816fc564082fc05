package deployoptions

import (
	"context"

	"github.com/zarf-dev/zarf/src/pkg/value"
)

// ReadOverrides reads Request.ChartOverrides. The module renders from this too, so that both see the same types.
func ReadOverrides(ctx context.Context, path string) (map[string]map[string]map[string]any, error) {
	file, err := value.ParseLocalFile(ctx, path)
	overrides := map[string]map[string]map[string]any{}
	for component, section := range file {
		overrides[component] = map[string]map[string]any{}
		charts, _ := section.(map[string]any)
		for chart, values := range charts {
			overrides[component][chart], _ = values.(map[string]any)
		}
	}
	return overrides, err
}
