package definitionedit

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
)

func web(before ...v1alpha1.ZarfComponentAction) v1alpha1.ZarfComponent {
	component := v1alpha1.ZarfComponent{Name: "web", Images: []string{"nginx:1"}, ImageArchives: []v1alpha1.ImageArchive{{Path: "db.tar", Images: []string{"db:2"}}}}
	component.Actions.OnDeploy.Before = before
	component.Charts = []v1alpha1.ZarfChart{{Name: "shop", Values: []v1alpha1.ZarfChartValue{{}, {ExcludePaths: []string{".own"}}}}}
	return component
}

func TestRestoreUndoesEachChange(t *testing.T) {
	for _, await := range []string{"", "true"} {
		for _, component := range []v1alpha1.ZarfComponent{web(), web(v1alpha1.ZarfComponentAction{Cmd: "date"})} {
			hidden := CopyValues(HideImages(component, await), []string{"shop"})
			assert.Assert(t, len(hidden.GetImages()) == 0 && hidden.RequiresCluster())
			definition := v1alpha1.ZarfPackage{Components: []v1alpha1.ZarfComponent{hidden}}
			assert.Assert(t, Restore(&definition))
			assert.DeepEqual(t, definition.Components[0], component)
			assert.Assert(t, !Restore(&definition))
		}
	}
	assert.Assert(t, !HideImages(v1alpha1.ZarfComponent{Name: "host"}, "true").RequiresCluster())
}

func TestFormat1StillOpens(t *testing.T) {
	sample, err := os.ReadFile("testdata/format-1.json")
	assert.NilError(t, err)
	var definition v1alpha1.ZarfPackage
	assert.NilError(t, json.Unmarshal(sample, &definition))
	assert.Assert(t, Restore(&definition))
	assert.DeepEqual(t, definition.Components[0], web(v1alpha1.ZarfComponentAction{Cmd: "date"}))
}

func TestHiddenChecksComeBack(t *testing.T) {
	checks := []v1alpha1.NamespacedObjectKindReference{{APIVersion: "batch/v1", Kind: "Job", Namespace: "shop", Name: "migrate"}}
	alone, withMore := v1alpha1.ZarfComponent{Name: "check", HealthChecks: checks}, web()
	withMore.HealthChecks = checks
	withMore.Actions.OnDeploy.After = []v1alpha1.ZarfComponentAction{{Cmd: "date", Env: []string{"A=b"}}}
	for _, component := range []v1alpha1.ZarfComponent{alone, withMore} {
		hidden := HideChecks(HideImages(component, "true"), "true")
		assert.Assert(t, hidden.RequiresCluster() && !slices.Contains(hidden.HealthChecks, checks[0]))
		definition := v1alpha1.ZarfPackage{Components: []v1alpha1.ZarfComponent{hidden}}
		assert.Assert(t, Restore(&definition))
		assert.DeepEqual(t, definition.Components[0], component)
		assert.Assert(t, !Restore(&definition))
	}
	sample, err := os.ReadFile("testdata/checks-format-1.json")
	assert.NilError(t, err)
	var definition v1alpha1.ZarfPackage
	assert.NilError(t, json.Unmarshal(sample, &definition))
	assert.Assert(t, Restore(&definition))
	assert.DeepEqual(t, definition.Components[0], alone)
}
