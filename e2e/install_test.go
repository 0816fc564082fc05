package e2e

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
	"sigs.k8s.io/yaml"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

const (
	installPlatform = runtime.GOOS + "-" + runtime.GOARCH
	installPlaybook = "airgap.zarf.install_binaries"
)

// installSite is a collections path outside the checkout.
type installSite struct {
	path string
	core ansible.Option
}

func installInto(t *testing.T, source string, core ansible.Core) installSite {
	t.Helper()
	site := installSite{t.TempDir(), ansible.With(core)}
	tools.Run(t, ansible.Command(t, "ansible-galaxy", []string{"collection", "install", source}, site.options()...)).OK(t)
	return site
}

func (s installSite) options(more ...ansible.Option) []ansible.Option {
	return append([]ansible.Option{s.core, ansible.Env("ANSIBLE_COLLECTIONS_PATH=" + s.path)}, more...)
}

func (s installSite) file(elem ...string) string {
	return filepath.Join(append([]string{s.path, "ansible_collections/airgap/zarf"}, elem...)...)
}

// task reads from the cluster with zarf_kubectl.
func (s installSite) task(t *testing.T) ansible.Task {
	t.Helper()
	task := ansible.Module(t, "zarf_kubectl", ansible.Args{"args": []string{"get", "namespace", "zarf", "-o", "name"}},
		s.options(ansible.On(cluster.Shared(t)))...)
	assert.Assert(t, task.Status != ansible.OK || task.Text("zarf.output") == "namespace/zarf", task.Text(""))
	return task
}

// versions returns the collection's record, as "program version" by module.
func (s installSite) versions(t *testing.T) map[string]string {
	t.Helper()
	var record map[string]map[string]struct{ Program, Version string }
	assert.NilError(t, json.Unmarshal([]byte(tools.ReadFile(t, s.file("bin/versions.json"))), &record))
	versions := map[string]string{}
	for name, held := range record[installPlatform] {
		versions[name] = held.Program + " " + held.Version
	}
	return versions
}

// installMake runs a target that packs something, into a folder of its own, and returns the one file that it made.
func installMake(t suite.T, target string) string {
	t.Helper()
	folder, err := os.MkdirTemp("", target)
	assert.NilError(t, err)
	tools.Run(t, tools.Command("make", "-C", tools.Root(), target, "ARCHIVES="+folder)).OK(t)
	made, err := filepath.Glob(folder + "/airgap-zarf-*.tar.gz")
	assert.NilError(t, err)
	assert.Assert(t, is.Len(made, 1))
	return made[0]
}

func installSize(t *testing.T, path string) int64 {
	t.Helper()
	info, err := os.Stat(path)
	assert.NilError(t, err)
	return info.Size()
}

// installModules returns the names in the multicall binary's dispatch table.
func installModules(t *testing.T) []string {
	t.Helper()
	return slices.Sorted(maps.Keys(installDescriptions(t)))
}

var installCatalog suite.Once[map[string]module.Description]

func installDescriptions(t *testing.T) map[string]module.Description {
	t.Helper()
	return installCatalog.Get(func() map[string]module.Description {
		var catalog module.Catalog
		assert.NilError(t, json.Unmarshal([]byte(tools.Run(t, tools.Command(ansible.Binary(t, "zarf_multicall"), "--describe")).OK(t)), &catalog))
		descriptions := map[string]module.Description{}
		for _, described := range catalog.Modules {
			descriptions[described.Name] = described
		}
		return descriptions
	})
}

// installAssertEveryModuleAnswers has each module's own program refuse a parameter, which needs no cluster.
func installAssertEveryModuleAnswers(t *testing.T, site installSite) {
	t.Helper()
	var tasks strings.Builder
	for _, name := range installModules(t) {
		fmt.Fprintf(&tasks, "- {name: %s, airgap.zarf.%[1]s: {contxt: a}, ignore_errors: true}\n", name)
	}
	run := ansible.Tasks(t, tasks.String(), site.options()...)
	for _, name := range installModules(t) {
		run.Task(t, name).Is(t, ansible.Failed, "contxt", "did you mean context")
		assert.Assert(t, site.versions(t)[name] != "", "bin/versions.json lacks %s", name)
	}
}

func installKubectlVersion(t *testing.T) string {
	t.Helper()
	return strings.TrimSpace(tools.ReadFile(t, tools.Root("modules/kubectl/VERSION")))
}

// installLinkAll links every program, so that a later make finds them current and replaces none that is in use.
func installLinkAll(t *testing.T) {
	t.Helper()
	defer tools.Lock(t, tools.Root("dist/bin"))()
	tools.Run(t, tools.Command("make", "-C", tools.Root(), "build")).OK(t)
}

// Most other tests run the multicall program.
func TestEachModulesOwnProgramAnswers(t *testing.T) {
	t.Parallel()
	installLinkAll(t)
	site := installSite{t.TempDir(), ansible.With(ansible.Default)}
	args := []string{"run", "./tools/cmd/collection", "install", site.path}
	for _, command := range remoteGlob(t, tools.Root("modules/*/cmd/*")) {
		if program := filepath.Base(command); program != "zarf_multicall" {
			args = append(args, tools.Root("dist/bin", program))
		}
	}
	tools.Go(t, args...)
	installAssertEveryModuleAnswers(t, site)
}

func TestInstallSeparateBinaries(t *testing.T) {
	t.Parallel()
	installLinkAll(t)
	tarball := installMake(t, "collection")
	site := installInto(t, tarball, ansible.Core220)
	assert.NilError(t, os.Remove(tarball))
	site.hasTheManual(t)
	site.task(t).Is(t, ansible.OK)
	installAssertEveryModuleAnswers(t, site)
	assert.Equal(t, site.versions(t)["zarf_kubectl"], "zarf_kubectl "+installKubectlVersion(t))

	catalog := site.file("plugins/plugin_utils/catalog.py")
	tools.WriteFiles(t, "/", map[string]string{catalog: tools.ReadFile(t, catalog) + "PROTOCOL = 99\n"})
	site.task(t).Is(t, ansible.Failed, "protocol mismatch", "protocol 99")
}

// The multicall tarball is installed as ansible-builder would, from the execution environment's definition.
func TestInstallMulticallAsForAWX(t *testing.T) {
	t.Parallel()
	installLinkAll(t)
	tarball := installMake(t, "collection-multicall")
	assert.Assert(t, installSize(t, tarball) < 80_000_000, "%d bytes", installSize(t, tarball))

	var definition struct {
		Files        []struct{ Src, Dest string } `json:"additional_build_files"`
		Dependencies struct{ Galaxy json.RawMessage }
	}
	assert.NilError(t, yaml.Unmarshal([]byte(tools.ReadFile(t, tools.Root("execution-environment/execution-environment.yml"))), &definition))
	site := installSite{t.TempDir(), ansible.With(ansible.Core214)}
	galaxy := ansible.Command(t, "ansible-galaxy", []string{"collection", "install", "-r", "requirements.yml"},
		site.options(ansible.Files(map[string]string{"requirements.yml": string(definition.Dependencies.Galaxy)}))...)
	copied := filepath.Join(galaxy.Dir, definition.Files[0].Dest, definition.Files[0].Src)
	assert.NilError(t, errors.Join(os.Mkdir(filepath.Dir(copied), 0o755), os.Rename(tarball, copied)))
	tools.Run(t, galaxy).OK(t)
	site.hasTheManual(t)

	for _, name := range installModules(t) {
		target, err := os.Readlink(site.file("bin", installPlatform, name))
		assert.NilError(t, err)
		assert.Equal(t, target, "zarf_multicall")
	}
	installAssertEveryModuleAnswers(t, site)
	for want, env := range map[string][]string{"zarf_kubectl": nil, "zarf_init": {"ZARF_ANSIBLE_MODULE=zarf_init"}} {
		direct := tools.Command(site.file("bin", installPlatform, "zarf_kubectl"))
		direct.Env, direct.Stdin = append(tools.Environment(t), env...), strings.NewReader(`{"contxt": "a"}`)
		assert.Equal(t, ansible.Answer(t, tools.Run(t, direct)).Text("zarf.module"), want)
	}

	// AWX runs ansible-runner, with the variables of its Kubernetes credential and no kubeconfig.
	identity, job := remoteNewIdentity(t, cluster.Shared(t)), t.TempDir()
	tools.WriteFiles(t, job, map[string]string{
		"ca": string(identity.cluster.CertificateAuthorityData),
		"project/job.yml": "- hosts: localhost\n  gather_facts: false\n  tasks:\n" +
			"    - airgap.zarf.zarf_kubectl: {args: [auth, whoami]}\n",
	})
	path := "PATH=" + tools.Path("debian/ansible/launch") + ":/usr/bin:/bin"
	runner := ansible.Command(t, "ansible-runner", []string{"run", job, "--playbook=job.yml", "-v"},
		site.options(ansible.Env(append(identity.awx(filepath.Join(job, "ca")), path)...))...)
	assert.Assert(t, is.Contains(tools.Run(t, runner).OK(t), identity.name))

	// One module's own program, dropped in, takes over from the multicall binary for that module alone.
	release := t.TempDir()
	installBuildNewerKubectl(t, filepath.Join(release, "zarf_kubectl-"+installPlatform))
	before := site.versions(t)
	ansible.Playbook(t, installPlaybook, site.options(ansible.Vars(ansible.Args{"zarf_release_dir": release}))...).OK(t)
	assert.Equal(t, site.task(t).Is(t, ansible.OK).Text("zarf.moduleVersion"), "99.0.0")
	before["zarf_kubectl"] = "zarf_kubectl 99.0.0"
	assert.DeepEqual(t, site.versions(t), before)
	ansible.Module(t, "zarf_init", ansible.Args{"contxt": "a"}, site.options()...).Is(t, ansible.Failed, "did you mean context")
}

func installBuildNewerKubectl(t *testing.T, output string) {
	t.Helper()
	folder := t.TempDir()
	tools.WriteFiles(t, folder, map[string]string{
		"VERSION":      "99.0.0\n",
		"overlay.json": fmt.Sprintf(`{"Replace": {%q: %q}}`, tools.Root("modules/kubectl/VERSION"), filepath.Join(folder, "VERSION")),
	})
	tools.Go(t, "build", "-overlay="+filepath.Join(folder, "overlay.json"), "-ldflags=-s -w", "-o", output, "./modules/kubectl/cmd/zarf_kubectl")
}

func TestInstallThinTarball(t *testing.T) {
	t.Parallel()
	tarball := installMake(t, "collection-thin")
	assert.Assert(t, installSize(t, tarball) < 20_000_000)
	site := installInto(t, tarball, ansible.Core220)
	tools.Run(t, ansible.Command(t, "ansible-galaxy", []string{"collection", "verify", "--offline", "airgap.zarf"}, site.options()...)).OK(t)
	site.hasTheManual(t)
	site.task(t).Is(t, ansible.Failed, "ansible-playbook "+installPlaybook)

	built, release := ansible.Binary(t, "zarf_kubectl"), t.TempDir()
	name, content := filepath.Base(built)+"-"+installPlatform, tools.ReadFile(t, built)
	install := func() ansible.Run {
		return ansible.Playbook(t, installPlaybook, site.options(ansible.Vars(ansible.Args{"zarf_release_dir": release}))...)
	}
	tools.WriteFiles(t, release, map[string]string{
		"with space/" + name: content[:len(content)/2], "with space/" + name + ".sha256": fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(content)), name),
	})
	assert.Assert(t, is.Contains(install().Task(t, "Install the programs").Is(t, ansible.Failed).Text(""), "did not match"))
	assert.Assert(t, is.Len(remoteGlob(t, site.file("bin/*/*")), 0))

	tools.WriteFiles(t, release, map[string]string{"with space/" + name: content})
	install().OK(t)
	site.task(t).Is(t, ansible.OK)
	install().Unchanged(t)
}

// installGoSettings lets a build outside the checkout use Go's caches, and no network.
func installGoSettings(t *testing.T) []string {
	t.Helper()
	return []string{
		"PATH=" + filepath.Join(tools.Go(t, "env", "GOROOT"), "bin") + ":/usr/bin:/bin", "GOPROXY=off",
		"GOCACHE=" + tools.Go(t, "env", "GOCACHE"), "GOMODCACHE=" + tools.Go(t, "env", "GOMODCACHE"),
	}
}

func TestInstallFromGit(t *testing.T) {
	t.Parallel()
	// The repository holds the working tree, so that the test sees changes that are not committed.
	repository := t.TempDir()
	snapshot := tools.Command("sh", "-ec", `git ls-files -z -co --exclude-standard | tar -c --null --ignore-failed-read -T - | tar -x -C "$0"`, repository)
	snapshot.Dir = tools.Root()
	tools.Run(t, snapshot).OK(t)
	for _, args := range [][]string{{"init"}, {"add", "."}, {"commit", "-m", "Snapshot"}} {
		fixture.Git(t, repository, args...)
	}
	site := installInto(t, "git+file://"+repository+"#/collection", ansible.Core214)
	site.task(t).Is(t, ansible.Failed, installPlaybook)

	ansible.Playbook(t, installPlaybook, site.options(ansible.Env(installGoSettings(t)...),
		ansible.Flags("-e", "zarf_git_url=file://"+repository, "-e", "zarf_programs=zarf_kubectl"))...).OK(t)
	site.task(t).Is(t, ansible.OK)
	assert.DeepEqual(t, site.versions(t), map[string]string{"zarf_kubectl": "zarf_kubectl " + installKubectlVersion(t)})
	site.hasTheManual(t)

	// With programs that are already built, only the manual comes from git, and there is no Go on PATH.
	other := installInto(t, "git+file://"+repository+"#/collection", ansible.Core220)
	assert.Assert(t, is.Contains(tools.ReadFile(t, other.file("docs/README.md")), installPlaybook))
	ansible.Playbook(t, installPlaybook, other.options(ansible.Vars(ansible.Args{"zarf_git_url": "file://" + repository, "zarf_release_dir": site.file("bin")}))...).OK(t)
	other.task(t).Is(t, ansible.OK)
	other.hasTheManual(t)
}

// With -trimpath, vendored packages have the same keys in Go's build cache, so this compiles almost nothing anew.
func TestInstallFromSourceArchive(t *testing.T) {
	t.Parallel()
	source := t.TempDir()
	tools.Run(t, tools.Command("tar", "-xf", installMake(t, "source-archive"), "--strip-components=1", "-C", source)).OK(t)
	// Every module is compiled, and the one that is quickest to link is packed.
	build := tools.Command("unshare", "--net", "sh", "-ec", "CGO_ENABLED=0 go build -trimpath ./modules/multicall; make collection MODULES=kubectl")
	build.Dir = source
	build.Env = append(append(tools.Environment(t), installGoSettings(t)...), "GOMODCACHE="+t.TempDir(), "HOME="+t.TempDir())
	tools.Run(t, build).OK(t)
	built := remoteGlob(t, source+"/dist/airgap-zarf-*.tar.gz")
	assert.Assert(t, is.Len(built, 1))
	site := installInto(t, built[0], ansible.Core220)
	site.task(t).Is(t, ansible.OK)
	site.hasTheManual(t)
}
