package inputs

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/value"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/deployoptions"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// ChartOverrides is the chart_overrides parameter: Helm values by component and then by chart.
type ChartOverrides map[string]map[string]map[string]any

// ParamType implements params.Unmarshaler.
func (*ChartOverrides) ParamType() string { return "dict" }

// UnmarshalParam implements params.Unmarshaler. A section may be null or empty.
func (c *ChartOverrides) UnmarshalParam(given any) error {
	const shape = "; the shape is a component's name, then a chart's name, then a mapping of Helm values"
	components, err := params.Dict(given)
	problems := []error{err}
	*c = ChartOverrides{}
	for _, component := range slices.Sorted(maps.Keys(components)) {
		charts, isMapping := components[component].(map[string]any)
		if !isMapping && components[component] != nil {
			problems = append(problems, errors.New(component+" is not a mapping"+shape))
		}
		(*c)[component] = map[string]map[string]any{}
		for _, chart := range slices.Sorted(maps.Keys(charts)) {
			if (*c)[component][chart], isMapping = charts[chart].(map[string]any); !isMapping && charts[chart] != nil {
				problems = append(problems, errors.New(component+"."+chart+" is not a mapping"+shape))
			}
		}
	}
	return errors.Join(problems...)
}

// Load checks the names against the package, makes the secret values secrets of the task, and writes a private file for
// zarf. It returns the overrides as zarf will read that file. With none, the path is empty.
func (c ChartOverrides) Load(
	ctx context.Context, task *module.Task, pkg v1alpha1.ZarfPackage, sensitive Sensitive,
) (_ ChartOverrides, path string, err error) {
	tree := c.tree()
	for component, charts := range c {
		for chart, values := range charts {
			task.Secrets.Add(redact.Find(values, sensitive.ChartPaths(component, chart))...)
		}
	}
	task.Secrets.AddUnlessWord(redact.AddressPasswords(tree)...)
	if err := c.checkNames(pkg); err != nil || len(tree) == 0 {
		return nil, "", err
	}
	warnOfNumbers(task, longIntegers("chart_overrides", tree), nil)
	if path, err = Stage(task, value.Values(tree).DeepCopy()); err != nil {
		return nil, "", fmt.Errorf("chart_overrides: %w", err)
	}
	loaded, err := deployoptions.ReadOverrides(ctx, path)
	return loaded, path, err
}

// tree is the overrides as one mapping, without the empty sections.
func (c ChartOverrides) tree() map[string]any {
	tree := map[string]any{}
	for component, charts := range c {
		section := map[string]any{}
		for chart, values := range charts {
			if len(values) > 0 {
				section[chart], tree[component] = values, section
			}
		}
	}
	return tree
}

func (c ChartOverrides) checkNames(pkg v1alpha1.ZarfPackage) error {
	// Components for different systems may share a name.
	charts := map[string][]string{}
	for _, component := range pkg.Components {
		names := charts[component.Name]
		for _, chart := range component.Charts {
			names = append(names, chart.Name)
		}
		charts[component.Name] = names
	}
	var problems []error
	for _, component := range slices.Sorted(maps.Keys(c)) {
		known, exists := charts[component]
		if !exists {
			problems = append(problems, fmt.Errorf("chart_overrides: the package has no component %s; %s",
				component, params.Suggest(component, slices.Sorted(maps.Keys(charts)))))
			continue
		}
		for _, chart := range slices.Sorted(maps.Keys(c[component])) {
			if len(known) == 0 {
				problems = append(problems, fmt.Errorf("chart_overrides: component %s has no chart %s, "+
					"nor any other; its manifests take only set_variables and values", component, chart))
			} else if !slices.Contains(known, chart) {
				problems = append(problems, fmt.Errorf("chart_overrides: component %s has no chart %s; %s",
					component, chart, params.Suggest(chart, known)))
			}
		}
	}
	return errors.Join(problems...)
}

// ChartPaths is Paths for one chart's overrides. A path may start at the chart's values, or at the component's name.
func (s Sensitive) ChartPaths(component, chart string) []string {
	paths := s.Paths()
	for _, path := range s.Paths() {
		if path == component {
			paths = append(paths, "")
		} else if below, within := strings.CutPrefix(path+".", component+"."+chart+"."); within {
			paths = append(paths, strings.TrimSuffix(below, "."))
		}
	}
	return paths
}
