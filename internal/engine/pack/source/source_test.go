package source

import (
	"archive/tar"
	"bytes"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/packager/layout"
	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/base/environ"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/module/moduletest"
)

func serve(tb testing.TB, content []byte) *httptest.Server {
	tb.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(content) }))
	tb.Cleanup(server.Close)
	return server
}

func TestEverySourceGivesTheSamePackage(t *testing.T) {
	// A component past the budget for kept files makes Layout read the source again.
	content := payload(t).with("components/extra.tar", string(files{"extra/files/0/big": strings.Repeat("x", keepBudget)}.tar(t))).sealed(false)
	plain := content.tar(t)
	packed := compress(t, plain)
	zarfs, err := layout.LoadFromTar(t.Context(), save(t, "p.tar", plain), layout.PackageLayoutOptions{})
	assert.NilError(t, err)
	t.Cleanup(func() { assert.Check(t, zarfs.Cleanup()) })

	for name, ref := range map[string]string{
		"tar": save(t, "p.tar", plain), "zstd": save(t, "p.tar.zst", packed), "misnamed": save(t, "p.tar", packed),
		"split": saveSplit(t, packed), "a later part": strings.TrimSuffix(saveSplit(t, packed), "0") + "2", "web": serve(t, packed).URL,
	} {
		t.Run(name, func(t *testing.T) {
			opts := Options{Shasum: sumOf(packed)}
			if name == "tar" {
				opts.Shasum = ""
			}
			p := mustOpen(t, ref, opts)
			assert.Equal(t, p.Identity, sumOf([]byte(content["zarf.yaml"])))
			assert.Equal(t, p.Digest, zarfs.Digest())
			assertContent(t, p)

			assert.NilError(t, p.Check(t.Context(), Use{}))
			command := zarfcli.New("package", "deploy")
			assert.NilError(t, p.Handoff(t.Context(), command))
			given := command.Argv()[len(command.Argv())-1]
			assert.Assert(t, !strings.Contains(given, ".part"), "zarf deletes the parts that it is given")
			loaded, err := layout.LoadFromTar(t.Context(), given, layout.PackageLayoutOptions{})
			assert.NilError(t, err)
			assert.Check(t, loaded.Cleanup())
			assert.Equal(t, loaded.Digest(), p.Digest)
			assert.Assert(t, strings.Contains(command.String(), ref))
		})
	}
}

func assertContent(t *testing.T, p *Package) {
	t.Helper()
	selected, err := p.Select(nil)
	assert.NilError(t, err)
	assert.Equal(t, len(selected), 1)
	images, err := p.Images(selected[0])
	assert.NilError(t, err)
	assert.DeepEqual(t, images, []Image{{"docker.io/library/nginx:1.27", "sha256:" + sumOf([]byte("layer"))}})
	repos, err := p.Repos(t.Context(), selected[0])
	assert.NilError(t, err)
	assert.DeepEqual(t, repos[0].Refs, Refs{"refs/heads/main": mainHash, "refs/tags/v1": tagHash})
	documents, err := p.Documents(t.Context())
	assert.NilError(t, err)
	assert.DeepEqual(t, documents, []Document{{"readme", "README.md", []byte("# Demo\n")}})
	values, err := p.Values(t.Context())
	assert.NilError(t, err)
	assert.Equal(t, values["replicas"], any(uint64(2)))

	unpacked, err := p.Layout(t.Context(), p.Definition.Components)
	assert.NilError(t, err)
	assert.DeepEqual(t, unpacked.AsV1alpha1().Components, p.Definition.Components)
	_, err = unpacked.GetComponentDir(t.Context(), t.TempDir(), "extra", layout.FilesComponentDir)
	assert.NilError(t, err)
	_, err = os.Stat(filepath.Join(unpacked.DirPath(), blobName))
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

func TestBadPackagesAreRefused(t *testing.T) {
	good := payload(t).sealed(false)
	plain, packed := good.tar(t), compress(t, good.tar(t))
	flipped := slices.Clone(packed)
	flipped[len(flipped)-1] ^= 1
	component := func(entry tar.Header) []byte {
		return payload(t).with("components/extra.tar", string(files{}.tar(t, entry))).sealed(false).tar(t)
	}
	bomb := "a: &a [x,x,x,x,x,x,x,x,x,x]\n"
	for letter := 'b'; letter <= 'j'; letter++ {
		bomb += string(letter) + ": &" + string(letter) + " [" + strings.Repeat("*"+string(letter-1)+",", 10) + "]\n"
	}
	for name, test := range map[string]struct {
		archive []byte
		want    string
	}{
		"empty":              {nil, "it is empty"},
		"a web page":         {[]byte("<!DOCTYPE html><title>Sign in</title>"), `starts with "<!DOCTYPE html><"`},
		"truncated zstd":     {packed[:len(packed)/2], "truncated"},
		"truncated tar":      {plain[:len(plain)/2+7], "truncated"},
		"cut between files":  {good.without("zarf.yaml").tar(t), "truncated or incomplete"},
		"a flipped bit":      {flipped, "corrupt"},
		"another archive":    {files{"notes.txt": "x"}.tar(t), "no zarf.yaml"},
		"an unbuilt package": {files{"zarf.yaml": good["zarf.yaml"]}.tar(t), "zarf package create"},
		"altered component":  {good.with("components/web.tar", string(files{}.tar(t))).tar(t), "components/web.tar does not match"},
		"altered layer":      {good.with(blobName, "other").tar(t), blobName + " does not match"},
		"altered checksums":  {good.with("checksums.txt", "").tar(t), "altered"},
		"a missing layer":    {good.without(blobName).tar(t), blobName + " is missing"},
		"an added file":      {good.with("components/evil.tar", "").tar(t), "holds components/evil.tar"},
		"a file twice":       {good.tar(t, tar.Header{Name: "./zarf.yaml"}), "zarf.yaml twice"},
		"a parent path":      {good.tar(t, tar.Header{Name: "a/../../x"}), "points outside"},
		"an absolute path":   {good.tar(t, tar.Header{Name: "/etc/x"}), "points outside"},
		"a link":             {good.tar(t, tar.Header{Name: "x", Typeflag: tar.TypeSymlink, Linkname: "zarf.yaml"}), "is a link"},
		"inner parent path":  {component(tar.Header{Name: "../x"}), "in components/extra.tar: its entry \"../x\" points outside"},
		"inner symlink":      {component(tar.Header{Name: "extra/x", Typeflag: tar.TypeSymlink, Linkname: "../../x"}), "points outside"},
		"inner hard link":    {component(tar.Header{Name: "extra/x", Typeflag: tar.TypeLink, Linkname: "/etc/x"}), "points outside"},
		"a huge definition":  {good.with("zarf.yaml", strings.Repeat("#", maxDefinition+1)).tar(t), "limit of 8 MiB"},
		"deep nesting":       {good.with("zarf.yaml", strings.Repeat("[", 20_000)).tar(t), "depth"},
		"an alias bomb":      {good.with("zarf.yaml", bomb).tar(t), "aliases are expanded"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := open(t, save(t, "p.tar.zst", test.archive), Options{})
			assert.ErrorContains(t, err, test.want)
			assert.Assert(t, IsUnsound(err))
		})
	}
}

func TestLayersOfALargePackageWaitForCheck(t *testing.T) {
	layer := strings.Repeat("x", smallArchive)
	path := save(t, "p.tar", payload(t).with(blobName, layer).sealed(false).with(blobName, "y"+layer[1:]).tar(t))
	settle(t, path)
	opts := Options{Cache: t.TempDir()}
	assert.ErrorContains(t, mustOpen(t, path, opts).Check(t.Context(), Use{}), blobName+" does not match")
	_, err := open(t, path, opts)
	assert.ErrorContains(t, err, blobName+" does not match", "the cache should remember the damage")
}

func TestOpeningWritesNoLayer(t *testing.T) {
	const layerSize = 1 << 20
	path := save(t, "p.tar", payload(t).with(blobName, strings.Repeat("x", layerSize)).sealed(false).tar(t))
	settle(t, path)
	task := moduletest.NewTask(t)
	_, err := Open(t.Context(), task, path, Options{Cache: task.Common.Tmpdir, Spool: true})
	assert.NilError(t, err)
	var written int64
	assert.NilError(t, filepath.Walk(task.Common.Tmpdir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().IsRegular() {
			written += info.Size()
		}
		return err
	}))
	assert.Assert(t, written > 0 && written < layerSize/10, written)
}

func TestALargeComponentIsProvedWhenItIsRead(t *testing.T) {
	padding := files{"web/files/0/big": strings.Repeat("x", smallArchive)}
	sound := payload(t)
	large := sound.with("components/web.tar", strings.TrimSuffix(string(padding.tar(t)), string(files{}.tar(t)))+sound["components/web.tar"])
	p := mustOpen(t, save(t, "p.tar", large.sealed(false).tar(t)), Options{})
	assert.Assert(t, !p.found.hashed())
	repos, err := p.Repos(t.Context(), p.Definition.Components[0])
	assert.NilError(t, err)
	assert.Equal(t, repos[0].Refs["refs/heads/main"], mainHash)

	p = mustOpen(t, save(t, "p.tar", bytes.ReplaceAll(large.sealed(false).tar(t), []byte(mainHash), []byte(tagHash))), Options{})
	_, err = p.Repos(t.Context(), p.Definition.Components[0])
	assert.ErrorContains(t, err, "components/web.tar does not match")
	_, err = p.Layout(t.Context(), p.Definition.Components)
	assert.ErrorContains(t, err, "components/web.tar does not match")

	escaping := sound.with("components/web.tar", string(padding.tar(t, tar.Header{Name: "../x"})))
	p = mustOpen(t, save(t, "p.tar", escaping.sealed(false).tar(t)), Options{})
	assert.ErrorContains(t, p.Check(t.Context(), Use{}), "points outside")
}

func TestSplitPartsMustBeWhole(t *testing.T) {
	packed := compress(t, payload(t).sealed(false).tar(t))
	for want, damage := range map[string]func(stem string) error{
		"these are missing: .part002":  func(stem string) error { return os.Remove(stem + ".part002") },
		"one is truncated":             func(stem string) error { return os.Truncate(stem+".part003", 1) },
		"is not the list of parts":     func(stem string) error { return os.Truncate(stem+".part000", 9) },
		"part000: no such file or dir": func(stem string) error { return os.Remove(stem + ".part000") },
	} {
		header := saveSplit(t, packed)
		assert.NilError(t, damage(strings.TrimSuffix(header, splitHeaderSuffix)))
		_, err := open(t, header, Options{})
		assert.ErrorContains(t, err, want)
	}
	_, err := open(t, strings.TrimSuffix(saveSplit(t, packed), splitHeaderSuffix), Options{})
	assert.ErrorContains(t, err, "there in parts")
}

func TestAStoreInPlaceOfAPackageNamesItsSources(t *testing.T) {
	store := filepath.Dir(save(t, "zarf-store.json", []byte(`{"format": 1}`)))
	_, err := open(t, store, Options{})
	assert.ErrorContains(t, err, "source, which zarf_store returns and is a file in "+filepath.Join(store, "packages"))
}

func TestShasumAndArchitecture(t *testing.T) {
	archive := payload(t).sealed(false).tar(t)
	path, url := save(t, "p.tar", archive), serve(t, archive).URL
	for _, ref := range []string{path, url} {
		mustOpen(t, ref, Options{Shasum: strings.ToUpper(sumOf(archive)) + "  p.tar\r\n", Architecture: "x86_64"})
		_, err := open(t, ref, Options{Shasum: sumOf(nil)})
		assert.ErrorContains(t, err, "its SHA-256 is "+sumOf(archive))
	}
	_, err := open(t, url, Options{})
	assert.ErrorContains(t, err, "needs shasum")
	_, err = open(t, path, Options{Architecture: "arm64"})
	assert.ErrorContains(t, err, "built for the architecture amd64, and the task asks for arm64")

	p := mustOpen(t, path, Options{})
	assert.ErrorContains(t, p.CheckNodes(p.Definition.Components, []string{"arm64", "arm64"}), "nodes are arm64;")
	assert.NilError(t, p.CheckNodes(p.Definition.Components, []string{"arm64", "amd64"}))
	assert.NilError(t, p.CheckNodes([]v1alpha1.ZarfComponent{{Name: "extra"}}, []string{"arm64"}))
}

func TestSelectNamesTheComponents(t *testing.T) {
	p := mustOpen(t, save(t, "p.tar", payload(t).sealed(false).tar(t)), Options{})
	selected, err := p.Select([]string{"ex*"})
	assert.NilError(t, err)
	assert.Equal(t, len(selected), 2)
	_, err = p.Select([]string{"exrta"})
	assert.ErrorContains(t, err, "exrta; did you mean extra?")
}

func TestAFileReplacedMidRunIsNoticed(t *testing.T) {
	archive := payload(t).sealed(false).tar(t)
	path := save(t, "p.tar", archive)
	p := mustOpen(t, path, Options{})
	assert.NilError(t, p.Unchanged())
	assert.NilError(t, os.Rename(save(t, "new.tar", bytes.ReplaceAll(archive, []byte("1.0.0"), []byte("2.0.0"))), path))
	assert.ErrorIs(t, p.Unchanged(), errReplaced)
	assert.ErrorIs(t, p.Handoff(t.Context(), zarfcli.New("init")), errReplaced)
}

func TestCredentialsInAnAddressAreMasked(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(server.Close)
	for _, ref := range []string{
		strings.Replace(server.URL, "://", "://me:c%40nary-1@", 1) + "/p.tar?signature=canary-2",
		"https://me:ca/nary-1@" + server.Listener.Addr().String() + "/p.tar",
		"oci://me:c%40nary-1@" + server.Listener.Addr().String() + "/p:1",
	} {
		task := moduletest.NewTask(t)
		_, err := Open(t.Context(), task, ref, Options{Shasum: sumOf(nil), Cache: t.TempDir()})
		assert.ErrorContains(t, err, "nary-1")
		assert.Assert(t, !strings.Contains(task.Secrets.Mask(err.Error()), "nary"), err)
	}
}

func TestFindInitPackage(t *testing.T) {
	own := "zarf-init-" + runtime.GOARCH
	for _, test := range []struct {
		present     []string
		found, want string
	}{
		{present: []string{own + "-v0.1.0.tar.zst", own + "-v0.84.0.tar.zst"}, found: own + "-v0.84.0.tar.zst"},
		{present: []string{own + "-v0.1.0.tar", "zarf-init-s390x-v0.84.0.tar.zst", "zarf-package-a.tar"}, found: own + "-v0.1.0.tar"},
		{present: []string{own + ".tar.zst.part000", own + ".tar.zst.part001"}, found: own + ".tar.zst.part000"},
		{present: []string{own + "-v1.tar.zst", own + "-v2.tar.zst"}, want: "several init packages"},
		{present: []string{"zarf-init-s390x-v1.tar.zst"}, want: "only zarf-init-s390x-v1.tar.zst; set architecture"},
		{want: "no init package such as " + own + "-v0.84.0.tar.zst"},
	} {
		folder := t.TempDir()
		for _, name := range test.present {
			assert.NilError(t, os.WriteFile(filepath.Join(folder, name), nil, 0o600))
		}
		found, err := findInitPackage(environ.Env{}, folder, &Options{Cache: t.TempDir()})
		if test.want != "" {
			assert.ErrorContains(t, err, test.want)
			continue
		}
		assert.NilError(t, err)
		assert.Equal(t, found, filepath.Join(folder, test.found))
	}
	cached := save(t, own+"-v0.84.0.tar.zst", payload(t).sealed(false).tar(t))
	_, err := OpenInit(t.Context(), moduletest.NewTask(t), t.TempDir(), Options{Cache: filepath.Dir(cached)})
	assert.ErrorContains(t, err, cached+": it is not an init package")
}

func TestValidate(t *testing.T) {
	for want, opts := range map[string]Options{
		"not a SHA-256":               {Shasum: "abc"},
		"must be set together":        {OCIUsername: "me"},
		"1 or more":                   {OCIConcurrency: new(0)},
		"public_key and certificate_": {PublicKey: "k", CertificateIdentity: "me"},
		"keep one":                    {CertificateIdentity: "a", CertificateIdentityRegexp: "a", CertificateOIDCIssuer: "i"},
		"needs both":                  {CertificateOIDCIssuer: "i"},
		"missing closing )":           {CertificateIdentityRegexp: "(", CertificateOIDCIssuer: "i"},
	} {
		problems := opts.Validate()
		assert.Equal(t, len(problems), 1, want)
		assert.ErrorContains(t, problems[0], want)
	}
}
