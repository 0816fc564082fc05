// Package otherzarf rewrites what zarf has stored in a cluster, as an older or a newer zarf would have left it.
package otherzarf

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"testing"

	"gotest.tools/v3/assert"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
)

const (
	// CompressionFormat is the annotation of a compressed record.
	CompressionFormat = "zarf.dev/compression-format"
	// ConfigSecret is a variable's value in the deployConfig of a newer zarf's record.
	ConfigSecret = "only-in-the-deploy-config"
)

type document = map[string]any

// Secret is a record or the state, as zarf 1.0 reads and writes it.
type Secret struct {
	*cluster.Cluster
	Name, key string
}

// RecordOf returns the record of a package.
func RecordOf(c *cluster.Cluster, pkg string) Secret {
	return Secret{c, "zarf-package-" + pkg, "data"}
}

// StateOf returns zarf's state.
func StateOf(c *cluster.Cluster) Secret { return Secret{c, "zarf-state", "state"} }

// Read fails unless the annotation and the payload agree.
func (s Secret) Read(t *testing.T) (content map[string]any) {
	t.Helper()
	secret, err := s.Client.CoreV1().Secrets("zarf").Get(t.Context(), s.Name, metav1.GetOptions{})
	assert.NilError(t, err)
	var text io.Reader = bytes.NewReader(secret.Data[s.key])
	if secret.Annotations[CompressionFormat] == "gzip" {
		text, err = gzip.NewReader(text)
		assert.NilError(t, err)
	}
	assert.NilError(t, json.NewDecoder(text).Decode(&content))
	return content
}

// Write gzips unless format is empty. Its field manager is not zarf's, as after a restore from a backup.
func (s Secret) Write(t *testing.T, content document, format string) {
	t.Helper()
	secrets := s.Client.CoreV1().Secrets("zarf")
	secret, err := secrets.Get(t.Context(), s.Name, metav1.GetOptions{})
	assert.NilError(t, err)
	secret.Data[s.key], err = json.Marshal(content)
	assert.NilError(t, err)
	if format != "" {
		var compressed bytes.Buffer
		writer := gzip.NewWriter(&compressed)
		_, err := writer.Write(secret.Data[s.key])
		assert.NilError(t, err)
		assert.NilError(t, writer.Close())
		secret.Data[s.key] = compressed.Bytes()
		secret.Annotations = map[string]string{CompressionFormat: format}
	}
	_, err = secrets.Update(t.Context(), secret, metav1.UpdateOptions{})
	assert.NilError(t, err)
}

// AsZarf1 rewrites a record as zarf 1.0 would have left it.
func (s Secret) AsZarf1(t *testing.T) {
	t.Helper()
	record, event := s.Read(t), document{"type": "Deploy", "outcome": "Succeeded"}
	var names []document
	for _, component := range record["deployedComponents"].([]any) {
		component.(document)["lastEvent"] = event
		names = append(names, document{"name": component.(document)["name"]})
	}
	record["cliVersion"], record["events"] = "v1.0.0", []document{event}
	record["packageData"] = document{"zarf.dev/v1beta1": document{"components": names}}
	record["deployConfig"] = document{"setVariables": document{"MESSAGE": ConfigSecret}}
	s.Write(t, record, "gzip")
}

// NewerFields lists what a record has of zarf 1.0's fields, with a component's name standing for its lastEvent.
func (s Secret) NewerFields(t *testing.T) (fields []string) {
	t.Helper()
	record := s.Read(t)
	for _, field := range []string{"events", "packageData", "deployConfig"} {
		if record[field] != nil {
			fields = append(fields, field)
		}
	}
	for _, component := range record["deployedComponents"].([]any) {
		if component.(document)["lastEvent"] != nil {
			fields = append(fields, component.(document)["name"].(string))
		}
	}
	return fields
}

// HasBackup reports whether a run has left its backup behind.
func (s Secret) HasBackup(t *testing.T) bool {
	t.Helper()
	_, err := s.Client.CoreV1().Secrets("zarf").Get(t.Context(), "zarf-ansible-backup."+s.Name, metav1.GetOptions{})
	assert.Assert(t, err == nil || apierrors.IsNotFound(err), err)
	return err == nil
}
