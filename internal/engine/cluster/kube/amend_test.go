package kube

import (
	"encoding/base64"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
)

func TestValuesThatWereSetAsideComeBack(t *testing.T) {
	text, err := os.ReadFile("testdata/values-set-aside-1.json")
	assert.NilError(t, err)
	var revision releasev1.Release
	assert.NilError(t, json.Unmarshal(text, &revision))
	for range 2 {
		// A run that follows a killed one finds them set aside already.
		assert.NilError(t, Amendment{WithoutValues: true}.applyTo(&revision))
		assert.Assert(t, cmp.Len(revision.Config, 0))
		restore(&revision)
		assert.DeepEqual(t, revision.Config, map[string]any{"replicas": 5.0})
		assert.DeepEqual(t, revision.Chart.Values, map[string]any{"replicas": 1.0})
		assert.Assert(t, cmp.Len(revision.Labels, 0))
	}
}

const wholeManifest = `---
# Source: shop/templates/a.yaml
{apiVersion: v1, kind: ConfigMap, metadata: {name: first}}
---
# Source: shop/templates/b.yaml
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: listed}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: beside}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: last}
data:
  text: |
    ---
`

func TestAnAmendedManifestComesBackByteForByte(t *testing.T) {
	added, err := Parse("{apiVersion: v1, kind: ConfigMap, metadata: {name: added}}")
	assert.NilError(t, err)
	for omitted, want := range map[string]string{
		"first": "listed beside last added", "listed": "first last added beside", "last": "first listed beside added",
		"first listed beside last": "added", "absent": "first listed beside last added",
	} {
		revision := releasev1.Release{Namespace: "ns", Manifest: wholeManifest, Chart: &chartv2.Chart{}}
		amendment := Amendment{Add: added}
		for _, name := range strings.Fields(omitted) {
			amendment.Omit = append(amendment.Omit, Ref{Kind: "ConfigMap", Namespace: "ns", Name: name})
		}
		assert.NilError(t, amendment.applyTo(&revision))
		objects, err := Parse(revision.Manifest)
		assert.NilError(t, err)
		var names []string
		for _, object := range objects {
			names = append(names, object.GetName())
		}
		assert.Check(t, cmp.Equal(strings.Join(names, " "), want), omitted)
		restore(&revision)
		assert.Check(t, cmp.Equal(revision.Manifest, wholeManifest), omitted)
		assert.Check(t, cmp.Equal(len(revision.Labels)+len(revision.Chart.Values), 0), omitted)
	}
}

func TestARevisionThatAKilledRunLeftAmendedReadsWhole(t *testing.T) {
	text, err := os.ReadFile("testdata/documents-set-aside-1.json")
	assert.NilError(t, err)
	release, err := decodeRelease(base64.StdEncoding.AppendEncode(nil, text))
	assert.NilError(t, err)
	assert.Assert(t, cmp.Len(release.Objects, 2))
	assert.Equal(t, release.Objects[0].GetName()+" "+release.Objects[1].GetName(), "data web")
}
