package tools

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
)

// Cached returns the folder in .tools/cache that build fills for this key, building it only if it is not there.
// Callers must not write to it afterwards.
func Cached(t suite.T, name, key string, build func(dir string)) string {
	t.Helper()
	dir := Path("cache", name, key)
	defer Lock(t, dir)()
	if _, err := os.Stat(dir); err == nil {
		return dir
	}
	partial := dir + ".partial"
	assert.NilError(t, os.RemoveAll(partial))
	assert.NilError(t, os.Mkdir(partial, 0o755))
	build(partial)
	assert.NilError(t, os.Rename(partial, dir))
	return dir
}

// Lock keeps other tests and other runs away from path until the returned function is called.
func Lock(t suite.T, path string) (unlock func()) {
	t.Helper()
	assert.NilError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	lock := flock.New(path + ".lock")
	assert.NilError(t, lock.Lock())
	return func() { assert.NilError(t, lock.Unlock()) }
}

// Key hashes values by their JSON.
func Key(t suite.T, values ...any) string {
	t.Helper()
	hash := sha256.New()
	assert.NilError(t, json.NewEncoder(hash).Encode(values))
	return fmt.Sprintf("%.10x", hash.Sum(nil))
}

// HashTree hashes the names, execute bits and contents of the files below dir.
func HashTree(t suite.T, dir string) string {
	t.Helper()
	hash, tree := sha256.New(), os.DirFS(dir)
	assert.NilError(t, fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintln(hash, name, info.Mode()&0o100, info.Size()); err != nil {
			return err
		}
		return copyFrom(hash, filepath.Join(dir, name))
	}))
	return fmt.Sprintf("%.10x", hash.Sum(nil))
}

func copyFrom(w io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, file)
	return err
}
