package atomicfile

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/fs"
)

func TestADeadRunsDraftIsTakenOver(t *testing.T) {
	folder := fs.NewDir(t, "draft", fs.WithFile(".a.draft", "half a file", fs.WithMode(0o600)))
	file, err := Lock(t.Context(), folder.Join("a"), 0o600)
	assert.NilError(t, err)
	_, err = file.WriteString("new")
	assert.NilError(t, err)
	assert.NilError(t, file.Commit())
	assert.NilError(t, file.Close())
	assert.Assert(t, fs.Equal(folder.Path(), fs.Expected(t, fs.WithFile("a", "new", fs.WithMode(0o600)))))
}

func TestOneRunAtATimeAndNothingLeft(t *testing.T) {
	target := filepath.Join(t.TempDir(), "a")
	first, err := Lock(t.Context(), target, 0o600)
	assert.NilError(t, err)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = Lock(ended, target, 0o600)
	assert.ErrorIs(t, err, context.Canceled)

	assert.NilError(t, first.Close())
	left, err := os.ReadDir(filepath.Dir(target))
	assert.NilError(t, err)
	assert.Equal(t, len(left), 0)
}

func TestWriteIsPrivateAndACopyKeepsThePermissions(t *testing.T) {
	shared := fs.WithMode(0o664)
	folder := fs.NewDir(t, "draft", fs.WithFile("written", "old", shared), fs.WithFile("copied", "old", shared))
	assert.NilError(t, Write(t.Context(), folder.Join("written"), []byte("new")))
	file, err := Lock(t.Context(), folder.Join("copied"), 0o600)
	assert.NilError(t, err)
	assert.NilError(t, file.CommitCopy(folder.Join("written")))
	assert.NilError(t, file.Close())
	assert.Assert(t, fs.Equal(folder.Path(), fs.Expected(t, fs.WithFile("written", "new", fs.WithMode(0o600)), fs.WithFile("copied", "new", shared))))
}
