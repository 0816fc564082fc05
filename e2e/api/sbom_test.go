package api

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/server"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

func describedPackage(t *testing.T, options ...fixture.Option) string {
	t.Helper()
	return fixture.FromFiles(t, fixture.Files{"notes.txt": "notes\n", "zarf.yaml": `kind: ZarfPackageConfig
metadata: {name: described, version: 1.0.0}
components:
  - name: app
    required: true
    images: [` + fixture.ImageHost + `/apps/described:1]
    files: [{source: notes.txt, target: notes.txt}]
`}, options...)
}

func writeSBOMs(t *testing.T, dest string, args ansible.Args, options ...ansible.Option) ansible.Task {
	t.Helper()
	all := ansible.Args{"dest": dest, "cache": t.TempDir()}
	maps.Copy(all, args)
	return ansible.Direct(t, "zarf_package_sbom", all, append(options, ansible.Diff())...)
}

// sumsIn gives the SHA-256 of each file in a folder, hidden ones too.
func sumsIn(t *testing.T, folder string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(folder)
	assert.NilError(t, err)
	sums := map[string]string{}
	for _, entry := range entries {
		sums[entry.Name()] = fmt.Sprintf("%x", sha256.Sum256([]byte(tools.ReadFile(t, folder, entry.Name()))))
	}
	return sums
}

func TestSBOMsAreThoseThatZarfWritesFromEverySource(t *testing.T) {
	t.Parallel()
	key, byZarf := fixture.Key(t, "stack"), t.TempDir()
	split := describedPackage(t, fixture.WithSBOMs(), fixture.Signed(key), fixture.Split())
	// zarf joins the parts that it reads.
	whole := strings.TrimSuffix(fixture.Copy(t, split), ".part000")
	tools.Zarf(t, "package", "inspect", "sbom", whole+".part000", "--key="+key.Public, "--output="+byZarf).OK(t)
	want := sumsIn(t, filepath.Join(byZarf, "described"))
	assert.Assert(t, cmp.Len(want, 4))

	registry := server.NewRegistry(t)
	registry.Publish(t, whole, "packages", "--key="+key.Public)
	front, downloads := server.NewFront(t, registry), atomic.Int64{}
	front.Play(registry, func(request *http.Request) int {
		if request.Method == http.MethodGet && strings.Contains(request.URL.Path, "/blobs/") {
			downloads.Add(1)
		}
		return 0
	})
	web := httptest.NewServer(http.FileServer(http.Dir(filepath.Dir(whole))))
	defer web.Close()

	for name, args := range map[string]ansible.Args{
		"tarball":  {"package": whole},
		"split":    {"package": split},
		"registry": {"package": "oci://" + front.Address + "/packages/described:1.0.0", "plain_http": true},
		"web":      {"package": web.URL + "/" + filepath.Base(whole), "shasum": sumsIn(t, filepath.Dir(whole))[filepath.Base(whole)]},
	} {
		dest := filepath.Join(t.TempDir(), name)
		args["public_key"] = fixture.Key(t, "another").Public
		writeSBOMs(t, dest, args).Is(t, ansible.Failed, "signature")
		_, err := os.Stat(dest)
		assert.Assert(t, os.IsNotExist(err), name)

		args["public_key"] = key.Public
		downloads.Store(0)
		writeSBOMs(t, dest, args).Is(t, ansible.Changed)
		assert.DeepEqual(t, sumsIn(t, dest), want)
		if name == "registry" {
			assert.Equal(t, downloads.Load(), int64(5), "the definition, its signature, the checksums, the images' index and the SBOMs")
		}
		writeSBOMs(t, dest, args).Is(t, ansible.OK)
	}
}

func TestSBOMsAreWrittenOnlyWhereTheyDiffer(t *testing.T) {
	t.Parallel()
	key, dest := fixture.Key(t, "stack"), filepath.Join(t.TempDir(), "new", "folder")
	args := ansible.Args{"package": describedPackage(t, fixture.WithSBOMs(), fixture.Signed(key), fixture.Split()), "public_key": key.Public}

	check := writeSBOMs(t, dest, args, ansible.Check()).Is(t, ansible.Changed, "would write 4")
	_, err := os.Stat(filepath.Dir(dest))
	assert.Assert(t, os.IsNotExist(err))
	example := strings.NewReplacer("/srv/zarf/zarf-package-shop-amd64-1.4.0.tar.zst", args["package"].(string), "/etc/zarf/release.pub", key.Public, "/srv/sboms/shop", dest)
	run := ansible.Tasks(t, example.Replace(tools.Examples(t, "reference/sboms.md", 1)[0]), ansible.Diff()).OK(t)
	first, want := run.Tasks[0].Is(t, ansible.Changed), sumsIn(t, dest)
	var paths []any
	for _, name := range slices.Sorted(maps.Keys(want)) {
		paths = append(paths, filepath.Join(dest, name))
		assert.Check(t, cmp.Contains(check.Text("diff"), want[name]))
	}
	assert.DeepEqual(t, first.Get("files"), paths)
	assert.DeepEqual(t, check.Get("files"), paths)

	// One file is edited, and a killed run has left half of its replacement.
	edited, current := paths[0].(string), paths[1].(string)
	tools.WriteFiles(t, dest, fixture.Files{filepath.Base(edited): "edited", "." + filepath.Base(edited) + ".draft": "half", "mine.json": "{}"})
	assert.NilError(t, os.Chmod(edited, 0o640))
	before, err := os.Stat(current)
	assert.NilError(t, err)
	assert.DeepEqual(t, writeSBOMs(t, dest, args).Is(t, ansible.Changed, "wrote 1 of the 4").Get("written"), paths[:1])
	want["mine.json"] = fmt.Sprintf("%x", sha256.Sum256([]byte("{}")))
	assert.DeepEqual(t, sumsIn(t, dest), want)
	after, err := os.Stat(current)
	assert.NilError(t, err)
	assert.Assert(t, os.SameFile(before, after) && before.ModTime().Equal(after.ModTime()))
	repaired, err := os.Stat(edited)
	assert.NilError(t, err)
	assert.Equal(t, repaired.Mode().Perm(), os.FileMode(0o640))

	assert.NilError(t, os.Remove(edited))
	assert.NilError(t, os.Remove(current))
	assert.NilError(t, os.Symlink("mine.json", current))
	writeSBOMs(t, dest, args, ansible.Check()).Is(t, ansible.Failed, "is a link")
	writeSBOMs(t, dest, args).Is(t, ansible.Failed, "is a link")
	assert.Equal(t, tools.ReadFile(t, dest, "mine.json"), "{}")
	assert.Assert(t, cmp.Len(sumsIn(t, dest), 4), "nothing is written before the refusal")
	writeSBOMs(t, filepath.Join(dest, "mine.json"), args, ansible.Check()).Is(t, ansible.Failed, "not a directory", "dest")
}

func TestAPackageWithoutSBOMsSaysWhy(t *testing.T) {
	t.Parallel()
	dest := t.TempDir()
	writeSBOMs(t, dest, ansible.Args{"package": describedPackage(t)}).Is(t, ansible.Failed, "--skip-sbom")
	plain := writeSBOMs(t, dest, ansible.Args{"package": fixture.Settings(t, "role")}).Is(t, ansible.OK, "no SBOMs")
	assert.DeepEqual(t, plain.Get("files"), []any{})
	assert.Assert(t, cmp.Len(sumsIn(t, dest), 0))
}

func TestSBOMsAreConvertedToTheSameBytesEachTime(t *testing.T) {
	t.Parallel()
	key, dest := fixture.Key(t, "stack"), filepath.Join(t.TempDir(), "converted")
	args := ansible.Args{
		"package":    describedPackage(t, fixture.WithSBOMs(), fixture.Signed(key), fixture.Split()),
		"public_key": key.Public, "formats": []string{"cyclonedx", "spdx"},
	}
	check := writeSBOMs(t, dest, args, ansible.Check()).Is(t, ansible.Changed, "would write 4")
	writeSBOMs(t, dest, args, ansible.Env("TZ=Asia/Tokyo")).Is(t, ansible.Changed)
	for name, sum := range sumsIn(t, dest) {
		assert.Check(t, cmp.Contains(check.Text("diff"), sum), name)
	}
	assert.Check(t, cmp.Contains(tools.ReadFile(t, dest, "zarf-component-app.cdx.json"), `"specVersion":"1.6"`))
	assert.Check(t, cmp.Contains(tools.ReadFile(t, dest, fixture.ImageHost+"_apps_described_1.spdx.json"), `"spdxVersion":"SPDX-2.3"`))
	writeSBOMs(t, dest, args).Is(t, ansible.OK)
	writeSBOMs(t, dest, args, ansible.Check()).Is(t, ansible.OK)

	args["formats"] = []string{"syft", "cyclonedx", "spdx", "spdx"}
	writeSBOMs(t, dest, args).Is(t, ansible.Changed, "wrote 4 of the 8")
	args["formats"] = []string{}
	writeSBOMs(t, dest, args).Is(t, ansible.Failed, "formats is empty")
	args["formats"] = "xml"
	writeSBOMs(t, dest, args).Is(t, ansible.Failed, "not one of syft, cyclonedx, spdx")
}
