package api

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/klauspost/compress/zstd"
	"gotest.tools/v3/assert"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
)

const (
	compressionFormat = "zarf.dev/compression-format"
	// configSecret is a variable's value in the deployConfig of a newer zarf's record.
	configSecret = "only-in-the-deploy-config"
)

type document = map[string]any

// zarfSecret is a record or the state, as zarf 1.0 reads and writes it.
type zarfSecret struct {
	*cluster.Cluster
	name, key string
}

func recordOf(c *cluster.Cluster, pkg string) zarfSecret {
	return zarfSecret{c, "zarf-package-" + pkg, "data"}
}

func stateOf(c *cluster.Cluster) zarfSecret { return zarfSecret{c, "zarf-state", "state"} }

// read fails unless the annotation and the payload agree.
func (s zarfSecret) read(t *testing.T) (content document) {
	t.Helper()
	secret, err := s.Client.CoreV1().Secrets("zarf").Get(t.Context(), s.name, metav1.GetOptions{})
	assert.NilError(t, err)
	var text io.Reader = bytes.NewReader(secret.Data[s.key])
	if secret.Annotations[compressionFormat] == "gzip" {
		text, err = gzip.NewReader(text)
		assert.NilError(t, err)
	}
	assert.NilError(t, json.NewDecoder(text).Decode(&content))
	return content
}

// write gzips unless format is empty. Its field manager is not zarf's, as after a restore from a backup.
func (s zarfSecret) write(t *testing.T, content document, format string) {
	t.Helper()
	secrets := s.Client.CoreV1().Secrets("zarf")
	secret, err := secrets.Get(t.Context(), s.name, metav1.GetOptions{})
	assert.NilError(t, err)
	secret.Data[s.key], err = json.Marshal(content)
	assert.NilError(t, err)
	if format != "" {
		var compressed bytes.Buffer
		writer := gzip.NewWriter(&compressed)
		_, err := writer.Write(secret.Data[s.key])
		assert.NilError(t, err)
		assert.NilError(t, writer.Close())
		secret.Data[s.key], secret.Annotations = compressed.Bytes(), map[string]string{compressionFormat: format}
	}
	_, err = secrets.Update(t.Context(), secret, metav1.UpdateOptions{})
	assert.NilError(t, err)
}

// asZarf1 rewrites a record as zarf 1.0 would have left it.
func (s zarfSecret) asZarf1(t *testing.T) {
	t.Helper()
	record, event := s.read(t), document{"type": "Deploy", "outcome": "Succeeded"}
	var names []document
	for _, component := range record["deployedComponents"].([]any) {
		component.(document)["lastEvent"] = event
		names = append(names, document{"name": component.(document)["name"]})
	}
	record["cliVersion"], record["events"] = "v1.0.0", []document{event}
	record["packageData"] = document{"zarf.dev/v1beta1": document{"components": names}}
	record["deployConfig"] = document{"setVariables": document{"MESSAGE": configSecret}}
	s.write(t, record, "gzip")
}

// newerFields lists what a record has of zarf 1.0's fields, with a component's name standing for its lastEvent.
func (s zarfSecret) newerFields(t *testing.T) (fields []string) {
	t.Helper()
	record := s.read(t)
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

func (s zarfSecret) hasBackup(t *testing.T) bool {
	t.Helper()
	_, err := s.Client.CoreV1().Secrets("zarf").Get(t.Context(), "zarf-ansible-backup."+s.name, metav1.GetOptions{})
	assert.Assert(t, err == nil || apierrors.IsNotFound(err), err)
	return err == nil
}

var builderVersion = regexp.MustCompile(`(?m)^  version: v0\.\d+\.\d+$`)

// builtByZarf1 copies a package, with zarf 1.0 as its builder and one pattern replaced in its zarf.yaml.
func builtByZarf1(t *testing.T, pkg, pattern, replacement string) string {
	t.Helper()
	compressed, err := os.Open(pkg)
	assert.NilError(t, err)
	defer compressed.Close()
	plain, err := zstd.NewReader(compressed)
	assert.NilError(t, err)
	defer plain.Close()

	var archive bytes.Buffer
	reader, writer := tar.NewReader(plain), tar.NewWriter(&archive)
	for header, err := reader.Next(); err != io.EOF; header, err = reader.Next() {
		assert.NilError(t, err)
		content, err := io.ReadAll(reader)
		assert.NilError(t, err)
		if header.Name == "zarf.yaml" {
			edit := regexp.MustCompile(pattern)
			assert.Assert(t, builderVersion.Match(content) && edit.Match(content), string(content))
			content = edit.ReplaceAll(builderVersion.ReplaceAll(content, []byte("  version: v1.0.0")), []byte(replacement))
			header.Size = int64(len(content))
		}
		assert.NilError(t, writer.WriteHeader(header))
		_, err = writer.Write(content)
		assert.NilError(t, err)
	}
	assert.NilError(t, writer.Close())
	path := filepath.Join(t.TempDir(), "zarf-package-newer-amd64.tar")
	assert.NilError(t, os.WriteFile(path, archive.Bytes(), 0o600))
	return path
}
