package render

import (
	"cmp"
	"context"
	"crypto/sha1"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/defenseunicorns/pkg/helpers/v2"
	"helm.sh/helm/v4/pkg/chart/common"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	corev1 "k8s.io/api/core/v1"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/packager/layout"
	"github.com/zarf-dev/zarf/src/pkg/value"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// Names lists the releases of a component without rendering them. The component's definition comes from WithNamespace.
func Names(packageName string, component v1alpha1.ZarfComponent) []kube.ReleaseName {
	var names []kube.ReleaseName
	for _, from := range sourcesOf(packageName, component) {
		names = append(names, from.ReleaseName)
	}
	return names
}

// source is a chart or a group of manifests: the makings of one release.
type source struct {
	kube.ReleaseName
	label           string
	serverSideApply string
	skipSchema      bool
	isChart         bool
	load            func(ctx context.Context, s *scope, folder string) (*chartv2.Chart, map[string]any, error)
}

func sourcesOf(packageName string, component v1alpha1.ZarfComponent) []source {
	var sources []source
	for _, chart := range component.Charts {
		sources = append(sources, source{
			ReleaseName:     kube.ReleaseName{Name: cmp.Or(chart.ReleaseName, chart.Name), Namespace: chart.Namespace},
			label:           "chart " + chart.Name,
			isChart:         true,
			serverSideApply: chart.GetServerSideApply(),
			skipSchema:      !chart.ShouldRunSchemaValidation(),
			load: func(ctx context.Context, s *scope, folder string) (*chartv2.Chart, map[string]any, error) {
				return s.loadChart(ctx, chart, folder)
			},
		})
	}
	for _, manifest := range component.Manifests {
		chartName := strings.Join([]string{"raw", packageName, component.Name, manifest.Name}, "-")
		sources = append(sources, source{
			ReleaseName: kube.ReleaseName{
				Name:      fmt.Sprintf("zarf-%x", sha1.Sum([]byte(chartName))),
				Namespace: cmp.Or(manifest.Namespace, corev1.NamespaceDefault),
			},
			label:           "manifest " + manifest.Name,
			serverSideApply: manifest.GetServerSideApply(),
			load: func(ctx context.Context, s *scope, folder string) (*chartv2.Chart, map[string]any, error) {
				chart, err := s.wrapManifests(ctx, chartName, manifest, folder)
				return chart, nil, err
			},
		})
	}
	return sources
}

// wrapManifests makes a chart whose templates print the manifests verbatim.
func (s *scope) wrapManifests(
	ctx context.Context, name string, manifest v1alpha1.ZarfManifest, folder string,
) (*chartv2.Chart, error) {
	chart := &chartv2.Chart{Metadata: &chartv2.Metadata{APIVersion: chartv2.APIVersionV2, Name: name, Version: "0.1.0"}}
	for i := range len(manifest.Files) + len(manifest.Kustomizations) {
		file, isTemplate := layout.ManifestFileName(manifest.Name, i), manifest.IsTemplate()
		if i >= len(manifest.Files) {
			file = layout.KustomizationFileName(manifest.Name, i-len(manifest.Files))
			isTemplate = false
		}
		text, err := s.expandFile(ctx, filepath.Join(folder, string(layout.ManifestsComponentDir), file), isTemplate)
		if err != nil {
			return nil, err
		}
		chart.Templates = append(chart.Templates, &common.File{
			Name: file, Data: []byte("{{" + strconv.Quote(text) + "}}"),
		})
	}
	return chart, nil
}

func (s *scope) loadChart(
	ctx context.Context, definition v1alpha1.ZarfChart, folder string,
) (*chartv2.Chart, map[string]any, error) {
	if s.in.Client == nil {
		s.dependsOn("a cluster that does not exist yet")
	}
	paths := layout.ChartPaths{
		ChartsDir: filepath.Join(folder, string(layout.ChartsComponentDir)),
		ValuesDir: filepath.Join(folder, string(layout.ValuesComponentDir)),
	}
	chart, err := loadArchive(paths.Archive(definition.Name, definition.Version))
	if err != nil {
		return nil, nil, err
	}
	s.noteTemplates(chart)

	values := map[string]any{}
	for i := range len(definition.ValuesFiles) + len(definition.TemplatedValuesFiles) {
		text, err := s.expandFile(ctx, paths.ValuesFile(definition.Name, definition.Version, i),
			i >= len(definition.ValuesFiles))
		if err != nil {
			return nil, nil, err
		}
		layer, err := loadValues(text)
		if err != nil {
			return nil, nil, fmt.Errorf("values file %d: %w", i+1, err)
		}
		values = loader.MergeMaps(values, layer)
	}
	overrides, err := s.overrides(definition)
	if err != nil {
		return nil, nil, err
	}
	return chart, s.chartSecrets(helpers.MergeMapRecursive(values, overrides)), nil
}

// noteTemplates finds unknown variables in a chart's own files, where a condition may hide them from this render.
func (s *scope) noteTemplates(chart *chartv2.Chart) {
	for _, file := range chart.Raw {
		for _, marker := range placeholder.FindAll(file.Data, -1) {
			s.noteUse(string(marker))
		}
	}
}

// overrides are the chart values that zarf's variables, then zarf's values, and last the task's overrides set.
func (s *scope) overrides(chart v1alpha1.ZarfChart) (value.Values, error) {
	overrides := value.Values{}
	for _, mapping := range chart.Variables {
		variable, isSet := s.variables.GetSetVariable(mapping.Name)
		if !isSet {
			continue
		}
		s.noteUse(variablePlaceholder(mapping.Name))
		if err := overrides.Set(value.Path("."+mapping.Path), variable.Value); err != nil {
			return nil, fmt.Errorf("chart variable %s: %w", mapping.Name, err)
		}
	}
	for _, mapping := range chart.Values {
		s.noteValues(mapping.SourcePath)
		available := s.values.DeepCopy()
		for _, excluded := range mapping.ExcludePaths {
			if err := available.Delete(value.Path(excluded)); err != nil {
				return nil, fmt.Errorf("excluding value %s: %w", excluded, err)
			}
		}
		mapped, err := available.Extract(value.Path(mapping.SourcePath))
		if err == nil {
			err = overrides.Set(value.Path(mapping.TargetPath), mapped)
		}
		if err != nil {
			return nil, fmt.Errorf("%w: mapping value %s to %s: %w. Set it in values or set_values",
				ErrTemplate, mapping.SourcePath, mapping.TargetPath, err)
		}
	}
	given := value.Values(s.in.ChartOverrides[s.component.Name][chart.Name]).DeepCopy()
	overrides.DeepMerge(s.overrideSecrets(chart.Name, given))
	return overrides, nil
}

func (s *scope) expandFile(ctx context.Context, path string, isTemplate bool) (string, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	text, err := s.substitute(string(content))
	if err != nil || !isTemplate {
		return text, err
	}
	return s.execute(ctx, text)
}
