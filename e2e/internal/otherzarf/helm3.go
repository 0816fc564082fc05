package otherzarf

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/restmapper"
	"sigs.k8s.io/yaml"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
)

// asHelm3 rewrites every revision that Helm 4 applied on the server, and the managed fields of its objects.
func asHelm3(t *testing.T, c *cluster.Cluster) {
	t.Helper()
	for _, secret := range secretsOf(t, c, "", "owner=helm") {
		release := decodeRelease(t, secret.Data["release"])
		if release["apply_method"] == "ssa" && secret.Labels["status"] == "deployed" {
			asPatched(t, c, secret.Namespace, release["manifest"].(string))
		}
		delete(release, "apply_method")
		// Helm 3 writes a time that is not set as an empty string.
		release["info"].(document)["deleted"] = ""
		secret.Data["release"] = encodeRelease(t, release)
		_, err := c.Client.CoreV1().Secrets(secret.Namespace).
			Update(t.Context(), &secret, metav1.UpdateOptions{FieldManager: "zarf"})
		assert.NilError(t, err)
	}
}

func decodeRelease(t *testing.T, encoded []byte) (release document) {
	t.Helper()
	text, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(encoded)))
	assert.NilError(t, err)
	assert.NilError(t, json.NewDecoder(text).Decode(&release))
	return release
}

func encodeRelease(t *testing.T, release document) []byte {
	t.Helper()
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	assert.NilError(t, json.NewEncoder(writer).Encode(release))
	assert.NilError(t, writer.Close())
	return base64.StdEncoding.AppendEncode(nil, compressed.Bytes())
}

var documentStart = regexp.MustCompile(`(?m)^---$`)

// asPatched makes it look as if zarf had created and patched a manifest's objects, where it has applied them.
func asPatched(t *testing.T, c *cluster.Cluster, releaseNamespace, manifest string) {
	t.Helper()
	groups, err := restmapper.GetAPIGroupResources(c.Client.Discovery())
	assert.NilError(t, err)
	for _, text := range documentStart.Split(manifest, -1) {
		object := &unstructured.Unstructured{}
		assert.NilError(t, yaml.Unmarshal([]byte(text), &object.Object))
		if object.Object == nil {
			continue
		}
		mapping, err := restmapper.NewDiscoveryRESTMapper(groups).RESTMapping(object.GroupVersionKind().GroupKind())
		assert.NilError(t, err)
		if mapping.Scope.Name() == "root" {
			object.SetNamespace("")
		} else if object.GetNamespace() == "" {
			object.SetNamespace(releaseNamespace)
		}
		resource := c.Dynamic.Resource(mapping.Resource).Namespace(object.GetNamespace())
		live, err := resource.Get(t.Context(), object.GetName(), metav1.GetOptions{})
		assert.NilError(t, err)

		var entries []metav1.ManagedFieldsEntry
		for _, entry := range live.GetManagedFields() {
			switch {
			case entry.Manager != "zarf":
			case entry.Operation == metav1.ManagedFieldsOperationApply:
				entry.Operation = metav1.ManagedFieldsOperationUpdate
				entry.FieldsV1 = metav1.NewFieldsV1(
					strings.Replace(string(entry.FieldsV1.GetRawBytes()), `"f:stringData"`, `"f:data"`, 1))
			default: // A manager has only one entry for its updates.
				continue
			}
			entries = append(entries, entry)
		}
		patch, err := json.Marshal(document{"metadata": document{"managedFields": entries}})
		assert.NilError(t, err)
		_, err = resource.Patch(t.Context(), object.GetName(), types.MergePatchType, patch, metav1.PatchOptions{})
		assert.NilError(t, err)
	}
}
