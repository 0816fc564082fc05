package source

import (
	"archive/tar"
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/zarf-dev/zarf/src/pkg/transform"
	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/shared/module/moduletest"
)

const (
	repoURL  = "https://git.example.com/team/app.git"
	mainHash = "1111111111111111111111111111111111111111"
	tagHash  = "2222222222222222222222222222222222222222"

	definition = `kind: ZarfPackageConfig
metadata:
  name: demo
  version: 1.0.0
  architecture: amd64
  aggregateChecksum: %s
build:
  architecture: amd64
  signed: %t
documentation:
  readme: docs/README.md
components:
  - name: web
    required: true
    images: [nginx:1.27]
    repos: [` + repoURL + `]
  - name: extra
`
)

var blobName = "images/blobs/sha256/" + sumOf([]byte("layer"))

// files is a package before it is archived.
type files map[string]string

func payload(tb testing.TB) files {
	tb.Helper()
	folder, err := transform.GitURLtoFolderName(repoURL)
	assert.NilError(tb, err)
	git := "web/repos/" + folder + "/.git/"
	return files{
		blobName:      "layer",
		"sboms.tar":   "sboms",
		"values.yaml": "replicas: 2\n",
		"images/index.json": `{"manifests":[{"digest":"sha256:` + sumOf([]byte("layer")) +
			`","annotations":{"org.opencontainers.image.base.name":"library/nginx:1.27"}}]}`,
		"documentation.tar": string(files{"README.md": "# Demo\n"}.tar(tb)),
		"components/web.tar": string(files{
			"web/manifests/app-0.yaml":   "kind: ConfigMap\n",
			git + "packed-refs":          "# pack-refs\n" + tagHash + " refs/heads/main\n" + tagHash + " refs/tags/v1\n^" + mainHash + "\n",
			git + "refs/heads/main":      mainHash + "\n",
			git + "refs/remotes/up/main": mainHash + "\n",
		}.tar(tb)),
	}
}

// sealed adds the checksums and the definition, as zarf does.
func (f files) sealed(signed bool) files {
	var checksums strings.Builder
	for _, name := range slices.Sorted(maps.Keys(f)) {
		fmt.Fprintf(&checksums, "%s %s\n", sumOf([]byte(f[name])), name)
	}
	return f.with("checksums.txt", checksums.String()).with("zarf.yaml", fmt.Sprintf(definition, sumOf([]byte(checksums.String())), signed))
}

func (f files) with(name, content string) files {
	changed := maps.Clone(f)
	changed[name] = content
	return changed
}

func (f files) without(name string) files {
	changed := maps.Clone(f)
	delete(changed, name)
	return changed
}

// tar archives the files after the extra entries, which have no content.
func (f files) tar(tb testing.TB, extra ...tar.Header) []byte {
	tb.Helper()
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	for _, header := range extra {
		assert.NilError(tb, writer.WriteHeader(&header))
	}
	for _, name := range slices.Sorted(maps.Keys(f)) {
		assert.NilError(tb, writer.WriteHeader(&tar.Header{Name: name, Size: int64(len(f[name])), Mode: 0o600}))
		_, err := writer.Write([]byte(f[name]))
		assert.NilError(tb, err)
	}
	assert.NilError(tb, writer.Close())
	return archive.Bytes()
}

func compress(tb testing.TB, plain []byte) []byte {
	tb.Helper()
	encoder, err := zstd.NewWriter(nil)
	assert.NilError(tb, err)
	return encoder.EncodeAll(plain, nil)
}

func save(tb testing.TB, name string, content []byte) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), name)
	assert.NilError(tb, os.WriteFile(path, content, 0o600))
	return path
}

// saveSplit returns the path of the first of four parts.
func saveSplit(tb testing.TB, content []byte) string {
	tb.Helper()
	header := save(tb, "p.tar.zst.part000", fmt.Appendf(nil, `{"Sha256Sum":%q,"Bytes":%d,"Count":3}`, sumOf(content), len(content)))
	for i, part := range slices.Collect(slices.Chunk(content, len(content)/3+1)) {
		assert.NilError(tb, os.WriteFile(fmt.Sprintf("%s%d", strings.TrimSuffix(header, "0"), i+1), part, 0o600))
	}
	return header
}

// settle waits until the file system's clock has moved past a file's last change, as only then is it cached.
func settle(tb testing.TB, path string) {
	tb.Helper()
	for settled := false; !settled; time.Sleep(5 * time.Millisecond) {
		assert.NilError(tb, withParts(path, func(archive *parts) (err error) {
			_, settled, err = archive.stamp()
			return err
		}))
	}
}

func open(tb testing.TB, ref string, opts Options) (*Package, error) {
	tb.Helper()
	if opts.Cache == "" {
		opts.Cache = tb.TempDir()
	}
	return Open(tb.Context(), moduletest.NewTask(tb), ref, opts)
}

func mustOpen(tb testing.TB, ref string, opts Options) *Package {
	tb.Helper()
	p, err := open(tb, ref, opts)
	assert.NilError(tb, err)
	return p
}

type signer struct {
	private *ecdsa.PrivateKey
	public  string
}

func newSigner(tb testing.TB) signer {
	tb.Helper()
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	assert.NilError(tb, err)
	public, err := x509.MarshalPKIXPublicKey(private.Public())
	assert.NilError(tb, err)
	return signer{private, string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: public}))}
}

func (s signer) signature(tb testing.TB, f files) string {
	tb.Helper()
	sum := sha256.Sum256([]byte(f["zarf.yaml"]))
	signature, err := ecdsa.SignASN1(rand.Reader, s.private, sum[:])
	assert.NilError(tb, err)
	return base64.StdEncoding.EncodeToString(signature)
}

// sign adds a Sigstore bundle, as zarf writes for a key.
func (s signer) sign(tb testing.TB, f files) files {
	tb.Helper()
	sum := sha256.Sum256([]byte(f["zarf.yaml"]))
	bundle, err := json.Marshal(map[string]any{
		"mediaType":            "application/vnd.dev.sigstore.bundle.v0.3+json",
		"verificationMaterial": map[string]any{"publicKey": map[string]any{"hint": "test"}},
		"messageSignature": map[string]any{
			"messageDigest": map[string]any{"algorithm": "SHA2_256", "digest": sum[:]},
			"signature":     s.signature(tb, f),
		},
	})
	assert.NilError(tb, err)
	return f.with("zarf.bundle.sig", string(bundle))
}
