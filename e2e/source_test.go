package e2e

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/crane"
	"github.com/klauspost/compress/zstd"
	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/server"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// sourcePackage has a ConfigMap, and an image that no pod runs.
func sourcePackage(t *testing.T, name string, options ...fixture.Option) string {
	t.Helper()
	return fixture.FromFiles(t, fixture.Files{
		"zarf.yaml": `kind: ZarfPackageConfig
metadata: {name: NAME, version: "1"}
components:
  - name: main
    required: true
    images: ["registry.test/NAME/idle:1"]
    manifests: [{name: main, namespace: NAME, files: [manifest.yaml]}]
`,
		"manifest.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: main}, data: {from: package}}\n",
	}, append(options, fixture.Replace("NAME", name))...)
}

func TestSourceSplitPartsSurvive(t *testing.T) {
	t.Parallel()
	c, name, key := cluster.Shared(t), cluster.Unique("source-split"), fixture.Key(t, "publisher")
	first := fixture.Copy(t, sourcePackage(t, name, fixture.Signed(key), fixture.Split()))
	before := tools.HashTree(t, filepath.Dir(first))
	run := ansible.Tasks(t, `
- {name: check, airgap.zarf.zarf_package_deploy: {package: "{{ first }}", public_key: "{{ right }}"}, check_mode: true}
- {name: wrong key, airgap.zarf.zarf_package_deploy: {package: "{{ first }}", public_key: "{{ wrong }}"}, ignore_errors: true}
- {name: deploy, airgap.zarf.zarf_package_deploy: {package: "{{ first }}", public_key: "{{ right }}"}}
- {name: again, airgap.zarf.zarf_package_deploy: {package: "{{ first }}", public_key: "{{ right }}"}}
`, ansible.On(c), ansible.Vars(ansible.Args{"first": first, "right": key.Public, "wrong": fixture.Key(t, "stranger").Public})).OK(t)
	assert.DeepEqual(t, run.Statuses(), []ansible.Status{ansible.Changed, ansible.Failed, ansible.Changed, ansible.OK})
	run.Task(t, "wrong key").Is(t, ansible.Failed, "signature is not valid")
	assert.Equal(t, tools.HashTree(t, filepath.Dir(first)), before)
	assert.Equal(t, c.ConfigMap(t, name, "main")["from"], "package")
}

func TestSourceKindsAreInterchangeable(t *testing.T) {
	t.Parallel()
	c, name, key, home := cluster.Shared(t), cluster.Unique("source-kinds"), fixture.Key(t, "publisher"), t.TempDir()
	pkg, rebuilt := sourcePackage(t, name, fixture.Signed(key)), sourcePackage(t, name, fixture.Signed(key), fixture.Rebuild("web"))
	registry := server.NewRegistry(t, server.TLS(), server.Login("deployer", sourcePassword))
	registry.Publish(t, pkg, "packages")
	published := ansible.Args{
		"package": "oci://" + registry.Address + "/packages/" + name + ":1", "ca_file": registry.CAFile,
		"oci_username": registry.Username, "oci_password": sourcePassword,
	}
	// The key as Windows saves it, which zarf alone could not read.
	saved := filepath.Join(t.TempDir(), "cosign.pub")
	assert.NilError(t, os.WriteFile(saved, []byte("\ufeff"+strings.ReplaceAll(tools.ReadFile(t, key.Public), "\n", "\r\n")), 0o600))
	deploy := func(args ansible.Args, options ...ansible.Option) ansible.Task {
		return ansible.Direct(t, "zarf_package_deploy", sourceWith(args, "public_key", saved), append(options, ansible.On(c), ansible.Env("HOME="+home))...)
	}

	deploy(published, ansible.Check()).Is(t, ansible.Changed)
	assert.Assert(t, !strings.Contains(deploy(published).Is(t, ansible.Changed).Text(""), sourcePassword))
	assert.Equal(t, c.ConfigMap(t, name, "main")["from"], "package")
	assert.Assert(t, !slices.Contains(sourceFiles(t, home), ".docker"))
	digest, err := crane.Digest(registry.Address+"/packages/"+name+":1", registry.Crane()...)
	assert.NilError(t, err)
	for _, same := range []ansible.Args{published, sourceWith(published, "shasum", digest), {"package": pkg}, newSourceWeb(t, pkg).args} {
		deploy(same).Is(t, ansible.OK)
	}

	web := newSourceWeb(t, rebuilt)
	deploy(web.args).Is(t, ansible.Changed)
	deploy(web.args).Is(t, ansible.OK)
	assert.Equal(t, web.requests.Load(), int64(1))
	for _, revision := range c.Revisions(t, name) {
		assert.Equal(t, revision, 2)
	}

	remove := func(args ansible.Args, key string) ansible.Task {
		return ansible.Direct(t, removeModule, sourceWith(args, "public_key", key), ansible.On(c))
	}
	remove(published, fixture.Key(t, "stranger").Public).Is(t, ansible.Failed, "signature is not valid")
	remove(published, saved).Is(t, ansible.Changed)
	assert.Equal(t, len(c.Revisions(t, name)), 0)
	remove(web.args, saved).Is(t, ansible.OK)
}

// sourceRepack returns a copy of a package in which edit has changed each entry's name or content.
func sourceRepack(t *testing.T, pkg string, edit func(name string, content []byte) (string, []byte)) string {
	t.Helper()
	plain, err := zstd.NewReader(strings.NewReader(tools.ReadFile(t, pkg)))
	assert.NilError(t, err)
	defer plain.Close()
	var repacked bytes.Buffer
	entries, writer := tar.NewReader(plain), tar.NewWriter(&repacked)
	for {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		assert.NilError(t, err)
		content, err := io.ReadAll(entries)
		assert.NilError(t, err)
		header.Name, content = edit(header.Name, content)
		header.Size = int64(len(content))
		assert.NilError(t, writer.WriteHeader(header))
		_, err = writer.Write(content)
		assert.NilError(t, err)
	}
	assert.NilError(t, writer.Close())
	return sourceSave(t, "repacked.tar", repacked.Bytes())
}

func sourceSave(t *testing.T, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	assert.NilError(t, os.WriteFile(path, content, 0o600))
	return path
}

func TestSourceBadPackagesAreRefusedBeforeAnyWrite(t *testing.T) {
	t.Parallel()
	const name, layerSize = "source-bad", 100_000
	c, key := cluster.Shared(t), fixture.Key(t, "publisher")
	user, good := c.NewUser(t), sourcePackage(t, name, fixture.Signed(key))
	whole := []byte(tools.ReadFile(t, good))
	corrupt := slices.Clone(whole)
	corrupt[len(corrupt)/2] ^= 0xff
	split := fixture.Copy(t, sourcePackage(t, name, fixture.Signed(key), fixture.Split()))
	assert.NilError(t, os.Remove(strings.TrimSuffix(split, "0")+"2"))
	registry := server.NewRegistry(t)
	registry.Publish(t, good, "packages")
	front := newSourceFront(t, registry)
	front.corrupt.Store(true)

	for _, bad := range []struct{ pkg, want string }{
		{sourceSave(t, "truncated.tar.zst", whole[:len(whole)/2]), "truncated"},
		{sourceSave(t, "corrupt.tar.zst", corrupt), "corrupt"},
		{split, "missing: .part002"},
		{sourcePackage(t, name), "has no signature"},
		{sourcePackage(t, name, fixture.Signed(fixture.Key(t, "stranger"))), "signature is not valid"},
		{sourcePackage(t, name, fixture.Signed(key), fixture.Architecture("s390x")), "built for the architecture s390x"},
		{"oci://" + front.address + "/packages/" + name + ":1", "does not match its checksum"},
		{sourceRepack(t, good, func(name string, content []byte) (string, []byte) {
			return name, bytes.Replace(content, []byte("required: true"), []byte("required: false"), 1)
		}), "signature is not valid"},
		{sourceRepack(t, good, func(name string, content []byte) (string, []byte) {
			return strings.Replace(name, "images/oci-layout", "../oci-layout", 1), content
		}), "points outside"},
		// Past 32 MiB, check mode hashes layers only once there is something to deploy.
		{sourceRepack(t, good, func(name string, content []byte) (string, []byte) {
			if len(content) > layerSize {
				content = make([]byte, 33<<20)
			}
			return name, content
		}), "does not match its checksum"},
	} {
		// Other tests leave a sound copy of the same layer in the usual cache.
		args := ansible.Args{"package": bad.pkg, "public_key": key.Public, "plain_http": true, "cache": t.TempDir()}
		ansible.Direct(t, "zarf_package_deploy", args, ansible.On(user)).Is(t, ansible.Failed, bad.want)
		if !strings.HasPrefix(bad.pkg, "oci://") {
			ansible.Direct(t, "zarf_package_deploy", args, ansible.On(user), ansible.Check()).Is(t, ansible.Failed, bad.want)
		}
	}
	assert.Equal(t, len(user.Writes(t)), 0, "%v", user.Writes(t))
}

// Proxy mode puts the registry behind mutual TLS, which the comparison of images must pass too.
func TestSourceInitFromARegistry(t *testing.T) {
	t.Parallel()
	pkg, app := fixture.SlimInit(t, fixture.SeedWithClaim), sourcePackage(t, "source-mtls")
	registry := server.NewRegistry(t, server.TLS(), server.Login("installer", sourcePassword))
	registry.Publish(t, pkg, "packages")
	c := cluster.Fresh(t)
	ansible.Direct(t, mirrorModule, ansible.Args{"package": app}, ansible.On(c)).Is(t, ansible.Failed, "run zarf_init first")
	ansible.Direct(t, mirrorModule, ansible.Args{"package": app}, ansible.On(c), ansible.Check()).Is(t, ansible.Changed)

	args := ansible.Args{
		"init_package": "oci://" + registry.Address + "/packages/init:" + tools.ZarfVersion(t),
		"oci_username": registry.Username, "oci_password": sourcePassword, "insecure_skip_tls_verify": true,
		"components": "zarf-injector,zarf-seed-registry,zarf-registry", "registry_mode": "proxy", "injector_image": fixture.BaseImage,
	}
	ansible.Module(t, "zarf_init", args, ansible.On(c)).Is(t, ansible.Changed)
	c.ReadyPods(t, "zarf", "app=docker-registry")
	web := newSourceWeb(t, pkg).args
	for _, same := range []ansible.Args{
		args,
		sourceWith(args, "init_package", filepath.Dir(pkg)),
		sourceWith(args, "init_package", web["package"], "shasum", web["shasum"]),
	} {
		ansible.Direct(t, "zarf_init", same, ansible.On(c)).Is(t, ansible.OK)
	}
	for _, want := range []ansible.Status{ansible.Changed, ansible.OK} {
		ansible.Direct(t, mirrorModule, ansible.Args{"package": app}, ansible.On(c)).Is(t, want)
	}
}
