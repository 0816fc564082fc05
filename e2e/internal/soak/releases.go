package soak

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"

	"gotest.tools/v3/assert"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
)

// manifests returns the objects of the deployed revisions as Helm stored them, which shows what fields they set.
func (s snapshot) manifests(t suite.T) objects {
	t.Helper()
	stored := objects{}
	for _, key := range s.revisions.keys() {
		secret := s.revisions[key]
		if secret.GetLabels()["status"] != "deployed" {
			continue
		}
		for document := range strings.SplitSeq("\n"+manifestIn(t, secret), "\n---\n") {
			object := &unstructured.Unstructured{}
			assert.NilError(t, yaml.Unmarshal([]byte(document), &object.Object))
			if object.GetNamespace() == "" && !kindOf(object).ClusterScoped {
				object.SetNamespace(secret.GetNamespace())
			}
			stored[keyOf(object)] = object
		}
	}
	return stored
}

func manifestIn(t suite.T, revision *unstructured.Unstructured) string {
	t.Helper()
	data, _, _ := unstructured.NestedString(revision.Object, "data", "release")
	inner, err := base64.StdEncoding.DecodeString(data)
	assert.NilError(t, err)
	text, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(inner)))
	assert.NilError(t, err)
	var release struct{ Manifest string }
	assert.NilError(t, json.NewDecoder(text).Decode(&release))
	return release.Manifest
}

// releases lists the revisions that are not superseded, for a fault's report.
func (s snapshot) releases() string {
	var lines []string
	for _, key := range s.revisions.keys() {
		secret := s.revisions[key]
		labels := secret.GetLabels()
		if labels["status"] != "superseded" {
			name := secret.GetNamespace() + "/" + labels["name"]
			lines = append(lines, fmt.Sprintf("%s v%s %s", name, labels["version"], labels["status"]))
		}
	}
	return strings.Join(lines, ", ")
}
