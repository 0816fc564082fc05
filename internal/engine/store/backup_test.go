package store

import (
	"bytes"
	"os"
	"testing"

	"github.com/zarf-dev/zarf/src/pkg/state"
	"gotest.tools/v3/assert"
	corev1 "k8s.io/api/core/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/versionskew"
)

func TestBackupFormats(t *testing.T) {
	sample, err := os.ReadFile("testdata/backup-format-1.json")
	assert.NilError(t, err)
	open := func(text []byte) ([]byte, error) {
		compressed, err := versionskew.Deflate(text)
		assert.NilError(t, err)
		return openBackup(&corev1.Secret{Data: map[string][]byte{"backup.json.gz": compressed}})
	}
	document, err := open(sample)
	assert.NilError(t, err)
	assert.Assert(t, versionskew.HasUnknownFields[state.DeployedPackage](document))

	_, err = open(bytes.Replace(sample, []byte(`"format": 1`), []byte(`"format": 2`), 1))
	assert.ErrorContains(t, err, "has format 2")
	_, err = open(sample[:20])
	assert.ErrorContains(t, err, "is damaged")
}
