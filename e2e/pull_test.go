package e2e

import (
	"crypto/sha256"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/server"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

const (
	pullModule = "zarf_package_pull"
	// sourcePassword is the login of every registry that holds packages.
	sourcePassword = "registry-canary-5217"
)

// sourceFiles returns the names in a folder, hidden ones too.
func sourceFiles(t *testing.T, folder string) []string {
	t.Helper()
	entries, err := os.ReadDir(folder)
	assert.NilError(t, err)
	names := []string{}
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func sourceShasum(t *testing.T, path string) string {
	t.Helper()
	return fmt.Sprintf("%x", sha256.Sum256([]byte(tools.ReadFile(t, path))))
}

// sourceWith returns the arguments with some replaced.
func sourceWith(args ansible.Args, pairs ...any) ansible.Args {
	changed := ansible.Args{}
	for name, value := range args {
		changed[name] = value
	}
	for pair := range slices.Chunk(pairs, 2) {
		changed[fmt.Sprint(pair[0])] = pair[1]
	}
	return changed
}

func sourceAuthority(running *httptest.Server) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: running.Certificate().Raw}))
}

// sourceWeb serves a package's folder over HTTPS.
type sourceWeb struct {
	args     ansible.Args
	requests atomic.Int64
}

func newSourceWeb(t *testing.T, pkg string) *sourceWeb {
	t.Helper()
	web := &sourceWeb{}
	running := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		web.requests.Add(1)
		http.FileServer(http.Dir(filepath.Dir(pkg))).ServeHTTP(w, r)
	}))
	running.Config.ErrorLog = log.New(io.Discard, "", 0)
	running.StartTLS()
	t.Cleanup(running.Close)
	web.args = ansible.Args{
		"package": running.URL + "/" + filepath.Base(pkg), "shasum": sourceShasum(t, pkg),
		"ca_file": sourceAuthority(running),
	}
	return web
}

// sourceFront stands before a plain registry, to count its downloads and to spoil its image layers.
type sourceFront struct {
	address       string
	blobs, layers atomic.Int64
	corrupt, hang atomic.Bool
}

func newSourceFront(t *testing.T, registry *server.Registry) *sourceFront {
	t.Helper()
	const smallestLayer = 100_000
	front := &sourceFront{}
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: registry.Address})
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	proxy.ModifyResponse = func(response *http.Response) error {
		if response.Request.Method != http.MethodGet || !strings.Contains(response.Request.URL.Path, "/blobs/") {
			return nil
		}
		front.blobs.Add(1)
		if response.ContentLength < smallestLayer {
			return nil
		}
		front.layers.Add(1)
		if front.hang.Load() {
			<-response.Request.Context().Done()
		}
		if front.corrupt.Load() {
			response.Body = struct {
				io.Reader
				io.Closer
			}{strings.NewReader(strings.Repeat("x", int(response.ContentLength))), response.Body}
		}
		return nil
	}
	running := httptest.NewServer(proxy)
	t.Cleanup(running.Close)
	front.address = running.Listener.Addr().String()
	return front
}

func TestPullConverges(t *testing.T) {
	t.Parallel()
	key, home, folder := fixture.Key(t, "publisher"), t.TempDir(), filepath.Join(t.TempDir(), "new folder")
	registry := server.NewRegistry(t, server.TLS(), server.Login("puller", sourcePassword))
	registry.Publish(t, fixture.App(t, "podinfo", fixture.Signed(key)), "packages")
	const name = "zarf-package-podinfo-amd64-1.0.0.tar.zst"
	path := filepath.Join(folder, name)
	example := func(options ...ansible.Option) ansible.Task {
		run := ansible.Tasks(t, tools.ReadFile(t, tools.Root("modules/pull/examples.yml")), append(options,
			ansible.Diff(), ansible.Verbosity(3), ansible.Env("HOME="+home), ansible.Vars(ansible.Args{
				"registry": registry.Address, "package_folder": folder, "publisher_key": key.Public, "registry_ca": registry.CAFile,
				"registry_user": registry.Username, "registry_password": sourcePassword,
			}))...).OK(t)
		assert.Assert(t, !strings.Contains(run.Output, sourcePassword))
		assert.Equal(t, run.Tasks[0].Text("zarf.path"), path)
		return run.Tasks[0]
	}

	predicted := example(ansible.Check()).Is(t, ansible.Changed, "would pull")
	assert.Assert(t, strings.Contains(predicted.Output, "+name: podinfo"), predicted.Output)
	_, err := os.Stat(folder)
	assert.Assert(t, os.IsNotExist(err))
	assert.DeepEqual(t, example().Is(t, ansible.Changed).Strings("zarf.packagesPulled"), []string{name})
	tools.Zarf(t, "package", "verify", path, "--key="+key.Public).OK(t)
	assert.DeepEqual(t, example().Is(t, ansible.OK).Strings("zarf.packagesPulled"), []string{})
	assert.Assert(t, !slices.Contains(sourceFiles(t, home), ".docker"))

	args := ansible.Args{
		"package": "oci://" + registry.Address + "/packages/podinfo:1.0.0", "output_directory": folder, "public_key": key.Public,
		"ca_file": registry.CAFile, "oci_username": registry.Username, "oci_password": sourcePassword,
	}
	pull := func(pairs ...any) ansible.Task {
		return ansible.Direct(t, pullModule, sourceWith(args, pairs...), ansible.Env("HOME="+home))
	}
	assert.NilError(t, os.Truncate(path, 5000))
	assert.Equal(t, pull().Is(t, ansible.Changed).Text("zarf.reasons.0.reason"), "damaged")
	registry.Publish(t, fixture.App(t, "podinfo", fixture.Signed(key), fixture.Rebuild("moved")), "packages")
	assert.Equal(t, pull().Is(t, ansible.Changed).Text("zarf.reasons.0.reason"), "different")
	pull().Is(t, ansible.OK)

	current, empty := sourceShasum(t, path), t.TempDir()
	for _, where := range []string{folder, empty} {
		pull("output_directory", where, "public_key", fixture.Key(t, "stranger").Public).Is(t, ansible.Failed, "signature is not valid")
	}
	pull("ca_file", nil).Is(t, ansible.Failed, "set ca_file")
	pull("oci_password", "wrong").Is(t, ansible.Failed, "refused the login")
	pull("oci_username", nil, "oci_password", nil).Is(t, ansible.Failed, "set oci_username")
	pull("architecture", "arm64").Is(t, ansible.Failed, "published for the architecture amd64")
	pull("package", "oci://"+registry.Address+"/packages/podinfo:9").Is(t, ansible.Failed, "not found")
	assert.DeepEqual(t, sourceFiles(t, empty), []string{})
	assert.DeepEqual(t, sourceFiles(t, folder), []string{name})
	assert.Equal(t, sourceShasum(t, path), current)

	ansible.Direct(t, pullModule, sourceWith(args, "oci_username", nil, "oci_password", nil, "force", true),
		ansible.Env("DOCKER_CONFIG="+registry.DockerConfig(t))).Is(t, ansible.Changed)
}

func TestPullSurvivesFaultsAndDownloadsOnce(t *testing.T) {
	t.Parallel()
	registry, folder, tmpdir := server.NewRegistry(t), t.TempDir(), t.TempDir()
	registry.Publish(t, fixture.App(t, "podinfo"), "packages")
	front := newSourceFront(t, registry)
	args := ansible.Args{
		"package": "oci://" + front.address + "/packages/podinfo:1.0.0", "plain_http": true,
		"output_directory": folder, "cache": t.TempDir(), "tmpdir": tmpdir,
	}
	ansible.Direct(t, pullModule, sourceWith(args, "plain_http", nil)).Is(t, ansible.Failed, "set plain_http")

	front.corrupt.Store(true)
	ansible.Direct(t, pullModule, args).Is(t, ansible.Failed, "does not match its checksum")
	assert.DeepEqual(t, sourceFiles(t, folder), []string{})
	front.corrupt.Store(false)

	front.hang.Store(true)
	front.layers.Store(0)
	killed := tools.Start(t, ansible.DirectCommand(t, pullModule, args))
	suite.Eventually(t, "the download", func() error {
		if front.layers.Load() == 0 {
			return io.ErrNoProgress
		}
		return nil
	})
	ansible.Direct(t, pullModule, sourceWith(args, "lock_timeout", "1s")).Is(t, ansible.Failed, "another run is pulling")
	assert.NilError(t, killed.KillGroup())
	killed.Wait()
	front.hang.Store(false)

	front.layers.Store(0)
	status := filepath.Join(t.TempDir(), "status.json")
	first := tools.Start(t, ansible.DirectCommand(t, pullModule, sourceWith(args, "status_file", status)))
	second := tools.Start(t, ansible.DirectCommand(t, pullModule, sourceWith(args, "status_file", status+"2")))
	outcomes := []ansible.Status{ansible.Answer(t, first.Wait()).Status, ansible.Answer(t, second.Wait()).Status}
	assert.DeepEqual(t, slices.Sorted(slices.Values(outcomes)), []ansible.Status{ansible.Changed, ansible.OK})
	assert.Equal(t, front.layers.Load(), int64(1), "zarf should find the layer that was checked")
	steps := tools.ReadFile(t, status) + tools.ReadFile(t, status+"2")
	assert.Assert(t, json.Valid([]byte(tools.ReadFile(t, status))) && strings.Contains(steps, "downloading the package's layers"), steps)
	assert.Equal(t, len(sourceFiles(t, folder)), 1)
	assert.DeepEqual(t, sourceFiles(t, tmpdir), []string{})

	front.blobs.Store(0)
	ansible.Direct(t, pullModule, args).Is(t, ansible.OK)
	assert.Equal(t, front.blobs.Load(), int64(0))
	ansible.Direct(t, pullModule, sourceWith(args, "cache", t.TempDir())).Is(t, ansible.OK)
	assert.Equal(t, front.layers.Load(), int64(1))
}

func TestPullFromAWebServer(t *testing.T) {
	t.Parallel()
	pkg, folder := fixture.App(t, "podinfo", fixture.Signed(fixture.Key(t, "publisher"))), t.TempDir()
	web := newSourceWeb(t, pkg)
	pull := func(pairs ...any) ansible.Task {
		return ansible.Direct(t, pullModule, sourceWith(sourceWith(web.args, "output_directory", folder, "cache", t.TempDir()), pairs...))
	}
	pull("shasum", strings.Repeat("0", 64)).Is(t, ansible.Failed, "its SHA-256 is")
	assert.DeepEqual(t, sourceFiles(t, folder), []string{})

	web.requests.Store(0)
	path := pull().Is(t, ansible.Changed).Text("zarf.path")
	pull().Is(t, ansible.OK)
	assert.Equal(t, web.requests.Load(), int64(1))
	pull("public_key", fixture.Key(t, "stranger").Public).Is(t, ansible.Failed, "signature is not valid")

	assert.NilError(t, os.WriteFile(path, []byte("<html>"), 0o600))
	pull().Is(t, ansible.Changed)
	assert.Equal(t, sourceShasum(t, path), web.args["shasum"])
}

func TestPullWarnsWhenOneInitPackageReplacesAnother(t *testing.T) {
	t.Parallel()
	registry, folder := server.NewRegistry(t), t.TempDir()
	var pulled ansible.Task
	for _, name := range []string{"init", "init-slim"} {
		registry.Publish(t, fixture.FromFiles(t, fixture.Files{
			"zarf.yaml": "kind: ZarfInitConfig\nmetadata: {name: " + name + ", version: v1}\ncomponents: [{name: empty}]\n",
		}), "packages")
		pulled = ansible.Direct(t, pullModule, ansible.Args{
			"package": "oci://" + registry.Address + "/packages/" + name + ":v1", "plain_http": true, "output_directory": folder,
		}).Is(t, ansible.Changed)
		assert.Equal(t, strings.Contains(pulled.Text("warnings"), "replaces another"), name == "init-slim", pulled.Text(""))
	}
	assert.DeepEqual(t, sourceFiles(t, folder), pulled.Strings("zarf.packagesPulled"))
}
