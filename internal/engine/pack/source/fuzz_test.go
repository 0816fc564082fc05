package source

import (
	"bytes"
	"crypto/rand"
	"encoding/pem"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/base/pemfile"
)

func assertSafeNames[V any](t *testing.T, byName map[string]V) {
	t.Helper()
	for name := range byName {
		assert.Assert(t, filepath.IsLocal(name), "%q", name)
	}
}

func FuzzScan(f *testing.F) {
	plain := payload(f).sealed(false).tar(f)
	f.Add(plain)
	f.Add(plain[:700])
	f.Add(compress(f, plain))
	f.Fuzz(func(t *testing.T, archive []byte) {
		found, err := scan(t.Context(), bytes.NewReader(archive), false)
		if err != nil {
			assert.Assert(t, IsUnsound(err), err)
			return
		}
		assertSafeNames(t, found.Files)
		for name, content := range found.Kept {
			assert.Equal(t, sumOf(content), found.Files[name].Sum)
		}
	})
}

func FuzzChecksums(f *testing.F) {
	f.Add(payload(f).sealed(false)["checksums.txt"])
	f.Add(sumOf(nil) + " ../x\n")
	f.Fuzz(func(t *testing.T, text string) {
		sums, err := parseChecksums(text)
		assert.Assert(t, err == nil || IsUnsound(err))
		assertSafeNames(t, sums)
	})
}

func FuzzManifest(f *testing.F) {
	f.Add(`{"layers":[{"digest":"sha256:` + sumOf(nil) + `","size":1,"annotations":{"org.opencontainers.image.title":"zarf.yaml"}}]}`)
	f.Add(`{"layers":[{"digest":"sha256:../x","annotations":{"org.opencontainers.image.title":"zarf.yaml"}}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		found, err := listLayers([]byte(text))
		if err != nil {
			return
		}
		assertSafeNames(t, found.Files)
		for name, entry := range found.Files {
			assert.NilError(t, entry.layer(name).Digest.Validate())
		}
	})
}

func FuzzSplitHeader(f *testing.F) {
	f.Add(`{"Sha256Sum":"a","Bytes":10,"Count":2}`)
	f.Add(`{"Bytes":1,"Count":1000000000}`)
	f.Fuzz(func(t *testing.T, text string) {
		header, err := parseSplitHeader([]byte(text))
		assert.Assert(t, err != nil || header.Count >= 1 && header.Count <= maxParts)
	})
}

func FuzzRefs(f *testing.F) {
	f.Add("packed-refs", mainHash+" refs/heads/main\n^"+tagHash+"\n")
	f.Add("refs/heads/a", "ref: refs/heads/b\n")
	f.Fuzz(func(t *testing.T, name, text string) {
		for ref, hash := range mergeRefs(nil, name, text) {
			assert.Assert(t, strings.HasPrefix(ref, "refs/") && strings.Trim(hash, "0123456789abcdef") == "")
		}
	})
}

func FuzzPublicKey(f *testing.F) {
	f.Add(strings.TrimPrefix(newSigner(f).public, "-----BEGIN"))
	f.Fuzz(func(t *testing.T, rest string) {
		if clean, err := pemfile.PublicKey("-----BEGIN" + rest); err == nil {
			block, after := pem.Decode(clean)
			assert.Assert(t, block != nil && len(after) == 0)
		}
	})
}

func BenchmarkLargePackage(b *testing.B) {
	layer, err := io.ReadAll(io.LimitReader(rand.Reader, 256*mebibyte))
	assert.NilError(b, err)
	path := save(b, "p.tar.zst", compress(b, payload(b).with(blobName, string(layer)).sealed(false).tar(b)))
	settle(b, path)
	warm := Options{Cache: b.TempDir()}
	mustOpen(b, path, warm)
	for name, run := range map[string]func(*testing.B){
		"cold": func(b *testing.B) { b.Helper(); mustOpen(b, path, Options{}) },
		"warm": func(b *testing.B) { b.Helper(); mustOpen(b, path, warm) },
		"checked": func(b *testing.B) {
			b.Helper()
			assert.NilError(b, mustOpen(b, path, Options{}).Check(b.Context(), Use{}))
		},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run(b)
			}
		})
	}
}
