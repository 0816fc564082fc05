package source

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
	"gotest.tools/v3/assert"
)

func TestOnlyAKnownMarkMakesAFileOurs(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	assert.NilError(t, os.WriteFile(path, nil, 0o600))
	assert.Equal(t, CopiedAs(path), "")
	for sample, want := range map[string]string{"1 9f2c": "9f2c", "2 9f2c": "", "": ""} {
		assert.NilError(t, unix.Setxattr(path, "user.zarf-ansible.copy", []byte(sample), 0))
		assert.Equal(t, CopiedAs(path), want, sample)
	}
}
