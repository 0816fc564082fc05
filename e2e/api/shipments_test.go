package api

import (
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/server"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

const (
	shipmentModule = "zarf_shipment"
	storeModule    = "zarf_store"
	publishModule  = "zarf_package_publish"
)

func plus(args, more ansible.Args) ansible.Args {
	all := maps.Clone(args)
	maps.Copy(all, more)
	return all
}

// treeOf differs after any write within a folder.
func treeOf(t *testing.T, folder string) (tree []string) {
	t.Helper()
	assert.NilError(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			tree = append(tree, fmt.Sprint(path, info.Size(), info.ModTime()))
		}
		return err
	}))
	return tree
}

// convergesIn requires check mode to write nothing in a folder and to foresee these results, and a second run to be ok.
func convergesIn(t *testing.T, folder, module string, args ansible.Args, foreseen ...string) ansible.Task {
	t.Helper()
	before := treeOf(t, folder)
	check := ansible.Direct(t, module, args, ansible.Check(), ansible.Diff()).Is(t, ansible.Changed)
	assert.DeepEqual(t, treeOf(t, folder), before)
	done := ansible.Direct(t, module, args, ansible.Diff()).Is(t, ansible.Changed)
	for _, key := range append(foreseen, "diff") {
		assert.DeepEqual(t, check.Get(key), done.Get(key))
	}
	before = treeOf(t, folder)
	ansible.Direct(t, module, args).Is(t, ansible.OK)
	assert.DeepEqual(t, treeOf(t, folder), before)
	return done
}

func shippable(t *testing.T, version string, options ...fixture.Option) string {
	t.Helper()
	definition := strings.NewReplacer("PKG", "shipped", "three:1", "three:"+version).Replace(threeImages)
	return fixture.FromFiles(t, fixture.Files{"zarf.yaml": definition, "web.yaml": imagesManifest}, append(options, fixture.Version(version))...)
}

func TestAPackageCrossesTheGapAndIsPublishedThere(t *testing.T) {
	t.Parallel()
	publisher, shipper, around := fixture.Key(t, "publisher"), fixture.Key(t, "shipper"), t.TempDir()
	one, two := shippable(t, "1.0.0", fixture.Signed(publisher)), shippable(t, "1.1.0", fixture.Signed(publisher))
	s, upstream := newSite(t), server.NewRegistry(t)
	upstream.Publish(t, two, "packages", "--key="+publisher.Public)
	front := server.NewFront(t, upstream)
	var downloaded sync.Map
	front.Play(upstream, func(request *http.Request) int {
		if request.Method == http.MethodGet {
			downloaded.Store(filepath.Base(request.URL.Path), true)
		}
		return 0
	})
	in := func(name string) string { return filepath.Join(around, name) }
	ship := ansible.Args{
		"public_key": publisher.Public, "signing_key": shipper.Private, "signing_key_password": shipper.Password,
		"volume_size": "300kB", "plain_http": true,
	}
	store := ansible.Args{"path": in("store"), "public_key": shipper.Public, "holdings_dest": in("holdings.txt")}
	deploy := func(source string) ansible.Args {
		return ansible.Args{"package": source, "public_key": publisher.Public, "plain_http": true}
	}

	first := convergesIn(t, around, shipmentModule, plus(ship, ansible.Args{"packages": []string{one}, "dest": in("first")}), "zarf.volumes", "zarf.bytes")
	assert.Assert(t, len(first.Strings("zarf.volumes")) > 2)
	assert.Assert(t, cmp.Contains(tools.ReadFile(t, in("first/shipment.json")), "registry.test/three:1.0.0@sha256:"))
	store["add"] = []string{in("first")}
	ansible.Direct(t, storeModule, plus(store, ansible.Args{"public_key": publisher.Public, "path": t.TempDir(), "holdings_dest": nil})).
		Is(t, ansible.Failed, "its signature is not valid")
	stored := convergesIn(t, around, storeModule, store, "zarf.packages", "zarf.bytes").Text("zarf.packages.0.source")
	ansible.Module(t, deployModule, deploy(stored), ansible.On(s)).Is(t, ansible.Changed)
	assert.Assert(t, assertWhole(t, s.registry) >= 3)
	ansible.Direct(t, deployModule, deploy(one), ansible.On(s)).Is(t, ansible.OK)

	held := tools.ReadFile(t, in("holdings.txt"))
	tools.WriteFiles(t, around, fixture.Files{"reviewed.txt": "\ufeff" + strings.ReplaceAll(held, "\n", "\r\n")})
	update := convergesIn(t, around, shipmentModule, plus(ship, ansible.Args{
		"packages": []string{"oci://" + front.Address + "/packages/shipped:1.1.0"}, "dest": in("update"), "holdings": in("reviewed.txt"),
	}), "zarf.volumes", "zarf.bytes", "zarf.bytesOmitted")
	assert.Assert(t, update.Get("zarf.bytes").(float64) < 20e3 && update.Get("zarf.bytesOmitted").(float64) > 500e3, update.Output)
	for digest := range downloaded.Range {
		assert.Assert(t, !strings.Contains(held, digest.(string)+"\n"), "%s was downloaded, and the site holds it", digest)
	}

	// A site that never got the first shipment is mended by its own holdings.
	other := plus(store, ansible.Args{"path": in("other"), "holdings_dest": in("other.txt"), "add": []string{in("update")}})
	failed := ansible.Direct(t, storeModule, other).Is(t, ansible.Failed, "shipped 1.1.0", "leans on content")
	assert.Assert(t, cmp.Len(failed.Get("zarf.packages"), 0))
	ansible.Direct(t, shipmentModule, plus(ship, ansible.Args{"packages": []string{two}, "dest": in("mend"), "holdings": in("other.txt")})).Is(t, ansible.Changed)
	mended := ansible.Direct(t, storeModule, plus(other, ansible.Args{"add": []string{in("mend")}})).Is(t, ansible.Changed)

	run := ansible.Tasks(t, `
- name: Import
  airgap.zarf.zarf_store: {path: "{{ around }}/store", add: ["{{ around }}/update", "{{ around }}/first"], keep_versions: 1}
  register: store
- name: Deploy
  airgap.zarf.zarf_stack: {folder: "{{ around }}/store", public_key: "{{ key }}", plain_http: true}
- name: Publish
  airgap.zarf.zarf_package_publish:
    package: "{{ store.zarf.packages[0].source }}"
    repository: oci://{{ registry }}/inside
    plain_http: true
`, ansible.On(s), ansible.Vars(ansible.Args{"around": around, "key": publisher.Public, "registry": upstream.Address})).OK(t)
	imported := run.Task(t, "Import").Is(t, ansible.Changed)
	assert.Assert(t, cmp.Len(imported.Get("zarf.packages"), 1))
	assert.Equal(t, imported.Text("zarf.bytes"), mended.Text("zarf.bytes"))
	run.Task(t, "Deploy").Is(t, ansible.Changed)
	ansible.Direct(t, deployModule, deploy(two), ansible.On(s)).Is(t, ansible.OK)
	ansible.Direct(t, deployModule, deploy(stored), ansible.On(s)).Is(t, ansible.Failed, "the store does not have it")

	ansible.Direct(t, "zarf_package_remove", deploy(imported.Text("zarf.packages.0.source")), ansible.On(s)).Is(t, ansible.Changed)
	reference := run.Task(t, "Publish").Is(t, ansible.Changed).Text("zarf.reference")
	assert.Equal(t, reference, "oci://"+upstream.Address+"/inside/shipped:1.1.0")
	s.Zarf(t, "package", "deploy", reference, "--key="+publisher.Public, "--verify", "--plain-http", "--confirm").OK(t)
	assert.Equal(t, s.ConfigMap(t, "shipped", "web")["message"], "hello")
}

func TestPublishKeepsWhatIsThere(t *testing.T) {
	t.Parallel()
	registry := newRegistry(t)
	front, pkg := server.NewFront(t, registry), fixture.Settings(t, "published")
	arm, rebuilt := fixture.Settings(t, "published", fixture.Architecture("s390x")), fixture.Settings(t, "published", fixture.Rebuild("b"))
	registry.Publish(t, arm, "packages")
	args := ansible.Args{
		"package": pkg, "repository": "oci://" + front.Address + "/packages/", "plain_http": true,
		"oci_username": registry.Username, "oci_password": registry.Password,
	}
	publish := func(more ansible.Args, options ...ansible.Option) ansible.Task {
		return ansible.Direct(t, publishModule, plus(args, more), options...)
	}
	writesNothing := func(more ansible.Args, want ansible.Status, phrase string, options ...ansible.Option) {
		t.Helper()
		front.Requests()
		publish(more, options...).Is(t, want, phrase)
		for kind := range front.Requests() {
			assert.Assert(t, strings.HasPrefix(kind, "GET") || strings.HasPrefix(kind, "HEAD"), kind)
		}
	}

	writesNothing(nil, ansible.Changed, "would publish", ansible.Check())
	var refusedOnce sync.Map
	front.Play(registry, func(request *http.Request) int {
		if digest := request.URL.Query().Get("digest"); digest != "" {
			if _, again := refusedOnce.LoadOrStore(digest, true); !again {
				return http.StatusServiceUnavailable
			}
		}
		return 0
	})
	published := publish(nil).Is(t, ansible.Changed)
	writesNothing(ansible.Args{"force": true}, ansible.OK, "is current")
	writesNothing(ansible.Args{"package": arm}, ansible.OK, "is current")
	writesNothing(ansible.Args{"package": rebuilt}, ansible.Failed, "set force", ansible.Check())
	writesNothing(ansible.Args{"package": rebuilt}, ansible.Failed, "set force")
	writesNothing(ansible.Args{"oci_password": "not-the-password"}, ansible.Failed, "refused the login")

	copied := publish(ansible.Args{"package": published.Text("zarf.reference"), "repository": "oci://" + front.Address + "/copy"})
	assert.Equal(t, copied.Is(t, ansible.Changed).Text("zarf.digest"), published.Text("zarf.digest"))
	publish(ansible.Args{"package": rebuilt, "force": true}).Is(t, ansible.Changed)
	writesNothing(ansible.Args{"package": rebuilt}, ansible.OK, "is current")
	writesNothing(ansible.Args{"package": arm}, ansible.OK, "is current")
}

func TestABundleCrossesTheGap(t *testing.T) {
	t.Parallel()
	c, registry, around := initialisedBare(t), server.NewRegistry(t), t.TempDir()
	in := func(name string) string { return filepath.Join(around, name) }
	bundle := fixture.NewBundle(t, fmt.Sprintf(`
metadata: {name: shop, version: 0.1.0}
packages:
  - {name: site, path: %s}
  - name: docs
    path: %s
    overrides: {app: {chart: {values: [{path: db.password, value: a-canary}], variables: [{name: PIN, path: pin, default: b-canary, sensitive: true}]}}}
`, fixture.Settings(t, "site"), describedPackage(t, fixture.WithSBOMs())))
	bundle.Publish(t, registry.Address, registry.Crane()...)
	reference, tarball := "oci://"+registry.Address+"/shop:0.1.0", bundle.Tarball(t)
	plain := ansible.Args{"plain_http": true}

	pulled := convergesIn(t, around, "zarf_package_pull", plus(plain, ansible.Args{"package": reference, "output_directory": in("pulled")})).Text("zarf.path")
	assert.Equal(t, filepath.Base(pulled), filepath.Base(tarball))
	web := httptest.NewServer(http.FileServer(http.Dir(filepath.Dir(tarball))))
	defer web.Close()
	sums := sumsIn(t, filepath.Dir(tarball))
	convergesIn(t, around, "zarf_package_pull", ansible.Args{
		"package": web.URL + "/" + filepath.Base(tarball), "shasum": sums[filepath.Base(tarball)], "output_directory": in("fetched"),
	})
	assert.DeepEqual(t, sumsIn(t, in("fetched")), sums)

	convergesIn(t, around, shipmentModule, plus(plain, ansible.Args{"packages": []string{reference}, "dest": in("out")}), "zarf.bytes")
	store := convergesIn(t, around, storeModule, ansible.Args{"path": in("store"), "add": []string{in("out")}}, "zarf.packages")
	assert.Equal(t, store.Text("zarf.packages.0.kind"), "bundle")
	ansible.Direct(t, storeModule, ansible.Args{"path": in("store"), "add": []string{tarball, pulled}}).Is(t, ansible.OK)

	for i, source := range []string{reference, pulled, store.Text("zarf.packages.0.source")} {
		inspected := ansible.Direct(t, "zarf_package_inspect", plus(plain, ansible.Args{"package": source})).Is(t, ansible.OK, "a bundle of 2 packages")
		assert.Assert(t, cmp.Contains(inspected.Text("packages.1.images"), "apps/described:1@sha256:"))
		assert.Assert(t, !strings.Contains(inspected.Output, "canary"), inspected.Output)
		sboms := writeSBOMs(t, in("sboms"), plus(plain, ansible.Args{"package": source}))
		assert.Equal(t, sboms.Status == ansible.Changed, i == 0, sboms.Output)
		assert.Assert(t, cmp.Contains(sboms.Strings("files"), in("sboms/docs/zarf-component-app.json")))
		// A key is never taken for satisfied by a bundle that nobody has signed.
		ansible.Direct(t, "zarf_package_inspect", plus(plain, ansible.Args{"package": source, "public_key": fixture.Key(t, "publisher").Public})).
			Is(t, ansible.Failed, "it has no signature")
	}

	stack := ansible.Args{"bundle": store.Text("zarf.packages.0.source"), "only": []string{"site"}}
	ansible.Direct(t, "zarf_stack", stack, ansible.On(c)).Is(t, ansible.Changed)
	ansible.Direct(t, "zarf_stack", plus(stack, ansible.Args{"bundle": tarball}), ansible.On(c)).Is(t, ansible.OK)
}

func TestAnInitFromAStore(t *testing.T) {
	t.Parallel()
	s, pkg, path := newSite(t), fixture.BareInit(t), t.TempDir()
	stored := ansible.Direct(t, storeModule, ansible.Args{"path": path, "add": []string{pkg}}).Is(t, ansible.Changed)
	args := ansible.Args{"init_package": stored.Text("zarf.packages.0.source"), "components": "zarf-agent", "plain_http": true}
	ansible.Direct(t, "zarf_init", args, ansible.On(s)).Is(t, ansible.Changed)
	for _, same := range []string{pkg, path} {
		ansible.Direct(t, "zarf_init", plus(args, ansible.Args{"init_package": same}), ansible.On(s)).Is(t, ansible.OK)
	}

	blobs, err := filepath.Glob(filepath.Join(path, "blobs/sha256/*"))
	assert.NilError(t, err)
	assert.NilError(t, os.Remove(blobs[0]))
	ansible.Direct(t, "zarf_init", plus(args, ansible.Args{"force": true}), ansible.On(s)).Is(t, ansible.Failed, "missing or damaged in the store")
}
