package source

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/base/environ"
)

func cacheEntries(t *testing.T, zarfCache string) []string {
	t.Helper()
	entries, err := filepath.Glob(filepath.Join(newCache(environ.Env{}, zarfCache).folder, "*"))
	assert.NilError(t, err)
	return entries
}

func TestAKnownDownloadNeedsNoServerAndIsStillVerified(t *testing.T) {
	publisher := newSigner(t)
	archive := publisher.sign(t, payload(t).sealed(true)).tar(t)
	server := serve(t, archive)
	opts := Options{Shasum: sumOf(archive), Cache: t.TempDir(), PublicKey: publisher.public}
	mustOpen(t, server.URL, opts)
	server.Close()

	p := mustOpen(t, server.URL, opts)
	assert.Assert(t, p.Verified)
	assert.ErrorContains(t, p.Check(t.Context(), Use{}), "check that the server is running")
	opts.PublicKey = newSigner(t).public
	_, err := open(t, server.URL, opts)
	assert.ErrorContains(t, err, "signature is not valid")
}

func TestAnEditThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	// The padding keeps the edit away from the ends of the file, which are sampled.
	padding := strings.Repeat("x", 64<<10)
	archive := payload(t).with("a", padding).with("x", padding).sealed(false).tar(t)
	path, opts := save(t, "p.tar", archive), Options{Cache: t.TempDir()}
	settle(t, path)
	before, err := os.Stat(path)
	assert.NilError(t, err)
	assert.Assert(t, mustOpen(t, path, opts).origin.(*localFile).cacheFile.recall() != nil)

	assert.NilError(t, os.WriteFile(path, bytes.Replace(archive, []byte("replicas: 2"), []byte("replicas: 3"), 1), 0o600))
	assert.NilError(t, os.Chtimes(path, before.ModTime(), before.ModTime()))
	_, err = open(t, path, opts)
	assert.ErrorContains(t, err, "values.yaml")
	neighbours, err := os.ReadDir(filepath.Dir(path))
	assert.NilError(t, err)
	assert.Equal(t, len(neighbours), 1)
}

func TestADamagedCacheOnlyCostsTime(t *testing.T) {
	path, opts := save(t, "p.tar", payload(t).sealed(false).tar(t)), Options{Cache: t.TempDir()}
	settle(t, path)
	identity := mustOpen(t, path, opts).Identity
	entry := cacheEntries(t, opts.Cache)[0]
	sound, err := os.ReadFile(entry)
	assert.NilError(t, err)
	for _, damaged := range [][]byte{nil, sound[:len(sound)/2], bytes.ReplaceAll(sound, []byte(mainHash), []byte(tagHash))} {
		assert.NilError(t, os.WriteFile(entry, damaged, 0o600))
		p := mustOpen(t, path, opts)
		assert.Equal(t, p.Identity, identity)
		repos, err := p.Repos(t.Context(), p.Definition.Components[0])
		assert.NilError(t, err)
		assert.Equal(t, repos[0].Refs["refs/heads/main"], mainHash)
	}
	assert.Equal(t, mustOpen(t, path, Options{Cache: path}).Identity, identity, "a cache that cannot be made")
}

func TestACacheThatOthersCanWriteIsNotBelieved(t *testing.T) {
	place := cacheFile{cache: newCache(environ.Env{}, t.TempDir()), key: "a"}
	place.remember(newInventory())
	assert.Assert(t, place.recall() != nil)
	assert.NilError(t, os.Chmod(place.folder, 0o770))
	assert.Assert(t, place.recall() == nil)
}

func TestTheCacheIsBounded(t *testing.T) {
	for _, test := range []struct{ count, size, kept int }{
		{maxCacheEntries + 3, 0, maxCacheEntries},
		{minCacheEntries + 3, cacheBudget / 100, minCacheEntries},
		{minCacheEntries + 3, 0, minCacheEntries + 4},
	} {
		folder := t.TempDir()
		place := cacheFile{cache: newCache(environ.Env{}, folder), key: "newest"}
		assert.NilError(t, os.MkdirAll(place.folder, privateFolder))
		for i := range test.count {
			path := filepath.Join(place.folder, fmt.Sprint(i))
			assert.NilError(t, errors.Join(os.WriteFile(path, nil, privateFile), os.Truncate(path, int64(test.size))))
		}
		large := newInventory()
		large.Kept["large"] = make([]byte, mebibyte)
		place.remember(large)
		assert.Equal(t, len(cacheEntries(t, folder)), test.kept)
		assert.Assert(t, place.recall() != nil)
	}
}
