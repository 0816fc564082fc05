package render

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
)

func TestAChartsYAMLIsBounded(t *testing.T) {
	pack := func(name, content string) string {
		var packed bytes.Buffer
		compressor := gzip.NewWriter(&packed)
		writer := tar.NewWriter(compressor)
		assert.NilError(t, writer.WriteHeader(&tar.Header{Name: "chart/" + name, Size: int64(len(content))}))
		_, err := writer.Write([]byte(content))
		assert.NilError(t, errors.Join(err, writer.Close(), compressor.Close()))
		return packed.String()
	}
	repeated := "a: &a " + strings.Repeat("x", 100_000) + "\nb: [" + strings.Repeat("*a,", 100) + "]\n"
	for name, content := range map[string]string{
		"values.yaml": repeated, "crds/a.yaml": repeated, "charts/db/Chart.yaml": repeated, "charts/db.tgz": pack("values.yaml", repeated),
	} {
		_, err := boundedFiles(strings.NewReader(pack(name, content)))
		assert.ErrorIs(t, err, textfile.ErrLimit)
		assert.ErrorContains(t, err, name)
	}
	_, err := boundedFiles(strings.NewReader(pack("files/unread.yaml", repeated)))
	assert.NilError(t, err)
	_, err = loadValues(repeated)
	assert.ErrorIs(t, err, textfile.ErrLimit)
}
