package source

import (
	"crypto/rand"
	"encoding/json"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/opencontainers/go-digest"
	"github.com/opencontainers/image-spec/specs-go"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"github.com/zarf-dev/zarf/src/pkg/packager/layout"
	"golang.org/x/sync/errgroup"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/shared/module/moduletest"
)

const bundleText = "kind: UDSBundle\n"

var imageLayer = "\x1f\x8b\x00" + rand.Text()

func blobEntry(content string) string { return "blobs/sha256/" + sumOf([]byte(content)) }

func descriptorOf(title, content string) ocispec.Descriptor {
	return file{Size: int64(len(content)), Sum: sumOf([]byte(content))}.layer(title)
}

func jsonText(tb testing.TB, value any) string {
	tb.Helper()
	text, err := json.Marshal(value)
	assert.NilError(tb, err)
	return string(text)
}

// bundledPayload has a real image manifest, and a component too large for the cache.
func bundledPayload(tb testing.TB) files {
	tb.Helper()
	image := jsonText(tb, ocispec.Manifest{Versioned: specs.Versioned{SchemaVersion: 2}, Layers: []ocispec.Descriptor{descriptorOf("", imageLayer)}})
	return payload(tb).without(blobName).
		with("images/"+blobEntry(image), image).with("images/"+blobEntry(imageLayer), imageLayer).
		with("images/index.json", strings.ReplaceAll(payload(tb)["images/index.json"], sumOf([]byte("layer")), sumOf([]byte(image)))).
		with("components/extra.tar", string(files{"extra/files/0/big": strings.Repeat("x", keepBudget)}.tar(tb)))
}

// bundleOf returns the entries of a bundle of one package, and the digest of that package's manifest.
func bundleOf(tb testing.TB, pkg, titled files) (entries files, manifestDigest string) {
	tb.Helper()
	entries = files{}
	manifestOf := func(content files, first ...ocispec.Descriptor) string {
		manifest := ocispec.Manifest{Versioned: specs.Versioned{SchemaVersion: 2}, Layers: first}
		for _, title := range slices.Sorted(maps.Keys(content)) {
			manifest.Layers, entries[blobEntry(content[title])] = append(manifest.Layers, descriptorOf(title, content[title])), content[title]
		}
		text := jsonText(tb, manifest)
		entries[blobEntry(text)] = text
		return text
	}
	manifest := descriptorOf("", manifestOf(pkg))
	root := manifestOf(titled.with(bundleDefinition, bundleText), manifest)
	entries["index.json"] = jsonText(tb, ocispec.Index{Manifests: []ocispec.Descriptor{descriptorOf("", root)}})
	return entries, manifest.Digest.String()
}

func saveBundle(tb testing.TB, entries files) string {
	tb.Helper()
	return save(tb, "bundle.tar.zst", compress(tb, entries.tar(tb)))
}

func openBundle(tb testing.TB, ref string, opts Options) (*Bundle, error) {
	tb.Helper()
	if opts.Cache == "" {
		opts.Cache = tb.TempDir()
	}
	return OpenBundle(tb.Context(), moduletest.NewTask(tb), ref, opts)
}

func openBundled(tb testing.TB, b *Bundle, manifest string, signer Signer, opts Options) (*Package, error) {
	tb.Helper()
	opts.Bundled = &Bundled{Bundle: b, Digest: manifest, Alterations: Alterations{Name: "renamed"}, Signer: signer}
	return open(tb, b.Ref, opts)
}

// readAll reads all that a deploy or an init would.
func readAll(tb testing.TB, p *Package) error {
	tb.Helper()
	unpacked, err := p.Layout(tb.Context(), p.Definition.Components)
	if err != nil {
		return err
	}
	_, err = os.Stat(filepath.Join(unpacked.DirPath(), "components/extra.tar"))
	assert.Check(tb, err)
	return p.ReadBlobs(tb.Context(), []digest.Digest{digest.FromString(imageLayer)}, func(_ digest.Digest, content io.Reader) error {
		data, err := io.ReadAll(content)
		assert.Check(tb, cmp.Equal(string(data), imageLayer))
		return err
	})
}

func TestABundleIsReadOnce(t *testing.T) {
	content := bundledPayload(t).sealed(false)
	entries, manifest := bundleOf(t, content, files{})
	path := saveBundle(t, entries)
	settle(t, path)
	opts := Options{Cache: t.TempDir(), Spool: true}
	// Each run opens the bundle, and then finds its file gone.
	run := func(before func(*Package)) *Package {
		b, err := openBundle(t, path, opts)
		assert.NilError(t, err)
		assert.Equal(t, string(b.Definition), bundleText)
		first, err := openBundled(t, b, manifest, Signer{}, opts)
		assert.NilError(t, err)
		before(first)
		archive, _ := b.store.(*bundleArchive)
		archive.local.path += ".gone"
		second, err := openBundled(t, b, manifest, Signer{}, opts)
		assert.NilError(t, err)
		return second
	}

	p := run(func(*Package) {})
	assert.NilError(t, readAll(t, p), "the first run's one pass has spooled everything")
	assert.Equal(t, p.Identity, sumOf([]byte(content["zarf.yaml"])))
	assert.Equal(t, p.Digest, manifest)
	assert.Equal(t, p.Definition.Metadata.Name, "renamed")

	p = run(func(*Package) {})
	selected, err := p.Select(nil)
	assert.NilError(t, err)
	repos, err := p.Repos(t.Context(), selected[0])
	assert.NilError(t, err, "what a converged run needs is in the cache")
	assert.DeepEqual(t, repos[0].Refs, Refs{"refs/heads/main": mainHash, "refs/tags/v1": tagHash})
	assert.ErrorIs(t, readAll(t, p), os.ErrNotExist, "and nothing was spooled for it")

	p = run(func(first *Package) { assert.NilError(t, readAll(t, first)) })
	assert.NilError(t, readAll(t, p), "one package's pass serves the next")
}

func TestBundledPackagesAtOnceWithAndWithoutRoom(t *testing.T) {
	content := bundledPayload(t)
	entries, manifest := bundleOf(t, content.with("components/twin.tar", content["components/extra.tar"]).sealed(false), files{})
	path, opts := saveBundle(t, entries), Options{Cache: t.TempDir()}
	settle(t, path)
	_, err := openBundle(t, path, opts)
	assert.NilError(t, err)
	for room, spooled := range map[int64]int{0: 0, 100: 1, 1 << 30: 2} {
		b, err := openBundle(t, path, opts)
		assert.NilError(t, err)
		archive, _ := b.store.(*bundleArchive)
		archive.spool.folder, archive.spool.room = t.TempDir(), room
		var group errgroup.Group
		for range 3 {
			p, err := openBundled(t, b, manifest, Signer{}, opts)
			assert.NilError(t, err)
			group.Go(func() error { return readAll(t, p) })
		}
		assert.NilError(t, group.Wait())
		left, err := os.ReadDir(archive.spool.folder)
		assert.NilError(t, err)
		assert.Equal(t, len(left), spooled)
	}
}

func TestAPartialPackage(t *testing.T) {
	content := bundledPayload(t).sealed(false)
	entries, manifest := bundleOf(t, content, files{})
	openWithout := func(blob string) *Package {
		b, err := openBundle(t, saveBundle(t, entries.without(blobEntry(blob))), Options{})
		assert.NilError(t, err)
		p, err := openBundled(t, b, manifest, Signer{}, Options{})
		assert.NilError(t, err)
		return p
	}
	p := openWithout(content["components/extra.tar"])
	_, err := p.Select(nil)
	assert.NilError(t, err)
	_, err = p.Select([]string{"extra"})
	assert.ErrorContains(t, err, "its component extra is selected, and was left out of the bundle")
	staged, err := p.Tarball(t.Context())
	assert.NilError(t, err)
	loaded, err := layout.LoadFromTar(t.Context(), staged, layout.PackageLayoutOptions{IsPartial: true})
	assert.NilError(t, err)
	assert.NilError(t, loaded.Cleanup())

	_, err = openWithout(imageLayer).Select(nil)
	assert.ErrorContains(t, err, "its component web is selected, and was left out of the bundle")
}

func TestUnsoundBundles(t *testing.T) {
	content := bundledPayload(t).sealed(false)
	entries, manifest := bundleOf(t, content, files{})
	packed := compress(t, entries.tar(t))
	escaping, _ := bundleOf(t, content.with("../outside", "x"), files{})
	escapingInside, _ := bundleOf(t, content.with("components/extra.tar", string(files{"../outside": "x"}.tar(t))), files{})
	for want, ref := range map[string]string{
		"does not match its checksum":             saveBundle(t, entries.with(blobEntry(imageLayer), "other")),
		"its package 1: it is incomplete: zarf.y": saveBundle(t, entries.without(blobEntry(content["zarf.yaml"]))),
		"uds-bundle.yaml is missing":              saveBundle(t, entries.without(blobEntry(bundleText))),
		"it has no uds-bundle.yaml":               saveBundle(t, entries.without("index.json")),
		"or list a zarf package under packages":   saveBundle(t, content),
		"lists 2 manifests":                       saveBundle(t, entries.with("index.json", `{"manifests":[{},{}]}`)),
		`1: its entry "../outside" points outsid`: saveBundle(t, escaping),
		`in components/extra.tar: its entry "../`: saveBundle(t, escapingInside),
		"it is truncated":                         save(t, "b.tar.zst", packed[:len(packed)/2]),
		"it is not a UDS bundle, which is a tar":  save(t, "uds-bundle.yaml", []byte(bundleText)),
		"download it first":                       serve(t, packed).URL,
	} {
		_, err := openBundle(t, ref, Options{})
		assert.Check(t, cmp.ErrorContains(err, want))
	}

	path, opts := save(t, "b.tar.zst", packed), Options{Cache: t.TempDir()}
	settle(t, path)
	for _, step := range []struct{ shasum, want string }{
		{"", ""}, {sumOf(nil), "its SHA-256 is " + sumOf(packed)}, {sumOf(packed), ""}, {sumOf(nil), "its SHA-256 is " + sumOf(packed)},
	} {
		opts.Shasum = step.shasum
		_, err := openBundle(t, path, opts)
		if step.want == "" {
			assert.NilError(t, err)
		} else {
			assert.ErrorContains(t, err, step.want)
		}
	}

	b, err := openBundle(t, path, Options{})
	assert.NilError(t, err)
	_, err = openBundled(t, b, digest.FromString("other").String(), Signer{}, Options{})
	assert.ErrorContains(t, err, "the bundle lacks its manifest")
	p, err := openBundled(t, b, manifest, Signer{}, Options{})
	assert.NilError(t, err)
	assert.NilError(t, os.WriteFile(path, packed[:100], 0o600))
	assert.ErrorIs(t, p.Check(t.Context(), Use{}), errReplaced)

	_, err = open(t, saveBundle(t, entries), Options{})
	assert.Assert(t, IsNoPackage(err))
	assert.ErrorContains(t, err, "give it to zarf_stack as bundle")
}

func TestWhoseKeyABundledPackageNeeds(t *testing.T) {
	author, publisher := newSigner(t), newSigner(t)
	signed, unsigned := author.sign(t, payload(t).without("images/index.json").sealed(true)), payload(t).without("images/index.json").sealed(false)
	signature := files{bundleSignature: publisher.signature(t, files{"zarf.yaml": bundleText})}
	for name, c := range map[string]struct {
		pkg, titled files
		inBundle    Signer
		task        Options
		want        string
	}{
		"the bundle's key":          {pkg: signed, inBundle: Signer{PublicKey: author.public}},
		"a wrong one in the bundle": {pkg: signed, inBundle: Signer{PublicKey: publisher.public}, want: "its signature is not valid"},
		"the task's wins":           {pkg: signed, inBundle: Signer{PublicKey: publisher.public}, task: Options{PublicKey: author.public}},
		"even if it is wrong":       {pkg: signed, inBundle: Signer{PublicKey: author.public}, task: Options{PublicKey: publisher.public}, want: "its signature is not valid"},
		"no key":                    {pkg: signed, want: "neither the bundle nor the task has a key"},
		"no key, never verified":    {pkg: signed, task: Options{Verify: "never"}},
		"a key and no signature":    {pkg: unsigned, inBundle: Signer{PublicKey: author.public}, want: "it has no signature"},
		"an identity and none":      {pkg: unsigned, inBundle: Signer{CertificateIdentity: "a", CertificateOIDCIssuer: "b"}, want: "it has no signature"},
		"half an identity":          {pkg: signed, inBundle: Signer{CertificateOIDCIssuer: "b"}, want: "its keylessVerification in uds-bundle.yaml cannot work"},
		"a path for a key":          {pkg: signed, inBundle: Signer{PublicKey: save(t, "key", []byte(author.public))}, want: "is not PEM text"},
		"a signed bundle":           {pkg: signed, titled: signature, inBundle: Signer{PublicKey: author.public}, task: Options{PublicKey: publisher.public}},
		"of unsigned packages":      {pkg: unsigned, titled: signature, task: Options{PublicKey: publisher.public}},
		"with no key":               {pkg: unsigned, titled: signature, want: "it is signed, and the task has no key"},
		"with a wrong key":          {pkg: unsigned, titled: signature, task: Options{PublicKey: author.public}, want: "its signature is not valid"},
		"with its signature gone":   {pkg: unsigned, task: Options{PublicKey: publisher.public}, want: "it has no signature"},
	} {
		t.Run(name, func(t *testing.T) {
			titled := files{}
			maps.Copy(titled, c.titled)
			entries, manifest := bundleOf(t, c.pkg, titled)
			b, err := openBundle(t, saveBundle(t, entries), c.task)
			if err == nil {
				_, err = openBundled(t, b, manifest, c.inBundle, c.task)
			}
			if c.want == "" {
				assert.NilError(t, err)
			} else {
				assert.ErrorContains(t, err, c.want)
			}
		})
	}
}
