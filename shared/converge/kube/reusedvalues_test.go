package kube

import (
	"encoding/json"
	"os"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
)

func TestValuesThatWereSetAsideComeBack(t *testing.T) {
	text, err := os.ReadFile("testdata/values-set-aside-1.json")
	assert.NilError(t, err)
	var revision releasev1.Release
	assert.NilError(t, json.Unmarshal(text, &revision))
	for range 2 {
		// A run that follows a killed one finds them set aside already.
		setValuesAside(&revision)
		assert.Assert(t, cmp.Len(revision.Config, 0))
		restoreValues(&revision)
		assert.DeepEqual(t, revision.Config, map[string]any{"replicas": 5.0})
		assert.DeepEqual(t, revision.Chart.Values, map[string]any{"replicas": 1.0})
		assert.Assert(t, cmp.Len(revision.Labels, 0))
	}
}
